// padcheck bisect
#include "check/diff/bisect/bisect.h"
#include "check/diff/report.h"
#include "check/support/paths.h"
#include "cli/compile.h"
#include "fuzz/families/family.h"

#include <stdlib.h>

// Of all the results, the one that decides: the earliest to go wrong, or else the first with a gap.
typedef struct outcome {
  const cli_arguments *arguments;
  int culprit; // A dump's number, or 0.
  pc_status status;
  pc_diag diag;
  json_t *fields, *functions;
} outcome;

static void print_dump(const char *label, const pc_dump *dump) {
  if (!dump)
    return;
  const pc_dump_section *section = &dump->section;
  printf("%-13sdump %d (", label, section->number);
  if (section->file.length)
    printf("%.*s", (int)section->file.length, section->file.start);
  else
    printf("line %d", section->line);
  printf("), %s %.*s\n", section->is_before ? "before" : "after", PC_SPAN_ARGS(section->pass));
}

static pc_path symbol_of(const pc_dumped_symbol *function) {
  pc_span scope = function->scope ? function->scope->path : (pc_span){"", 0};
  return pc_path_format("%.*s@%.*s", PC_SPAN_ARGS(scope), PC_SPAN_ARGS(function->name));
}

static void print_result(const pc_bisect_result *result, cli_list inputs) {
  if (result->function)
    printf("following %s: %d dumps judged, %d could not be\n", symbol_of(result->function).text,
           result->judged, result->unreadable);
  print_dump("reference:", result->first);
  print_dump("restarted:", result->restart);
  if (result->restart)
    printf("%13s%s; the step to it is not judged\n", "", result->restart_reason);
  print_dump("last good:", result->last_good);
  print_dump("not judged:", result->obstacle);
  if (result->obstacle)
    puts(result->obstacle_reason.message);
  if (!result->culprit) {
    if (result->function)
      puts(result->status != PC_OK ? "no pass that could be judged changes the meaning"
           : result->first         ? "no pass changes the meaning"
                                   : "no pass changes its text");
    return;
  }
  print_dump("first wrong:", result->culprit);
  if (pc_bisect_ends_unjudged(result))
    printf("%13sthe cause is that pass, or one before it that could not be judged\n", "");
  else if (result->culprit->section.is_before && result->sweep.verdict.failure != PC_CRASH)
    printf("%13sthe cause is a pass before that one, which has no dump after it\n", "");
  pc_print_sweep(&result->sweep, inputs.items, inputs.count, stdout);
}

static json_t *describe_span(pc_span span) {
  return pc_json_text(
      pc_path_format("%.*s", (int)pc_min((int64_t)span.length, PATH_MAX - 1), span.start).text);
}

static json_t *describe_dump(const pc_dump *dump) {
  if (!dump)
    return json_null();
  const pc_dump_section *section = &dump->section;
  json_t *fields = json_pack("{si si so sb}", "dump", section->number, "line",
                             section->file.length ? 1 : section->line, "pass",
                             describe_span(section->pass), "before", section->is_before);
  if (section->file.length)
    json_object_set_new(fields, "file", describe_span(section->file));
  return fields;
}

static json_t *describe(const pc_bisect_result *result, cli_list inputs) {
  json_t *culprit = describe_dump(result->culprit),
         *fields = pc_sweep_json(&result->sweep, inputs.items, inputs.count);
  json_object_update_new(
      fields,
      json_pack("{sO? so si si so so so}", "pass", json_object_get(culprit, "pass"), "function",
                result->function ? describe_span(result->function->name) : json_null(), "judged",
                result->judged, "unreadable", result->unreadable, "reference",
                describe_dump(result->first), "last_good", describe_dump(result->last_good),
                "not_judged", describe_dump(result->obstacle)));
  json_object_set_new(fields, "first_wrong", culprit);
  if (result->function && result->function->scope && result->function->scope->path.length)
    json_object_set_new(fields, "symbol", pc_json_text(symbol_of(result->function).text));
  json_object_set_new(fields, "verdict",
                      json_string(result->culprit                  ? "fail"
                                  : result->status == PC_OK        ? "pass"
                                  : result->status == PC_UNDEFINED ? "undefined"
                                                                   : "error"));
  if (!result->culprit && result->status != PC_OK)
    json_object_set_new(fields, "message", pc_json_text(result->gap.message));
  return fields;
}

