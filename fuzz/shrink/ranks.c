// Moves that take away a dim. None goes down to rank 0 or to no spatial dim: tools have bugs of
// their own there, and the search would slip to those.
#include "fuzz/shrink/shrinker.h"
#include "interp/ir/structured.h"

#include <ctype.h>

// Removes `value` from a list of dims, if it is there, and closes the gap.
static void remove_dim_from(pc_numbers *dims, int64_t value) {
  if (pc_numbers_find(dims, value) >= 0)
    pc_numbers_remove(dims, pc_numbers_find(dims, value));
  for (int i = 0; i < dims->count; i++)
    dims->at[i] -= dims->at[i] > value;
}

static void drop_own_dim(pc_step *step, int dim) {
  if (dim >= step->shape.count)
    return;
  pc_numbers_remove(&step->shape, dim);
  if (step->kind == PC_STEP_PAD) {
    pc_numbers_remove(&step->pad.low, dim);
    pc_numbers_remove(&step->pad.high, dim);
  }
}

// From an operand, through its pads to its input.
static void drop_dim_before(pc_case_spec *spec, int index, int dim) {
  for (; index != PC_NO_STEP && spec->steps[index].kind <= PC_STEP_PAD;
       index = spec->steps[index].source)
    drop_own_dim(&spec->steps[index], dim);
}

// From a step's result, and the pads that follow it.
static void drop_dim_after(pc_case_spec *spec, int index, int dim) {
  drop_own_dim(&spec->steps[index], dim);
  for (int user = index + 1; user < spec->count; user++)
    if (spec->steps[user].kind == PC_STEP_PAD && spec->steps[user].source == index)
      drop_dim_after(spec, user, dim);
}

// A pass may have a size for the dim that went; which one is not known, so each is tried.
static bool try_with_passes(pc_shrinker *shrinker) {
  if (pc_try_draft(shrinker))
    return true;
  pc_pass_list *passes = &shrinker->draft.passes;
  for (int dim = 0, changed = 1; changed; dim++) {
    *passes = shrinker->best.passes;
    changed = 0;
    for (pc_pass_use *use = passes->items; use < passes->items + passes->count; use++) {
      if (use->pass != PC_PASS_PAD_TO_INTRINSICS && use->sizes.count > pc_max(dim, 1)) {
        pc_numbers_remove(&use->sizes, dim);
        changed++;
      }
    }
    if (changed && pc_try_draft(shrinker))
      return true;
  }
  return false;
}

// ---- im2col

static void drop_result_dim(pc_case_spec *spec, int index, int c) {
  pc_im2col_spec *op = &spec->steps[index].im2col;
  drop_dim_after(spec, index, pc_numbers_find(&op->output_perm, c));
  remove_dim_from(&op->output_perm, c);
  pc_numbers *lists[] = {&op->digit_counts, &op->lengths, &op->output_low, &op->output_high};
  for (int i = 0; i < PC_COUNT_OF(lists); i++)
    pc_numbers_remove(lists[i], c);
}

static void drop_digit(pc_case_spec *spec, int index, int digit) {
  pc_im2col_spec *op = &spec->steps[index].im2col;
  pc_numbers_remove(&op->sizes, digit);
  pc_numbers_remove(&op->starts, digit);
  int c = 0;
  while (pc_sum_of(op->digit_counts.at, c + 1) <= digit)
    c++;
  if (--op->digit_counts.at[c] == 0)
    drop_result_dim(spec, index, c);
}

static bool drop_input_dim(pc_case_spec *spec, int index, int dim) {
  pc_im2col_spec *op = &spec->steps[index].im2col, old = *op;
  if (dim >= op->slack.count)
    return false;
  int m = pc_numbers_find(&op->m_pos, dim), inner = pc_inner_digit(op, dim);
  int first_k_digit = op->batch_pos.count + op->m_pos.count;
  if ((m >= 0 && op->m_pos.count == 1) ||
      (pc_numbers_find(&op->k_pos, dim) >= 0 && op->k_pos.count == 1))
    return false;
  if (inner >= first_k_digit)
    remove_dim_from(&op->k_perm, op->k_perm.at[inner - first_k_digit]);
  drop_digit(spec, index, inner);
  if (m >= 0) {
    drop_digit(spec, index, op->batch_pos.count + m);
    pc_numbers_remove(&op->strides, m);
    pc_numbers_remove(&op->dilations, m);
    pc_numbers_remove(&op->kernel_size, m);
  }
  remove_dim_from(&op->batch_pos, dim);
  remove_dim_from(&op->m_pos, dim);
  remove_dim_from(&op->k_pos, dim);
  pc_numbers_remove(&op->slack, dim);
  pc_numbers_remove(&op->input_low, dim);
  pc_numbers_remove(&op->input_high, dim);
  drop_dim_before(spec, spec->steps[index].source, dim);
  int64_t old_dims[PC_MAX_RANK] = {0};
  for (int d = 0; d < op->slack.count; d++)
    old_dims[d] = d + (d >= dim);
  pc_rebind_digits(op, &old, old_dims);
  return true;
}

