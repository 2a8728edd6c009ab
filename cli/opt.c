// padcheck opt: rewrite a program and print it.
#include "cli/cli.h"
#include "gpu/lower/passes.h"

#include <stdlib.h>

static void print_remark(void *remark_count, const pc_diag *remark) {
  ++*(int *)remark_count;
  fprintf(stderr, "%s\n", remark->message);
}

// To every function if `chosen` is null.
static pc_status apply_pass(pc_program *program, const pc_function *chosen, const char *spec,
                            pc_diag *diag) {
  int ops_seen = 0;
  for (int i = 0; i < program->function_count; i++) {
    int applied = 0;
    if (!chosen || program->functions[i] == chosen)
      PC_TRY(pc_apply_pass(program->functions[i], spec, print_remark, &ops_seen, &applied, diag));
    ops_seen += applied;
  }
  if (!ops_seen)
    fprintf(stderr, "--pass=%s found no op of the kind that it rewrites\n", spec);
  return PC_OK;
}

static pc_status apply_passes(const cli_arguments *arguments, pc_program *program, pc_diag *diag) {
  const cli_list *specs = &arguments->options[OPTION_PASS];
  const char *name = cli_text(arguments, OPTION_FUNCTION);
  const pc_function *chosen = NULL;
  if (name || program->function_count == 0)
    PC_TRY(pc_program_function(program, name, &chosen, diag));
  for (int i = 0; i < specs->count; i++)
    PC_TRY(apply_pass(program, chosen, specs->items[i], diag));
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
    .options = {{OPTION_PASS, "a rewrite; they run in the order given:\n"
                              "conv-to-im2col[=flatten]  im2col and a contraction\n"
                              "pad-to-intrinsics=MxNxK   pad M, N and K to multiples\n"
                              "fold-pads                 tensor.pad into im2col\n"
                              "tile=S,S,...              loops of smaller im2cols\n"
                              "decompose-im2col          loops of slices and copies\n"
                              "vectorize-im2col          masked transfers\n"
                              "vectorize-pad[=S,S,...]   masked transfers\n"
                              "pad-borders               a copy, and loops for the slabs"},
                {OPTION_FUNCTION, "rewrite only this function (default: all)"},
                {OPTION_GENERIC, "print MLIR's generic syntax"}},
    .run = opt,
};
