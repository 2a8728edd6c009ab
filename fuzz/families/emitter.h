// What the parts of pc_spec_emit() share.
#ifndef PADCHECK_FUZZ_FAMILIES_EMITTER_H
#define PADCHECK_FUZZ_FAMILIES_EMITTER_H

#include "fuzz/families/spec.h"

typedef struct pc_emitter {
  const pc_case_spec *spec;
  pc_arena *arena;
  pc_builder builder;
  pc_filler filler;
  pc_tensors *inputs;
  pc_value *values[PC_MAX_STEPS];
  int scalar_count;
  struct pc_emitted_scalar *scalars;
} pc_emitter;

// A filled argument. `*data`, unless `data` is null, gets its elements.
pc_value *pc_spell_argument(pc_emitter *emitter, pc_type_kind kind, pc_dtype dtype,
                            const pc_numbers *shape, const pc_view **data);
// Equal scalars of one form are one value, as after CSE: that is what folders look for.
pc_value *pc_spell_scalar(pc_emitter *emitter, pc_dtype dtype, uint64_t bits, pc_form form);
pc_indices pc_spell_indices(pc_emitter *emitter, const pc_numbers *numbers);
pc_value *pc_spell_empty(pc_emitter *emitter, pc_dtype dtype, const pc_numbers *shape);

// emit_ops.c
pc_value *pc_spell_zeros(pc_emitter *emitter, const pc_step *step);
pc_value *pc_spell_pad(pc_emitter *emitter, const pc_step *step);
pc_value *pc_spell_im2col(pc_emitter *emitter, const pc_step *step);
pc_value *pc_spell_contraction(pc_emitter *emitter, const pc_step *step);

// emit_transfer.c
pc_value *pc_spell_transfer(pc_emitter *emitter, const pc_step *step);
// A vector as the function returns it.
pc_value *pc_spell_vector_result(pc_emitter *emitter, pc_value *vector);

#endif
