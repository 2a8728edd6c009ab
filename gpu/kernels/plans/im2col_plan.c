// im2col as one masked copy: no padded input, and one mask from input and output padding together.
#include "gpu/kernels/plans/im2col_plan.h"

#include "gpu/kernels/plans/copy_plan.h"

// Fills in, for each entry of `output_sizes`, the step that its coordinate makes in the input.
static void find_steps(const pc_im2col_desc *op, const gpu_digit *unit, gpu_digit *steps) {
  const pc_view *input = &op->input;
  bool is_batch[PC_MAX_RANK] = {0}, is_window[PC_MAX_RANK] = {0};
  for (int i = 0; i < op->batch_count; i++) {
    is_batch[op->batch_pos[i]] = true;
    *steps++ = unit[op->batch_pos[i]];
  }
  for (int i = 0; i < op->m_count; i++) {
    is_window[op->m_pos[i]] = true;
    *steps++ = gpu_scale_step(unit[op->m_pos[i]], op->strides[i]);
  }

  // The n-th window dim in ascending order moves m_pos[n], which is another dim if m_pos is not
  // sorted; channels and k_pos likewise.
  gpu_digit listed[PC_MAX_RANK];
  int count = 0, window = 0, channel = 0;
  for (int d = 0; d < input->rank; d++) {
    if (is_window[d]) {
      listed[count++] = gpu_scale_step(unit[op->m_pos[window]], op->dilations[window]);
      window++;
    } else if (!is_batch[d]) {
      listed[count++] = unit[op->k_pos[channel++]];
    }
  }
  for (int j = 0; j < count; j++)
    steps[j] = listed[op->input_k_perm[j]];
}

static void add_result_dim(const pc_im2col_desc *op, int dim, const gpu_digit *steps,
                           gpu_space *space) {
  int canonical = op->output_perm[dim], begin = 0;
  for (int c = 0; c < canonical; c++)
    begin += op->output_size_counts[c];
  int end = begin + op->output_size_counts[canonical];

  int64_t extent = op->output.shape[dim];
  gpu_axis *axis = gpu_add_axis(space, extent, gpu_byte_stride(&op->output, dim),
                                begin < end ? steps[end - 1] : gpu_plain_step(0));
  for (int i = end - 1; i > begin; i--) {
    if (op->output_sizes[i] <= 0) // No index is valid, so the op is defined only as all padding.
      gpu_pad_everything(space);
    else
      gpu_add_digit(space, op->output_sizes[i], steps[i - 1]);
  }
  axis->first = op->offsets[canonical];
  gpu_limit_axis(axis, op->output_pad_low[dim], extent - op->output_pad_high[dim]);
}

void gpu_add_im2col_axes(const pc_im2col_desc *op, const gpu_digit *unit, gpu_space *space) {
  gpu_digit steps[2 * PC_MAX_RANK] = {0};
  find_steps(op, unit, steps);
  for (int dim = 0; dim < op->output.rank; dim++)
    add_result_dim(op, dim, steps, space);
  if (gpu_is_empty(&op->input))
    gpu_pad_everything(space);
}

pc_status gpu_plan_im2col(const pc_im2col_desc *op, gpu_plan *plan, pc_diag *diag) {
  const pc_view *input = &op->input;
  gpu_begin_plan(plan, input, &op->output, NULL);
  gpu_space *space = gpu_begin_copy(plan);
  gpu_digit unit[PC_MAX_RANK];
  for (int d = 0; d < input->rank; d++)
    unit[d] =
        gpu_add_source_dim(space, gpu_byte_stride(input, d), input->shape[d], -op->input_pad_low[d],
                           op->input_pad_low[d], op->input_pad_high[d]);
  gpu_add_im2col_axes(op, unit, space);
  return gpu_end_copy(plan, op->pad_bits, GPU_UNMASKED, diag);
}
