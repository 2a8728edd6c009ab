// padcheck diff
#include "cli/diff.h"

#include "check/diff/case_folder.h"
#include "check/diff/report.h"
#include "cli/compile.h"
#include "cli/interrupts.h"
#include "fuzz/families/family.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>

// An interrupt waits until the command has been ended and its folder removed.
static pc_status run_command(const pc_subject *self, const pc_request *request,
                             pc_response *response, pc_diag *diag) {
  cli_job *job = self->state;
  job->command.abandon = cli_defer_interrupts();
  pc_status status = job->subject.run(&job->subject, request, response, diag);
  cli_resume_interrupts();
  return status;
}

typedef struct comparison {
  const cli_job *job;
  cli_list inputs;
  pc_sweep_result result;
} comparison;

static void print_comparison(const void *context, FILE *stream) {
  const comparison *done = context;
  const pc_backend *backend = done->job->subject.backend;
  if (backend && done->result.use.backend_ops)
    fprintf(stream, "%" PRId64 " ops ran on %s (%s)\n", done->result.use.backend_ops, backend->name,
            backend->device);
  pc_print_sweep(&done->result, done->inputs.items, done->inputs.count, stream);
}

static json_t *describe_comparison(const comparison *done) {
  const pc_backend *backend = done->job->subject.backend;
  const pc_run_report *use = &done->result.use;
  json_t *fields = pc_sweep_json(&done->result, done->inputs.items, done->inputs.count);
  json_object_update_new(fields,
                         json_pack("{ss sI sI}", "backend", backend ? backend->name : "interp",
                                   "backend_ops", (json_int_t)use->backend_ops, "declined_ops",
                                   (json_int_t)use->declined_ops));
  return fields;
}

static void add_verdict(cli_diff_state *state, cli_row row, const comparison *done) {
  char *text = NULL;
  pc_diag reason;
  row.result = done->result.verdict.failure ? RESULT_WRONG : RESULT_AGREES;
  row.text = pc_capture(print_comparison, done, &text, &reason) == PC_OK ? text : reason.message;
  row.fields = describe_comparison(done);
  cli_add_row(&state->table, &row);
  free(text);
}

void cli_add_failure(cli_diff_state *state, cli_row row, const pc_verdict *verdict) {
  add_verdict(state, row, &(comparison){state->job, .result.verdict = *verdict});
}

static pc_status run_sweep(cli_diff_state *state, const pc_pair *pair, comparison *done,
                           pc_diag *diag) {
  cli_job *job = state->job;
  PC_TRY(pc_function_check_usable(pair->reference, diag));
  if (pair->other)
    PC_TRY(pc_function_check_usable(pair->other, diag));
  pc_tensors_release(&job->given);
  PC_TRY(pc_read_given_inputs(pair->reference, done->inputs.items, done->inputs.count, &job->given,
                              diag));
  pc_sweep sweep = state->sweep;
  sweep.reference = pair->reference;
  sweep.picture = state->has_drawn ? NULL : cli_text(state->arguments, OPTION_PICTURE);
  pc_subject subject = job->command.text ? (pc_subject){job->subject.name, job, .run = run_command}
                                         : pc_backend_subject(job->subject.backend, pair->other);
  subject.math = job->subject.math;
  return pc_sweep_subject(&sweep, &subject, &done->result, diag);
}

static cli_result result_without_verdict(const comparison *done, pc_status status) {
  const pc_sweep_result *result = &done->result;
  if (status == PC_UNDEFINED)
    return RESULT_UNDEFINED;
  if (status == PC_UNSUPPORTED && result->verdict.outcome == PC_REFUSED)
    return RESULT_REFUSED;
  bool has_no_kernel = done->job->subject.backend && !done->job->other_program && result->runs &&
                       !result->use.backend_ops && !result->use.declined_ops;
  return status == PC_UNSUPPORTED && has_no_kernel ? RESULT_SKIPPED : RESULT_NOT_JUDGED;
}

