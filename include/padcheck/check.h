// Judging results that were made elsewhere, and subjects on a function of your own.
#ifndef PADCHECK_CHECK_H
#define PADCHECK_CHECK_H

#include "padcheck/problem.h"
#include "padcheck/subject.h"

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

// The calls that fill one of these answer as pc_check() does. Release it whatever the status.
typedef struct pc_report {
  int64_t cases, declined;      // Sets of inputs that were judged; and that could not be.
  int64_t elements, mismatches; // Compared in all; and wrong in the case that is reported.
  // Of the elements that differ by rounding: the largest error, and the largest that would pass.
  double largest_error, tolerance;
  unsigned fitting_math; // The pc_math bits under which a result that did not pass would; or 0.
  // As the command line prints them. Null if there is nothing to tell, or no memory.
  char *text, *json;
  // Of pc_diff(): the elements that could have been wrong; and the branches, trip counts, bounds
  // and comparisons that were reached, and that were not although they may be feasible.
  int64_t telling, reached, not_reached;
} pc_report;

// Frees the texts and zeroes the report.
void pc_report_release(pc_report *report);

// Reads a list such as "tf32,flush" as pc_math bits. Null is none.
pc_status pc_math_bits(const char *list, unsigned *math, pc_diag *diag);

typedef struct pc_check_options {
  const char *picture; // A PNG file in which wrong values are drawn; may be null.
  unsigned math;       // What the kernel may have done, as pc_math bits.
} pc_check_options;

// pc_check(), with the report of `padcheck check`. `options` may be null.
pc_status pc_check_and_explain(const pc_function *function, const pc_tensor *inputs,
                               int input_count, const pc_tensor *actual, int actual_count,
                               const pc_check_options *options, pc_report *report, pc_diag *diag);

typedef struct pc_diff_options {
  // For the first arguments; the rest are chosen. One with null data gives only its shape.
  const pc_tensor *inputs;
  int input_count;
  uint64_t seed;       // Fixes the inputs that are chosen.
  uint64_t placement;  // See pc_request.
  const char *picture; // May be null.
  // As --assume takes them. Those in the function's comments count too.
  const char *const *assumptions;
  int assumption_count;
} pc_diff_options;

// Holds `subject` against `function`, as `padcheck diff` does, up to the first failure.
pc_status pc_diff(const pc_function *function, const pc_subject *subject,
                  const pc_diff_options *options, pc_report *report, pc_diag *diag);

// ---- Problems

// Here a problem's views may have any strides, whatever its layouts say.

// pc_check_and_explain() for the result in `op->output`. A result of another type or shape is
// PC_WRONG, and such an input is PC_INVALID.
pc_status pc_check_problem(const pc_problem_desc *op, const pc_check_options *options,
                           pc_report *report, pc_diag *diag);
// The right result for `op`'s inputs, with its dims in the logical order. `ranges` may be null.
// Else it gets two tensors of f64: the least and the greatest value that passes for each element,
// where -0 is below 0. Both are NaN where only a NaN passes. The caller releases all three.
pc_status pc_run_problem(const pc_problem_desc *op, unsigned math, pc_tensor *result,
                         pc_tensor *ranges, pc_diag *diag);
// Whether the text is that of a space.
pc_status pc_check_space(const char *text, pc_diag *diag);
// Copies between views of one type and shape that do not overlap; any others are PC_INVALID. The
// source's strides may be negative, and its data need not be aligned.
pc_status pc_copy_elements(const pc_view *target, const pc_view *source, pc_diag *diag);

PC_END_API

#endif
