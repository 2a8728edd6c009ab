// iree_linalg_ext.im2col

#include "interp/fast/gather.h"
#include "interp/ops/describe.h"
#include "interp/ops/origin.h"
#include "interp/ops/pad.h"

#include <inttypes.h>

static inline pc_status read_limited(const pc_exec *exec, const pc_op *op, int group,
                                     const char *name, int64_t *values) {
  const pc_attr *list = pc_op_list(op, group);
  if (list->count == 0)
    return PC_OK;
  PC_TRY(pc_fill_dynamic(exec, list->ints, list->count, &op->operands[group], values));
  return pc_check_index_limit(exec, name, values, list->count);
}

static pc_status read_steps(const pc_exec *exec, const pc_op *op, int which, const char *name,
                            int64_t *steps) {
  const pc_attr *list = pc_op_list(op, which);
  for (int i = 0; i < list->count; i++)
    if ((steps[i] = list->ints[i]) < 0)
      return PC_FAIL(exec->diag, PC_UNSUPPORTED, "negative %s are not supported", name);
  return pc_check_index_limit(exec, name, steps, list->count);
}

static pc_status read_output_sizes(const pc_exec *exec, const pc_op *op, pc_im2col_desc *desc) {
  const pc_attr *lists = pc_op_list(op, PC_IM2COL_OUTPUT_SIZES);
  int total = 0;
  for (int c = 0; c < lists->count; c++) {
    desc->output_size_counts[c] = lists->items[c]->count;
    for (int i = 0; i < lists->items[c]->count; i++)
      desc->output_sizes[total++] = lists->items[c]->ints[i];
  }
  int64_t *sizes = desc->output_sizes, product;
  PC_TRY(pc_fill_dynamic(exec, sizes, total, &op->operands[PC_IM2COL_OUTPUT_SIZES], sizes));
  for (int c = 0; c < lists->count; sizes += desc->output_size_counts[c++]) {
    int count = desc->output_size_counts[c];
    for (int i = 0; i < count; i++)
      if (sizes[i] < 0)
        return PC_UNDEFINED_BEHAVIOUR(exec, "output_sizes %s has a negative entry",
                                      pc_format_list(sizes, count).text);
    if (!pc_checked_product(sizes, count, &product))
      return PC_FAIL(exec->diag, PC_LIMIT, "output_sizes %s multiply past the limit of 2^60",
                     pc_format_list(sizes, count).text);
  }
  return PC_OK;
}

pc_status pc_describe_im2col(pc_exec *exec, const pc_op *op, pc_description *description) {
  pc_im2col_desc *desc = &description->descriptor.im2col;
  description->descriptor.entry = PC_ENTRY_im2col;
  description->padding = pc_operand(op, PC_IM2COL_PAD_VALUE)
                             ? pc_scalar_operand(exec, op, PC_IM2COL_PAD_VALUE)
                             : (pc_scalar){0};
  *desc = (pc_im2col_desc){.input = pc_tensor_operand(exec, op, PC_IM2COL_INPUT)->view,
                           .output = *pc_view_of(exec, pc_operand(op, PC_IM2COL_OUTPUT)),
                           .pad_bits = description->padding.bits};
  desc->output.data = NULL;
  pc_view_set_dense_strides(&desc->output);
  desc->batch_count = pc_read_dims(op, PC_IM2COL_BATCH_POS, desc->batch_pos);
  desc->m_count = pc_read_dims(op, PC_IM2COL_M_POS, desc->m_pos);
  desc->k_count = pc_read_dims(op, PC_IM2COL_K_POS, desc->k_pos);
  pc_read_dims(op, PC_IM2COL_INPUT_K_PERM, desc->input_k_perm);
  pc_read_dims(op, PC_IM2COL_OUTPUT_PERM, desc->output_perm);
  PC_TRY(read_steps(exec, op, PC_IM2COL_STRIDES, "strides", desc->strides));
  PC_TRY(read_steps(exec, op, PC_IM2COL_DILATIONS, "dilations", desc->dilations));
  PC_TRY(read_limited(exec, op, PC_IM2COL_KERNEL_SIZE, "kernel_size", desc->kernel_size));
  PC_TRY(read_limited(exec, op, PC_IM2COL_OFFSETS, "offsets", desc->offsets));
  PC_TRY(read_limited(exec, op, PC_IM2COL_INPUT_PAD_LOW, "input_pad_low", desc->input_pad_low));
  PC_TRY(read_limited(exec, op, PC_IM2COL_INPUT_PAD_HIGH, "input_pad_high", desc->input_pad_high));
  PC_TRY(read_limited(exec, op, PC_IM2COL_OUTPUT_PAD_LOW, "output_pad_low", desc->output_pad_low));
  PC_TRY(
      read_limited(exec, op, PC_IM2COL_OUTPUT_PAD_HIGH, "output_pad_high", desc->output_pad_high));
  return read_output_sizes(exec, op, desc);
}

