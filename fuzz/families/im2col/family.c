// The table and the shapes of im2col.
#include "fuzz/families/coverage.h"
#include "fuzz/families/im2col/im2col.h"
#include "fuzz/families/moves.h"
#include "fuzz/families/pad/pad.h"
#include "fuzz/families/ranges.h"

// Item i of m_pos or k_pos takes its delinearized index from the i-th lowest dim of that list.
int pc_inner_entry(const pc_im2col_spec *op, int dim) {
  int batch = pc_numbers_find(&op->batch_pos, dim);
  if (batch >= 0)
    return batch;
  const pc_numbers *list = pc_numbers_find(&op->m_pos, dim) >= 0 ? &op->m_pos : &op->k_pos;
  int remaining = pc_numbers_find(list, dim), entry = 0;
  for (int d = 0; pc_numbers_find(list, d) < 0 || remaining-- > 0; d++)
    entry += pc_numbers_find(&op->batch_pos, d) < 0;
  return op->batch_pos.count + op->m_pos.count + pc_numbers_find(&op->k_perm, entry);
}

int64_t pc_im2col_reach(const pc_im2col_spec *op, int dim) {
  int64_t inner = op->sizes.at[pc_inner_entry(op, dim)];
  int m = pc_numbers_find(&op->m_pos, dim);
  return m < 0 ? inner
               : pc_window_reach(op->sizes.at[op->batch_pos.count + m], op->strides.at[m], inner,
                                 op->dilations.at[m]);
}

void pc_im2col_tile(const pc_im2col_spec *op, int dim, int64_t *start, int64_t *count) {
  int64_t first = pc_sum_of(op->size_counts.at, dim), total = 1;
  *start = 0;
  for (int64_t i = first; i < first + op->size_counts.at[dim]; i++) {
    *start = pc_saturate_index((__int128)*start * op->sizes.at[i] + op->starts.at[i]);
    total = pc_saturate_index((__int128)total * op->sizes.at[i]);
  }
  *count = pc_min(op->lengths.at[dim], total - *start);
  // A tile that reads nothing may lie anywhere.
  if (op->lengths.at[dim] < 1)
    *start += total;
}

static bool infer_im2col(pc_case_spec *spec, pc_step *step) {
  pc_im2col_spec *op = pc_im2col_of(step);
  for (int i = 0; i < op->sizes.count; i++)
    op->starts.at[i] = pc_min(op->starts.at[i], pc_max(op->sizes.at[i] - 1, 0));
  for (int m = 0; m < op->m_pos.count; m++)
    op->kernel_size.at[m] = op->sizes.at[pc_inner_entry(op, (int)op->m_pos.at[m])];
  for (int a = 0; a < step->shape.count; a++) {
    int64_t c = op->output_perm.at[a], start, count;
    pc_im2col_tile(op, (int)c, &start, &count);
    step->shape.at[a] = op->output_low.at[c] + count + op->output_high.at[c];
  }
  pc_numbers input = op->slack;
  for (int d = 0; d < input.count; d++)
    input.at[d] = pc_unpad(pc_im2col_reach(op, d) + op->slack.at[d], &op->input_low.at[d],
                           &op->input_high.at[d], spec->steps[step->source].shape.at[d]);
  return pc_demand_shape(spec, step->source, &input);
}

pc_number_lists pc_im2col_dynamic_lists(pc_im2col_spec *op) {
  return (pc_number_lists){{&op->kernel_size, &op->sizes, &op->lengths, &op->input_low,
                            &op->input_high, &op->output_low, &op->output_high}};
}

static pc_number_lists list_dynamic(pc_step *step) {
  return pc_im2col_dynamic_lists(pc_im2col_of(step));
}

static void list_knobs(pc_knobs *knobs, const pc_step *step) {
  pc_im2col_spec *op = pc_im2col_of(step);
  PC_ADD_KNOBS(knobs, 1, &op->strides, &op->dilations, &op->sizes, &op->lengths);
  PC_ADD_KNOBS(knobs, 0, &op->starts, &op->slack, &op->output_low, &op->output_high, &op->input_low,
               &op->input_high);
}

// Whether two dims that both have several positions are out of order.
static bool reorders(const int *order, const int64_t *extents, int count) {
  for (int i = 0, previous = -1; i < count; i++) {
    if (extents[i] < 2)
      continue;
    if (order[i] < previous)
      return true;
    previous = order[i];
  }
  return false;
}

