// Between what rounding really does and what it could do, a result is wrong if a mistake
// reproduces it.
#include "check/compare/math_modes.h"
#include "check/compare/outputs.h"
#include "check/compare/tolerance.h"
#include "check/explain/explain.h"

enum { ENOUGH_ELEMENTS = 12 };

// The verdict knows an element only by its indices in memory.
static void name_first_place(const json_t *report, pc_verdict *verdict) {
  const char *place =
      pc_json_get_text(json_array_get(json_object_get(report, "examples"), 0), "place");
  pc_diag old = verdict->detail;
  const char *begin = strstr(old.message, "output "), *end = begin ? strchr(begin, ']') : NULL;
  if (place && *place != '[' && end)
    pc_diag_set(&verdict->detail, "%.*s%s%s", (int)(begin - old.message), old.message, place,
                end + 1);
}

static pc_status explain_mismatches(const pc_reference *reference, const pc_tensors *actual,
                                    pc_verdict *verdict, pc_explanation *explanation,
                                    pc_diag *diag) {
  bool is_reproduced;
  PC_TRY(pc_explain(reference, actual, verdict, explanation, diag));
  name_first_place(explanation->report, verdict);
  return explanation->causes.is_named && !explanation->causes.candidates->is_math
             ? PC_OK
             : pc_find_fitting_math(reference, actual, verdict, &is_reproduced, diag);
}

// Rounding does not turn many different sums into 0 and leave the rest alone.
static bool wrong_ones_are_zeros(const pc_reference *reference, const pc_tensors *actual) {
  for (int output = 0; output < actual->count; output++) {
    const pc_tensor *tensor = &actual->items[output];
    for (int64_t i = 0, count = pc_tensor_count(tensor); i < count; i++) {
      pc_scalar element = pc_tensor_get(tensor, i);
      if (element.bits && !pc_element_agrees(reference, output, i, element))
        return false;
    }
  }
  return true;
}

// `strict` is the verdict in which suspect elements are mismatches.
static pc_status look_for_mistake(const pc_reference *reference, const pc_tensors *actual,
                                  pc_verdict *strict, pc_explanation *explanation, bool *is_wrong,
                                  pc_diag *diag) {
  PC_TRY(pc_compare_outputs(reference, actual, strict, diag));
  PC_TRY(pc_explain(reference, actual, strict, explanation, diag));
  name_first_place(explanation->report, strict);
  const pc_causes *causes = &explanation->causes;
  *is_wrong = causes->is_named || (strict->mismatches >= ENOUGH_ELEMENTS &&
                                   ((causes->count > 0 && !causes->candidates[0].unpredicted) ||
                                    wrong_ones_are_zeros(reference, actual)));
  bool is_reproduced = false;
  if (!*is_wrong || (causes->count && causes->candidates->is_math))
    PC_TRY(pc_find_fitting_math(reference, actual, strict, &is_reproduced, diag));
  *is_wrong |= is_reproduced;
  return PC_OK;
}

pc_status pc_settle_verdict(const pc_reference *reference, const pc_tensors *actual,
                            pc_status status, pc_verdict *verdict, pc_explanation *explanation,
                            pc_diag *diag) {
  if (status == PC_OK && verdict->failure == PC_WRONG_VALUE)
    return explain_mismatches(reference, actual, verdict, explanation, diag);
  if (status != PC_UNSUPPORTED || !verdict->suspect)
    return status;

  pc_diag reason = *diag;
  pc_verdict strict = {.report = verdict->report, .math = verdict->math};
  bool is_wrong = false;
  reference->tolerance->is_strict = true;
  status = look_for_mistake(reference, actual, &strict, explanation, &is_wrong, diag);
  reference->tolerance->is_strict = false;
  PC_TRY(status);
  if (is_wrong) {
    strict.width = verdict->width;
    *verdict = strict;
    return PC_OK;
  }
  json_decref(explanation->report);
  explanation->report = NULL;
  explanation->causes = (pc_causes){0};
  verdict->fitting_math = strict.fitting_math;
  return PC_FAIL(diag, PC_UNSUPPORTED, "%.740s%s%.240s", reason.message,
                 strict.fitting_math ? ". Or " : "",
                 strict.fitting_math ? pc_advise_math(verdict).text : "");
}
