#include "cli/job.h"

#include "check/compare/math_modes.h"
#include "check/diff/exec.h"
#include "fuzz/runner/isolate.h"

#include <errno.h>
#include <inttypes.h>

pc_status cli_load_function(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  PC_TRY(pc_program_load(arguments->files.items[0], &job->program, diag));
  PC_TRY(pc_program_function(job->program, cli_text(arguments, OPTION_FUNCTION), &job->function,
                             diag));
  return pc_read_given_inputs(job->function, inputs->items, inputs->count, &job->given, diag);
}

pc_status cli_load_whole_case(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  PC_TRY(cli_load_function(arguments, job, diag));
  const pc_function *function = job->function;
  int given = arguments->options[OPTION_INPUT].count;
  if (given < pc_function_input_count(function))
    return PC_FAIL(diag, PC_INVALID,
                   "@%s takes %d inputs, but %d are given; the next --input must be %s",
                   function->name, pc_function_input_count(function), given,
                   pc_type_format(function->body->arguments.items[given]->type).text);
  return PC_OK;
}

pc_status cli_fill_inputs(cli_job *job, pc_diag *diag) {
  pc_filler filler = pc_filler_for(job->function, 1);
  return pc_complete_inputs(&job->given, &filler, &job->inputs, diag);
}

pc_status cli_read_subject(const cli_arguments *arguments, pc_subject_options *subject,
                           pc_diag *diag) {
  static const cli_option options[] = {[PC_SUBJECT_BACKEND] = OPTION_BACKEND,
                                       [PC_SUBJECT_OPT] = OPTION_OPT,
                                       [PC_SUBJECT_EXEC] = OPTION_EXEC,
                                       [PC_SUBJECT_COMPILE] = OPTION_COMPILE};
  *subject =
      (pc_subject_options){PC_SUBJECT_BACKEND, .program = program_invocation_name, CLI_OWN_PROGRAM,
                           CLI_COMMAND_SECONDS, cli_text(arguments, OPTION_KERNELS_ONLY) != NULL};
  for (pc_subject_kind kind = PC_SUBJECT_BACKEND; kind <= PC_SUBJECT_COMPILE; kind++) {
    if (!cli_text(arguments, options[kind]))
      continue;
    if (subject->name)
      return PC_FAIL(diag, PC_INVALID, "give only one of --backend, --opt, --exec and --compile");
    subject->kind = kind;
    subject->name = cli_text(arguments, options[kind]);
  }
  if (subject->kind == PC_SUBJECT_BACKEND && subject->name && strcmp(subject->name, "interp") == 0)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; name another backend");
  PC_TRY(pc_parse_math(cli_text(arguments, OPTION_MATH), &subject->math, diag));
  return cli_seconds(arguments, OPTION_TIMEOUT, &subject->seconds, diag);
}

pc_status cli_open_backend(const cli_arguments *arguments, const char *fallback, cli_job *job,
                           pc_diag *diag) {
  const char *name =
      cli_text(arguments, OPTION_BACKEND) ? cli_text(arguments, OPTION_BACKEND) : fallback;
  PC_TRY(cli_integer(arguments, OPTION_PLACEMENT, 0, INT64_MAX, &job->placement, diag));
  pc_isolation isolation = {.host = CLI_OWN_PROGRAM, .seconds = CLI_COMMAND_SECONDS};
  PC_TRY(cli_seconds(arguments, OPTION_TIMEOUT, &isolation.seconds, diag));
  if (!name || strcmp(name, "interp") != 0)
    return pc_open_isolated(name, &isolation, &job->backend, diag);
  if (job->placement)
    return PC_FAIL(diag, PC_INVALID, "--placement needs a backend other than interp");
  return PC_OK;
}

pc_status cli_open_subject(const cli_arguments *arguments, const char *fallback,
                           const pc_function *function, cli_job *job, pc_diag *diag) {
  unsigned math;
  PC_TRY(pc_parse_math(cli_text(arguments, OPTION_MATH), &math, diag));
  job->command.text = cli_text(arguments, OPTION_EXEC);
  if (job->command.text) {
    job->command.seconds = CLI_COMMAND_SECONDS;
    job->subject = pc_exec_subject(&job->command);
    job->subject.math = math;
    return cli_seconds(arguments, OPTION_TIMEOUT, &job->command.seconds, diag);
  }
  PC_TRY(cli_open_backend(arguments, fallback, job, diag));
  job->subject = pc_backend_subject(job->backend.version ? &job->backend : NULL, function);
  job->subject.math |= math;
  return PC_OK;
}

void cli_note_declined(const cli_job *job, const pc_run_report *report) {
  if (report->declined_ops)
    fprintf(stderr, "padcheck: %" PRId64 " ops ran on the interpreter, not on %s (%s)\n",
            report->declined_ops, job->backend.name, report->declined_reason);
}

void cli_note_picture(const cli_arguments *arguments, const json_t *explanation) {
  if (cli_text(arguments, OPTION_PICTURE) && !explanation)
    fprintf(stderr, "padcheck: there is no wrong value to draw, so %s is not written\n",
            cli_text(arguments, OPTION_PICTURE));
}

void cli_close_job(cli_job *job) {
  if (job->backend.version)
    pc_backend_close(&job->backend);
  pc_tensors_release(&job->given);
  pc_tensors_release(&job->inputs);
  pc_tensors_release(&job->outputs);
  pc_program_free(job->program);
  pc_program_free(job->other_program);
  json_decref(job->fields);
}
