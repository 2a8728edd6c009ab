// Each element of the image gathers its terms, where the reference scatters them.
#include "tests/operators/kernels/kernels.h"

// The window that has the tap `tap` at `coordinate`; or -1.
static int64_t window_along(const pc_problem *problem, variant kind, int axis, int64_t coordinate,
                            int64_t tap) {
  int64_t dilation = kind == col2im_ignores_dilation ? 1 : problem->dilation[axis];
  int64_t start = coordinate + problem->padding[axis] - tap * dilation,
          window = start / problem->stride[axis];
  // Division truncates, so a start just below 0 looks like the first window's.
  if (kind == col2im_truncates_division && start < 0 && window == 0)
    return 0;
  return start >= 0 && start % problem->stride[axis] == 0 && window < problem->out_size[axis]
             ? window
             : -1;
}

static double gather(const pc_problem_desc *desc, variant kind, const place *out) {
  const pc_problem *problem = &desc->problem;
  pc_dtype sums = kind == col2im_sums_in_f32 ? pc_accumulator_of(problem->dtype) : problem->dtype;
  int64_t tap[PC_MAX_SPATIAL] = {0}, taps = problem->depth / problem->in_channels, index = 0;
  double sum = kind == col2im_skips_zeroing ? read_float(&desc->output, out) : 0;
  do {
    place in = {out->n,
                kind == col2im_has_channels_inside ? index * problem->in_channels + out->c
                                                   : out->c * taps + index,
                {0}};
    bool lands = true;
    index++;
    for (int axis = 0; lands && axis < problem->spatial_dims; axis++) {
      int64_t window = window_along(problem, kind, axis, out->at[axis], tap[axis]);
      lands = window >= 0;
      in.at[0] = in.at[0] * problem->out_size[axis] + window;
    }
    if (lands)
      sum = rounded(sums, (kind == col2im_overwrites ? 0 : sum) + read_float(desc->inputs, &in));
  } while (advance(tap, problem->window));
  return sum;
}

void naive_col2im(const pc_problem_desc *desc, variant kind) {
  place out = {0};
  do
    write_bits(&desc->output, &out, pc_float_encode(desc->problem.dtype, gather(desc, kind, &out)));
  while (next_place(&out, &desc->problem, desc->problem.size));
}
