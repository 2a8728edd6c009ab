// Judging a program that runs case folders.
#ifndef PADCHECK_FUZZ_EXEC_H
#define PADCHECK_FUZZ_EXEC_H

#include "fuzz/command.h"

// Writes case.mlir and the inputs to a fresh folder, runs the command on it, and judges the
// actual0.npy... that it leaves. PADCHECK_OUTPUTS in its environment says how many;
// the expected outputs are not in the folder. A command that ends
// with an error code has refused the case: PC_UNSUPPORTED.
pc_status pc_judge_exec(const pc_command *command, const pc_reference *reference,
                        pc_verdict *verdict, pc_diag *diag);

#endif
