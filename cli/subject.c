#include "cli/subject.h"

#include <errno.h>

pc_status cli_read_subject(const cli_arguments *arguments, pc_subject *subject, pc_diag *diag) {
  *subject = (pc_subject){program_invocation_name,
                          cli_text(arguments, OPTION_BACKEND),
                          cli_text(arguments, OPTION_OPT),
                          cli_text(arguments, OPTION_EXEC),
                          CLI_OWN_PROGRAM,
                          CLI_COMMAND_SECONDS,
                          cli_text(arguments, OPTION_KERNELS_ONLY) != NULL};
  if (!!subject->backend + !!subject->opt_command + !!subject->exec_command > 1)
    return PC_FAIL(diag, PC_INVALID, "give only one of --backend, --opt and --exec");
  if (subject->backend && strcmp(subject->backend, "interp") == 0)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; name another backend");
  return cli_seconds(arguments, OPTION_TIMEOUT, &subject->seconds, diag);
}
