// Judging a program that runs case folders.
#ifndef PADCHECK_CHECK_DIFF_EXEC_H
#define PADCHECK_CHECK_DIFF_EXEC_H

#include "check/compare/judge.h"
#include "check/support/command.h"

// Writes case.mlir, the inputs and iree.flags to a fresh folder, runs the command on it, and judges
// the actual0.npy... (or raw actual0.bin...) that it leaves. PADCHECK_OUTPUTS in its environment
// says how many; the expected outputs are not in the folder. A command that ends with an error code
// has refused the case: PC_UNSUPPORTED, with no element compared.
pc_status pc_judge_exec(const pc_command *command, const pc_reference *reference,
                        pc_verdict *verdict, pc_diag *diag);
// The same with `mlir` as the text of case.mlir.
pc_status pc_judge_exec_on(const pc_command *command, const char *mlir,
                           const pc_reference *reference, pc_verdict *verdict, pc_diag *diag);

#endif
