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

static bool is_large(const pc_tensor *input) {
  return pc_tensor_count(input) > MOST_ELEMENTS_SHOWN;
}

static bool is_given_whole(const char *const *values, int value_count, int input) {
  pc_view type;
  return input < value_count && !pc_parse_bare_type(values[input], &type);
}

static void print_value(const void *context, FILE *stream) {
  const pc_tensor *input = context;
  if (!is_large(input))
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
    if (is_given_whole(values, value_count, i))
      json_array_append_new(shown, pc_json_text(values[i]));
    else if (*result->saved.text && is_large(&result->inputs.items[i]))
      json_array_append_new(shown,
                            pc_json_text(pc_path_format("@%s%d.npy", result->saved.text, i).text));
    else if (pc_capture(print_value, &result->inputs.items[i], &text, &diag) == PC_OK)
      json_array_append_new(shown, json_string(text));
    free(text);
  }
  return shown;
}

// Whether describe_inputs() gives the data of each input.
static bool replays(const pc_sweep_result *result, const char *const *values, int value_count) {
  for (int i = 0; i < result->inputs.count && !*result->saved.text; i++)
    if (is_large(&result->inputs.items[i]) && !is_given_whole(values, value_count, i))
      return false;
  return true;
}

static void print_options(const char *option, const json_t *values, FILE *stream) {
  for (size_t i = 0; i < json_array_size(values); i++) {
    fprintf(stream, " %s=", option);
    pc_print_shell_word(json_string_value(json_array_get(values, i)), stream);
  }
}

static void print_replay(const json_t *inputs, const json_t *layouts, FILE *stream) {
  fputs("on:", stream);
  print_options("--input", inputs, stream);
  print_options("--assume", layouts, stream);
  fputc('\n', stream);
}

// Not as options, since those would run other data.
static void print_inputs_in_short(const pc_tensors *inputs, FILE *stream) {
  for (int i = 0; i < inputs->count; i++) {
    fputs(i ? ", " : "inputs: ", stream);
    if (inputs->items[i].view.rank == 0)
      pc_tensor_print(&inputs->items[i], stream);
    else
      fputs(pc_view_format_type(&inputs->items[i].view).text, stream);
  }
  fputs("\ntheir data is too large to show; the same seed finds it again, and the command with "
        "--out=DIR saves it for a replay\n",
        stream);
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
    print_tolerance(result->within_bound, result->unjudged, verdict->width, stream);
    return;
  }
  pc_print_verdict(verdict, result->explanation.report, stream);
  json_t *shown = describe_inputs(result, values, value_count);
  if (!replays(result, values, value_count))
    print_inputs_in_short(&result->inputs, stream);
  else if (json_array_size(shown))
    print_replay(shown, result->layouts, stream);
  json_decref(shown);
}

json_t *pc_sweep_json(const pc_sweep_result *result, const char *const *values, int value_count) {
  json_t *fields = pc_verdict_json(&result->verdict, result->explanation.report);
  json_object_update_new(
      fields, json_pack("{sI sI sI sI}", "elements", (json_int_t)result->elements, "within_bound",
                        (json_int_t)result->within_bound, "runs", (json_int_t)result->runs,
                        "dropped", (json_int_t)result->dropped));
  // A run that gave no verdict is not in the totals.
  json_object_set_new(fields, "unjudged",
                      json_integer(pc_max(result->unjudged, result->verdict.unjudged)));
  json_object_update_new(fields, pc_reach_json(result));
  if (result->verdict.failure) {
    json_object_set_new(fields, "inputs", describe_inputs(result, values, value_count));
    json_object_set_new(fields, "replays", json_boolean(replays(result, values, value_count)));
  }
  return fields;
}