static void take_result(void *context, const pc_bisect_result *result) {
  outcome *worst = context;
  cli_list inputs =
      result->has_given_inputs ? worst->arguments->options[OPTION_INPUT] : (cli_list){0};
  bool is_json = cli_text(worst->arguments, OPTION_JSON);
  if (!is_json) {
    fputs(worst->fields ? "\n" : "", stdout);
    print_result(result, inputs);
  }
  json_t *fields = describe(result, inputs);
  if (is_json)
    json_array_append(worst->functions, fields);
  int culprit = result->culprit ? result->culprit->section.number : 0;
  if (!worst->fields ||
      (culprit ? !worst->culprit || culprit < worst->culprit
               : !worst->culprit && worst->status == PC_OK && result->status != PC_OK)) {
    json_decref(worst->fields);
    worst->fields = json_copy(fields);
    worst->culprit = culprit;
    worst->status = culprit ? PC_OK : result->status;
    worst->diag = result->gap;
  }
  json_decref(fields);
}

static pc_status search_log(const cli_arguments *arguments, const char *log, cli_job *job,
                            pc_diag *diag) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  outcome worst = {.arguments = arguments};
  pc_bisect search = {arguments->files.items[0],
                      log,
                      cli_text(arguments, OPTION_FUNCTION),
                      inputs->items,
                      inputs->count,
                      {.most_runs = PC_SWEEP_RUNS, .node_classes = pc_family_nodes},
                      take_result,
                      &worst};
  PC_TRY(cli_seed(arguments, &search.sweep.seed, diag));
  search.sweep.assumptions = arguments->options[OPTION_ASSUME].items;
  search.sweep.assumption_count = arguments->options[OPTION_ASSUME].count;
  search.sweep.out = cli_text(arguments, OPTION_OUT);
  worst.functions = json_array();
  pc_status status = pc_run_bisect(&search, diag);
  job->is_wrong = worst.culprit;
  job->fields = worst.fields;
  json_object_del(job->fields, "verdict");
  json_object_set_new(job->fields, "functions", worst.functions);
  PC_TRY(status);
  *diag = worst.diag;
  return worst.status;
}

static pc_status bisect(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  char *log;
  pc_status status = pc_load_log(arguments->files.items[0], &log, diag);
  if (status == PC_OK)
    status = cli_follows_program(arguments, log)
                 ? cli_bisect_compiled(arguments, job, arguments->files.items[0], log, diag)
                 : search_log(arguments, log, job, diag);
  free(log);
  return status;
}

const cli_command cli_bisect = {
    "bisect",
    "DUMP",
    1,
    1,
    "Name the first pass in a log of IR dumps that changes a function's meaning, or breaks the "
    "IR.\n"
    "Each dump of the function is held against the first, as diff would. DUMP may also be the\n"
    "folder of --mlir-print-ir-tree-dir. A log of iree-compile is followed as one program, to "
    "LLVM.",
    "mlir-opt in.mlir --cse --mlir-print-ir-before-all --mlir-print-ir-after-all 2>log; "
    "padcheck bisect log",
    {{OPTION_FUNCTION, "the function to follow (default: each one in the log)"},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_ASSUME, CLI_HELP_ASSUME},
     {OPTION_OUT, "save the large inputs of a failure in this folder"},
     {OPTION_SEED, "fixes the inputs that are chosen (default 1)"},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = bisect,
};
