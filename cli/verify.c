// padcheck verify
#include "cli/job.h"

static pc_status check(const pc_program *program, pc_diag *diag) {
  if (program->function_count == 0)
    return PC_FAIL(diag, PC_INVALID, "%s has no function", program->source.name);
  for (int i = 0; i < program->function_count; i++)
    PC_TRY(pc_function_check_usable(program->functions[i], diag));
  return PC_OK;
}

static cli_exit verify(const cli_arguments *arguments) {
  pc_diag diag;
  pc_program *program;
  pc_status status = pc_program_load(arguments->files.items[0], &program, &diag);
  if (status == PC_OK)
    status = check(program, &diag);
  int count = status == PC_OK ? program->function_count : 0;
  pc_program_free(program);
  if (status != PC_OK)
    return cli_fail(arguments, status, &diag);
  if (!cli_text(arguments, OPTION_JSON))
    printf("%d function%s verified\n", count, count == 1 ? "" : "s");
  return cli_finish(arguments, EXIT_AGREES, json_pack("{si}", "functions", count));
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
