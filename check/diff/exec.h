// A program that runs case folders, as a subject.
#ifndef PADCHECK_CHECK_DIFF_EXEC_H
#define PADCHECK_CHECK_DIFF_EXEC_H

#include "check/support/command.h"
#include "padcheck/subject.h"

// It writes case.mlir, the inputs, iree.flags, and problem.json or ops.json to a fresh folder, runs
// the command on it, and reads the actual0.npy... (or raw actual0.bin...) that it leaves; or else
// its result for each op. PADCHECK_OUTPUTS in its environment says how many outputs there are; the
// expected ones are not in the folder. A command that ends with an error code has refused the case,
// unless pc_run_compiler() finds that it broke. Borrows `command`.
pc_subject pc_exec_subject(const pc_command *command);

#endif
