// padcheck diff
#include "check/diff/report.h"
#include "cli/interrupts.h"
#include "cli/job.h"
#include "fuzz/families/family.h"

#include <inttypes.h>

typedef struct diff_state {
  cli_job job;
  pc_program *other_program;
  pc_sweep_result result;
} diff_state;

// An interrupt waits until the command has been ended and its folder removed.
static pc_status run_command(const pc_subject *self, const pc_request *request,
                             pc_response *response, pc_diag *diag) {
  cli_job *job = self->state;
  job->command.abandon = cli_defer_interrupts();
  pc_status status = job->subject.run(&job->subject, request, response, diag);
  cli_resume_interrupts();
  return status;
}

static pc_status load_subject(const cli_arguments *arguments, diff_state *state, pc_diag *diag) {
  cli_job *job = &state->job;
  const pc_function *other = NULL;
  bool has_other = arguments->files.count > 1;
  if (cli_text(arguments, OPTION_EXEC) &&
      (has_other || cli_text(arguments, OPTION_BACKEND) || cli_text(arguments, OPTION_PLACEMENT)))
    return PC_FAIL(diag, PC_INVALID, "--exec goes with one file and no backend");
  if (has_other) {
    PC_TRY(pc_program_load(arguments->files.items[1], &state->other_program, diag));
    bool has_one_each =
        job->program->function_count == 1 && state->other_program->function_count == 1;
    PC_TRY(pc_program_function(state->other_program, has_one_each ? NULL : job->function->name,
                               &other, diag));
  }
  PC_TRY(cli_open_subject(arguments, has_other ? "interp" : NULL, other, job, diag));
  if (!has_other && !job->command.text && !job->subject.backend)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; "
                   "name another backend, or a second file");
  return PC_OK;
}

static pc_status compare(const cli_arguments *arguments, diff_state *state, pc_diag *diag) {
  int64_t seed = 1;
  PC_TRY(cli_integer(arguments, OPTION_SEED, 0, INT64_MAX, &seed, diag));
  PC_TRY(cli_load_function(arguments, &state->job, diag));
  PC_TRY(load_subject(arguments, state, diag));
  cli_job *job = &state->job;
  pc_sweep sweep = {job->function,
                    &job->given,
                    (uint64_t)seed,
                    PC_SWEEP_RUNS,
                    cli_text(arguments, OPTION_PICTURE),
                    (uint64_t)job->placement,
                    pc_family_nodes};
  pc_subject command = {job->subject.name, job, .run = run_command};
  PC_TRY(
      pc_sweep_subject(&sweep, job->command.text ? &command : &job->subject, &state->result, diag));
  if (!state->result.verdict.failure)
    cli_note_declined(job, &state->result.use);
  return PC_OK;
}

static cli_exit diff(const cli_arguments *arguments) {
  diff_state state = {0};
  pc_diag diag;
  pc_status status = compare(arguments, &state, &diag);
  const pc_backend *backend = &state.job.backend;
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  json_t *fields = pc_sweep_json(&state.result, inputs->items, inputs->count);
  json_object_update_new(
      fields, json_pack("{ss sI sI}", "backend", backend->version ? backend->name : "interp",
                        "backend_ops", (json_int_t)state.result.use.backend_ops, "declined_ops",
                        (json_int_t)state.result.use.declined_ops));
  if (status == PC_OK && !cli_text(arguments, OPTION_JSON)) {
    if (backend->version)
      printf("%" PRId64 " ops ran on %s (%s)\n", state.result.use.backend_ops, backend->name,
             backend->device);
    pc_print_sweep(&state.result, inputs->items, inputs->count, stdout);
  }
  if (status == PC_OK)
    cli_note_picture(arguments, state.result.explanation.report);
  pc_sweep_result_release(&state.result);
  pc_program_free(state.other_program);
  cli_close_job(&state.job);
  if (status != PC_OK)
    return cli_fail_with(arguments, status, &diag, fields);
  return cli_finish(arguments, state.result.verdict.failure ? EXIT_WRONG : EXIT_AGREES, fields);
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
