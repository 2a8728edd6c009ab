// Running a function whose signature a compiler has changed as if it were the original.
#ifndef PADCHECK_CHECK_COMPARE_SIGNATURE_H
#define PADCHECK_CHECK_COMPARE_SIGNATURE_H

#include "interp/tensor/tensors.h"

// As pc_run_into(), but `inputs` and `outputs` are those of `original`. A tensor argument may have
// become a memref, which the subject may then overwrite; a dispatch may have dropped a binding.
pc_status pc_run_in_place_of(const pc_function *original, const pc_function *subject,
                             const pc_backend *backend, const pc_tensors *inputs,
                             pc_tensors *outputs, pc_run_report *report, pc_diag *diag);

#endif