static pc_status compare(cli_diff_state *state, const pc_pair *pair, cli_list inputs, cli_row row,
                         pc_diag *diag) {
  comparison done = {state->job, inputs, .result = {0}};
  double started = pc_seconds_now();
  pc_status status = run_sweep(state, pair, &done, diag);
  row.seconds = pc_seconds_now() - started;
  if (status == PC_OK) {
    if (!done.result.verdict.failure)
      cli_note_declined(state->job, &done.result.use);
    state->has_drawn |= done.result.explanation.report != NULL;
    add_verdict(state, row, &done);
  } else {
    row.result = result_without_verdict(&done, status);
    row.text = diag->message;
    row.fields = describe_comparison(&done);
    cli_add_row(&state->table, &row);
  }
  pc_sweep_result_release(&done.result);
  return status == PC_SYSTEM ? status : PC_OK;
}

static pc_status judge_pair(cli_diff_state *state, const pc_pair *pair, cli_list inputs, int line,
                            pc_diag *diag) {
  cli_row row = {pair->reference, line, .result = RESULT_SKIPPED};
  bool is_missing = state->job->other_program && !pair->other;
  if (is_missing && pc_has_lowered(state->job->other_program, pair->reference->name)) {
    row.result = RESULT_NOT_JUDGED;
    row.text = PC_LOWERED_REASON;
    cli_add_row(&state->table, &row);
    return PC_OK;
  }
  if (is_missing && !pair->reference->is_private) {
    pc_verdict verdict = {.failure = PC_INVALID_OUTPUT};
    pc_diag_set(&verdict.detail, "the public function @%s is missing from %s",
                pair->reference->name, state->job->other_program->source.name);
    cli_add_failure(state, row, &verdict);
    return PC_OK;
  }
  if (is_missing || pair->is_dead) {
    row.text = is_missing ? "the function is private, and was removed"
                          : "the function is private, so only its callers are compared";
  } else if (cli_text(state->arguments, OPTION_OPT) &&
             pc_prints_the_same(pair->reference, pair->other)) {
    row.result = RESULT_UNCHANGED;
    row.text = "";
  } else {
    return compare(state, pair, inputs, row, diag);
  }
  cli_add_row(&state->table, &row);
  return PC_OK;
}

// --input is for the functions that --function names; else for the only one, or for @main.
static pc_status choose_input_name(const cli_diff_state *state, const pc_pairs *pairs,
                                   const char **name, pc_diag *diag) {
  int live_count = 0;
  bool has_main = false;
  PC_FOR_EACH (pair, pairs->items, pairs->count) {
    has_main |= strcmp(pair->reference->name, "main") == 0;
    live_count += !pair->is_dead;
    *name = pair->is_dead ? *name : pair->reference->name;
  }
  if (live_count == 1 || cli_text(state->arguments, OPTION_FUNCTION))
    return PC_OK;
  *name = "main";
  if (has_main || !state->arguments->options[OPTION_INPUT].count)
    return PC_OK;
  return PC_FAIL(diag, PC_INVALID,
                 "%s has several functions, so name the one that --input is for with --function",
                 state->job->program->source.name);
}

pc_status cli_diff_pairs(cli_diff_state *state, const pc_pairs *pairs, pc_diag *diag) {
  const pc_source *source = &state->job->program->source;
  const char *takes_inputs = "";
  PC_TRY(choose_input_name(state, pairs, &takes_inputs, diag));
  size_t offset = 0;
  for (int i = 0, line = 0; i < pairs->count; i++) {
    const pc_function *function = pairs->items[i].reference;
    while (offset < function->location)
      line += source->text[offset++] == '\n';
    cli_list inputs = strcmp(function->name, takes_inputs) == 0
                          ? state->arguments->options[OPTION_INPUT]
                          : (cli_list){0};
    PC_TRY(judge_pair(state, &pairs->items[i], inputs,
                      source->lines ? source->lines[line] : line + 1, diag));
  }
  return PC_OK;
}

static pc_status diff_files(cli_diff_state *state, pc_diag *diag) {
  const cli_list *files = &state->arguments->files;
  const char *name = cli_text(state->arguments, OPTION_FUNCTION);
  cli_job *job = state->job;
  PC_TRY(pc_program_load(files->items[0], &job->program, diag));
  if (files->count > 1)
    PC_TRY(pc_program_load(files->items[1], &job->other_program, diag));
  const pc_program *other = job->other_program;
  // This is what a tool leaves that has failed, for whatever reason.
  if (other && !other->source.text[strspn(other->source.text, " \t\r\n")])
    return PC_FAIL(diag, PC_INVALID, "%s has no function: it is empty", other->source.name);
  pc_pairs pairs;
  PC_TRY(pc_pair_functions(job->program, other, name, &pairs, diag));
  if (pairs.count == 0) {
    PC_TRY(pc_program_function(job->program, name, &job->function, diag));
    return PC_FAIL(diag, PC_INVALID, "%s has no function to compare", job->program->source.name);
  }
  if (other && job->program->function_count == 1 && other->function_count == 1 &&
      !other->functions[0]->is_declaration)
    pairs.items->other = other->functions[0];
  state->table.has_one_row = pairs.count == 1;
  return cli_diff_pairs(state, &pairs, diag);
}

