#include "fuzz/families/im2col/im2col.h"
#include "fuzz/families/moves.h"

enum { FEW_POSITIONS = 16 };

static pc_im2col_spec *redraft(const pc_drafts *drafts, int index) {
  return pc_im2col_of(&pc_redraft(drafts)->steps[index]);
}

void pc_simplify_im2col(const pc_drafts *drafts, int index) {
  pc_im2col_spec *op = redraft(drafts, index);
  op->input_low = op->input_high = pc_numbers_filled(0, op->input_low.count);
  op->has_input_padding = false;
  pc_try_draft(drafts);
  op = redraft(drafts, index);
  op->output_low = op->output_high = pc_numbers_filled(0, op->output_low.count);
  op->has_output_padding = false;
  pc_try_draft(drafts);
  redraft(drafts, index)->has_pad_value = false;
  pc_try_draft(drafts);
}

// After the lists have been rearranged: gives the window offset or channel of each input
// dim d the size and start that dim old_dims[d] had.
static void rebind_sizes(pc_im2col_spec *op, const pc_im2col_spec *old, const int64_t *old_dims) {
  for (int d = 0; d < op->slack.count; d++) {
    int entry = pc_inner_entry(op, d), old_entry = pc_inner_entry(old, (int)old_dims[d]);
    op->sizes.at[entry] = old->sizes.at[old_entry];
    op->sizes.forms[entry] = old->sizes.forms[old_entry];
    op->starts.at[entry] = old->starts.at[old_entry];
  }
}

static void make_channels_last(pc_im2col_spec *op) {
  pc_im2col_spec old = *op;
  const pc_numbers *old_lists[] = {&old.batch_pos, &old.m_pos, &old.k_pos};
  pc_numbers *lists[] = {&op->batch_pos, &op->m_pos, &op->k_pos}, old_dims = {0};
  for (int role = 0; role < 3; role++) {
    *lists[role] = pc_numbers_from(old_dims.count, lists[role]->count);
    for (int i = 0; i < lists[role]->count; i++)
      pc_numbers_append(&old_dims, old_lists[role]->at[i], PC_STATIC);
  }
  for (int d = 0; d < old_dims.count; d++) {
    op->slack.at[d] = old.slack.at[old_dims.at[d]];
    op->input_low.at[d] = old.input_low.at[old_dims.at[d]];
    op->input_high.at[d] = old.input_high.at[old_dims.at[d]];
  }
  rebind_sizes(op, &old, old_dims.at);
}

// Puts the whole permutation in order if `place` is -1; else one item, if it is out of place.
static bool tidy(pc_numbers *permutation, int place) {
  if (place < 0)
    *permutation = pc_numbers_from(0, permutation->count);
  else if (place < permutation->count && permutation->at[place] != place)
    pc_numbers_swap(permutation, place, pc_numbers_find(permutation, place));
  else
    return false;
  return true;
}

// The size guard lets only a small dim through.
static void untile(const pc_drafts *drafts, int index) {
  pc_im2col_spec *op = pc_im2col_of(&drafts->draft->steps[index]);
  for (int c = 0; c < pc_im2col_of(&drafts->best->steps[index])->lengths.count; c++) {
    pc_redraft(drafts);
    int64_t first = pc_sum_of(op->size_counts.at, c);
    op->lengths.at[c] = PC_TO_THE_END;
    memset(op->starts.at + first, 0, (size_t)op->size_counts.at[c] * sizeof *op->starts.at);
    pc_try_draft(drafts);
  }
}

void pc_reorder_im2col(const pc_drafts *drafts, int index) {
  const pc_im2col_spec *best = pc_im2col_of(&drafts->best->steps[index]);
  pc_im2col_spec *op = pc_im2col_of(&drafts->draft->steps[index]);
  for (int place = -1; place < PC_MAX_RANK; place++) {
    pc_redraft(drafts);
    if (tidy(&op->k_perm, place)) {
      rebind_sizes(op, best, pc_numbers_from(0, op->slack.count).at);
      pc_try_draft(drafts);
    }
    pc_redraft(drafts);
    if (tidy(&op->output_perm, place))
      pc_try_draft(drafts);
  }
  pc_redraft(drafts);
  make_channels_last(op);
  pc_try_draft(drafts);
  untile(drafts, index);
}

static void drop_result_dim(pc_case_spec *spec, int index, int c) {
  pc_im2col_spec *op = pc_im2col_of(&spec->steps[index]);
  pc_drop_dim_after(spec, index, pc_numbers_find(&op->output_perm, c));
  pc_remove_dim_from(&op->output_perm, c);
  pc_numbers *lists[] = {&op->size_counts, &op->lengths, &op->output_low, &op->output_high};
  for (int i = 0; i < PC_COUNT_OF(lists); i++)
    pc_numbers_remove(lists[i], c);
}

