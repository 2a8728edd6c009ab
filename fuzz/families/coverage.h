// The classes that a case reaches: the traits of each op, the element types, and how the program
// is put together.
#ifndef PADCHECK_FUZZ_FAMILIES_COVERAGE_H
#define PADCHECK_FUZZ_FAMILIES_COVERAGE_H

#include "fuzz/families/generate.h"

// FEATURE(id, description)
#define PC_FEATURES(FEATURE)                                                                       \
  FEATURE(DYNAMIC_SHAPES, "a dynamic extent")                                                      \
  FEATURE(SCALAR_ARGUMENTS, "an attribute or pad value given at run time")                         \
  FEATURE(OP_CHAINS, "an op that takes what another made")                                         \
  FEATURE(SHARED_VALUES, "a result that is used twice")                                            \
  FEATURE(MEMREFS, "a memref")                                                                     \
  FEATURE(REGION_MASKS, "vector.mask")                                                             \
  FEATURE(PASSTHRUS, "a passthru")                                                                 \
  FEATURE(GENERIC_OPS, "linalg.generic")

typedef enum pc_feature {
#define FEATURE(id, description) PC_##id,
  PC_FEATURES(FEATURE)
#undef FEATURE
      PC_FEATURE_COUNT
} pc_feature;

// A class is a bit of one of these words. The first ones hold each pc_entry's traits.
enum { PC_DTYPE_WORD = PC_ENTRY_COUNT, PC_FEATURE_WORD, PC_CLASS_WORDS };
#define PC_CLASS_LIMIT (64 * PC_CLASS_WORDS)

typedef struct pc_classes {
  uint64_t words[PC_CLASS_WORDS];
  // Each entry's traits with those that cannot change a right result. They can change a wrong one.
  uint64_t all_traits[PC_ENTRY_COUNT];
} pc_classes;

static inline bool pc_has_class(const pc_classes *classes, int index) {
  return classes->words[index / 64] >> index % 64 & 1;
}

typedef struct pc_class_name {
  char text[96];
} pc_class_name;
// "im2col: a stride above 1", "type: bf16", "program: a memref"
pc_class_name pc_name_class(int index);
// A bit for each pc_entry that was reached.
unsigned pc_entries_reached(const pc_classes *classes);
// The classes that a recipe's ops have, less those that its backend lacks.
pc_classes pc_classes_in_scope(const pc_recipe *recipe);

// A backend that stands before another, and notes the classes of each op that it does not decline.
typedef struct pc_observer {
  pc_backend table;
  const pc_backend *inner;
  pc_classes *classes;
} pc_observer;
// With a null `inner`, every op is noted and declined. The result lives in `observer`.
const pc_backend *pc_observe(pc_observer *observer, const pc_backend *inner, pc_classes *classes);
// The program's word.
uint64_t pc_features_of(const pc_function *function);

// All of that for a function on these inputs, by running it.
pc_status pc_classes_of(const pc_function *function, const pc_tensors *inputs, pc_classes *classes,
                        pc_diag *diag);

#endif
