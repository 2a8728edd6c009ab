// A strided argument leaves gaps in its buffer, and they are the caller's.
#ifndef PADCHECK_CHECK_DIFF_SWEEP_GAPS_H
#define PADCHECK_CHECK_DIFF_SWEEP_GAPS_H

#include "check/compare/judge.h"

// Makes the verdict a failure if `other` writes more of an argument's gaps than the reference does.
pc_status pc_judge_gaps(const pc_reference *reference, const pc_function *other,
                        pc_verdict *verdict, pc_diag *diag);

#endif
