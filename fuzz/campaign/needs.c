// What a bug may depend on. These are coarser than classes, and shrinking takes each away where it
// can, so the ones that a shrunk case still has say what its bug needs.
#include "fuzz/campaign/needs.h"

#define BOTH(first, second) (PC_BIT(PC_##first) | PC_BIT(PC_##second))

typedef struct need {
  const char *name;
  uint64_t bits;
} need;

static const need of_traits[] = {
    {"strided views", PC_BIT(PC_STRIDED_VIEWS)},
    {"unaligned views", PC_BIT(PC_UNALIGNED_VIEWS)},
    {"an extent of 0", PC_BIT(PC_EMPTY_SHAPES)},
    {"rank 0", PC_BIT(PC_RANK_ZERO)},
    {"a long dim", BOTH(LONG_DIMS, MANY_TAPS)},
    {"a huge index", PC_BIT(PC_HUGE_INDICES)},
    {"a negative amount", PC_BIT(PC_NEGATIVE_AMOUNTS)},
    {"input padding", BOTH(LOW_PADDING, HIGH_PADDING)},
    {"output padding", BOTH(LOW_OUTPUT_PADDING, HIGH_OUTPUT_PADDING)},
    {"a tile", PC_BIT(PC_TILES)},
    {"a stride", PC_BIT(PC_STRIDES)},
    {"a dilation", PC_BIT(PC_DILATIONS)},
    {"unused input", BOTH(STRIDE_REMAINDERS, UNUSED_INPUT)},
    {"a batch", PC_BIT(PC_BATCHES)},
    {"several k_pos dims", PC_BIT(PC_SEVERAL_K_DIMS)},
    {"unsorted positions", PC_BIT(PC_UNSORTED_DIMS)},
    {"an input_k_perm", PC_BIT(PC_PERMUTED_K)},
    {"an output_perm", PC_BIT(PC_PERMUTED_OUTPUT)},
    {"groups", PC_BIT(PC_GROUPS)},
    {"a mask", PC_BIT(PC_MASKS)},
    {"a permutation_map", BOTH(PERMUTING_MAPS, BROADCASTS)},
    {"lanes past the end", BOTH(OVERRUNS, MASKED_OVERRUNS)},
};

static const need of_features[] = {
    {"run-time sizes", BOTH(DYNAMIC_SHAPES, SCALAR_ARGUMENTS)},
    {"a memref", PC_BIT(PC_MEMREFS)},
    {"vector.mask", PC_BIT(PC_REGION_MASKS)},
    {"a passthru", PC_BIT(PC_PASSTHRUS)},
};

enum {
  A_REWRITE = PC_ENTRY_COUNT,
  FIRST_TRAIT,
  FIRST_FEATURE = FIRST_TRAIT + PC_COUNT_OF(of_traits),
  NARROW_ELEMENTS = FIRST_FEATURE + PC_COUNT_OF(of_features)
};
_Static_assert(NARROW_ELEMENTS + 1 == PC_NEED_COUNT, "every need has an id");

const char *pc_need_name(int id) {
  return id < A_REWRITE         ? pc_entry_name((pc_entry)id)
         : id == A_REWRITE      ? "a rewrite"
         : id < FIRST_FEATURE   ? of_traits[id - FIRST_TRAIT].name
         : id < NARROW_ELEMENTS ? of_features[id - FIRST_FEATURE].name
                                : "elements of 1 or 2 bytes";
}

static void add_needs(pc_need_set *set, int first, const need *needs, int count, uint64_t bits) {
  for (int i = 0; i < count; i++)
    if (bits & needs[i].bits)
      pc_add_need(set, first + i);
}

pc_need_set pc_needs_of(const pc_trial *trial) {
  const uint64_t *words = trial->classes.words;
  pc_need_set set = {0};
  uint64_t traits = 0;
  for (int entry = 0; entry < PC_ENTRY_COUNT; entry++) {
    // Shrinking leaves a convolution's layout alone.
    traits |=
        trial->classes.all_traits[entry] & ~(entry == PC_ENTRY_conv ? PC_BIT(PC_PERMUTED_K) : 0);
    if (words[entry] && !trial->passes.count)
      pc_add_need(&set, entry);
  }
  // Earlier passes make ops of their own, so a rewrite's bug does not depend on the case's.
  if (trial->passes.count)
    pc_add_need(&set, A_REWRITE);
  add_needs(&set, FIRST_TRAIT, of_traits, PC_COUNT_OF(of_traits), traits);
  add_needs(&set, FIRST_FEATURE, of_features, PC_COUNT_OF(of_features), words[PC_FEATURE_WORD]);
  if (words[PC_DTYPE_WORD] && pc_dtype_size((pc_dtype)__builtin_ctzll(words[PC_DTYPE_WORD])) < 4)
    pc_add_need(&set, NARROW_ELEMENTS);
  return set;
}
