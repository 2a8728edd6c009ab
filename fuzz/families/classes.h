// Edge classes: the one vocabulary for what a case has. An edge is a trait, an element type, a
// feature of a program, an effect or a need. A class is an edge of one kind of op, or of the whole
// program. Names are only for printing and for stored files.
#ifndef PADCHECK_FUZZ_FAMILIES_CLASSES_H
#define PADCHECK_FUZZ_FAMILIES_CLASSES_H

#include "interp/base/checked.h"
#include "interp/exec/traits.h"

// FEATURE(id, ops, description), like PC_TRAITS. With no ops it goes for all.
// clang-format off
#define PC_FEATURES(FEATURE)                                                                       \
  FEATURE(DYNAMIC_SHAPES,   "",   "a dynamic extent")                                              \
  FEATURE(SCALAR_ARGUMENTS, "",   "an attribute or pad value given at run time")                   \
  FEATURE(OP_CHAINS,        "",   "an op that takes what another made")                            \
  FEATURE(SHARED_VALUES,    "",   "a result that is used twice")                                   \
  FEATURE(MEMREFS,          "RW", "a memref")                                                      \
  FEATURE(REGION_MASKS,     "RW", "vector.mask")                                                   \
  FEATURE(PASSTHRUS,        "RW", "a passthru")                                                    \
  FEATURE(GENERIC_OPS,      "C",  "linalg.generic")
// clang-format on

// The edges after those of pc_trait.
enum {
  PC_FIRST_DTYPE = PC_TRAIT_COUNT,
  PC_LAST_DTYPE = PC_FIRST_DTYPE + PC_DTYPE_COUNT - 1,
#define FEATURE(id, ...) PC_##id,
  PC_FEATURES(FEATURE)
#undef FEATURE
  // Effects: a kernel that ignores one of these gets the op wrong.
  PC_FIRST_EFFECT,
  PC_STEPS_OVER_INPUT = PC_FIRST_EFFECT,
  PC_SPREADS_TAPS,
  PC_STARTS_INSIDE_A_WORD,
  PC_SOURCE_GAPS,
  PC_HUGE_OFFSETS,
  // Only problems have these.
  PC_ADDS_BIAS,
  PC_RECTIFIES,
  PC_HAS_ZERO_POINTS,
  PC_HAS_CEIL_MODE,
  PC_LACKS_CHANNELS_FIRST,
  PC_HAS_SPECIAL_DATA,
  PC_MANY_CHANNELS,
  PC_MANY_FILTERS,
  PC_MANY_POSITIONS,
  PC_FIRST_ELEMENT_SIZE, // 1, 2, 4 and 8 bytes.
  // Needs: what a bug may depend on. The first is that there is such an op at all.
  PC_ANY_OP = PC_FIRST_ELEMENT_SIZE + 4,
  PC_FIRST_NEED,
  PC_EDGE_COUNT = PC_FIRST_NEED + 37,
};

// A class's scope is a pc_entry or this. An op's traits are those that can change its right result.
// The program's are all that its ops have, since the others can still change a wrong one.
enum { PC_PROGRAM = PC_ENTRY_COUNT };

enum {
  PC_SCOPE_WORDS = (PC_EDGE_COUNT + 63) / 64,
  PC_CLASS_WORDS = (PC_PROGRAM + 1) * PC_SCOPE_WORDS,
  PC_CLASS_LIMIT = 64 * PC_CLASS_WORDS,
};

static inline int pc_class_id(int scope, int edge) { return scope * 64 * PC_SCOPE_WORDS + edge; }
static inline int pc_class_scope(int id) { return id / (64 * PC_SCOPE_WORDS); }
static inline int pc_class_edge(int id) { return id % (64 * PC_SCOPE_WORDS); }
static inline bool pc_is_dtype_edge(int edge) {
  return edge >= PC_FIRST_DTYPE && edge <= PC_LAST_DTYPE;
}
// As in pc_support.lacks, which has no room for traits past the first 64.
static inline uint64_t pc_trait_bit(int edge) {
  return edge < pc_min(PC_TRAIT_COUNT, 64) ? PC_BIT(edge) : 0;
}

typedef struct pc_classes {
  uint64_t words[PC_CLASS_WORDS];
} pc_classes;

static inline bool pc_has_class(const pc_classes *set, int id) {
  return set->words[id / 64] >> id % 64 & 1;
}
static inline void pc_add_class(pc_classes *set, int id) { set->words[id / 64] |= PC_BIT(id % 64); }
static inline bool pc_has_edge(const pc_classes *set, int scope, int edge) {
  return pc_has_class(set, pc_class_id(scope, edge));
}
static inline void pc_add_edge_if(pc_classes *set, int scope, int edge, bool is_there) {
  if (is_there)
    pc_add_class(set, pc_class_id(scope, edge));
}
void pc_unite_classes(pc_classes *set, const pc_classes *other);
void pc_intersect_classes(pc_classes *set, const pc_classes *other);
// How many of `set` are not in `known`.
int pc_count_new_classes(const pc_classes *set, const pc_classes *known);
// The first from `id` on, or PC_CLASS_LIMIT.
int pc_next_class(const pc_classes *set, int id);
#define PC_FOR_EACH_CLASS(id, set)                                                                 \
  for (int(id) = pc_next_class(set, 0); (id) < PC_CLASS_LIMIT; (id) = pc_next_class(set, (id) + 1))

// A bit for each pc_entry that was reached.
unsigned pc_entries_reached(const pc_classes *classes);
// Whether summaries and manifests list it: the traits of ops, and the program's types and features.
bool pc_is_listed_class(int id);
// Whether a listed class can occur among these pc_entry bits.
bool pc_class_applies(int id, unsigned entries);

typedef struct pc_class_name {
  char text[96];
} pc_class_name;
// Of a listed class or a need: "im2col: a stride above 1", "type: bf16", "input padding".
pc_class_name pc_name_class(int id);

// Needs are coarser than the other edges, and shrinking takes each away where it can, so the ones
// that a shrunk case still has say what its bug needs.
pc_classes pc_needs_of(const pc_classes *reached, bool is_rewrite);
// The class of this name, or -1.
int pc_find_need(const char *name);

#endif
