#include "cli/subject.h"

#include <errno.h>

pc_status cli_read_subject(const cli_arguments *arguments, pc_subject_options *subject,
                           pc_diag *diag) {
  static const cli_option options[] = {[PC_SUBJECT_BACKEND] = OPTION_BACKEND,
                                       [PC_SUBJECT_OPT] = OPTION_OPT,
                                       [PC_SUBJECT_EXEC] = OPTION_EXEC};
  *subject =
      (pc_subject_options){PC_SUBJECT_BACKEND, .program = program_invocation_name, CLI_OWN_PROGRAM,
                           CLI_COMMAND_SECONDS, cli_text(arguments, OPTION_KERNELS_ONLY) != NULL};
  for (pc_subject_kind kind = PC_SUBJECT_BACKEND; kind <= PC_SUBJECT_EXEC; kind++) {
    if (!cli_text(arguments, options[kind]))
      continue;
    if (subject->name)
      return PC_FAIL(diag, PC_INVALID, "give only one of --backend, --opt and --exec");
    subject->kind = kind;
    subject->name = cli_text(arguments, options[kind]);
  }
  if (subject->kind == PC_SUBJECT_BACKEND && subject->name && strcmp(subject->name, "interp") == 0)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; name another backend");
  return cli_seconds(arguments, OPTION_TIMEOUT, &subject->seconds, diag);
}
