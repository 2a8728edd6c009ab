#include "check/diff/report.h"

#include "check/compare/math_modes.h"
#include "check/diff/sweep_reach.h"
#include "check/support/command.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ELEMENTS_SHOWN = 64 };

// How many elements differ without being mismatches, if any do.
static void print_tolerance(int64_t within_bound, int64_t unjudged, pc_tolerance_width width,
                            FILE *stream) {
  if (within_bound)
    fprintf(stream, "%" PRId64 " elements differ only by rounding\n", within_bound);
  if (width.widest > 0)
    fprintf(stream, "tolerance: up to %.3g, or %.2g%% of a typical output; the errors reach %.3g\n",
            width.widest, 100 * width.relative, width.error);
  if (unjudged)
    fprintf(stream, "%" PRId64 " more elements differ, but cannot be judged\n", unjudged);
}

static json_t *width_json(pc_tolerance_width width) {
  return width.widest > 0 ? json_pack("{sf sf sf}", "widest", width.widest, "relative",
                                      fmin(width.relative, DBL_MAX), "largest_error", width.error)
                          : json_null();
}

void pc_print_verdict(const pc_verdict *verdict, const json_t *explanation, FILE *stream) {
  if (verdict->failure) {
    fprintf(stream, "%s: %s\n", pc_failure_name(verdict->failure), verdict->detail.message);
    pc_print_explanation(explanation, stream);
  } else {
    fprintf(stream, "agrees: %" PRId64 " elements compared\n", verdict->elements);
  }
  print_tolerance(verdict->within_bound, verdict->unjudged, verdict->width, stream);
  if (verdict->fitting_math)
    fprintf(stream, "%s\n", pc_advise_math(verdict).text);
}

json_t *pc_verdict_json(const pc_verdict *verdict, json_t *explanation) {
  json_t *fields = json_pack("{sI sn sI sI sI sO?}", "mismatches", (json_int_t)verdict->mismatches,
                             "first", "elements", (json_int_t)verdict->elements, "within_bound",
                             (json_int_t)verdict->within_bound, "unjudged",
                             (json_int_t)verdict->unjudged, "explanation", explanation);
  json_object_set_new(fields, "suspect", json_integer(verdict->suspect));
  json_object_set_new(fields, "tolerance", width_json(verdict->width));
  if (verdict->fitting_math)
    json_object_set_new(fields, "fitting_math",
                        json_string(pc_format_math(verdict->fitting_math).text));
  if (verdict->mismatches)
    json_object_set_new(fields, "first", pc_json_integers(verdict->first, verdict->rank));
  if (verdict->failure) {
    json_object_update_new(fields, json_pack("{ss si}", "kind", pc_failure_name(verdict->failure),
                                             "output", verdict->output));
    json_object_set_new(fields, "detail", pc_json_text(verdict->detail.message));
  }
  return fields;
}

static void print_value(const void *context, FILE *stream) {
  const pc_tensor *input = context;
  if (pc_tensor_count(input) <= MOST_ELEMENTS_SHOWN)
    pc_tensor_print(input, stream);
  else
    fputs(pc_view_format_type(&input->view).text, stream);
}

// The inputs of a failure, as values of --input.
static json_t *describe_inputs(const pc_sweep_result *result, const char *const *values,
                               int value_count) {
  json_t *shown = json_array();
  for (int i = 0; i < result->inputs.count && result->verdict.failure; i++) {
    char *text = NULL;
    pc_diag diag;
    pc_view type;
    if (i < value_count && !pc_parse_bare_type(values[i], &type))
      json_array_append_new(shown, pc_json_text(values[i]));
    else if (*result->saved.text && pc_tensor_count(&result->inputs.items[i]) > MOST_ELEMENTS_SHOWN)
      json_array_append_new(shown,
                            pc_json_text(pc_path_format("@%s%d.npy", result->saved.text, i).text));
    else if (pc_capture(print_value, &result->inputs.items[i], &text, &diag) == PC_OK)
      json_array_append_new(shown, json_string(text));
    free(text);
  }
  return shown;
}

void pc_print_sweep(const pc_sweep_result *result, const char *const *values, int value_count,
                    FILE *stream) {
  const pc_verdict *verdict = &result->verdict;
  if (!verdict->failure) {
    fprintf(stream, "agrees: %" PRId64 " elements compared on %" PRId64 " set%s of inputs",
            result->elements, result->runs, result->runs == 1 ? "" : "s");
    if (result->dropped)
      fprintf(stream, "; %" PRId64 " more left out, on which the reference is undefined",
              result->dropped);
    fputc('\n', stream);
    pc_print_reach(&result->reach, stream);
    print_tolerance(result->within_bound, 0, verdict->width, stream);
    return;
  }
  pc_print_verdict(verdict, result->explanation.report, stream);
  json_t *shown = describe_inputs(result, values, value_count);
  for (size_t i = 0; i < json_array_size(shown); i++) {
    fputs(i ? " --input=" : "on: --input=", stream);
    pc_print_shell_word(json_string_value(json_array_get(shown, i)), stream);
  }
  for (size_t i = 0; i < json_array_size(result->layouts); i++) {
    fputs(" --assume=", stream);
    pc_print_shell_word(json_string_value(json_array_get(result->layouts, i)), stream);
  }
  fputs(json_array_size(shown) ? "\n" : "", stream);
  pc_view type;
  for (size_t i = 0; i < json_array_size(shown); i++) {
    if (pc_tensor_count(&result->inputs.items[i]) > MOST_ELEMENTS_SHOWN &&
        pc_parse_bare_type(json_string_value(json_array_get(shown, i)), &type)) {
      fputs("large inputs are shown without their data; the same command with --out=DIR saves it\n",
            stream);
      break;
    }
  }
  json_decref(shown);
}

json_t *pc_sweep_json(const pc_sweep_result *result, const char *const *values, int value_count) {
  json_t *fields = pc_verdict_json(&result->verdict, result->explanation.report);
  json_object_update_new(
      fields, json_pack("{sI sI sI sI}", "elements", (json_int_t)result->elements, "within_bound",
                        (json_int_t)result->within_bound, "runs", (json_int_t)result->runs,
                        "dropped", (json_int_t)result->dropped));
  json_object_update_new(fields, pc_reach_json(result));
  if (result->verdict.failure)
    json_object_set_new(fields, "inputs", describe_inputs(result, values, value_count));
  return fields;
}
