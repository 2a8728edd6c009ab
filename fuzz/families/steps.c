// Spellings, inputs and pads, which every family needs.
#include "fuzz/families/generator.h"

static bool leave_to_run_time(pc_generator *generator) {
  return generator->dynamic_percent && pc_chance(generator->random, generator->dynamic_percent);
}

void pc_draw_forms(pc_generator *generator, pc_numbers *numbers) {
  for (int i = 0; i < numbers->count; i++)
    numbers->forms[i] = !leave_to_run_time(generator)      ? PC_STATIC
                        : pc_chance(generator->random, 25) ? PC_CONSTANT_OP
                                                           : PC_ARGUMENT;
}

pc_form pc_draw_scalar_form(pc_generator *generator) {
  return generator->recipe->audience != PC_FOR_RUNTIMES && leave_to_run_time(generator)
             ? PC_ARGUMENT
             : PC_STATIC;
}

pc_pad_value pc_draw_pad_value(pc_generator *generator, pc_dtype dtype) {
  uint64_t bits = pc_pad_bits(dtype);
  // Bytes that all differ show a value that is spread over a wide store in the wrong way.
  if (pc_draw_corner(generator, 40))
    bits = pc_truncate(dtype, pc_random_bits(generator->random));
  else if (dtype != PC_I1 && pc_chance(generator->random, 25))
    bits ^= 2;
  // Kernels and passes often have a path of their own for zero.
  if (!pc_draw_trait(generator, PC_NONZERO_PADDING, 92))
    bits = 0;
  return (pc_pad_value){bits, pc_draw_scalar_form(generator)};
}

void pc_set_pad_value(pc_step *step, pc_pad_value value) {
  step->pad_bits = value.bits;
  step->pad_form = value.form;
}

int pc_add_input(pc_generator *generator, pc_dtype dtype, const pc_numbers *shape) {
  pc_step *step = pc_spec_append(generator->spec, PC_STEP_INPUT, PC_NO_STEP);
  step->dtype = dtype;
  step->shape = *shape;
  pc_draw_forms(generator, &step->shape);
  return generator->spec->count - 1;
}

int pc_add_pad(pc_generator *generator, int source, const int64_t *low, const int64_t *high,
               pc_pad_value value) {
  pc_step *step = pc_spec_append(generator->spec, PC_STEP_PAD, source);
  pc_set_pad_value(step, value);
  step->pad.low = pc_numbers_of(low, step->shape.count);
  step->pad.high = pc_numbers_of(high, step->shape.count);
  pc_draw_forms(generator, &step->pad.low);
  pc_draw_forms(generator, &step->pad.high);
  for (int d = 0; d < step->shape.count; d++)
    step->shape.at[d] += low[d] + high[d];
  return generator->spec->count - 1;
}

int pc_add_padded_input(pc_generator *generator, pc_dtype dtype, const pc_numbers *shape,
                        unsigned dims, pc_pad_value value) {
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  pc_numbers inner = *shape;
  // What crops under another op's padding must stay cropped when the two are folded.
  bool crops = pc_draw_corner_trait(generator, PC_NEGATIVE_AMOUNTS, dims == ~0U ? 30 : 0) &&
               generator->focus != PC_LONG_DIMS;
  for (int d = 0; d < shape->count; d++) {
    if (dims >> d & 1)
      pc_draw_sides(generator, shape->at[d], &low[d], &high[d]);
    for (int side = 0; side < 2 && crops && dims >> d & 1; side++)
      if (pc_chance(generator->random, 50))
        (side ? high : low)[d] = -1;
    inner.at[d] -= low[d] + high[d];
  }
  return pc_add_pad(generator, pc_add_input(generator, dtype, &inner), low, high, value);
}

bool pc_may_add_pad(const pc_generator *generator) {
  return !(generator->recipe->missing_entries >> PC_ENTRY_pad & 1);
}
