#include "api/report.h"
#include "check/compare/math_modes.h"
#include "check/diff/examine.h"
#include "check/diff/report.h"
#include "fuzz/families/family.h"

#include <inttypes.h>

pc_status pc_check(const pc_function *function, const pc_tensor *inputs, int input_count,
                   const pc_tensor *actual, int actual_count, pc_check_report *report,
                   pc_diag *diag) {
  pc_tensors given = {input_count, (pc_tensor *)inputs},
             candidate = {actual_count, (pc_tensor *)actual};
  pc_verdict verdict = {0};
  pc_status status = pc_examine_candidate(function, &given, &candidate, 0, NULL, &verdict, diag);
  // Only the explainer can tell whether suspect values are wrong.
  if (status == PC_UNSUPPORTED && verdict.suspect) {
    pc_explanation explanation = {.node_classes = pc_family_nodes};
    status = pc_examine_candidate(function, &given, &candidate, 0, &explanation, &verdict, diag);
    json_decref(explanation.report);
  }
  if (report) {
    *report = (pc_check_report){
        verdict.elements, verdict.mismatches, verdict.output, {0}, verdict.within_bound};
    memcpy(report->first, verdict.first, sizeof report->first);
  }
  if (status != PC_OK || !verdict.failure)
    return status;
  *diag = verdict.detail;
  return PC_WRONG;
}

pc_status pc_math_bits(const char *list, unsigned *math, pc_diag *diag) {
  return pc_parse_math(list, math, diag);
}

typedef struct examined {
  pc_verdict verdict;
  pc_explanation explanation;
} examined;

static void print_examined(const void *context, FILE *stream) {
  const examined *result = context;
  pc_print_verdict(&result->verdict, result->explanation.report, stream);
}

pc_status pc_check_and_explain(const pc_function *function, const pc_tensor *inputs,
                               int input_count, const pc_tensor *actual, int actual_count,
                               const pc_check_options *options, pc_report *report, pc_diag *diag) {
  pc_tensors given = {input_count, (pc_tensor *)inputs},
             candidate = {actual_count, (pc_tensor *)actual};
  examined result = {
      .explanation = {pc_family_nodes, .picture = options ? options->picture : NULL}};
  const pc_verdict *verdict = &result.verdict;
  pc_status status = pc_examine_candidate(function, &given, &candidate, options ? options->math : 0,
                                          &result.explanation, &result.verdict, diag);
  *report = (pc_report){.cases = status == PC_OK,
                        .elements = verdict->elements,
                        .largest_error = verdict->width.error,
                        .tolerance = verdict->width.widest,
                        .fitting_math = verdict->fitting_math};
  if (status == PC_OK)
    status = pc_finish_report(verdict, print_examined, &result,
                              pc_verdict_json(verdict, result.explanation.report), report, diag);
  json_decref(result.explanation.report);
  return status;
}

static void print_sweep(const void *context, FILE *stream) {
  const pc_sweep_result *result = context;
  pc_print_sweep(result, NULL, 0, stream);
  if (result->use.declined_ops)
    fprintf(stream, "%" PRId64 " ops ran on the interpreter, not on the backend (%s)\n",
            result->use.declined_ops, result->use.declined_reason);
}

pc_status pc_diff(const pc_function *function, const pc_subject *subject,
                  const pc_diff_options *options, pc_report *report, pc_diag *diag) {
  pc_given_inputs given;
  pc_sweep_result result = {0};
  pc_sweep sweep = {function,
                    &given,
                    options->seed,
                    PC_SWEEP_RUNS,
                    options->picture,
                    options->placement,
                    pc_family_nodes,
                    options->assumptions,
                    .assumption_count = options->assumption_count};
  pc_status status =
      pc_copy_given_inputs(function, options->inputs, options->input_count, &given, diag);
  if (status == PC_OK)
    status = pc_sweep_subject(&sweep, subject, &result, diag);
  *report = (pc_report){.cases = result.runs,
                        .elements = result.elements,
                        .largest_error = result.verdict.width.error,
                        .tolerance = result.verdict.width.widest,
                        .fitting_math = result.verdict.fitting_math};
  report->telling = result.telling;
  report->reached = result.reach.reached;
  report->not_reached = result.reach.goals - result.reach.reached - result.reach.infeasible;
  if (status == PC_OK)
    status = pc_finish_report(&result.verdict, print_sweep, &result,
                              pc_sweep_json(&result, NULL, 0), report, diag);
  pc_sweep_result_release(&result);
  pc_tensors_release(&given);
  return status;
}
