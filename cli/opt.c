// padcheck opt: rewrite a program and print it.
#include "cli/cli.h"
#include "gpu/lower/passes.h"

#include <stdlib.h>

static void print_remark(void *context, const pc_diag *remark) {
  (void)context;
  fprintf(stderr, "%s\n", remark->message);
}

static pc_status apply_passes(const cli_arguments *arguments, pc_program *program, pc_diag *diag) {
  const cli_list *specs = &arguments->options[OPTION_PASS];
  const char *name = cli_text(arguments, OPTION_FUNCTION);
  const pc_function *chosen = NULL;
  if (name)
    PC_TRY(pc_program_function(program, name, &chosen, diag));
  for (int p = 0; p < specs->count; p++) {
    for (int f = 0; f < program->function_count; f++) {
      int applied;
      if (!chosen || program->functions[f] == chosen)
        PC_TRY(pc_apply_pass(program->functions[f], specs->items[p], print_remark, NULL, &applied,
                             diag));
    }
  }
  return PC_OK;
}

static cli_exit opt(const cli_arguments *arguments) {
  pc_diag diag;
  pc_program *program = NULL;
  char *text = NULL;
  pc_syntax_form form = cli_text(arguments, OPTION_GENERIC) ? PC_GENERIC_SYNTAX : PC_CUSTOM_SYNTAX;
  pc_status status = pc_program_load(arguments->files.items[0], &program, &diag);
  if (status == PC_OK)
    status = apply_passes(arguments, program, &diag);
  if (status == PC_OK)
    status = pc_program_print(program, form, &text, &diag);
  pc_program_free(program);
  if (status != PC_OK)
    return cli_fail(arguments, status, &diag);
  fputs(text, stdout);
  free(text);
  return EXIT_AGREES;
}

const cli_command cli_opt = {
    .name = "opt",
    .files = "FILE",
    .least_files = 1,
    .most_files = 1,
    .summary = "Rewrite a program and print it.",
    .example = "padcheck opt examples/padded-conv.mlir --pass=conv-to-im2col --pass=fold-pads",
    .options = {{OPTION_PASS, "a rewrite; they run in the order given"},
                {OPTION_FUNCTION, "rewrite only this function (default: all)"},
                {OPTION_GENERIC, "print MLIR's generic syntax"}},
    .run = opt,
};
