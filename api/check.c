#include "padcheck/check.h"

#include "check/compare/judge.h"

pc_status pc_check(const pc_function *function, const pc_tensor *inputs, int input_count,
                   const pc_tensor *actual, int actual_count, pc_check_report *report,
                   pc_diag *diag) {
  pc_tensors given = {input_count, (pc_tensor *)inputs},
             claimed = {actual_count, (pc_tensor *)actual};
  pc_reference reference = {0};
  pc_verdict verdict = {0};
  pc_status status = pc_judge_candidate(function, &given, &claimed, &reference, &verdict, diag);
  pc_reference_release(&reference);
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
