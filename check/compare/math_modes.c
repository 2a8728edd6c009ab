#include "check/compare/math_modes.h"

#include "check/compare/outputs.h"
#include "check/compare/tolerance.h"

#include <math.h>
#include <stdio.h>

static const struct mode {
  pc_math bit;
  const char *name, *other_name, *meaning;
} modes[] = {
    {PC_MATH_TF32, "tf32", NULL, "factors rounded to TF32"},
    {PC_MATH_PARTIAL16, "partial16", NULL, "16-bit partial sums"},
    {PC_MATH_FLUSH, "flush", NULL, "subnormal inputs flushed to zero"},
    {PC_MATH_WINOGRAD, "winograd", "fft", "a Winograd or FFT convolution"},
    {PC_MATH_FMA, "fma", NULL, "fused multiply-adds"},
    {PC_MATH_REASSOC, "reassoc", NULL, "regrouped arithmetic"},
};

pc_status pc_parse_math(const char *list, unsigned *math, pc_diag *diag) {
  *math = 0;
  for (; list; list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL) {
    pc_span name = {list, strcspn(list, ",")};
    const struct mode *mode = modes, *end = modes + PC_COUNT_OF(modes);
    while (mode < end && !pc_span_is(name, mode->name) &&
           !(mode->other_name && pc_span_is(name, mode->other_name)))
      mode++;
    if (mode == end)
      return PC_FAIL(diag, PC_INVALID,
                     "--math takes tf32, partial16, flush, winograd, fft, fma and reassoc, not "
                     "'%.*s'",
                     PC_SPAN_ARGS(name));
    *math |= mode->bit;
  }
  return PC_OK;
}

static pc_math_text join(unsigned math, bool by_name) {
  pc_math_text out = {""};
  for (const struct mode *mode = modes; mode < modes + PC_COUNT_OF(modes); mode++) {
    size_t used = strlen(out.text);
    if (math & mode->bit)
      snprintf(out.text + used, sizeof out.text - used, "%s%s",
               !used     ? ""
               : by_name ? ","
                         : " with ",
               by_name ? mode->name : mode->meaning);
  }
  return out;
}

pc_math_text pc_format_math(unsigned math) { return join(math, true); }

pc_math_text pc_advise_math(const pc_verdict *verdict) {
  pc_math_text out;
  snprintf(out.text, sizeof out.text,
           "the result fits %.120s; if that is meant, declare it with --math=%.60s",
           join(verdict->fitting_math & ~verdict->math, false).text,
           pc_format_math(verdict->fitting_math).text);
  return out;
}

// Of the elements that differ from the reference.
typedef struct errors {
  int64_t count, elements;
  double largest, largest_expected;
} errors;

static errors measure_errors(const pc_reference *reference, const pc_tensors *actual) {
  errors found = {0};
  for (int output = 0; output < actual->count; output++) {
    const pc_tensor *expected = &reference->outputs.items[output];
    pc_dtype dtype = expected->view.dtype;
    for (int64_t i = 0, count = pc_tensor_count(expected); i < count; i++) {
      pc_scalar want = pc_tensor_get(expected, i), got = pc_tensor_get(&actual->items[output], i);
      double value = want.is_undefined ? NAN : pc_number_of(dtype, want.bits);
      if (!isfinite(value))
        continue;
      found.elements++;
      found.count += got.bits != want.bits;
      found.largest_expected = fmax(found.largest_expected, fabs(value));
      found.largest = fmax(found.largest, fabs(pc_number_of(dtype, got.bits) - value));
    }
  }
  return found;
}

static bool has_subnormal(const pc_tensors *tensors) {
  PC_FOR_EACH (tensor, tensors->items, tensors->count) {
    const pc_view *view = &tensor->view;
    if (!pc_dtype_is_float(view->dtype))
      continue;
    double least = pc_smallest_normal(view->dtype);
    PC_FOR_EACH_POSITION (position, view) {
      pc_scalar element = pc_tensor_get(tensor, pc_view_offset(view, position));
      double size = fabs(pc_float_decode(view->dtype, element.bits));
      if (size > 0 && size < least)
        return true;
    }
  }
  return false;
}

// A few large errors are a fault, whatever range would hold them. This also saves the runs.
static unsigned plausible_math(const pc_reference *reference, const pc_tensors *actual) {
  errors found = measure_errors(reference, actual);
  double share = found.largest / found.largest_expected;
  bool is_widespread = 16 * found.count >= found.elements;
  unsigned math = PC_MATH_FMA;
  if (share < 0x1p-6)
    math |= PC_MATH_TF32;
  if (share < 0x1p-12 || (is_widespread && share < 0.25))
    math |= PC_MATH_WINOGRAD | PC_MATH_REASSOC;
  if (share < 0x1p-6 || (is_widespread && share < 0.25))
    math |= PC_MATH_PARTIAL16;
  math &= reference->tolerance->bounds.usable_math;
  if (reference->tolerance->bounds.usable_math & PC_MATH_FLUSH &&
      (has_subnormal(reference->inputs) || has_subnormal(&reference->outputs)))
    math |= PC_MATH_FLUSH;
  return math;
}

