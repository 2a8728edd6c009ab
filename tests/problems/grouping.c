// Which failures of problems are one finding.
#include "interp/tensor/view.h"
#include "padcheck/fuzz.h"
#include "tests/problems/naive.h"
#include "tests/support/check.h"

#include <jansson.h>
#include <math.h>

SUITE(grouping);

static int count_findings(const char *space,
                          pc_status (*solve)(void *, const pc_problem_desc *, pc_diag *)) {
  pc_backend table = {PC_BACKEND_VERSION, .solve = solve, .space = space};
  pc_report report;
  pc_status status = pc_fuzz_campaign(
      &(pc_campaign_options){&table, .seed = 1, .cases = 400, .elements = 50}, &report, &diag);
  CHECK_EQUAL(status, PC_WRONG);
  test_subject = text_of("%s", report.text);
  json_t *summary = json_loads(report.json, 0, NULL);
  int count = (int)json_array_size(json_object_get(summary, "findings"));
  json_decref(summary);
  pc_report_release(&report);
  return count;
}

static pc_status solve_with_two_bugs(void *state, const pc_problem_desc *op, pc_diag *reason) {
  (void)state;
  (void)reason;
  convolve_naively(op);
  PC_FOR_EACH_POSITION (i, &op->output) {
    float *value = (float *)op->output.data + pc_view_offset(&op->output, i);
    *value = isfinite(*value) ? *value + (float)(op->problem.dilation[0] > 1) : 0;
  }
  return PC_OK;
}

Test(grouping, a_bug_that_needs_an_infinity_does_not_hide_one_that_does_not) {
  CHECK_EQUAL(count_findings("conv1d", solve_with_two_bugs), 2);
  CHECK_CONTAINS(test_subject, "still has an infinity or a NaN");
}

static pc_status solve_flushing(void *state, const pc_problem_desc *op, pc_diag *reason) {
  (void)state;
  (void)reason;
  pc_problem_desc flushed = *op;
  for (int input = 0; input < op->input_count; input++) {
    size_t count = (size_t)pc_view_span(&op->inputs[input]);
    const float *given = op->inputs[input].data;
    float *copy = flushed.inputs[input].data = calloc(count, sizeof *copy);
    CHECK(copy);
    for (size_t i = 0; i < count; i++)
      copy[i] = fpclassify(given[i]) == FP_SUBNORMAL ? 0 : given[i];
  }
  convolve_naively(&flushed);
  for (int input = 0; input < op->input_count; input++)
    free(flushed.inputs[input].data);
  return PC_OK;
}

Test(grouping, failures_that_one_math_mode_explains_are_one_finding) {
  CHECK_EQUAL(
      count_findings("conv1d direction=forward,backward_data,backward_weights", solve_flushing), 1);
  CHECK_CONTAINS(test_subject, "--math=flush");
}
