// One transfer's place in memory, its mask and its in_bounds.
#ifndef PADCHECK_FUZZ_ACCESS_H
#define PADCHECK_FUZZ_ACCESS_H

#include "fuzz/generate/generator.h"

typedef struct pc_access {
  const pc_type *vector;
  int memory_dim[PC_MAX_RANK];
  int64_t start[PC_MAX_RANK];
  pc_indices indices;
} pc_access;

// Draws a vector type and a map, unless `vector` is given, and a start.
pc_access pc_draw_access(pc_generator *generator, const pc_shaped *memory, const pc_type *vector,
                         bool may_broadcast);
// Draws a mask and in_bounds under which the access has no undefined behaviour.
pc_transfer_spec pc_draw_guards(pc_generator *generator, const pc_shaped *memory,
                                const pc_access *access);

// A vector of fresh data, from an argument.
pc_value *pc_add_vector(pc_generator *generator, const pc_type *type);
void pc_add_vector_result(pc_generator *generator, pc_value *vector);

#endif
