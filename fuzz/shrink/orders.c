// Moves towards the usual order of dims: no permutations, channels last, M and K flattened.
#include "fuzz/shrink/shrinker.h"

static void swap(pc_numbers *numbers, int a, int b) {
  pc_numbers old = *numbers;
  numbers->at[a] = old.at[b];
  numbers->at[b] = old.at[a];
  numbers->forms[a] = old.forms[b];
  numbers->forms[b] = old.forms[a];
}

static pc_numbers ascending(int first, int count) {
  pc_numbers numbers = {.count = count};
  for (int i = 0; i < count; i++)
    numbers.at[i] = first + i;
  return numbers;
}

void pc_rebind_digits(pc_im2col_spec *op, const pc_im2col_spec *old, const int64_t *old_dims) {
  for (int d = 0; d < op->slack.count; d++) {
    int digit = pc_inner_digit(op, d), old_digit = pc_inner_digit(old, (int)old_dims[d]);
    op->sizes.at[digit] = old->sizes.at[old_digit];
    op->sizes.forms[digit] = old->sizes.forms[old_digit];
    op->starts.at[digit] = old->starts.at[old_digit];
  }
}

static void make_channels_last(pc_im2col_spec *op) {
  pc_im2col_spec old = *op;
  const pc_numbers *old_lists[] = {&old.batch_pos, &old.m_pos, &old.k_pos};
  pc_numbers *lists[] = {&op->batch_pos, &op->m_pos, &op->k_pos}, old_dims = {0};
  for (int role = 0; role < 3; role++) {
    *lists[role] = ascending(old_dims.count, lists[role]->count);
    for (int i = 0; i < lists[role]->count; i++)
      pc_numbers_append(&old_dims, old_lists[role]->at[i], PC_STATIC);
  }
  for (int d = 0; d < old_dims.count; d++) {
    op->slack.at[d] = old.slack.at[old_dims.at[d]];
    op->input_low.at[d] = old.input_low.at[old_dims.at[d]];
    op->input_high.at[d] = old.input_high.at[old_dims.at[d]];
  }
  pc_rebind_digits(op, &old, old_dims.at);
}

// Puts the whole permutation in order if `place` is -1; else one entry, if it is out of place.
static bool tidy(pc_numbers *permutation, int place) {
  if (place < 0)
    *permutation = ascending(0, permutation->count);
  else if (place < permutation->count && permutation->at[place] != place)
    swap(permutation, place, pc_numbers_find(permutation, place));
  else
    return false;
  return true;
}

static void shrink_permutations(pc_shrinker *shrinker, int index) {
  const pc_im2col_spec *best = &shrinker->best.spec.steps[index].im2col;
  pc_im2col_spec *op = &shrinker->draft.spec.steps[index].im2col;
  for (int place = -1; place < PC_MAX_RANK; place++) {
    pc_redraft(shrinker);
    if (tidy(&op->k_perm, place)) {
      pc_rebind_digits(op, best, ascending(0, op->slack.count).at);
      pc_try_draft(shrinker);
    }
    pc_redraft(shrinker);
    if (tidy(&op->output_perm, place))
      pc_try_draft(shrinker);
  }
  pc_redraft(shrinker);
  make_channels_last(op);
  pc_try_draft(shrinker);
}

// The size guard lets only a small dim through.
static void untile(pc_shrinker *shrinker, int index) {
  pc_im2col_spec *op = &shrinker->draft.spec.steps[index].im2col;
  for (int c = 0; c < shrinker->best.spec.steps[index].im2col.lengths.count; c++) {
    pc_redraft(shrinker);
    int64_t first = pc_sum_of(op->digit_counts.at, c);
    op->lengths.at[c] = PC_TO_THE_END;
    memset(op->starts.at + first, 0, (size_t)op->digit_counts.at[c] * sizeof *op->starts.at);
    pc_try_draft(shrinker);
  }
}

static void shrink_map(pc_shrinker *shrinker, int index) {
  pc_transfer_spec *op = &shrinker->draft.spec.steps[index].transfer;
  for (int j = shrinker->best.spec.steps[index].transfer.lanes.count - 1; j >= 0; j--) {
    pc_redraft(shrinker);
    if (j > 0 && op->memory_dims.at[j - 1] > op->memory_dims.at[j]) {
      swap(&op->memory_dims, j - 1, j);
      swap(&op->lanes, j - 1, j);
      swap(&op->in_bounds, j - 1, j);
      pc_try_draft(shrinker);
    }
    // A broadcast dim walks the innermost memory dim that no other does.
    pc_redraft(shrinker);
    int d = op->starts.count - 1;
    while (d >= 0 && pc_numbers_find(&op->memory_dims, d) >= 0)
      d--;
    if (op->memory_dims.at[j] < d) {
      op->memory_dims.at[j] = d;
      pc_try_draft(shrinker);
    }
  }
}

void pc_shrink_orders(pc_shrinker *shrinker) {
  for (int index = 0; index < shrinker->best.spec.count; index++) {
    if (pc_is_transfer_step(&shrinker->best.spec.steps[index])) {
      shrink_map(shrinker, index);
    } else if (shrinker->best.spec.steps[index].kind == PC_STEP_IM2COL) {
      shrink_permutations(shrinker, index);
      untile(shrinker, index);
    }
  }
}
