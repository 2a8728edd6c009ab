#include "check/diff/examine.h"

pc_status pc_examine(const pc_reference *reference, const pc_subject *subject,
                     pc_explanation *explanation, char **subject_text, pc_verdict *verdict,
                     pc_diag *diag) {
  pc_response response;
  pc_status status = pc_judge(reference, subject, &response, verdict, diag);
  if (explanation)
    status = pc_settle_verdict(reference, &(pc_tensors){response.output_count, response.outputs},
                               status, verdict, explanation, diag);
  if (subject_text && response.text) {
    *subject_text = response.text;
    response.text = NULL;
  }
  pc_response_release(&response);
  return status;
}

pc_status pc_examine_candidate(const pc_function *function, const pc_tensors *inputs,
                               const pc_tensors *candidate, unsigned math,
                               pc_explanation *explanation, pc_verdict *verdict, pc_diag *diag) {
  pc_reference reference = {.math = math};
  pc_status status = pc_judge_candidate(function, inputs, candidate, &reference, verdict, diag);
  if (explanation)
    status =
        pc_settle_verdict(&reference, &reference.candidate, status, verdict, explanation, diag);
  pc_reference_release(&reference);
  return status;
}