// What a window offset or a channel does: entry e is the e-th non-batch dim, in ascending order.
static void list_k_entries(const pc_im2col_desc *desc, pc_delinearized_index *entries) {
  uint32_t m_dims = 0, k_dims = 0;
  for (int i = 0; i < desc->m_count; i++)
    m_dims |= 1U << desc->m_pos[i];
  for (int i = 0; i < desc->k_count; i++)
    k_dims |= 1U << desc->k_pos[i];
  for (int d = 0, m = 0, k = 0; d < desc->input.rank; d++) {
    if (m_dims >> d & 1) {
      *entries++ =
          (pc_delinearized_index){.step = desc->dilations[m], .source_dim = desc->m_pos[m]};
      m++;
    } else if (k_dims >> d & 1) {
      *entries++ = (pc_delinearized_index){.step = 1, .source_dim = desc->k_pos[k++]};
    }
  }
}

static void plan_gather(const pc_im2col_desc *desc, pc_gather *gather) {
  gather->rank = desc->output.rank;
  pc_delinearized_index entries[PC_MAX_RANK] = {0}, *part = gather->indices;
  list_k_entries(desc, entries);
  for (int i = 0; i < desc->batch_count; i++)
    *part++ = (pc_delinearized_index){.step = 1, .source_dim = desc->batch_pos[i]};
  for (int i = 0; i < desc->m_count; i++)
    *part++ = (pc_delinearized_index){.step = desc->strides[i], .source_dim = desc->m_pos[i]};
  for (int j = 0; j < desc->m_count + desc->k_count; j++)
    *part++ = entries[desc->input_k_perm[j]];
  for (int i = 0; i < part - gather->indices; i++)
    gather->indices[i].size = desc->output_sizes[i];

  int first_index[PC_MAX_RANK] = {0};
  for (int c = 1; c < gather->rank; c++)
    first_index[c] = first_index[c - 1] + desc->output_size_counts[c - 1];
  for (int a = 0; a < gather->rank; a++) {
    int c = desc->output_perm[a];
    int64_t extent = gather->shape[a] = desc->output.shape[a];
    gather->dims[a] =
        (pc_gather_dim){pc_clamp(desc->output_pad_low[a], 0, extent),
                        pc_clamp(extent - desc->output_pad_high[a], 0, extent), desc->offsets[c],
                        first_index[c], desc->output_size_counts[c]};
  }
  for (int d = 0; d < desc->input.rank; d++)
    gather->origin[d] = -desc->input_pad_low[d];
}

static pc_status check_position(const pc_exec *exec, const pc_im2col_desc *desc,
                                const int64_t *position) {
  pc_origin origin = pc_im2col_origin(desc, position);
  if (origin.kind == PC_BAD_INDEX)
    return PC_UNDEFINED_BEHAVIOUR(exec,
                                  "at result position %s, dim %d has the index %" PRId64
                                  ", which is outside its output_sizes",
                                  pc_format_list(position, desc->output.rank).text, origin.dim,
                                  origin.index);
  if (origin.kind == PC_BAD_COORDINATE)
    return PC_UNDEFINED_BEHAVIOUR(exec,
                                  "result position %s reads input coordinate %s, which in dim %d "
                                  "is outside the %s input and its padding",
                                  pc_format_list(position, desc->output.rank).text,
                                  pc_format_list(origin.coordinate, desc->input.rank).text,
                                  origin.dim, pc_view_format_type(&desc->input).text);
  return PC_OK;
}

// The unpadded position of a result dim at which its delinearized index `i` is largest.
static int64_t position_of_largest(const pc_gather *gather, const pc_gather_dim *axis, int i) {
  int64_t period = 1;
  for (; i < axis->index_count; i++)
    period *= gather->indices[axis->first_index + i].size;
  int64_t before_wrap = axis->begin + period - 1 - (axis->offset + axis->begin) % period;
  return pc_min(before_wrap, axis->end - 1);
}

