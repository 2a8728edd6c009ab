// padcheck diff --compile, and padcheck bisect on a log of iree-compile.
#ifndef PADCHECK_CLI_COMPILE_H
#define PADCHECK_CLI_COMPILE_H

#include "cli/job.h"

pc_status cli_diff_compiled(const cli_arguments *arguments, cli_job *job, pc_diag *diag);

// Whether to follow the whole program: the log is of iree-compile, and --function names no
// dispatch.
bool cli_follows_program(const cli_arguments *arguments, const char *log);
pc_status cli_bisect_compiled(const cli_arguments *arguments, cli_job *job, const char *name,
                              const char *log, pc_diag *diag);

#endif
