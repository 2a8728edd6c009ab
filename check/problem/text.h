// Writing problems as text and as JSON. padcheck/problem.h has the public calls.
#ifndef PADCHECK_CHECK_PROBLEM_TEXT_H
#define PADCHECK_CHECK_PROBLEM_TEXT_H

#include "check/problem/operator.h"
#include "check/support/json.h"

// Text that does not fit is cut.
void pc_append_words(pc_problem_text *out, const char *format, ...) PC_PRINTF(2);

// "conv2d"
pc_value_text pc_format_operator(pc_operator op, int spatial_dims);
// What pc_problem_json() prints; null if there is no memory.
json_t *pc_problem_object(const pc_problem *problem);

#endif