// Whether the op would be defined even if each delinearized index took all of its values, as in
// most programs.
static bool is_surely_defined(const pc_im2col_desc *desc, const pc_gather *gather) {
  __int128 farthest[PC_MAX_RANK] = {0};
  for (int a = 0; a < gather->rank; a++) {
    const pc_gather_dim *axis = &gather->dims[a];
    int64_t indices = 1;
    for (int i = 0; i < axis->index_count; i++) {
      const pc_delinearized_index *part = &gather->indices[axis->first_index + i];
      indices *= part->size;
      farthest[part->source_dim] += (__int128)(part->size - 1) * part->step;
    }
    if (axis->offset + axis->begin < 0 || axis->offset + axis->end > indices)
      return false;
  }
  for (int d = 0; d < desc->input.rank; d++)
    if (farthest[d] - desc->input_pad_low[d] >= desc->input.shape[d] + desc->input_pad_high[d])
      return false;
  return true;
}

// Indices and coordinates only grow with the delinearized indices, so a few extreme positions speak
// for all. A source dim's delinearized indices, one of M and one of K, lie in different result dims
// and peak together.
static pc_status check_defined(const pc_exec *exec, const pc_im2col_desc *desc,
                               const pc_gather *gather) {
  int64_t first[PC_MAX_RANK] = {0}, last[PC_MAX_RANK] = {0};
  for (int a = 0; a < gather->rank; a++) {
    first[a] = gather->dims[a].begin;
    last[a] = gather->dims[a].end - 1;
    if (first[a] > last[a])
      return PC_OK;
  }
  PC_TRY(check_position(exec, desc, first));
  PC_TRY(check_position(exec, desc, last));
  for (int d = 0; d < desc->input.rank; d++) {
    int64_t position[PC_MAX_RANK];
    memcpy(position, first, sizeof position);
    for (int a = 0; a < gather->rank; a++)
      for (int i = 0; i < gather->dims[a].index_count; i++)
        if (gather->indices[gather->dims[a].first_index + i].source_dim == d)
          position[a] = position_of_largest(gather, &gather->dims[a], i);
    PC_TRY(check_position(exec, desc, position));
  }
  return PC_OK;
}

static void notify_accesses(const pc_exec *exec, const pc_op *op, const pc_im2col_desc *desc) {
  const pc_tensor *input = pc_tensor_operand(exec, op, PC_IM2COL_INPUT);
  PC_FOR_EACH_POSITION (position, &desc->output) {
    pc_origin origin = pc_im2col_origin(desc, position);
    if (origin.kind == PC_FROM_SOURCE)
      PC_NOTIFY_READ(exec, op, pc_operand(op, PC_IM2COL_INPUT),
                     PC_ELEMENT_AT(input, pc_view_offset(&input->view, origin.coordinate)), NULL);
  }
  if (!op->results.count)
    PC_NOTIFY_WRITE(exec, op, pc_operand(op, PC_IM2COL_OUTPUT),
                    pc_tensor_operand(exec, op, PC_IM2COL_OUTPUT), NULL);
}

pc_status pc_eval_im2col(pc_exec *exec, const pc_op *op) {
  pc_description description;
  PC_TRY(pc_describe_im2col(exec, op, &description));
  const pc_im2col_desc *desc = &description.descriptor.im2col;
  pc_gather gather;
  plan_gather(desc, &gather);
  if (exec->options->plain) {
    PC_FOR_EACH_POSITION (position, &desc->output)
      PC_TRY(check_position(exec, desc, position));
  } else if (!is_surely_defined(desc, &gather)) {
    PC_TRY(check_defined(exec, desc, &gather));
  }
  if (PC_WANTS_ACCESSES(exec))
    notify_accesses(exec, op, desc);

  if (op->results.count) {
    pc_cell *result = pc_cell_of(exec, pc_result(op));
    pc_take(exec, op, pc_operand(op, PC_IM2COL_OUTPUT), result);
    return pc_make_gather(exec, op, &description.descriptor, &gather, description.padding,
                          &result->tensor);
  }
  // A memref is written through a tensor of its shape, since it may overlap the input.
  PC_SCOPED pc_tensor held = {0};
  PC_TRY(pc_make_gather(exec, op, &description.descriptor, &gather, description.padding, &held));
  return pc_tensor_copy(pc_tensor_operand(exec, op, PC_IM2COL_OUTPUT), &held, NULL, exec->diag);
}
