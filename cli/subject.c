#include "cli/subject.h"

#include "check/support/junit.h"
#include "fuzz/campaign/summary.h"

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

cli_exit cli_fail_campaign(const cli_arguments *arguments, pc_status status, const pc_diag *diag) {
  if (cli_text(arguments, OPTION_JUNIT)) {
    pc_diag reason;
    pc_junit *suite = pc_junit_begin("padcheck fuzz");
    pc_junit_add(suite, "campaign", 0, PC_JUNIT_ERROR, diag->message, NULL);
    if (pc_junit_finish(suite, cli_text(arguments, OPTION_JUNIT), &reason) != PC_OK)
      fprintf(stderr, "padcheck: %s\n", reason.message);
  }
  return cli_fail(arguments, status, diag);
}

cli_exit cli_finish_campaign(const cli_arguments *arguments, const json_t *records, bool is_whole,
                             pc_status status, pc_diag *diag) {
  json_t *summary;
  pc_diag reason;
  pc_status verdict = pc_summarize(records, is_whole, &summary, &reason);
  if (verdict != PC_OK)
    return cli_fail_campaign(arguments, verdict, &reason);
  if (status != PC_OK)
    json_array_append_new(json_object_get(summary, "problems"), pc_json_text(diag->message));
  if (!cli_text(arguments, OPTION_JSON))
    pc_print_summary(summary, stdout);
  if (cli_text(arguments, OPTION_JUNIT)) {
    pc_status written = pc_write_summary_junit(summary, cli_text(arguments, OPTION_JUNIT),
                                               status == PC_OK ? diag : &reason);
    status = status == PC_OK ? written : status;
  }
  verdict = pc_summary_verdict(summary, &reason);
  if (status != PC_OK)
    return cli_fail_with(arguments, verdict == PC_WRONG ? PC_WRONG : PC_SYSTEM, diag, summary);
  if (verdict != PC_OK && verdict != PC_WRONG)
    return cli_fail_with(arguments, verdict, &reason, summary);
  return cli_finish(arguments, verdict == PC_WRONG ? EXIT_WRONG : EXIT_AGREES, summary);
}
