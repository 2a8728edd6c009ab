// padcheck diff
#include "check/diff/report.h"
#include "cli/interrupts.h"
#include "cli/job.h"
#include "fuzz/families/family.h"

#include <inttypes.h>

// An interrupt waits until the command has been ended and its folder removed.
static pc_status run_command(const pc_subject *self, const pc_request *request,
                             pc_response *response, pc_diag *diag) {
  cli_job *job = self->state;
  job->command.abandon = cli_defer_interrupts();
  pc_status status = job->subject.run(&job->subject, request, response, diag);
  cli_resume_interrupts();
  return status;
}

static pc_status load_subject(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  const pc_function *other = NULL;
  bool has_other = arguments->files.count > 1;
  if (cli_text(arguments, OPTION_EXEC) &&
      (has_other || cli_text(arguments, OPTION_BACKEND) || cli_text(arguments, OPTION_PLACEMENT)))
    return PC_FAIL(diag, PC_INVALID, "--exec goes with one file and no backend");
  if (has_other) {
    PC_TRY(pc_program_load(arguments->files.items[1], &job->other_program, diag));
    bool has_one_each =
        job->program->function_count == 1 && job->other_program->function_count == 1;
    PC_TRY(pc_program_function(job->other_program, has_one_each ? NULL : job->function->name,
                               &other, diag));
  }
  PC_TRY(cli_open_subject(arguments, has_other ? "interp" : NULL, other, job, diag));
  if (!has_other && !job->command.text && !job->subject.backend)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; "
                   "name another backend, or a second file");
  return PC_OK;
}

static pc_status compare(const cli_arguments *arguments, cli_job *job, pc_sweep_result *result,
                         pc_diag *diag) {
  pc_sweep sweep = {
      .given = &job->given, .most_runs = PC_SWEEP_RUNS, .node_classes = pc_family_nodes};
  PC_TRY(cli_seed(arguments, &sweep.seed, diag));
  PC_TRY(cli_load_function(arguments, job, diag));
  PC_TRY(load_subject(arguments, job, diag));
  sweep.reference = job->function;
  sweep.picture = cli_text(arguments, OPTION_PICTURE);
  sweep.placement = (uint64_t)job->placement;
  pc_subject command = {job->subject.name, job, .run = run_command};
  return pc_sweep_subject(&sweep, job->command.text ? &command : &job->subject, result, diag);
}

static pc_status diff(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_sweep_result result = {0};
  pc_status status = compare(arguments, job, &result, diag);
  const pc_backend *backend = job->subject.backend;
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  job->is_wrong = result.verdict.failure;
  job->fields = pc_sweep_json(&result, inputs->items, inputs->count);
  json_object_update_new(job->fields,
                         json_pack("{ss sI sI}", "backend", backend ? backend->name : "interp",
                                   "backend_ops", (json_int_t)result.use.backend_ops,
                                   "declined_ops", (json_int_t)result.use.declined_ops));
  if (status == PC_OK && !job->is_wrong)
    cli_note_declined(job, &result.use);
  if (status == PC_OK && !cli_text(arguments, OPTION_JSON)) {
    if (backend)
      printf("%" PRId64 " ops ran on %s (%s)\n", result.use.backend_ops, backend->name,
             backend->device);
    pc_print_sweep(&result, inputs->items, inputs->count, stdout);
  }
  if (status == PC_OK)
    cli_note_picture(arguments, result.explanation.report);
  pc_sweep_result_release(&result);
  return status;
}

const cli_command cli_diff = {
    "diff",
    "FILE [OTHER]",
    1,
    2,
    "Compare a function with a backend's kernels, or with a rewritten form of it.\n"
    "OTHER must give the same bits wherever FILE defines an element, and add no undefined\n"
    "behaviour. Inputs that are not given are chosen, with sizes and indices swept over edge "
    "values.",
    "padcheck diff examples/im2col.mlir --backend=sim",
    {{OPTION_FUNCTION, CLI_HELP_FUNCTION},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_BACKEND, "sim, hip, cuda or a plugin's path. With one file the default is a GPU\n"
                      "if there is one, else sim; with two it is interp"},
     {OPTION_EXEC, CLI_HELP_EXEC},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_PLACEMENT, CLI_HELP_PLACEMENT},
     {OPTION_SEED, "fixes the inputs that are chosen (default 1)"},
     {OPTION_PICTURE, CLI_HELP_PICTURE},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = diff,
};
