// Case folders: case.mlir, input0.npy... and expected0.npy...
#ifndef PADCHECK_CHECK_DIFF_CASE_FOLDER_H
#define PADCHECK_CHECK_DIFF_CASE_FOLDER_H

#include "check/support/json.h"
#include "check/support/paths.h"
#include "interp/tensor/tensors.h"
#include "padcheck/subject.h"

// The function under that name, and those that it calls. The caller frees `*text`.
pc_status pc_text_with_callees(const pc_function *function, const char *name, char **text,
                               pc_diag *diag);
// Whether both can be printed with their callees, and print alike. A grid of threads is not
// printed.
bool pc_prints_the_same(const pc_function *first, const pc_function *second);
// Writes pc_case_text().
pc_status pc_write_function(const char *folder, const char *name, const pc_function *function,
                            pc_diag *diag);
// Writes problem.json, if the function is a problem's.
pc_status pc_write_problem_json(const char *folder, const pc_function *function, pc_diag *diag);
// Whether a command has left STEM.npy or the raw STEM.bin.
bool pc_has_actual(const char *stem);
// Reads it. One that is missing or malformed is PC_WRONG.
pc_status pc_load_actual(const char *stem, const pc_view *like, pc_tensor *actual, pc_diag *diag);
// Writes STEM0.npy, STEM1.npy...
pc_status pc_write_tensors(const char *folder, const char *stem, const pc_tensors *tensors,
                           pc_diag *diag);

// NumPy has no bf16 or 8-bit floats, so a .npy holds their bits, which iree-run-module would take
// for integers. It reads and writes these types as raw files. It also takes the integers of a .npy
// for signed, which as an expected value never match a signless result.
bool pc_needs_raw_file(pc_dtype dtype, bool is_expected);
// Writes input0.bin, input1.bin... for those that need one.
pc_status pc_write_raw_inputs(const char *folder, const pc_tensors *inputs, pc_diag *diag);
// A list of flags by which iree-run-module, started in a case folder, reads the inputs; and then
// either compares with expected0... or writes actual0... Null if there is no memory.
json_t *pc_iree_flags(const pc_function *function, const pc_tensors *inputs,
                      const pc_tensors *outputs, bool compares);

#endif
