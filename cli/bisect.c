// padcheck bisect
#include "fuzz/bisect.h"
#include "cli/job.h"
#include "cli/sweep_report.h"
#include "fuzz/finding.h"
#include "interp/base/file.h"

#include <stdlib.h>

#define MAX_LOG_BYTES ((size_t)1 << 32)

static void print_section(const char *label, const pc_dump_section *section) {
  printf("%s dump %d (line %d), %s %.*s\n", label, section->number, section->line,
         section->is_before ? "before" : "after", PC_SPAN_ARGS(section->pass));
}

static bool ends_unjudged(const pc_bisect_result *result) {
  return result->obstacle.number > result->last_good.number;
}

static void print_result(const cli_arguments *arguments, const pc_bisect_result *result) {
  printf("following @%s: %d dumps judged, %d could not be\n", result->function, result->judged,
         result->unreadable);
  print_section("reference:  ", &result->first);
  if (!result->first.is_before)
    puts("             that pass itself is not judged; add --mlir-print-ir-before-all to include "
         "it");
  print_section("last good:  ", &result->last_good);
  if (result->unreadable) {
    print_section("not judged: ", &result->obstacle);
    printf("%s\n", result->obstacle_reason.message);
  }
  if (!result->culprit.number) {
    puts(ends_unjudged(result) ? "no pass up to the last good dump changes the meaning"
                               : "no pass changes the meaning");
    return;
  }
  print_section("first wrong:", &result->culprit);
  if (ends_unjudged(result))
    puts("             the cause is that pass, or one before it that could not be judged");
  cli_print_sweep(arguments, &result->sweep);
}

static json_t *describe_section(const pc_dump_section *section) {
  if (!section->number)
    return json_null();
  char pass[256];
  snprintf(pass, sizeof pass, "%.*s", (int)section->pass.length, section->pass.start);
  return json_pack("{si si so sb}", "dump", section->number, "line", section->line, "pass",
                   pc_json_text(pass), "before", section->is_before);
}

static json_t *describe(const cli_arguments *arguments, const pc_bisect_result *result) {
  json_t *culprit = describe_section(&result->culprit),
         *fields = cli_describe_sweep(arguments, &result->sweep);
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

static cli_exit bisect(const cli_arguments *arguments) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  const char *path = arguments->files.items[0];
  int64_t seed = 1;
  char *log = NULL;
  size_t length = 0;
  pc_diag diag;
  pc_bisect_result result = {0};
  pc_status status = cli_integer(arguments, OPTION_SEED, 0, INT64_MAX, &seed, &diag);
  if (status == PC_OK)
    status = pc_file_read(path, MAX_LOG_BYTES, &log, &length, &diag);
  if (status == PC_OK && strlen(log) < length)
    status =
        PC_FAIL(&diag, PC_INVALID, "%s is not UTF-8 text: byte %zu is a NUL", path, strlen(log));
  if (status == PC_OK)
    status =
        pc_run_bisect(&(pc_bisect){path, log, cli_text(arguments, OPTION_FUNCTION), inputs->items,
                                   inputs->count, (uint64_t)seed, CLI_SWEEP_RUNS},
                      &result, &diag);
  if (status == PC_OK && !cli_text(arguments, OPTION_JSON))
    print_result(arguments, &result);
  // The rest of the log may hold the fault, so this is no pass.
  if (status == PC_OK && !result.culprit.number && ends_unjudged(&result))
    status = PC_FAIL(&diag, PC_UNSUPPORTED, "the log could be judged only as far as dump %d",
                     result.last_good.number);
  json_t *fields = describe(arguments, &result);
  pc_tensors_release(&result.sweep.inputs);
  free(log);
  if (status != PC_OK)
    return cli_fail_with(arguments, status, &diag, fields);
  return cli_finish(arguments, result.culprit.number ? EXIT_WRONG : EXIT_AGREES, fields);
}

const cli_command cli_bisect = {
    "bisect",
    "DUMP",
    1,
    1,
    "Name the first pass in an --mlir-print-ir-after-all log that changes a function's meaning.\n"
    "Each dump of the function is held against the first, as diff would.",
    "mlir-opt in.mlir --cse --canonicalize --mlir-print-ir-after-all 2>log; padcheck bisect log",
    {{OPTION_FUNCTION, "the function to follow, if there are several"},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_SEED, "fixes the inputs that are chosen (default 1)"},
     {OPTION_JSON, CLI_HELP_JSON}},
    bisect,
};
