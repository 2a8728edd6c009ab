// padcheck opt: rewrite a program and print it.
#include "cli/job.h"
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

static pc_status opt(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  const cli_list *specs = &arguments->options[OPTION_PASS];
  const char *name = cli_text(arguments, OPTION_FUNCTION);
  PC_TRY(pc_program_load(arguments->files.items[0], &job->program, diag));
  if (name || job->program->function_count == 0)
    PC_TRY(pc_program_function(job->program, name, &job->function, diag));
  for (int i = 0; i < specs->count; i++)
    PC_TRY(apply_pass(job->program, job->function, specs->items[i], diag));
  char *text;
  pc_syntax_form form = cli_text(arguments, OPTION_GENERIC) ? PC_GENERIC_SYNTAX : PC_CUSTOM_SYNTAX;
  PC_TRY(pc_program_print(job->program, form, &text, diag));
  fputs(text, stdout);
  free(text);
  return PC_OK;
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
