// Subjects, beyond what the public header has.
#ifndef PADCHECK_CHECK_COMPARE_SUBJECT_H
#define PADCHECK_CHECK_COMPARE_SUBJECT_H

#include "padcheck/subject.h"

// "backend", "opt" or "exec", as the options and the JSON fields are called; or "callback".
const char *pc_subject_kind_name(pc_subject_kind kind);

// An isolated backend runs each op twice, and gives the first result. Sums may rightly differ
// between the two. Where they do, pc_judge() goes through the case again with the second.
typedef struct pc_second_run {
  int64_t ops, op;  // How many ops of this case have run; and the first that differed, or 0.
  pc_tensor result; // Of that op.
  bool is_wanted;
  bool is_skipped; // The next op is to run only once.
} pc_second_run;

void pc_response_release(pc_response *response);

// Runs `subject`, or with null the request's own function, and answers as a subject does. A tensor
// argument may have become a memref, which the subject may then overwrite; a dispatch may have
// dropped a binding. `backend` may be null. In signature.c.
pc_status pc_run_in_place_of(const pc_function *subject, const pc_backend *backend,
                             const pc_request *request, pc_response *response, pc_diag *diag);

// Which of `function`'s arguments is argument `index` of `other`; or -1.
int pc_counterpart(const pc_function *function, const pc_function *other, int index);

// An error if there is a backend and it ran no op, since then only the interpreter was tried.
pc_status pc_require_backend_use(const pc_backend *backend, const pc_run_report *use,
                                 pc_diag *diag);

#endif