static pc_status open_subject(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  bool has_opt = cli_text(arguments, OPTION_OPT), has_other = arguments->files.count > 1;
  if (has_opt && (has_other || cli_text(arguments, OPTION_EXEC)))
    return PC_FAIL(diag, PC_INVALID, "--opt goes with one file and no --exec");
  if (cli_text(arguments, OPTION_EXEC) &&
      (has_other || cli_text(arguments, OPTION_BACKEND) || cli_text(arguments, OPTION_PLACEMENT)))
    return PC_FAIL(diag, PC_INVALID, "--exec goes with one file and no backend");
  PC_TRY(cli_open_subject(arguments, has_other || has_opt ? "interp" : NULL, NULL, job, diag));
  if (!has_other && !has_opt && !job->command.text && !job->subject.backend)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; "
                   "name another backend, or a second file");
  return PC_OK;
}

static pc_status fill_table(cli_diff_state *state, pc_diag *diag) {
  const cli_arguments *arguments = state->arguments;
  PC_TRY(cli_seed(arguments, &state->sweep.seed, diag));
  PC_TRY(open_subject(arguments, state->job, diag));
  state->sweep.assumptions = arguments->options[OPTION_ASSUME].items;
  state->sweep.assumption_count = arguments->options[OPTION_ASSUME].count;
  state->sweep.out = cli_text(arguments, OPTION_OUT);
  state->sweep.placement = (uint64_t)state->job->placement;
  return cli_text(arguments, OPTION_OPT) ? cli_diff_chunks(state, diag) : diff_files(state, diag);
}

static pc_status diff(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  if (cli_text(arguments, OPTION_COMPILE))
    return cli_diff_compiled(arguments, job, diag);
  if (cli_text(arguments, OPTION_LOG))
    return PC_FAIL(diag, PC_INVALID, "--log goes with --compile");
  cli_diff_state state = {
      arguments, job, cli_begin_table(arguments),
      .sweep = {.given = &job->given, .most_runs = PC_SWEEP_RUNS, .node_classes = pc_family_nodes}};
  pc_status status = fill_table(&state, diag);
  status = cli_finish_table(&state.table, job, status, diag);
  if (status == PC_OK && !state.has_drawn)
    cli_note_picture(arguments, NULL);
  return status;
}

const cli_command cli_diff = {
    "diff",
    "FILE [OTHER]",
    1,
    2,
    "Compare each public function with a backend's kernels, or with a rewritten form of it.\n"
    "OTHER must give the same bits wherever FILE defines an element, and add no undefined\n"
    "behaviour. Inputs that are not given are chosen, with sizes and indices swept over edge "
    "values.",
    "padcheck diff examples/im2col.mlir --backend=sim",
    {{OPTION_FUNCTION, "compare only the function of this name"},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_ASSUME, CLI_HELP_ASSUME},
     {OPTION_OUT, "save the large inputs of a failure in this folder"},
     {OPTION_BACKEND, "sim, hip, cuda or a plugin's path. With one file the default is a GPU\n"
                      "if there is one, else sim; with two it is interp"},
     {OPTION_OPT, "a command that reads a module and prints it transformed; it is run\n"
                  "on each `// -----` chunk of FILE"},
     {OPTION_EXEC, CLI_HELP_EXEC},
     {OPTION_MATH, CLI_HELP_MATH},
     {OPTION_COMPILE, "iree-compile and its flags. What it makes of one function is run as\n"
                      "a GPU would run it, and a failure is traced to its pass"},
     {OPTION_LOG, "with --compile: keep the dumps, whose lines the report names"},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_PLACEMENT, CLI_HELP_PLACEMENT},
     {OPTION_SEED, "fixes the inputs that are chosen (default 1)"},
     {OPTION_PICTURE, CLI_HELP_PICTURE},
     {OPTION_JUNIT, CLI_HELP_JUNIT},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = diff,
};
