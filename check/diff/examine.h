// A verdict together with its explanation.
#ifndef PADCHECK_CHECK_DIFF_EXAMINE_H
#define PADCHECK_CHECK_DIFF_EXAMINE_H

#include "check/explain/explain.h"

// In both, a verdict of PC_WRONG_VALUE fills `explanation` unless that is null.

// pc_judge(). If the subject made a text of the program, and `subject_text` is not null, the caller
// gets it to free.
pc_status pc_examine(const pc_reference *reference, const pc_subject *subject,
                     pc_explanation *explanation, char **subject_text, pc_verdict *verdict,
                     pc_diag *diag);
// pc_judge_candidate().
pc_status pc_examine_candidate(const pc_function *function, const pc_tensors *inputs,
                               const pc_tensors *candidate, unsigned math,
                               pc_explanation *explanation, pc_verdict *verdict, pc_diag *diag);

#endif
