// A function's inputs as a user gives them: whole, only as a shape, or not at all.
#ifndef PADCHECK_CHECK_INPUTS_INPUTS_H
#define PADCHECK_CHECK_INPUTS_INPUTS_H

#include "check/inputs/fill_kinds.h"
#include "interp/ir/ir.h"
#include "interp/tensor/tensors.h"

// One entry an argument. An entry without storage is padcheck's to fill; its shape may then hold
// PC_DYNAMIC, for padcheck to choose too.
typedef pc_tensors pc_given_inputs;

// Reads `count` values, for the first arguments. Release `given` whatever the status.
pc_status pc_read_given_inputs(const pc_function *function, const char *const *values, int count,
                               pc_given_inputs *given, pc_diag *diag);
// The same from tensors. One with null data gives only its shape.
pc_status pc_copy_given_inputs(const pc_function *function, const pc_tensor *tensors, int count,
                               pc_given_inputs *given, pc_diag *diag);

// What is left to choose: each dynamic extent, and each integer scalar.
int pc_count_open_choices(const pc_given_inputs *given);
// Makes a full set. No extent may be open. Release `inputs` whatever the status.
pc_status pc_complete_inputs(const pc_given_inputs *given, pc_filler *filler, pc_tensors *inputs,
                             pc_diag *diag);

#endif
