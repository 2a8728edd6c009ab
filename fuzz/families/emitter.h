// What a family builds its ops with.
#ifndef PADCHECK_FUZZ_FAMILIES_EMITTER_H
#define PADCHECK_FUZZ_FAMILIES_EMITTER_H

#include "fuzz/families/family.h"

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

#endif
