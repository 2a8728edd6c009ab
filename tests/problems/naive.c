#include "tests/problems/naive.h"

#include "interp/tensor/view.h"
#include "tests/support/check.h"

#include <stdlib.h>

enum { IMAGE, FILTER, OUTPUT };

static double load(const pc_view *view, const int64_t *position) {
  uint64_t bits = pc_view_load(view, position);
  return pc_dtype_is_float(view->dtype) ? pc_float_decode(view->dtype, bits)
                                        : (double)pc_sign_extend(view->dtype, bits);
}

static int64_t index_in(const pc_view *view, const int64_t *position) {
  int64_t index = 0;
  for (int d = 0; d < view->rank; d++)
    index = index * view->shape[d] + position[d];
  return index;
}

// Each product joins an element of the image, one of the filter and one of the output. The
// direction only says which of the three is summed into.
static void add_products(const pc_problem_desc *op, double *sums) {
  const pc_problem *p = &op->problem;
  const pc_view *a = &op->inputs[0], *b = &op->inputs[1];
  bool is_transposed = p->op == PC_CONV_TRANSPOSE;
  const int64_t *narrow = is_transposed ? p->size : p->out_size,
                *wide = is_transposed ? p->out_size : p->size;
  pc_view loops = {.rank = 9,
                   .shape = {p->batch, p->out_channels, p->channels_per_group, narrow[0], narrow[1],
                             narrow[2], p->window[0], p->window[1], p->window[2]}};
  PC_FOR_EACH_POSITION (i, &loops) {
    int64_t c = i[1] / p->filters_per_group * p->channels_per_group + i[2];
    int64_t at[3][5] = {
        {i[0], c},
        {is_transposed ? c : i[1], is_transposed ? i[1] % p->filters_per_group : i[2]},
        {i[0], i[1]}};
    bool is_inside = true;
    for (int axis = 0; axis < PC_MAX_SPATIAL; axis++) {
      int64_t place =
          i[3 + axis] * p->stride[axis] + i[6 + axis] * p->dilation[axis] - p->padding[axis];
      is_inside &= place >= 0 && place < wide[axis];
      at[is_transposed ? OUTPUT : IMAGE][2 + axis] = place;
      at[is_transposed ? IMAGE : OUTPUT][2 + axis] = i[3 + axis];
      at[FILTER][2 + axis] = i[6 + axis];
    }
    if (!is_inside)
      continue;
    if (p->direction == PC_FORWARD)
      sums[index_in(&op->output, at[OUTPUT])] +=
          (load(a, at[IMAGE]) - (double)p->image_zero_point) *
          (load(b, at[FILTER]) - (double)p->filter_zero_point);
    else if (p->direction == PC_BACKWARD_DATA)
      sums[index_in(&op->output, at[IMAGE])] += load(a, at[OUTPUT]) * load(b, at[FILTER]);
    else
      sums[index_in(&op->output, at[FILTER])] += load(a, at[OUTPUT]) * load(b, at[IMAGE]);
  }
}

void convolve_naively(const pc_problem_desc *op) {
  const pc_view *output = &op->output;
  double *sums = calloc((size_t)pc_view_count(output), sizeof *sums);
  CHECK(sums);
  if (op->problem.direction == PC_BACKWARD_BIAS) {
    PC_FOR_EACH_POSITION (i, op->inputs)
      sums[i[1]] += load(op->inputs, i);
  } else {
    add_products(op, sums);
  }
  PC_FOR_EACH_POSITION (i, output) {
    double sum = sums[index_in(output, i)] + (op->problem.bias ? load(&op->inputs[2], &i[1]) : 0);
    sum = op->problem.relu && sum < 0 ? 0 : sum;
    pc_store_bits(output->data, pc_dtype_size(output->dtype), pc_view_offset(output, i),
                  pc_dtype_is_float(output->dtype) ? pc_float_encode(output->dtype, sum)
                                                   : (uint64_t)(int64_t)sum);
  }
  free(sums);
}
