#include "fuzz/families/classes.h"

#include "interp/tensor/scalar.h"

#include <stdio.h>

static const struct {
  const char *ops, *description;
} features[PC_FIRST_EFFECT] = {
#define FEATURE(id, ops, description) [PC_##id] = {ops, description},
    PC_FEATURES(FEATURE)
#undef FEATURE
};

// A program has a need if it has either edge. The first and the last follow from other things.
static const struct {
  const char *name;
  int first, second;
} needs[] = {
    {.name = "a rewrite"},
    {"strided views", PC_STRIDED_VIEWS, PC_STRIDED_VIEWS},
    {"unaligned views", PC_UNALIGNED_VIEWS, PC_UNALIGNED_VIEWS},
    {"an extent of 0", PC_EMPTY_SHAPES, PC_EMPTY_SHAPES},
    {"rank 0", PC_RANK_ZERO, PC_RANK_ZERO},
    {"a long dim", PC_LONG_DIMS, PC_MANY_TAPS},
    {"a huge index", PC_HUGE_INDICES, PC_HUGE_INDICES},
    {"a negative amount", PC_NEGATIVE_AMOUNTS, PC_NEGATIVE_AMOUNTS},
    {"input padding", PC_LOW_PADDING, PC_HIGH_PADDING},
    {"output padding", PC_LOW_OUTPUT_PADDING, PC_HIGH_OUTPUT_PADDING},
    {"a tile", PC_TILES, PC_TILES},
    {"a stride", PC_STRIDES, PC_STRIDES},
    {"a dilation", PC_DILATIONS, PC_DILATIONS},
    {"unused input", PC_STRIDE_REMAINDERS, PC_UNUSED_INPUT},
    {"a batch", PC_BATCHES, PC_BATCHES},
    {"several k_pos dims", PC_SEVERAL_K_DIMS, PC_SEVERAL_K_DIMS},
    {"unsorted positions", PC_UNSORTED_DIMS, PC_UNSORTED_DIMS},
    {"an input_k_perm", PC_PERMUTED_K, PC_PERMUTED_K},
    {"an output_perm", PC_PERMUTED_OUTPUT, PC_PERMUTED_OUTPUT},
    {"groups", PC_GROUPS, PC_GROUPS},
    {"a mask", PC_MASKS, PC_MASKS},
    {"a permutation_map", PC_PERMUTING_MAPS, PC_BROADCASTS},
    {"lanes past the end", PC_OVERRUNS, PC_MASKED_OVERRUNS},
    {"run-time sizes", PC_DYNAMIC_SHAPES, PC_SCALAR_ARGUMENTS},
    {"a memref", PC_MEMREFS, PC_MEMREFS},
    {"vector.mask", PC_REGION_MASKS, PC_REGION_MASKS},
    {"a passthru", PC_PASSTHRUS, PC_PASSTHRUS},
    {"a bias", PC_ADDS_BIAS, PC_ADDS_BIAS},
    {"a ReLU", PC_RECTIFIES, PC_RECTIFIES},
    {"a zero point", PC_HAS_ZERO_POINTS, PC_HAS_ZERO_POINTS},
    {"ceil mode", PC_HAS_CEIL_MODE, PC_HAS_CEIL_MODE},
    {"a layout other than channels first", PC_LACKS_CHANNELS_FIRST, PC_LACKS_CHANNELS_FIRST},
    {"an infinity or a NaN", PC_HAS_SPECIAL_DATA, PC_HAS_SPECIAL_DATA},
    {"over 32 channels", PC_MANY_CHANNELS, PC_MANY_CHANNELS},
    {"over 32 filters", PC_MANY_FILTERS, PC_MANY_FILTERS},
    {"over 64 positions", PC_MANY_POSITIONS, PC_MANY_POSITIONS},
    {.name = "elements of 1 or 2 bytes"},
};
_Static_assert(PC_FIRST_NEED + PC_COUNT_OF(needs) == PC_EDGE_COUNT, "each need is an edge");

void pc_unite_classes(pc_classes *set, const pc_classes *other) {
  for (int word = 0; word < PC_CLASS_WORDS; word++)
    set->words[word] |= other->words[word];
}

void pc_intersect_classes(pc_classes *set, const pc_classes *other) {
  for (int word = 0; word < PC_CLASS_WORDS; word++)
    set->words[word] &= other->words[word];
}

