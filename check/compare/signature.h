// Running a function whose signature a compiler has changed as if it were the original.
#ifndef PADCHECK_CHECK_COMPARE_SIGNATURE_H
#define PADCHECK_CHECK_COMPARE_SIGNATURE_H

#include "interp/tensor/tensors.h"
#include "padcheck/subject.h"

// Runs `subject`, or with null the request's own function, and answers as a subject does. A tensor
// argument may have become a memref, which the subject may then overwrite; a dispatch may have
// dropped a binding. `backend` may be null.
pc_status pc_run_in_place_of(const pc_function *subject, const pc_backend *backend,
                             const pc_request *request, pc_response *response, pc_diag *diag);

#endif