static bool owns(const pc_op *op) { return op->kind == PC_OP_IM2COL; }

static uint64_t classify(const pc_descriptor *descriptor, uint64_t traits, pc_classes *classes) {
  const pc_im2col_desc *op = &descriptor->im2col;
  pc_classify_source(classes, PC_ENTRY_im2col, &op->input);
  for (int i = 0; i < op->m_count; i++) {
    int64_t extent = op->input.shape[op->m_pos[i]];
    pc_add_edge_if(classes, PC_ENTRY_im2col, PC_STEPS_OVER_INPUT,
                   op->strides[i] > 1 &&
                       extent > op->strides[i] + (__int128)op->kernel_size[i] * op->dilations[i]);
    pc_add_edge_if(classes, PC_ENTRY_im2col, PC_SPREADS_TAPS,
                   op->dilations[i] > 1 && op->kernel_size[i] > 1 && extent > op->dilations[i]);
  }
  for (int d = 0; d < op->output.rank; d++)
    pc_add_edge_if(classes, PC_ENTRY_im2col, PC_HUGE_OFFSETS, op->offsets[d] > INT32_MAX);
  const int64_t *m_sizes = op->output_sizes + op->batch_count, *k_sizes = m_sizes + op->m_count;
  uint64_t moot =
      pc_unused_steps(m_sizes, op->strides, op->kernel_size, op->dilations, op->m_count);
  if (!reorders(op->input_k_perm, k_sizes, op->m_count + op->k_count))
    moot |= PC_BIT(PC_PERMUTED_K) | PC_BIT(PC_CYCLED_K);
  if (!reorders(op->output_perm, op->output.shape, op->output.rank))
    moot |= PC_BIT(PC_PERMUTED_OUTPUT) | PC_BIT(PC_CYCLED_OUTPUT);
  return traits & moot;
}

static void note_ranges(const pc_case_spec *spec, const pc_step *step, pc_ranges *ranges) {
  const pc_im2col_spec *op = pc_im2col_of(step);
  const int64_t *extents = spec->steps[step->source].shape.at;
  pc_range_row *row = pc_family_ranges(ranges, PC_FAMILY_IM2COL);
  pc_note_value(row, PC_PARAM_DTYPE, step->dtype);
  for (int i = 0; i < op->batch_pos.count; i++)
    pc_note_value(row, PC_PARAM_BATCH, extents[op->batch_pos.at[i]]);
  for (int i = 0; i < op->k_pos.count; i++)
    pc_note_value(row, PC_PARAM_IN_CHANNELS, extents[op->k_pos.at[i]]);
  for (int i = 0; i < op->m_pos.count; i++) {
    int dim = (int)op->m_pos.at[i];
    pc_note_value(row, PC_PARAM_SIZE, extents[dim]);
    pc_note_value(row, PC_PARAM_WINDOW, op->sizes.at[pc_inner_entry(op, dim)]);
    pc_note_value(row, PC_PARAM_PADDING, op->input_low.at[dim]);
    pc_note_value(row, PC_PARAM_PADDING_HIGH, op->input_high.at[dim]);
  }
  pc_note_values(row, PC_PARAM_STRIDE, &op->strides);
  pc_note_values(row, PC_PARAM_DILATION, &op->dilations);
}

const pc_family_table pc_im2col_family = {
    .id = PC_FAMILY_IM2COL,
    .name = "im2col",
    .entries = 1U << PC_ENTRY_im2col,
    .weight = 8,
    .is_iree_only = true,
    .has_rewrites = true,
    .long_dim_order =
        {[PC_LONG_INNER] = 1, [PC_LONG_BATCH] = 5, [PC_LONG_OUTER] = 9, [PC_LONG_CHANNEL] = 13},
    .draw = pc_draw_im2col,
    .infer_shapes = infer_im2col,
    .emit = pc_im2col_to_ir,
    .owns = owns,
    .lift = pc_im2col_from_ir,
    .list_knobs = list_knobs,
    .note_ranges = note_ranges,
    .classify = classify,
    .nodes = &pc_im2col_nodes,
    .list_dynamic = list_dynamic,
    .moves = {pc_simplify_im2col, pc_reorder_im2col, pc_drop_im2col_dims, pc_cut_im2col_tiles},
};
