#include "cli/sweep_report.h"

#include "fuzz/case_folder.h"
#include "fuzz/json.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ELEMENTS_SHOWN = 64 };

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
    return;
  }
  printf("%s: %s\n", pc_failure_name(verdict->failure), verdict->detail.message);
  json_t *values = describe_inputs(arguments, result);
  for (size_t i = 0; i < json_array_size(values); i++) {
    fputs(i ? " --input=" : "on: --input=", stdout);
    pc_print_shell_word(json_string_value(json_array_get(values, i)), stdout);
  }
  fputs(json_array_size(values) ? "\n" : "", stdout);
  json_decref(values);
}

json_t *cli_describe_sweep(const cli_arguments *arguments, const pc_sweep_result *result) {
  const pc_verdict *verdict = &result->verdict;
  json_t *fields =
      json_pack("{sI so sI sI sI}", "mismatches", (json_int_t)verdict->mismatches, "first",
                verdict->mismatches ? pc_json_integers(verdict->first, verdict->rank) : json_null(),
                "elements", (json_int_t)result->elements, "runs", (json_int_t)result->runs,
                "dropped", (json_int_t)result->dropped);
  if (verdict->failure)
    json_object_update_new(
        fields, json_pack("{ss si so so}", "kind", pc_failure_name(verdict->failure), "output",
                          verdict->output, "detail", pc_json_text(verdict->detail.message),
                          "inputs", describe_inputs(arguments, result)));
  return fields;
}
