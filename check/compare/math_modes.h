// The modes of --math: their names, and which of them would account for a result.
#ifndef PADCHECK_CHECK_COMPARE_MATH_MODES_H
#define PADCHECK_CHECK_COMPARE_MATH_MODES_H

#include "check/compare/judge.h"

// Reads "tf32,flush" as pc_math bits. Null is none.
pc_status pc_parse_math(const char *list, unsigned *math, pc_diag *diag);

typedef struct pc_math_text {
  char text[320];
} pc_math_text;
// "tf32,flush"
pc_math_text pc_format_math(unsigned math);
// "the result fits factors rounded to TF32; if that is meant, declare it with --math=tf32"
pc_math_text pc_advise_math(const pc_verdict *verdict);

// For outputs of the right shapes that did not pass: sets the verdict's `fitting_math` if they
// would with one more mode. `*is_reproduced` says whether doing just that to the inputs gives their
// errors, which rounding would not do by chance.
pc_status pc_find_fitting_math(const pc_reference *reference, const pc_tensors *actual,
                               pc_verdict *verdict, bool *is_reproduced, pc_diag *diag);

#endif
