// Programs of one to four transfers on the same tensor or memref. A transfer often repeats the
// place of the one before it under guards of its own, which is what folders get wrong.
#include "fuzz/generate/access.h"

typedef struct chain {
  pc_shaped memory; // Its latest version.
  pc_value *padding;
  pc_access previous;
  pc_value *last_read;
  bool is_written;
} chain;

static bool broadcasts(const pc_access *access) {
  for (int j = 0; j < access->vector->rank; j++)
    if (access->memory_dim[j] == PC_BROADCAST)
      return true;
  return false;
}

static void add_read(pc_generator *generator, chain *state) {
  pc_random *random = generator->random;
  if (!state->previous.vector || !pc_chance(random, 65))
    state->previous = pc_draw_access(generator, &state->memory, NULL, true);
  const pc_type *type = state->previous.vector;
  pc_transfer_spec spec = pc_draw_guards(generator, &state->memory, &state->previous);
  if (spec.mask_is_region && generator->recipe->audience != PC_FOR_RUNTIMES &&
      pc_chance(random, 15))
    spec.passthru = pc_add_vector(generator, type);
  pc_value *padding =
      pc_chance(random, 30) ? pc_add_pad_value(generator, type->dtype) : state->padding;
  if (state->last_read)
    pc_add_vector_result(generator, state->last_read);
  state->last_read = pc_build_transfer_read(&generator->builder, &spec, type, padding);
}

static void add_write(pc_generator *generator, chain *state) {
  pc_random *random = generator->random;
  bool passes_read_on = state->last_read && state->last_read->type->rank <= state->memory.rank &&
                        pc_chance(random, 65);
  bool can_repeat = state->previous.vector && !broadcasts(&state->previous) &&
                    (!passes_read_on || state->previous.vector == state->last_read->type);
  if (!can_repeat || !pc_chance(random, 65))
    state->previous = pc_draw_access(generator, &state->memory,
                                     passes_read_on ? state->last_read->type : NULL, false);
  pc_value *vector =
      passes_read_on ? state->last_read : pc_add_vector(generator, state->previous.vector);
  if (passes_read_on && pc_chance(random, 70))
    state->last_read = NULL;

  // A copy to another tensor of the same type, or a write that leaves the old version in use.
  const pc_type *type = state->memory.value->type;
  bool is_tensor = type->kind == PC_TENSOR;
  if (is_tensor && state->is_written && pc_chance(random, 20))
    pc_add_result(generator, state->memory.value);
  if (passes_read_on && pc_chance(random, 30)) {
    state->memory =
        pc_add_input(generator, type->kind, type->dtype, state->memory.rank, state->memory.shape);
    state->memory.value->type = type;
  }
  pc_transfer_spec spec = pc_draw_guards(generator, &state->memory, &state->previous);
  pc_value *written = pc_build_transfer_write(&generator->builder, &spec, vector);
  state->memory.value = is_tensor ? written : state->memory.value;
  state->is_written = true;
}

static pc_shaped add_memory(pc_generator *generator, pc_value *padding) {
  pc_random *random = generator->random;
  pc_dtype dtype = padding->type->dtype;
  int rank =
      pc_draw_corner(generator, 10) ? pc_below(random, PC_MAX_RANK + 1) : 1 + pc_below(random, 3);
  int64_t shape[PC_MAX_RANK] = {0};
  for (int d = 0; d < rank; d++)
    shape[d] = pc_chance(random, 12) ? 1 : pc_draw_extent(generator, dtype);
  pc_fit_budget(generator, shape, rank, rank - 1);
  pc_maybe_make_extreme(generator, shape, rank);
  if (generator->recipe->families >> PC_FAMILY_PAD & 1 && pc_chance(random, 15))
    return pc_add_padded_input(generator, dtype, rank, shape, ~0U, padding);
  bool is_memref = generator->recipe->audience != PC_FOR_RUNTIMES && pc_chance(random, 30);
  return pc_add_input(generator, is_memref ? PC_MEMREF : PC_TENSOR, dtype, rank, shape);
}

void pc_generate_transfers(pc_generator *generator) {
  pc_random *random = generator->random;
  chain state = {.padding = pc_add_pad_value(generator, pc_draw_dtype(generator))};
  state.memory = add_memory(generator, state.padding);
  for (int remaining = 1 + pc_below(random, 4); remaining > 0; remaining--)
    (pc_chance(random, 50) ? add_write : add_read)(generator, &state);
  if (state.last_read)
    pc_add_vector_result(generator, state.last_read);
  if (state.is_written && state.memory.value->type->kind == PC_TENSOR)
    pc_add_result(generator, state.memory.value);
}
