// The example convolution, spoiled in each way that $MOOD names.
#include "interp/tensor/view.h"
#include "padcheck/backend.h"
#include "tests/campaign/plugin/mood.h"

const pc_backend *example_plugin(pc_diag *diag);

static float widen(uint16_t half) {
  uint32_t bits = (uint32_t)half << 16;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static bool lies_as_nhwc(const pc_view *view) {
  return view->strides[0] > view->strides[2] && view->strides[2] > view->strides[3] &&
         view->strides[3] > view->strides[1];
}

static pc_status solve(void *state, const pc_problem_desc *op, pc_diag *diag) {
  if (is("nhwc") && !(lies_as_nhwc(&op->inputs[0]) && lies_as_nhwc(&op->output)))
    return PC_WRONG;
  if (is("undilated") && op->problem.dilation[0] == 1)
    abort();
  if (is("past_bias"))
    (void)((volatile uint16_t *)op->inputs[2].data)[span_of(&op->inputs[2])];
  pc_problem_desc changed = *op;
  if (is("dense"))
    changed.inputs[0].strides[2] = op->inputs[0].shape[3] * op->inputs[0].strides[3];
  // It plans again only for another image size.
  static pc_problem planned;
  if (planned.size[0] != op->problem.size[0])
    planned = op->problem;
  if (is("planned"))
    changed.problem.dilation[1] = planned.dilation[1];
  uint16_t *first = op->output.data;
  float old = widen(*first);
  pc_status status = example_plugin(diag)->solve(state, &changed, diag);
  float value = widen(*first);
  if (is("adds") || is("beta"))
    value += (is("adds") ? 1.0F : 0.0F) * old;
  memcpy(first, (char *)&value + sizeof *first, sizeof *first);
  return status;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  static pc_backend table;
  table = *example_plugin(diag);
  table.solve = solve;
  if (is("spaceless"))
    table.space = NULL;
  return &table;
}