int pc_count_new_classes(const pc_classes *set, const pc_classes *known) {
  int count = 0;
  for (int word = 0; word < PC_CLASS_WORDS; word++)
    count += __builtin_popcountll(set->words[word] & ~known->words[word]);
  return count;
}

int pc_next_class(const pc_classes *set, int id) {
  for (; id < PC_CLASS_LIMIT; id += 64 - id % 64)
    if (set->words[id / 64] >> id % 64)
      return id + __builtin_ctzll(set->words[id / 64] >> id % 64);
  return PC_CLASS_LIMIT;
}

unsigned pc_entries_reached(const pc_classes *classes) {
  unsigned entries = 0;
  for (int entry = 0; entry < PC_ENTRY_COUNT; entry++)
    entries |= pc_has_edge(classes, entry, PC_ANY_OP) ? 1U << entry : 0;
  return entries;
}

bool pc_is_listed_class(int id) {
  int edge = pc_class_edge(id);
  return edge < PC_FIRST_EFFECT && (edge < PC_TRAIT_COUNT) == (pc_class_scope(id) != PC_PROGRAM);
}

bool pc_class_applies(int id, unsigned entries) {
  int scope = pc_class_scope(id), edge = pc_class_edge(id);
  if (scope != PC_PROGRAM)
    return entries >> scope & 1 && pc_trait_applies((pc_trait)edge, (pc_entry)scope);
  return pc_is_dtype_edge(edge) || !*features[edge].ops ||
         pc_entries_named(features[edge].ops) & entries;
}

pc_class_name pc_name_class(int id) {
  int scope = pc_class_scope(id), edge = pc_class_edge(id);
  pc_class_name name;
  if (edge >= PC_ANY_OP)
    snprintf(name.text, sizeof name.text, "%s",
             edge == PC_ANY_OP ? pc_entry_name((pc_entry)scope) : needs[edge - PC_FIRST_NEED].name);
  else if (pc_is_dtype_edge(edge))
    snprintf(name.text, sizeof name.text, "type: %s",
             pc_dtype_name((pc_dtype)(edge - PC_FIRST_DTYPE)));
  else if (scope == PC_PROGRAM)
    snprintf(name.text, sizeof name.text, "program: %s", features[edge].description);
  else
    snprintf(name.text, sizeof name.text, "%s: %s", pc_entry_name((pc_entry)scope),
             pc_trait_description((pc_trait)edge));
  return name;
}

pc_classes pc_needs_of(const pc_classes *reached, bool is_rewrite) {
  pc_classes set = {0};
  // Earlier passes make ops of their own, so a rewrite's bug does not depend on the case's.
  for (int entry = 0; entry < PC_ENTRY_solve && !is_rewrite; entry++)
    pc_add_edge_if(&set, entry, PC_ANY_OP, pc_has_edge(reached, entry, PC_ANY_OP));
  pc_add_edge_if(&set, PC_PROGRAM, PC_FIRST_NEED, is_rewrite);
  for (int i = 1; i < PC_COUNT_OF(needs) - 1; i++)
    pc_add_edge_if(&set, PC_PROGRAM, PC_FIRST_NEED + i,
                   pc_has_edge(reached, PC_PROGRAM, needs[i].first) ||
                       pc_has_edge(reached, PC_PROGRAM, needs[i].second));
  int type = pc_class_edge(pc_next_class(reached, pc_class_id(PC_PROGRAM, PC_FIRST_DTYPE)));
  pc_add_edge_if(&set, PC_PROGRAM, PC_EDGE_COUNT - 1,
                 pc_is_dtype_edge(type) && pc_dtype_size((pc_dtype)(type - PC_FIRST_DTYPE)) < 4);
  return set;
}

int pc_find_need(const char *name) {
  for (int i = 0; i < PC_ENTRY_COUNT + PC_COUNT_OF(needs); i++) {
    int id = i < PC_ENTRY_COUNT ? pc_class_id(i, PC_ANY_OP)
                                : pc_class_id(PC_PROGRAM, PC_FIRST_NEED + i - PC_ENTRY_COUNT);
    if (strcmp(pc_name_class(id).text, name) == 0)
      return id;
  }
  return -1;
}
