// What a family builds its ops with, and what it turns them back into steps with.
#ifndef PADCHECK_FUZZ_FAMILIES_IR_H
#define PADCHECK_FUZZ_FAMILIES_IR_H

#include "fuzz/families/family.h"

// ---- emit.c

struct pc_emitter {
  const pc_case_spec *spec;
  pc_arena *arena;
  pc_builder builder;
  pc_filler filler;
  pc_tensors *inputs;
  pc_value *values[PC_MAX_STEPS];
  int scalar_count;
  struct pc_emitted_scalar *scalars;
};

// Appends an input, whose elements the caller writes.
const pc_view *pc_emitter_input(pc_emitter *emitter, pc_dtype dtype, int rank,
                                const int64_t *shape);
// A filled argument. `*data`, unless `data` is null, gets its elements.
pc_value *pc_emitter_argument(pc_emitter *emitter, pc_type_kind kind, pc_dtype dtype,
                              const pc_numbers *shape, const pc_view **data);
// Equal scalars of one form are one value, as after CSE: that is what folders look for.
pc_value *pc_emitter_scalar(pc_emitter *emitter, pc_dtype dtype, uint64_t bits, pc_form form);
pc_indices pc_emitter_indices(pc_emitter *emitter, const pc_numbers *numbers);
pc_value *pc_emitter_empty(pc_emitter *emitter, pc_dtype dtype, const pc_numbers *shape);
// The step's pad value.
pc_value *pc_emitter_padding(pc_emitter *emitter, const pc_step *step);
// A named linalg op, whose last operand is its output.
pc_value *pc_emitter_named(pc_emitter *emitter, pc_op_kind kind, pc_value *const *operands,
                           int count);

// ---- lift.c

struct pc_lifter {
  const pc_function *function;
  const pc_tensors *inputs;
  pc_case_spec *spec;
  const pc_value *values[PC_MAX_STEPS]; // What each step stands for.
  const char *obstacle;                 // Once this is set, the rest may be nonsense.
};

// Notes the first obstacle, and gives null.
pc_step *pc_lift_fail(pc_lifter *lifter, const char *obstacle);
// Null if there is no room.
pc_step *pc_lift_step(pc_lifter *lifter, const pc_family_table *family, int source,
                      const pc_value *value);
// The latest step that stands for `value`, or PC_NO_STEP.
int pc_lifted(const pc_lifter *lifter, const pc_value *value);
// The same, but any other tensor or memref of known shape becomes an input.
int pc_lift_operand(pc_lifter *lifter, const pc_value *value);
// The elements of an argument; null for any other value.
const pc_view *pc_lift_argument(const pc_lifter *lifter, const pc_value *value);
pc_numbers pc_lift_shape(pc_lifter *lifter, const pc_value *value);
void pc_lift_padding(pc_lifter *lifter, const pc_value *value, pc_step *step);
pc_numbers pc_lift_values(pc_lifter *lifter, const pc_values *values);
pc_numbers pc_lift_list(pc_lifter *lifter, const pc_op *op, int group, const char *name);
pc_numbers pc_lift_ints(const pc_op *op, int list);

#endif
