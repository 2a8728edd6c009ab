// A case spec: a program as a few steps of plain numbers. The generator draws specs and the
// shrinker edits them. Whatever follows from other numbers is derived, so most edits leave a valid
// program.
#ifndef PADCHECK_FUZZ_FAMILIES_SPEC_H
#define PADCHECK_FUZZ_FAMILIES_SPEC_H

#include "check/inputs/fill.h"
#include "interp/ir/build.h"
#include "interp/tensor/tensors.h"

#define PC_MAX_STEPS 16
#define PC_NO_STEP (-1)

// How a number is given. An extent that is not PC_STATIC is a "?" in its type.
typedef enum pc_form { PC_STATIC, PC_CONSTANT_OP, PC_ARGUMENT } pc_form;

typedef struct pc_numbers {
  int count;
  int64_t at[PC_MAX_INDICES];
  uint8_t forms[PC_MAX_INDICES];
} pc_numbers;

// Generated programs stay within what kernels commonly take. Compilers add dims as they tile.
#define PC_MAX_DRAWN_RANK 8

// For a length: to the end of its dim.
#define PC_TO_THE_END INT64_MAX

typedef struct pc_pad_value {
  uint64_t bits;
  pc_form form;
} pc_pad_value;

typedef struct pc_family_table pc_family_table; // family.h

// An op, or an input of the function.
typedef struct pc_step {
  const pc_family_table *family; // Null for an input.
  // Earlier steps, or PC_NO_STEP. An operand that is a vector may be left out, for fresh data.
  int source, operands[2];
  bool is_result, is_memref, is_vector;
  bool is_zeros; // An input that is made by linalg.fill.
  pc_dtype dtype;
  pc_numbers shape; // Of what it gives; for a vector, of its source.
  pc_pad_value padding;
  _Alignas(int64_t) char op[18 * sizeof(pc_numbers)]; // The family's own struct.
} pc_step;

// Defines `type *accessor(step)`, by which a family gets at its struct.
#define PC_DEFINE_OP_ACCESSOR(accessor, type)                                                      \
  static inline type *accessor(const pc_step *step) { return (void *)step->op; } /* NOLINT */      \
  _Static_assert(sizeof(type) <= sizeof(pc_step){0}.op, "a step has no room for " #type)

typedef struct pc_case_spec {
  pc_filler filler;   // Its arguments are the steps.
  int turn;           // Which operand of a sum the filler singles out.
  unsigned math;      // What the subject may do, which the data allows for.
  int edge_percent;   // How many elements are then made zeros, infinities, NaNs and the like.
  uint64_t placement; // See fuzz/runner/placement.h.
  bool passes_vectors_as_tensors; // Vectors enter and leave the function as tensors.
  bool has_long_dim;              // It was drawn to have one of about 2^16.
  int count;
  pc_step steps[PC_MAX_STEPS];
} pc_case_spec;

#define PC_FOR_EACH_STEP(step, spec)                                                               \
  for (pc_step * (step) = (spec)->steps; (step) < (spec)->steps + (spec)->count; (step)++)

pc_numbers pc_numbers_of(const int64_t *values, int count);
pc_numbers pc_numbers_filled(int64_t value, int count);
// first, first + 1, ...
pc_numbers pc_numbers_from(int first, int count);
void pc_numbers_append(pc_numbers *numbers, int64_t value, pc_form form);
void pc_numbers_remove(pc_numbers *numbers, int index);
// Where `value` stands, or -1.
int pc_numbers_find(const pc_numbers *numbers, int64_t value);
void pc_numbers_swap(pc_numbers *numbers, int a, int b);
// Removes `value` from a list of dims, if it is there, and closes the gap.
void pc_remove_dim_from(pc_numbers *dims, int64_t value);

static inline int64_t pc_sum_of(const int64_t *values, int count) {
  int64_t sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

// A zeroed step, with the element type and shape of `source` unless that is PC_NO_STEP. There must
// be room.
pc_step *pc_spec_append(pc_case_spec *spec, const pc_family_table *family, int source);
// Of the part that is in use, which is all that pc_spec_copy() touches.
size_t pc_spec_bytes(const pc_case_spec *spec);
void pc_spec_copy(pc_case_spec *target, const pc_case_spec *source);

// Sizes that are too large for any program stay too large, and do not overflow.
int64_t pc_saturate_index(__int128 value);
// How many input positions a sliding window spans.
int64_t pc_window_reach(int64_t positions, int64_t stride, int64_t taps, int64_t dilation);
// Whether a step can take on any shape: an input, or an op that passes a demand on to its source.
bool pc_has_free_shape(const pc_step *step);
// Makes a step give this shape. False if it cannot.
bool pc_demand_shape(pc_case_spec *spec, int index, const pc_numbers *shape);
// Derives every shape, cutting back padding that no longer has room. False if there is no such
// program.
bool pc_infer_shapes(pc_case_spec *spec);

// ---- emit.c

// Builds "main" in the empty `program` from a spec whose shapes are inferred, and makes its inputs.
// Runs under the arena's guard.
pc_function *pc_spec_emit(const pc_case_spec *spec, pc_program *program, pc_tensors *inputs);

// ---- lift.c

// A spec of a finished function on these inputs, as near as a spec can come: ops of other kinds
// are left out, and the data is not kept. It borrows from both.
pc_status pc_spec_lift(const pc_function *function, const pc_tensors *inputs, pc_case_spec *spec,
                       pc_diag *diag);

#endif
