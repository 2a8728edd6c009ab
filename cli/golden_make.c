// padcheck golden make
#include "cli/interrupts.h"
#include "cli/job.h"
#include "fuzz/families/generate.h"
#include "golden/make.h"

#include <inttypes.h>
#include <limits.h>

enum { MOST_CASES = 10000 };

static pc_status read_request(const cli_arguments *arguments, pc_golden_request *request,
                              pc_diag *diag) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  *request = (pc_golden_request){.folder = arguments->files.items[0],
                                 .may_replace = cli_text(arguments, OPTION_FORCE),
                                 .file_count = arguments->files.count - 1,
                                 .files = arguments->files.items + 1,
                                 .function = cli_text(arguments, OPTION_FUNCTION),
                                 .input_count = inputs->count,
                                 .assumptions = arguments->options[OPTION_ASSUME].items,
                                 .assumption_count = arguments->options[OPTION_ASSUME].count,
                                 .inputs = inputs->items};
  PC_TRY(cli_seed(arguments, &request->seed, diag));
  PC_TRY(cli_integer(arguments, OPTION_CASES, 1, MOST_CASES, &request->cases, diag));
  PC_TRY(cli_integer(arguments, OPTION_BATCH, 1, INT32_MAX, &request->most_batch, diag));
  if (request->file_count && cli_text(arguments, OPTION_OPS))
    return PC_FAIL(diag, PC_INVALID, "--ops chooses generated cases, so it goes with no FILE");
  if (!request->file_count && (request->function || inputs->count || request->most_batch))
    return PC_FAIL(diag, PC_INVALID, "--function, --input and --batch go with a FILE");
  if (request->file_count > 1 && inputs->count)
    return PC_FAIL(diag, PC_INVALID, "--input goes with one FILE");
  return pc_parse_families(cli_text(arguments, OPTION_OPS), &request->families, diag);
}

static void print_left_out(const json_t *left_out) {
  for (size_t i = 0; i < json_array_size(left_out); i++) {
    const json_t *entry = json_array_get(left_out, i);
    fprintf(stderr, "padcheck: left out %s: %s\n", pc_json_get_text(entry, "source"),
            pc_json_get_text(entry, "reason"));
  }
}

// Adds the totals to `fields`, and prints them unless they go out as JSON.
static void summarize(const cli_arguments *arguments, const json_t *manifest, json_t *fields) {
  const json_t *cases = json_object_get(manifest, "cases");
  size_t count = json_array_size(cases),
         left_out = json_array_size(json_object_get(manifest, "left_out"));
  int64_t elements = 0, bytes = 0, inexact = 0;
  for (size_t i = 0; i < count; i++) {
    const json_t *entry = json_array_get(cases, i);
    const char *name;
    json_t *file;
    elements += pc_json_get_integer(entry, "elements");
    json_object_foreach (json_object_get(entry, "files"), name, file)
      bytes += pc_json_get_integer(file, "size");
    inexact += json_is_false(json_object_get(entry, "exact"));
  }
  if (inexact)
    fprintf(stderr,
            "padcheck: %" PRId64 " of %zu cases may round a sum or compute a NaN, so other bits "
            "can be right too\n",
            inexact, count);
  json_object_update_new(fields, json_pack("{sI sI sI}", "cases", (json_int_t)count, "elements",
                                           (json_int_t)elements, "bytes", (json_int_t)bytes));
  json_t *missed = json_object_get(manifest, "classes_missed");
  if (missed)
    json_object_set(fields, "classes_missed", missed);
  if (cli_text(arguments, OPTION_JSON))
    return;
  printf("wrote %zu case%s to %s: %" PRId64 " expected elements, %" PRId64 " bytes", count,
         count == 1 ? "" : "s", arguments->files.items[0], elements, bytes);
  if (left_out)
    printf("; %zu left out", left_out);
  if (json_array_size(missed))
    printf("; %zu classes not reached, which the manifest lists", json_array_size(missed));
  putchar('\n');
}

static pc_status make(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_golden_request request;
  PC_TRY(read_request(arguments, &request, diag));
  request.abandon = cli_defer_interrupts();
  json_t *manifest;
  pc_status status = pc_golden_make(&request, &manifest, diag);
  json_t *left_out = json_object_get(manifest, "left_out");
  job->fields = json_pack("{sO?}", "left_out", left_out);
  print_left_out(left_out);
  if (status == PC_OK)
    summarize(arguments, manifest, job->fields);
  json_decref(manifest);
  return status;
}

const cli_command cli_golden_make = {
    "golden make",
    "DIR [FILE...]",
    1,
    INT_MAX,
    "Write a set of programs with their inputs and right results.\n"
    "A FILE is MLIR, or MIOpenDriver lines. With none, cases are generated to cover the edge "
    "classes.",
    "padcheck golden make my-set examples/im2col.mlir",
    {{OPTION_SEED, "the same seed gives the same bytes (default 1)"},
     {OPTION_CASES, "how many to generate (default: enough to cover the classes);\n"
                    "with files, the most for each function (default 1, or 8 with open sizes)"},
     {OPTION_OPS, "generate only some of im2col,pad,transfer,conv"},
     {OPTION_FUNCTION, "use only this function (default: every usable one)"},
     {OPTION_INPUT, CLI_HELP_INPUT},
     {OPTION_ASSUME, CLI_HELP_ASSUME},
     {OPTION_BATCH, "cut a larger batch in driver lines to N"},
     {OPTION_FORCE, "replace DIR if it is a golden set"},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = make,
};
