// Holding a subject (kernels, a rewritten function, a file of results) against the reference.
#ifndef PADCHECK_CHECK_COMPARE_JUDGE_H
#define PADCHECK_CHECK_COMPARE_JUDGE_H

#include "check/compare/subject.h"
#include "interp/tensor/tensors.h"

typedef enum pc_failure {
  PC_NO_FAILURE,
  PC_WRONG_VALUE,
  PC_WRONG_SHAPE,
  PC_NEW_UNDEFINED_BEHAVIOUR,
  PC_KERNEL_FAULT,
  PC_INVALID_OUTPUT, // A rewrite or a command gave something that does not parse or verify.
  PC_CRASH,
  PC_HANG,
  PC_FAILURE_COUNT
} pc_failure;

// "wrong value"
const char *pc_failure_name(pc_failure failure);

// Over the elements that differ from the reference by rounding, or are suspect.
typedef struct pc_tolerance_width {
  double error, widest; // The largest distance from the reference: that was seen; that would pass.
  double relative;      // The second over the root mean square of its output.
} pc_tolerance_width;

void pc_widen(pc_tolerance_width *total, pc_tolerance_width part);

typedef struct pc_verdict {
  pc_failure failure;
  int64_t elements, mismatches; // Of those that the reference defines.
  int output, rank;             // Where the first mismatch is.
  int64_t first[PC_MAX_RANK];
  pc_run_report report; // The subject's.
  pc_diag detail;       // What is wrong, if anything is.
  // Elements that differ from the reference but are no mismatches: those within what rounding
  // really does; the others; and of those, the ones that only the worst case could explain.
  int64_t within_bound, unjudged, suspect;
  pc_tolerance_width width;
  unsigned math, fitting_math; // The pc_math bits that were allowed; and that would pass, or 0.
  pc_outcome outcome; // Why the subject gave nothing to judge, if the status is PC_UNSUPPORTED.
} pc_verdict;

// A case, and the right outputs for it.
typedef struct pc_reference {
  const pc_function *function;
  const pc_tensors *inputs;
  pc_tensors outputs;
  pc_run_report report;
  struct pc_tolerance *tolerance; // A cache, which judging fills.
  pc_tensors candidate; // The dense form of a candidate output. `outputs` may borrow from it.
  const char *text;     // These two go to the subject: see pc_request.
  uint64_t placement;
  // Whether the inputs are only one of several tries. Elements for which no error bound is known
  // are then left out of the count, where else they would prevent a verdict.
  bool is_probe;
  unsigned math; // What the other side may do, beyond what a subject declares itself.
} pc_reference;

// `reference` starts zeroed, but for its last four fields. Release it afterwards, whatever the
// status.
pc_status pc_run_reference(const pc_function *function, const pc_tensors *inputs,
                           pc_reference *reference, pc_diag *diag);

void pc_reference_release(pc_reference *reference);
// Whether, just after its run, no sum has rounded and no NaN has been computed.
bool pc_reference_is_exact(const pc_reference *reference);

typedef enum pc_allowed_kind {
  PC_SAME_BITS,
  PC_ANY_NAN,
  PC_IN_RANGE,     // From `low` to `high`, as numbers.
  PC_UNBOUNDED,    // Some order of a sum may give anything.
  PC_NOT_FOLLOWED, // A sum that rounds reaches it through ops that no bound is carried through.
} pc_allowed_kind;

typedef struct pc_allowed {
  pc_allowed_kind kind;
  uint64_t low, high; // Bits of the output's type; the last two kinds have none.
} pc_allowed;

// What the defined element of an output at this row-major index may be at the worst. The first
// call may rerun the reference, so its inputs must still be there, and threads must not share it.
pc_allowed pc_allowed_for(const pc_reference *reference, int output, int64_t index);

// After a comparison: whether `actual` is no mismatch for that element. Anything will do for an
// undefined one.
bool pc_element_agrees(const pc_reference *reference, int output, int64_t index, pc_scalar actual);

// For all of these, PC_OK means that there is a verdict, and anything else that there is none.

// Whether `actual` agrees wherever the reference is defined.
pc_status pc_judge_outputs(const pc_reference *reference, const pc_tensors *actual,
                           pc_verdict *verdict, pc_diag *diag);
// Runs the reference, as pc_run_reference() does, and judges `actual`, which may have any strides.
// With no defined element to compare there is no verdict.
pc_status pc_judge_candidate(const pc_function *function, const pc_tensors *inputs,
                             const pc_tensors *actual, pc_reference *reference, pc_verdict *verdict,
                             pc_diag *diag);
// Runs `subject` on the reference's case. Unless `response` is null it gets the subject's, with
// dense outputs, to be released whatever the status.
pc_status pc_judge(const pc_reference *reference, const pc_subject *subject, pc_response *response,
                   pc_verdict *verdict, pc_diag *diag);
// The part of that for a subject that answered `status`, which is not PC_OK, and filled `diag`.
pc_status pc_judge_status(pc_status status, const pc_response *response, pc_verdict *verdict,
                          pc_diag *diag);

// Adds a run's counts of ops to a total, which keeps the first reason for declining.
void pc_add_run_report(pc_run_report *total, const pc_run_report *run);

#endif