static void drop_size(pc_case_spec *spec, int index, int entry) {
  pc_im2col_spec *op = pc_im2col_of(&spec->steps[index]);
  pc_numbers_remove(&op->sizes, entry);
  pc_numbers_remove(&op->starts, entry);
  int c = 0;
  while (pc_sum_of(op->size_counts.at, c + 1) <= entry)
    c++;
  if (--op->size_counts.at[c] == 0)
    drop_result_dim(spec, index, c);
}

static bool drop_input_dim(pc_case_spec *spec, int index, int dim) {
  pc_im2col_spec *op = pc_im2col_of(&spec->steps[index]), old = *op;
  if (dim >= op->slack.count)
    return false;
  int m = pc_numbers_find(&op->m_pos, dim), inner = pc_inner_entry(op, dim);
  int first_k_entry = op->batch_pos.count + op->m_pos.count;
  if ((m >= 0 && op->m_pos.count == 1) ||
      (pc_numbers_find(&op->k_pos, dim) >= 0 && op->k_pos.count == 1))
    return false;
  if (inner >= first_k_entry)
    pc_remove_dim_from(&op->k_perm, op->k_perm.at[inner - first_k_entry]);
  drop_size(spec, index, inner);
  if (m >= 0) {
    drop_size(spec, index, op->batch_pos.count + m);
    pc_numbers_remove(&op->strides, m);
    pc_numbers_remove(&op->dilations, m);
    pc_numbers_remove(&op->kernel_size, m);
  }
  pc_remove_dim_from(&op->batch_pos, dim);
  pc_remove_dim_from(&op->m_pos, dim);
  pc_remove_dim_from(&op->k_pos, dim);
  pc_numbers_remove(&op->slack, dim);
  pc_numbers_remove(&op->input_low, dim);
  pc_numbers_remove(&op->input_high, dim);
  pc_drop_dim_before(spec, spec->steps[index].source, dim);
  int64_t old_dims[PC_MAX_RANK] = {0};
  for (int d = 0; d < op->slack.count; d++)
    old_dims[d] = d + (d >= dim);
  rebind_sizes(op, &old, old_dims);
  return true;
}

// Joins canonical dim c to the one before it, if both are of M or both of K.
static bool merge_result_dims(pc_case_spec *spec, int index, int c) {
  pc_im2col_spec *op = pc_im2col_of(&spec->steps[index]);
  if (c <= op->batch_pos.count || c >= op->size_counts.count ||
      pc_sum_of(op->size_counts.at, c) == op->batch_pos.count + op->m_pos.count)
    return false;
  op->size_counts.at[c - 1] += op->size_counts.at[c];
  op->output_low.at[c - 1] = pc_max(op->output_low.at[c - 1], op->output_low.at[c]);
  op->output_high.at[c - 1] = pc_max(op->output_high.at[c - 1], op->output_high.at[c]);
  op->lengths.at[c - 1] = pc_min(op->lengths.at[c - 1], op->lengths.at[c]);
  drop_result_dim(spec, index, c);
  return true;
}

void pc_drop_im2col_dims(const pc_drafts *drafts, int index) {
  pc_try_each_dim(drafts, drop_input_dim, index);
  pc_try_each_dim(drafts, merge_result_dims, index);
}

// Leaves out all but a tile's last `kept` positions, which cutting from the end cannot do.
static bool try_skipping_positions(const pc_drafts *drafts, int index, int c, int64_t kept) {
  pc_im2col_spec *op = redraft(drafts, index);
  int64_t first = pc_sum_of(op->size_counts.at, c), start, count;
  pc_im2col_tile(op, c, &start, &count);
  if (count <= kept)
    return false;
  op->lengths.at[c] = kept;
  pc_position_at(start + count - kept, op->sizes.at + first, (int)op->size_counts.at[c],
                 op->starts.at + first);
  return pc_try_draft(drafts);
}

// A small tile at the end, or at the start, may do where no size can be less.
void pc_cut_im2col_tiles(const pc_drafts *drafts, int index) {
  const pc_im2col_spec *best = pc_im2col_of(&drafts->best->steps[index]);
  for (int c = 0; c < best->lengths.count; c++) {
    int64_t start, count;
    pc_im2col_tile(best, c, &start, &count);
    for (int64_t kept = 1; count > FEW_POSITIONS && kept <= FEW_POSITIONS; kept *= 2) {
      redraft(drafts, index)->lengths.at[c] = kept;
      if (pc_try_draft(drafts) || try_skipping_positions(drafts, index, c, kept))
        break;
    }
  }
}
