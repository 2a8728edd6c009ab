// Judging results that were made elsewhere.
#ifndef PADCHECK_CHECK_H
#define PADCHECK_CHECK_H

#include "padcheck/padcheck.h"

PC_BEGIN_API

typedef struct pc_check_report {
  int64_t elements, mismatches; // Compared; and wrong.
  int output;                   // Which output has the first mismatch,
  int64_t first[PC_MAX_RANK];   // and where.
  int64_t within_bound; // Elements that differ, but within the error bound of a sum that rounds.
} pc_check_report;

// Holds `actual`, one tensor for each output, against what `function` gives on `inputs`. PC_OK
// means that they agree, and PC_WRONG that they do not; `diag` then says how. Anything else means
// that nothing was judged. `report` may be null.
pc_status pc_check(const pc_function *function, const pc_tensor *inputs, int input_count,
                   const pc_tensor *actual, int actual_count, pc_check_report *report,
                   pc_diag *diag);

PC_END_API

#endif
