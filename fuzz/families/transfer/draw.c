// Programs of one to four transfers on the same tensor or memref. A transfer often repeats the
// place of the one before it under guards of its own, which is what folders get wrong.
#include "fuzz/families/pad/pad.h"
#include "fuzz/families/transfer/transfer.h"

typedef struct chain {
  pc_step *steps;
  int memory; // Its latest version.
  pc_pad_value padding;
  int previous, last_read; // Steps, or PC_NO_STEP.
  bool is_written;
} chain;

static pc_step *add_transfer(pc_generator *generator, chain *state, bool is_read, bool repeats,
                             const pc_numbers *lanes) {
  pc_step *step = pc_spec_append(generator->spec, &pc_transfer_family, state->memory);
  pc_set_transfer_direction(generator->spec, step, is_read);
  if (repeats)
    *pc_transfer_of(step) = *pc_transfer_of(&state->steps[state->previous]);
  else
    pc_draw_access(generator, &step->shape, lanes, is_read, pc_transfer_of(step));
  pc_draw_guards(generator, &step->shape, pc_transfer_of(step));
  state->previous = generator->spec->count - 1;
  return step;
}

static void add_read(pc_generator *generator, chain *state) {
  pc_random *random = generator->random;
  pc_step *step = add_transfer(generator, state, true,
                               state->previous != PC_NO_STEP && pc_chance(random, 65), NULL);
  pc_transfer_of(step)->has_passthru = pc_transfer_of(step)->mask_is_region &&
                                       generator->recipe->audience != PC_FOR_RUNTIMES &&
                                       pc_chance(random, 15);
  step->padding =
      pc_chance(random, 30) ? pc_draw_pad_value(generator, step->dtype) : state->padding;
  step->is_result = true;
  state->last_read = state->previous;
}

static bool can_repeat(const chain *state, const pc_numbers *lanes) {
  if (state->previous == PC_NO_STEP)
    return false;
  const pc_transfer_spec *previous = pc_transfer_of(&state->steps[state->previous]);
  return pc_numbers_find(&previous->memory_dims, PC_BROADCAST) < 0 &&
         (!lanes || (lanes->count == previous->lanes.count &&
                     memcmp(lanes->at, previous->lanes.at, sizeof lanes->at) == 0));
}

static void add_write(pc_generator *generator, chain *state) {
  pc_random *random = generator->random;
  pc_step *memory = &state->steps[state->memory];
  int read = state->last_read;
  bool passes_read_on = read != PC_NO_STEP &&
                        pc_transfer_of(&state->steps[read])->lanes.count <= memory->shape.count &&
                        pc_chance(random, 65);
  const pc_numbers *lanes = passes_read_on ? &pc_transfer_of(&state->steps[read])->lanes : NULL;
  if (passes_read_on && pc_chance(random, 70)) {
    state->steps[read].is_result = false;
    state->last_read = PC_NO_STEP;
  }

  // A copy to another tensor of the same type, or a write that leaves the old version in use.
  memory->is_result = state->is_written && pc_chance(random, 20);
  if (passes_read_on && pc_chance(random, 30)) {
    pc_step *other = pc_spec_append(generator->spec, NULL, state->memory);
    other->source = PC_NO_STEP;
    other->is_memref = memory->is_memref;
    memcpy(other->shape.forms, state->steps[0].shape.forms, sizeof other->shape.forms);
    state->memory = generator->spec->count - 1;
  }
  pc_step *step = add_transfer(generator, state, false,
                               can_repeat(state, lanes) && pc_chance(random, 65), lanes);
  step->operands[PC_WRITTEN_VECTOR] = passes_read_on ? read : PC_NO_STEP;
  step->is_result = state->is_written = true;
  state->memory = state->previous;
}

static int add_memory(pc_generator *generator, pc_dtype dtype, pc_pad_value padding) {
  pc_random *random = generator->random;
  pc_numbers shape = {.count = pc_draw_rank(generator, 3)};
  if (shape.count == 1 && generator->focus >= PC_PERMUTING_MAPS &&
      generator->focus <= PC_LOWER_RANK_VECTORS)
    shape.count = 2 + pc_below(random, 2);
  for (int d = 0; d < shape.count; d++)
    shape.at[d] = pc_chance(random, 12) ? 1 : pc_draw_extent(generator, dtype);
  pc_fit_budget(generator, dtype, generator->budget, shape.at, shape.count, shape.count - 1);
  pc_maybe_make_extreme(generator, shape.at, shape.count, pc_long_entry(generator, shape.count));
  if (generator->recipe->families >> PC_FAMILY_PAD & 1 && pc_chance(random, 15))
    return pc_add_padded_input(generator, dtype, &shape, ~0U, padding);
  int memory = pc_add_input(generator, dtype, &shape);
  generator->spec->steps[memory].is_memref =
      generator->recipe->audience != PC_FOR_RUNTIMES && pc_chance(random, 30);
  return memory;
}

void pc_draw_transfers(pc_generator *generator) {
  pc_random *random = generator->random;
  pc_dtype dtype = pc_draw_dtype(generator);
  chain state = {generator->spec->steps, .padding = pc_draw_pad_value(generator, dtype),
                 .previous = PC_NO_STEP, .last_read = PC_NO_STEP};
  state.memory = add_memory(generator, dtype, state.padding);
  unsigned missing = generator->recipe->missing_entries;
  int write_percent = missing >> PC_ENTRY_transfer_write & 1  ? 0
                      : missing >> PC_ENTRY_transfer_read & 1 ? 100
                                                              : 50;
  if (generator->focus == PC_LONG_DIMS && write_percent == 50) {
    add_read(generator, &state);
    add_write(generator, &state);
    return;
  }
  for (int remaining = 1 + pc_below(random, 4); remaining > 0; remaining--)
    (pc_chance(random, write_percent) ? add_write : add_read)(generator, &state);
}
