// What a family turns its ops back into steps with.
#ifndef PADCHECK_FUZZ_FAMILIES_LIFTER_H
#define PADCHECK_FUZZ_FAMILIES_LIFTER_H

#include "fuzz/families/family.h"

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
pc_numbers pc_lift_ints(const pc_op *op, const char *name);

#endif