typedef struct fit {
  bool holds;
  // Sums of squares over the elements that did not pass: of their errors, and of what is left of
  // those beside the middle of the new range.
  double errors, residues;
  int64_t count;
} fit;

static fit fit_outputs(const pc_reference *reference, const pc_reference *loosened,
                       const pc_tensors *actual) {
  fit found = {.holds = true};
  for (int output = 0; output < actual->count; output++) {
    const pc_tensor *expected = &reference->outputs.items[output];
    pc_dtype dtype = expected->view.dtype;
    for (int64_t i = 0, count = pc_tensor_count(expected); i < count; i++) {
      pc_scalar got = pc_tensor_get(&actual->items[output], i);
      if (pc_element_agrees(reference, output, i, got))
        continue;
      if (!pc_is_within_rounding(loosened, output, i, got))
        return (fit){0};
      pc_allowed range = pc_likely_range(loosened, output, i);
      double value = pc_number_of(dtype, got.bits);
      double error = value - pc_number_of(dtype, pc_tensor_get(expected, i).bits);
      double residue =
          value - (pc_number_of(dtype, range.low) + pc_number_of(dtype, range.high)) / 2;
      found.errors += error * error;
      found.residues += residue * residue;
      found.count++;
    }
  }
  return found;
}

// The narrow ones come first.
static const struct guess {
  unsigned math;
  pc_emulation emulation;
} guesses[] = {
    {PC_MATH_FLUSH, PC_SUBNORMALS_FLUSHED},
    {PC_MATH_TF32, PC_TF32_TIES_TO_EVEN},
    {PC_MATH_TF32, PC_TF32_TRUNCATED},
    {PC_MATH_TF32, PC_TF32_TIES_AWAY},
    {PC_MATH_FMA, PC_AS_WRITTEN},
    {PC_MATH_FLUSH, PC_AS_WRITTEN},
    {PC_MATH_WINOGRAD, PC_AS_WRITTEN},
    {PC_MATH_TF32, PC_AS_WRITTEN},
    {PC_MATH_PARTIAL16, PC_AS_WRITTEN},
    {PC_MATH_REASSOC, PC_AS_WRITTEN},
    {PC_MATH_WINOGRAD | PC_MATH_PARTIAL16, PC_AS_WRITTEN},
};

static pc_status try_guess(const pc_reference *reference, const struct guess *guess,
                           const pc_tensors *actual, fit *found, pc_diag *diag) {
  pc_tolerance tolerance = {
      .bounds = {reference->tolerance->bounds.math, .emulation = guess->emulation}};
  tolerance.bounds.math |= guess->emulation ? 0 : guess->math;
  pc_reference loosened = *reference;
  loosened.tolerance = &tolerance;
  pc_status status = pc_prepare_tolerance(&loosened, PC_LIKELY_RANGES, diag);
  *found = status == PC_OK ? fit_outputs(reference, &loosened, actual) : (fit){0};
  pc_reset_tolerance(&tolerance, 0);
  return status;
}

pc_status pc_find_fitting_math(const pc_reference *reference, const pc_tensors *actual,
                               pc_verdict *verdict, bool *is_reproduced, pc_diag *diag) {
  enum { ENOUGH_ELEMENTS = 4 };
  pc_tolerance *tolerance = reference->tolerance;
  *is_reproduced = false;
  if (!tolerance->bounds.usable_math)
    return PC_OK;
  unsigned plausible = plausible_math(reference, actual) | verdict->math;
  bool was_strict = tolerance->is_strict;
  pc_status status = PC_OK;
  tolerance->is_strict = true;
  for (const struct guess *guess = guesses;
       guess < guesses + PC_COUNT_OF(guesses) && status == PC_OK && !*is_reproduced &&
       (!verdict->fitting_math || guess->emulation);
       guess++) {
    fit found = {0};
    if (!(guess->math & ~plausible) && guess->math & ~verdict->math)
      status = try_guess(reference, guess, actual, &found, diag);
    *is_reproduced = found.holds && guess->emulation && found.count >= ENOUGH_ELEMENTS &&
                     4 * found.residues < found.errors;
    if (found.holds && found.count && (*is_reproduced || !verdict->fitting_math))
      verdict->fitting_math = verdict->math | guess->math;
  }
  tolerance->is_strict = was_strict;
  return status;
}
