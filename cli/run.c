// padcheck run
#include "interp/exec/run.h"
#include "check/support/json.h"
#include "cli/job.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_file.h"
#include "interp/tensor/tensor_text.h"

#include <inttypes.h>
#include <stdlib.h>

static pc_status check_paths(const cli_arguments *arguments, const pc_function *function,
                             pc_diag *diag) {
  const cli_list *paths = &arguments->options[OPTION_OUTPUT];
  int outputs = pc_function_output_count(function);
  if (paths->count > outputs)
    return PC_FAIL(diag, PC_INVALID, "@%s has %d outputs, but %d files are named for them",
                   function->name, outputs, paths->count);
  for (int i = 0; i < paths->count; i++) {
    if (paths->items[i][0] != '@' || !paths->items[i][1])
      return PC_FAIL(diag, PC_INVALID, "--output takes @PATH, not '%s'", paths->items[i]);
    for (int earlier = 0; earlier < i; earlier++)
      if (strcmp(paths->items[earlier], paths->items[i]) == 0)
        return PC_FAIL(diag, PC_INVALID, "two outputs would go to %s", paths->items[i] + 1);
  }
  return PC_OK;
}

static pc_status check_defined(const pc_tensors *outputs, pc_lazy_tensor *const *lazy,
                               pc_diag *diag) {
  for (int i = 0; i < outputs->count; i++) {
    int64_t first[PC_MAX_RANK];
    int64_t count = lazy[i] ? 0 : pc_tensor_count_undefined(&outputs->items[i], first);
    if (count > 0)
      return PC_FAIL(diag, PC_UNDEFINED,
                     "%" PRId64 " of the %" PRId64
                     " elements of output %d are undefined, the first at %s",
                     count, pc_tensor_count(&outputs->items[i]), i,
                     pc_format_list(first, outputs->items[i].view.rank).text);
  }
  return PC_OK;
}

static void print_tensor(const void *tensor, FILE *stream) { pc_tensor_print(tensor, stream); }

static pc_status show(const pc_tensor *output, json_t *described, pc_diag *diag) {
  if (!described) {
    pc_tensor_print(output, stdout);
    putchar('\n');
    return PC_OK;
  }
  char *text;
  PC_TRY(pc_capture(print_tensor, output, &text, diag));
  json_array_append_new(described, json_string(text));
  free(text);
  return PC_OK;
}

static pc_status save(const cli_list *options, const pc_tensors *outputs,
                      pc_lazy_tensor *const *lazy, json_t *described, pc_diag *diag) {
  const char **paths = calloc((size_t)options->count + 1, sizeof *paths);
  if (!paths)
    return PC_OUT_OF_MEMORY(diag);
  for (int i = 0; i < options->count; i++)
    paths[i] = options->items[i] + 1;
  pc_status status = pc_tensors_save(outputs->items, lazy, paths, options->count, diag);
  free((void *)paths);
  for (int i = 0; i < options->count && status == PC_OK; i++)
    json_array_append_new(described, pc_json_text(options->items[i]));
  return status;
}

// `lazy` has room for each output. One that goes to a file may be made while it is written.
static pc_status run_on_backend(cli_job *job, pc_run_report *report, pc_diag *diag) {
  pc_subject subject = pc_backend_subject(&job->backend, NULL);
  pc_request request = {job->function, job->inputs.items, job->inputs.count,
                        .placement = (uint64_t)job->placement};
  pc_response response = {job->outputs.items, .output_count = job->outputs.count};
  pc_status status = subject.run(&subject, &request, &response, diag);
  *report = response.report;
  return status;
}

static pc_status run_and_write(const cli_arguments *arguments, cli_job *job, pc_lazy_tensor **lazy,
                               pc_run_report *report, json_t *described, pc_diag *diag) {
  const cli_list *paths = &arguments->options[OPTION_OUTPUT];
  const pc_backend *backend = job->backend.version ? &job->backend : NULL;
  PC_TRY(backend ? run_on_backend(job, report, diag)
                 : pc_run_with(job->function, NULL, job->inputs.items, job->inputs.count,
                               &(pc_run_options){.lazy = lazy, .lazy_count = paths->count},
                               job->outputs.items, report, diag));
  PC_TRY(pc_require_backend_use(backend, report, diag));
  cli_note_declined(job, report);
  if (job->backend.version)
    fprintf(stderr, "padcheck: %" PRId64 " ops ran on %s (%s)\n", report->backend_ops,
            job->backend.name, job->backend.device);

  // With an undefined element anywhere no file is written, but what would be printed still is.
  bool is_defined = check_defined(&job->outputs, lazy, diag) == PC_OK;
  if (is_defined)
    PC_TRY(save(paths, &job->outputs, lazy, described, diag));
  for (int i = paths->count; i < job->outputs.count; i++)
    PC_TRY(show(&job->outputs.items[i], described, diag));
  return is_defined ? PC_OK : PC_UNDEFINED;
}

static pc_status load_and_run(const cli_arguments *arguments, cli_job *job, pc_run_report *report,
                              json_t *described, pc_diag *diag) {
  PC_TRY(cli_load_whole_case(arguments, job, diag));
  PC_TRY(check_paths(arguments, job->function, diag));
  PC_TRY(cli_open_backend(arguments, "interp", job, diag));
  PC_TRY(cli_fill_inputs(job, diag));
  PC_TRY(pc_tensors_grow(&job->outputs, pc_function_output_count(job->function), diag));
  pc_lazy_tensor **lazy = (pc_lazy_tensor **)calloc((size_t)job->outputs.count + 1, sizeof(void *));
  if (!lazy)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = run_and_write(arguments, job, lazy, report, described, diag);
  for (int i = 0; i < job->outputs.count; i++)
    pc_lazy_tensor_free(lazy[i]);
  free((void *)lazy);
  return status;
}

static pc_status run(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_run_report report = {0};
  json_t *described = cli_text(arguments, OPTION_JSON) ? json_array() : NULL;
  pc_status status = load_and_run(arguments, job, &report, described, diag);
  job->fields =
      json_pack("{sO? sI}", "outputs", described, "backend_ops", (json_int_t)report.backend_ops);
  json_decref(described);
  return status;
}

const cli_command cli_run = {
    "run",
    "FILE",
    1,
    1,
    "Run a function and print or save its outputs.\n"
    "The outputs are its results, then the final contents of each memref argument.",
    "padcheck run examples/im2col.mlir --input='1x3x3x1xf32=1 2 3 4 5 6 7 8 9'",
    {{OPTION_FUNCTION, CLI_HELP_FUNCTION},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_OUTPUT, "save the next output: as .npy, or under any other name as raw bytes"},
     {OPTION_BACKEND, "interp (the default), sim, hip, cuda or a plugin's path"},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_PLACEMENT, CLI_HELP_PLACEMENT},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = run,
};
