#include "cli/sweep_report.h"

#include "check/diff/case_folder.h"
#include "check/support/json.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ELEMENTS_SHOWN = 64 };

void cli_print_failure(const pc_verdict *verdict, const json_t *explanation) {
  printf("%s: %s\n", pc_failure_name(verdict->failure), verdict->detail.message);
  pc_print_explanation(explanation, stdout);
}

json_t *cli_describe_verdict(const pc_verdict *verdict, json_t *explanation) {
  json_t *fields = json_pack("{sI sn sI sI sI sO?}", "mismatches", (json_int_t)verdict->mismatches,
                             "first", "elements", (json_int_t)verdict->elements, "within_bound",
                             (json_int_t)verdict->within_bound, "unjudged",
                             (json_int_t)verdict->unjudged, "explanation", explanation);
  if (verdict->mismatches)
    json_object_set_new(fields, "first", pc_json_integers(verdict->first, verdict->rank));
  if (verdict->failure) {
    json_object_update_new(fields, json_pack("{ss si}", "kind", pc_failure_name(verdict->failure),
                                             "output", verdict->output));
    json_object_set_new(fields, "detail", pc_json_text(verdict->detail.message));
  }
  return fields;
}

void cli_print_tolerance(int64_t within_bound, int64_t unjudged) {
  if (within_bound)
    printf("%" PRId64 " elements differ only within the error bound of their sums\n", within_bound);
  if (unjudged)
    printf("%" PRId64 " more elements differ, but cannot be judged\n", unjudged);
}

void cli_note_picture(const cli_arguments *arguments, const json_t *explanation) {
  if (cli_text(arguments, OPTION_PICTURE) && !explanation)
    fprintf(stderr, "padcheck: there is no wrong value to draw, so %s is not written\n",
            cli_text(arguments, OPTION_PICTURE));
}

static void print_value(const void *context, FILE *stream) {
  const pc_tensor *input = context;
  if (pc_tensor_count(input) <= MOST_ELEMENTS_SHOWN)
    pc_tensor_print(input, stream);
  else
    fputs(pc_view_format_type(&input->view).text, stream);
}

// The inputs of a failure, as values of --input.
static json_t *describe_inputs(const cli_arguments *arguments, const pc_sweep_result *result) {
  const cli_list *given = &arguments->options[OPTION_INPUT];
  json_t *values = json_array();
  for (int i = 0; i < result->inputs.count && result->verdict.failure; i++) {
    char *text = NULL;
    pc_diag diag;
    pc_view type;
    if (i < given->count && !pc_parse_bare_type(given->items[i], &type))
      json_array_append_new(values, pc_json_text(given->items[i]));
    else if (pc_capture(print_value, &result->inputs.items[i], &text, &diag) == PC_OK)
      json_array_append_new(values, json_string(text));
    free(text);
  }
  return values;
}

void cli_print_sweep(const cli_arguments *arguments, const pc_sweep_result *result) {
  const pc_verdict *verdict = &result->verdict;
  if (!verdict->failure) {
    printf("agrees: %" PRId64 " elements compared on %" PRId64 " set%s of inputs", result->elements,
           result->runs, result->runs == 1 ? "" : "s");
    if (result->dropped)
      printf("; %" PRId64 " more left out, on which the reference is undefined", result->dropped);
    putchar('\n');
    cli_print_tolerance(result->within_bound, 0);
    return;
  }
  cli_print_failure(verdict, result->explanation.report);
  cli_print_tolerance(verdict->within_bound, verdict->unjudged);
  json_t *values = describe_inputs(arguments, result);
  for (size_t i = 0; i < json_array_size(values); i++) {
    fputs(i ? " --input=" : "on: --input=", stdout);
    pc_print_shell_word(json_string_value(json_array_get(values, i)), stdout);
  }
  fputs(json_array_size(values) ? "\n" : "", stdout);
  json_decref(values);
}

json_t *cli_describe_sweep(const cli_arguments *arguments, const pc_sweep_result *result) {
  json_t *fields = cli_describe_verdict(&result->verdict, result->explanation.report);
  json_object_update_new(
      fields, json_pack("{sI sI sI sI}", "elements", (json_int_t)result->elements, "within_bound",
                        (json_int_t)result->within_bound, "runs", (json_int_t)result->runs,
                        "dropped", (json_int_t)result->dropped));
  if (result->verdict.failure)
    json_object_set_new(fields, "inputs", describe_inputs(arguments, result));
  return fields;
}
