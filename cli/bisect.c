// padcheck bisect
#include "check/diff/bisect.h"
#include "check/diff/report.h"
#include "cli/job.h"
#include "fuzz/families/family.h"
#include "interp/base/file.h"

#include <stdlib.h>

#define MAX_LOG_BYTES ((size_t)1 << 32)

enum { MAX_FUNCTIONS = 64 };

static void print_section(const char *label, const pc_dump_section *section) {
  printf("%s dump %d (line %d), %s %.*s\n", label, section->number, section->line,
         section->is_before ? "before" : "after", PC_SPAN_ARGS(section->pass));
}

static void print_result(const pc_bisect *bisect, const pc_bisect_result *result) {
  printf("following @%s: %d dumps judged, %d could not be\n", result->function, result->judged,
         result->unreadable);
  print_section("reference:  ", &result->first);
  if (!result->first.is_before)
    puts("             that pass itself is not judged; add --mlir-print-ir-before-all to include "
         "it");
  if (result->restart.number) {
    print_section("restarted:  ", &result->restart);
    puts("             its arguments became bindings, so the step to it is not judged");
  }
  print_section("last good:  ", &result->last_good);
  if (result->unreadable) {
    print_section("not judged: ", &result->obstacle);
    printf("%s\n", result->obstacle_reason.message);
  }
  if (!result->culprit.number) {
    puts(pc_require_whole_log(result, &(pc_diag){0}) != PC_OK
             ? "no pass that could be judged changes the meaning"
             : "no pass changes the meaning");
    return;
  }
  print_section("first wrong:", &result->culprit);
  if (pc_bisect_ends_unjudged(result))
    puts("             the cause is that pass, or one before it that could not be judged");
  pc_print_sweep(&result->sweep, bisect->values, bisect->value_count, stdout);
}

static json_t *describe_section(const pc_dump_section *section) {
  if (!section->number)
    return json_null();
  char pass[256];
  snprintf(pass, sizeof pass, "%.*s", (int)section->pass.length, section->pass.start);
  return json_pack("{si si so sb}", "dump", section->number, "line", section->line, "pass",
                   pc_json_text(pass), "before", section->is_before);
}

static json_t *describe(const pc_bisect *bisect, const pc_bisect_result *result) {
  json_t *culprit = describe_section(&result->culprit),
         *fields = pc_sweep_json(&result->sweep, bisect->values, bisect->value_count);
  json_object_update_new(fields, json_pack("{sO? so si si so so so}", "pass",
                                           json_object_get(culprit, "pass"), "function",
                                           pc_json_text(result->function), "judged", result->judged,
                                           "unreadable", result->unreadable, "reference",
                                           describe_section(&result->first), "last_good",
                                           describe_section(&result->last_good), "not_judged",
                                           describe_section(&result->obstacle)));
  json_object_set_new(fields, "first_wrong", culprit);
  return fields;
}

// Of all the functions followed, the one that decides: the earliest to go wrong, or else one that
// could not be judged to the end.
typedef struct outcome {
  int culprit; // A dump's number, or 0.
  pc_status status;
  pc_diag diag;
  json_t *fields;
} outcome;

static void follow(const cli_arguments *arguments, const pc_bisect *bisect, outcome *worst) {
  pc_bisect_result result;
  outcome found = {0};
  found.status = pc_run_bisect(bisect, &result, &found.diag);
  bool is_json = cli_text(arguments, OPTION_JSON);
  if (found.status == PC_OK && !is_json)
    print_result(bisect, &result);
  else if (!is_json && !cli_text(arguments, OPTION_FUNCTION))
    printf("@%s is not judged: %.*s\n", result.function, (int)strcspn(found.diag.message, "\n"),
           found.diag.message);
  found.culprit = result.culprit.number;
  if (found.status == PC_OK && !found.culprit)
    found.status = pc_require_whole_log(&result, &found.diag);
  if (!worst->fields ||
      (found.culprit ? !worst->culprit || found.culprit < worst->culprit
                     : !worst->culprit && worst->status == PC_OK && found.status != PC_OK)) {
    json_decref(worst->fields);
    *worst = found;
    worst->fields = describe(bisect, &result);
  }
  pc_sweep_result_release(&result.sweep);
}

// The keys of `names`, in the log's order.
static pc_status list_functions(const cli_arguments *arguments, const pc_bisect *bisect,
                                json_t *names, pc_diag *diag) {
  PC_TRY(pc_list_dumped_functions(bisect, names, diag));
  if (cli_text(arguments, OPTION_FUNCTION)) {
    json_object_clear(names);
    json_object_set_new_nocheck(names, cli_text(arguments, OPTION_FUNCTION), json_true());
  }
  size_t count = json_object_size(names);
  if (count == 0 || count > (bisect->value_count ? 1 : MAX_FUNCTIONS))
    return PC_FAIL(diag, PC_INVALID, "%s has %zu functions%s", bisect->name, count,
                   count ? ", so name one with --function" : "");
  return PC_OK;
}

static pc_status follow_all(const cli_arguments *arguments, char **log, json_t *names,
                            outcome *worst, pc_diag *diag) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  const char *path = arguments->files.items[0];
  uint64_t seed;
  size_t length;
  PC_TRY(cli_seed(arguments, &seed, diag));
  PC_TRY(pc_file_read(path, MAX_LOG_BYTES, log, &length, diag));
  if (strlen(*log) < length)
    return PC_FAIL(diag, PC_INVALID, "%s is not UTF-8 text: byte %zu is a NUL", path, strlen(*log));
  pc_bisect bisect = {path, *log, NULL, inputs->items, inputs->count, seed, pc_family_nodes};
  PC_TRY(list_functions(arguments, &bisect, names, diag));
  json_t *unused;
  json_object_foreach (names, bisect.function, unused) {
    fputs(worst->fields && !cli_text(arguments, OPTION_JSON) ? "\n" : "", stdout);
    follow(arguments, &bisect, worst);
  }
  *diag = worst->diag;
  return worst->status;
}

static pc_status bisect(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  char *log = NULL;
  json_t *names = json_object();
  outcome worst = {0};
  pc_status status = follow_all(arguments, &log, names, &worst, diag);
  json_decref(names);
  free(log);
  job->is_wrong = worst.culprit;
  job->fields = worst.fields;
  return status;
}

const cli_command cli_bisect = {
    "bisect",
    "DUMP",
    1,
    1,
    "Name the first pass in an --mlir-print-ir-after-all log that changes a function's meaning.\n"
    "Each dump of the function is held against the first, as diff would.",
    "mlir-opt in.mlir --cse --canonicalize --mlir-print-ir-after-all 2>log; padcheck bisect log",
    {{OPTION_FUNCTION, "the function to follow (default: each one in the log)"},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_SEED, "fixes the inputs that are chosen (default 1)"},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = bisect,
};
