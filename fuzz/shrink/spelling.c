// Moves that make the same shapes plainer: types, placement, static numbers and simple masks.
#include "fuzz/shrink/shrinker.h"

enum { MOST_LISTS = 8, PLACEMENTS_TO_TRY = 12 };

// Changes one step of the draft, and tries it.
#define TRY_EDIT(shrinker, index, change)                                                          \
  do {                                                                                             \
    pc_step *step = &pc_redraft(shrinker)->steps[index];                                           \
    change;                                                                                        \
    pc_try_draft(shrinker);                                                                        \
  } while (0)

static int list_spelled(pc_step *step, pc_numbers **lists) {
  pc_im2col_spec *op = &step->im2col;
  pc_numbers *const *own =
      step->kind == PC_STEP_PAD ? (pc_numbers *[]){&step->pad.low, &step->pad.high, NULL}
      : step->kind == PC_STEP_IM2COL
          ? (pc_numbers *[]){&op->kernel_size, &op->sizes,      &op->lengths,     &op->input_low,
                             &op->input_high,  &op->output_low, &op->output_high, NULL}
      : pc_is_transfer_step(step)
          ? (pc_numbers *[]){&step->transfer.starts, &step->transfer.bounds, NULL}
          : (pc_numbers *[]){NULL};
  int count = 0;
  for (lists[count++] = &step->shape; *own; own++)
    lists[count++] = *own;
  return count;
}

static void make_static(pc_shrinker *shrinker) {
  pc_numbers *lists[MOST_LISTS];
  PC_FOR_EACH_STEP (step, &shrinker->draft.spec) {
    step->pad_form = PC_STATIC;
    for (int i = list_spelled(step, lists); i-- > 0;)
      memset(lists[i]->forms, PC_STATIC, sizeof lists[i]->forms);
  }
  pc_try_draft(shrinker);
  for (int index = 0; index < shrinker->best.spec.count; index++) {
    TRY_EDIT(shrinker, index, step->pad_form = PC_STATIC);
    pc_numbers *best[MOST_LISTS];
    for (int i = list_spelled(&shrinker->best.spec.steps[index], best); i-- > 0;)
      for (int j = 0; j < best[i]->count; j++)
        if (best[i]->forms[j] != PC_STATIC &&
            i < list_spelled(&pc_redraft(shrinker)->steps[index], lists)) {
          lists[i]->forms[j] = PC_STATIC;
          pc_try_draft(shrinker);
        }
  }
}

static void shrink_placement(pc_shrinker *shrinker) {
  for (uint64_t number = 0; number < PLACEMENTS_TO_TRY && number < shrinker->best.spec.placement;
       number++) {
    pc_redraft(shrinker)->placement = number;
    pc_try_draft(shrinker);
  }
}

// Pad values that differ stay different, and 0 stays 0.
static void retype(pc_case_spec *spec, pc_dtype dtype) {
  uint64_t first = 0;
  PC_FOR_EACH_STEP (step, spec) {
    first = first ? first : step->pad_bits;
    if (step->pad_bits)
      step->pad_bits = pc_scalar_from_int(dtype, step->pad_bits == first ? -7 : -5);
    step->dtype = dtype;
  }
  PC_FOR_EACH_STEP (step, spec)
    if (step->kind == PC_STEP_CONTRACTION)
      step->dtype = spec->steps[step->contraction.start].dtype = pc_accumulator_of(dtype);
}

static void shrink_type(pc_shrinker *shrinker) {
  static const pc_dtype plainest[] = {PC_F32, PC_I32, PC_F16, PC_I8, PC_I16, PC_I64};
  pc_dtype dtype = shrinker->best.spec.steps[0].dtype;
  for (int i = 0; i < PC_COUNT_OF(plainest); i++) {
    retype(pc_redraft(shrinker), plainest[i]);
    if (pc_try_draft(shrinker) || plainest[i] == dtype)
      return;
  }
}

static void shrink_transfer(pc_shrinker *shrinker, int index) {
  const pc_transfer_spec *best = &shrinker->best.spec.steps[index].transfer;
  TRY_EDIT(shrinker, index, step->transfer.mask = PC_NO_MASK);
  TRY_EDIT(shrinker, index, step->transfer.has_passthru = false);
  TRY_EDIT(shrinker, index, step->transfer.mask_is_region = false);
  if (best->mask >= PC_DENSE_MASK || best->mask == PC_CREATED_MASK)
    TRY_EDIT(shrinker, index, step->transfer.mask = PC_CONSTANT_MASK);
  // A scattered mask holds the lanes in place; one whole line of them often does as well.
  for (int j = 0; j < best->lanes.count && best->mask >= PC_DENSE_MASK; j++)
    if (best->memory_dims.at[j] != PC_BROADCAST)
      TRY_EDIT(shrinker, index,
               (step->transfer.mask = PC_CONSTANT_MASK,
                step->transfer.bounds.at[best->memory_dims.at[j]] = best->lanes.at[j]));
  if (best->mask == PC_ARGUMENT_MASK)
    TRY_EDIT(shrinker, index, step->transfer.mask = PC_DENSE_MASK);
  for (int j = 0; j < best->in_bounds.count; j++)
    TRY_EDIT(shrinker, index, step->transfer.in_bounds.at[j] = false);
}

static void clear(pc_numbers *low, pc_numbers *high, bool *is_present) {
  *low = *high = pc_numbers_filled(0, low->count);
  *is_present = false;
}

static void shrink_im2col(pc_shrinker *shrinker, int index) {
  TRY_EDIT(
      shrinker, index,
      clear(&step->im2col.input_low, &step->im2col.input_high, &step->im2col.has_input_padding));
  TRY_EDIT(
      shrinker, index,
      clear(&step->im2col.output_low, &step->im2col.output_high, &step->im2col.has_output_padding));
  TRY_EDIT(shrinker, index, step->im2col.has_pad_value = false);
}

void pc_shrink_spelling(pc_shrinker *shrinker) {
  const pc_case_spec *best = &shrinker->best.spec;
  shrink_placement(shrinker);
  pc_redraft(shrinker);
  make_static(shrinker);
  shrink_type(shrinker);
  pc_case_spec *draft = pc_redraft(shrinker);
  PC_FOR_EACH_STEP (step, draft) {
    step->is_result |= step->kind == PC_STEP_WRITE && step->is_memref;
    step->is_memref = false;
  }
  pc_try_draft(shrinker);
  for (int index = 0; index < best->count; index++) {
    if (pc_is_transfer_step(&best->steps[index]))
      shrink_transfer(shrinker, index);
    else if (best->steps[index].kind == PC_STEP_IM2COL)
      shrink_im2col(shrinker, index);
    else if (best->steps[index].kind == PC_STEP_ZEROS)
      TRY_EDIT(shrinker, index, step->kind = PC_STEP_INPUT);
  }
  for (int i = 0; i < shrinker->best.passes.count; i++) {
    pc_redraft(shrinker);
    shrinker->draft.passes.items[i].flattens = false;
    pc_try_draft(shrinker);
  }
}
