// padcheck verify
#include "cli/job.h"

static pc_status verify(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  PC_TRY(pc_program_load(arguments->files.items[0], &job->program, diag));
  int count = job->program->function_count;
  if (count == 0)
    return PC_FAIL(diag, PC_INVALID, "%s has no function", job->program->source.name);
  for (int i = 0; i < count; i++)
    PC_TRY(pc_function_check_usable(job->program->functions[i], diag));
  if (!cli_text(arguments, OPTION_JSON))
    printf("%d function%s verified\n", count, count == 1 ? "" : "s");
  job->fields = json_pack("{si}", "functions", count);
  return PC_OK;
}

const cli_command cli_verify = {
    "verify",
    "FILE",
    1,
    1,
    "Parse and verify every function in a file.",
    "padcheck verify examples/im2col.mlir",
    {{OPTION_JSON, CLI_HELP_JSON}},
    .run = verify,
};