// Joins canonical dim c to the one before it, if both are of M or both of K.
static bool merge_result_dims(pc_case_spec *spec, int index, int c) {
  pc_im2col_spec *op = &spec->steps[index].im2col;
  if (c <= op->batch_pos.count || c >= op->digit_counts.count ||
      pc_sum_of(op->digit_counts.at, c) == op->batch_pos.count + op->m_pos.count)
    return false;
  op->digit_counts.at[c - 1] += op->digit_counts.at[c];
  op->output_low.at[c - 1] = pc_max(op->output_low.at[c - 1], op->output_low.at[c]);
  op->output_high.at[c - 1] = pc_max(op->output_high.at[c - 1], op->output_high.at[c]);
  op->lengths.at[c - 1] = pc_min(op->lengths.at[c - 1], op->lengths.at[c]);
  drop_result_dim(spec, index, c);
  return true;
}

// ---- Contractions

static void drop_letter(pc_case_spec *spec, int index, char letter) {
  pc_step *step = &spec->steps[index];
  pc_contraction_spec *op = &step->contraction;
  const int operands[] = {step->source, op->filter, op->start};
  char *place = strchr(op->letters, letter), *operand = op->layout;
  if (!place)
    return;
  pc_numbers *lists[] = {&op->extents, &op->strides, &op->dilations, &op->slack};
  for (int i = 0; i < PC_COUNT_OF(lists); i++)
    pc_numbers_remove(lists[i], (int)(place - op->letters));
  memmove(place, place + 1, strlen(place));
  for (int i = 0; i < 3; operand += strcspn(operand, " ") + 1, i++) {
    char *at = memchr(operand, letter, strcspn(operand, " "));
    if (!at)
      continue;
    drop_dim_before(spec, operands[i], (int)(at - operand));
    if (i == 2)
      drop_dim_after(spec, index, (int)(at - operand));
    memmove(at, at + 1, strlen(at));
  }
}

// A named op must stay one.
static bool drop_axis(pc_case_spec *spec, int index, int place) {
  pc_contraction_spec *op = &spec->steps[index].contraction;
  if (place >= op->extents.count || op->extents.count <= 2)
    return false;
  int letter = (unsigned char)op->letters[place];
  drop_letter(spec, index, (char)tolower(letter));
  drop_letter(spec, index, (char)toupper(letter));
  if (op->kind == PC_OP_GENERIC)
    return true;
  for (op->kind = PC_OP_DOT; op->kind <= PC_OP_DEPTHWISE_3D_NDHWC_DHWCM; op->kind++)
    if (strcmp(pc_named_op_layout(op->kind), op->layout) == 0)
      return true;
  return false;
}

// ---- Transfers and pads

// From a transfer, and from all that share its vector.
static bool drop_vector_dim(pc_case_spec *spec, int index, int j) {
  const pc_transfer_spec *own = &spec->steps[index].transfer;
  int read = own->vector == PC_NO_STEP ? index : own->vector;
  if (j >= own->lanes.count || own->lanes.count == 1)
    return false;
  PC_FOR_EACH_STEP (step, spec) {
    if (step == &spec->steps[read] ||
        (step->kind == PC_STEP_WRITE && step->transfer.vector == read)) {
      pc_numbers_remove(&step->transfer.lanes, j);
      pc_numbers_remove(&step->transfer.memory_dims, j);
      pc_numbers_remove(&step->transfer.in_bounds, j);
    }
  }
  return true;
}

// From every step.
static bool drop_memory_dim(pc_case_spec *spec, int unused, int dim) {
  (void)unused;
  for (int i = 0; i < spec->count; i++) {
    const pc_step *step = &spec->steps[i];
    int j = pc_is_transfer_step(step) ? pc_numbers_find(&step->transfer.memory_dims, dim) : -1;
    if (step->kind == PC_STEP_IM2COL || step->kind == PC_STEP_CONTRACTION ||
        step->shape.count <= pc_max(dim, 1) || (j >= 0 && !drop_vector_dim(spec, i, j)))
      return false;
  }
  PC_FOR_EACH_STEP (step, spec) {
    drop_own_dim(step, dim);
    if (!pc_is_transfer_step(step))
      continue;
    pc_transfer_spec *op = &step->transfer;
    remove_dim_from(&op->memory_dims, dim);
    pc_numbers_remove(&op->starts, dim);
    pc_numbers_remove(&op->bounds, dim);
    op->scattered.rank = op->starts.count;
    for (int d = dim; d < op->starts.count; d++) {
      op->scattered.shape[d] = op->scattered.shape[d + 1];
      op->scattered.strides[d] = op->scattered.strides[d + 1];
    }
  }
  return true;
}

static void try_each_dim(pc_shrinker *shrinker, bool (*edit)(pc_case_spec *, int, int), int index) {
  for (int dim = PC_MAX_INDICES - 1; dim >= 0; dim--)
    if (edit(pc_redraft(shrinker), index, dim))
      try_with_passes(shrinker);
}

void pc_shrink_ranks(pc_shrinker *shrinker) {
  try_each_dim(shrinker, drop_memory_dim, 0);
  for (int index = 0; index < shrinker->best.spec.count; index++) {
    const pc_step *step = &shrinker->best.spec.steps[index];
    if (step->kind == PC_STEP_IM2COL) {
      try_each_dim(shrinker, drop_input_dim, index);
      try_each_dim(shrinker, merge_result_dims, index);
    } else if (step->kind > PC_STEP_PAD) {
      try_each_dim(shrinker, pc_is_transfer_step(step) ? drop_vector_dim : drop_axis, index);
    }
  }
}
