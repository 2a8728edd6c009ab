#include "check/compare/outputs.h"

#include "check/compare/tolerance.h"
#include "interp/fast/convert.h"
#include "interp/fast/vectorized.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef enum agreement {
  AGREES,
  WITHIN_ROUNDING,
  SUSPECT,  // Further off than rounding really goes, but not further than it could.
  UNJUDGED, // No bound is known.
  MISMATCH,
} agreement;

static pc_dtype dtype_of(const pc_reference *reference, int output) {
  return reference->outputs.items[output].view.dtype;
}

static bool contains(pc_allowed range, pc_dtype dtype, uint64_t bits) {
  double value = pc_number_of(dtype, bits);
  return range.kind == PC_IN_RANGE && value >= pc_number_of(dtype, range.low) &&
         value <= pc_number_of(dtype, range.high);
}

bool pc_is_within_rounding(const pc_reference *reference, int output, int64_t index,
                           pc_scalar actual) {
  pc_dtype dtype = dtype_of(reference, output);
  pc_allowed range = pc_likely_range(reference, output, index);
  if (actual.is_undefined || !reference->tolerance->trends || !contains(range, dtype, actual.bits))
    return false;
  if (actual.bits == range.low || actual.bits == range.high)
    return true;
  // Samples on either side of a jump, or of a pole, say nothing of what lies between.
  double low = pc_number_of(dtype, range.low), high = pc_number_of(dtype, range.high);
  return reference->tolerance->trends[output] != PC_NOT_MONOTONE ||
         (pc_dtype_is_float(dtype) &&
          high - low <= reference->tolerance->scales[output] / 4 + fmin(fabs(low), fabs(high)) / 4);
}

// Whether they are the two zeros; or the two infinities, which a division makes of those.
static bool differ_in_sign_alone(const pc_reference *reference, pc_dtype dtype, uint64_t want,
                                 uint64_t actual) {
  double a = pc_number_of(dtype, want), b = pc_number_of(dtype, actual);
  return pc_dtype_is_float(dtype) && a == -b &&
         (a == 0 || (isinf(a) && reference->tolerance->bounds.divides_by_zero));
}

// By the parts of the tolerance that are ready.
static agreement judge_element(const pc_reference *reference, int output, int64_t index,
                               pc_scalar want, pc_scalar actual) {
  if (want.is_undefined || actual.is_undefined)
    return want.is_undefined ? AGREES : MISMATCH;
  pc_dtype dtype = dtype_of(reference, output);
  if (actual.bits == want.bits || (differ_in_sign_alone(reference, dtype, want.bits, actual.bits) &&
                                   pc_sign_is_free(reference, output, index)))
    return AGREES;
  const pc_monotonicity *trends = reference->tolerance->trends;
  if (trends && trends[output] == PC_INDEPENDENT && !pc_is_nan(dtype, want.bits))
    return MISMATCH;
  if (pc_is_within_rounding(reference, output, index, actual))
    return WITHIN_ROUNDING;
  pc_allowed worst = pc_worst_range(reference, output, index);
  if (worst.kind == PC_SAME_BITS)
    return MISMATCH;
  if (pc_is_nan(dtype, want.bits) && pc_is_nan(dtype, actual.bits))
    return AGREES;
  if (worst.kind == PC_UNBOUNDED || worst.kind == PC_NOT_FOLLOWED)
    return UNJUDGED;
  if (!contains(worst, dtype, actual.bits))
    return MISMATCH;
  // Whether a sum overflows can hang on its order alone.
  if (isinf(pc_number_of(dtype, actual.bits)) || !isfinite(pc_number_of(dtype, want.bits)))
    return UNJUDGED;
  return reference->tolerance->is_strict ? MISMATCH : SUSPECT;
}

bool pc_element_agrees(const pc_reference *reference, int output, int64_t index, pc_scalar actual) {
  pc_scalar want = pc_tensor_get(&reference->outputs.items[output], index);
  return judge_element(reference, output, index, want, actual) != MISMATCH;
}

// Of 64 bytes that are 0 or 1.
static uint64_t pack_flags(const uint8_t *flags) {
  uint64_t bits = 0;
  for (size_t i = 0; i < 8; i++) {
    uint64_t eight;
    memcpy(&eight, flags + 8 * i, sizeof eight);
    bits |= (eight * 0x0102040810204080 >> 56) << 8 * i;
  }
  return bits;
}

// A bit for each element whose bits differ from the other's by `change`.
SPECIALIZED uint64_t find_changes(const char *a, const char *b, size_t size, int64_t count,
                                  uint64_t change) {
  uint8_t flags[64] = {0};
#define FIND(type)                                                                                 \
  for (int64_t i = 0; size == sizeof(type) && i < count; i++)                                      \
  flags[i] = (type)(((const type *)a)[i] ^ ((const type *)b)[i]) == (type)change
  FIND(uint8_t);
  FIND(uint16_t);
  FIND(uint32_t);
  FIND(uint64_t);
#undef FIND
  return pack_flags(flags);
}

uint64_t pc_plain_mismatches(const pc_reference *reference, int output, const pc_tensor *actual,
                             int64_t first, int64_t count, uint64_t *undecided) {
  const pc_tensor *expected = &reference->outputs.items[output];
  const pc_tolerance *tolerance = reference->tolerance;
  *undecided = UINT64_MAX >> (64 - count);
  if (pc_tensor_may_be_undefined(expected) || pc_tensor_may_be_undefined(actual))
    return 0;
  size_t size = pc_dtype_size(expected->view.dtype);
  const char *want = (char *)expected->view.data + (size_t)first * size,
             *got = (char *)actual->view.data + (size_t)first * size;
  uint64_t differing = *undecided &= ~find_changes(want, got, size, count, 0);
  if (!differing || !tolerance->trends || tolerance->trends[output] != PC_INDEPENDENT ||
      tolerance->computes_nans)
    return 0;
  *undecided = tolerance->bounds.has_free_zeros
                   ? find_changes(want, got, size, count, (uint64_t)1 << (8 * size - 1))
                   : 0;
  return differing & ~*undecided;
}

// Prepares no more of the tolerance than this element needs.
static pc_status settle_element(const pc_reference *reference, int output, int64_t index,
                                pc_scalar want, pc_scalar actual, agreement *result,
                                pc_diag *diag) {
  PC_TRY(pc_prepare_tolerance(reference, PC_SURVEY, diag));
  bool is_sign =
      differ_in_sign_alone(reference, dtype_of(reference, output), want.bits, actual.bits);
  // No likely range holds a NaN.
  pc_dtype dtype = dtype_of(reference, output);
  bool are_nans =
      pc_is_nan(dtype, want.bits) && !actual.is_undefined && pc_is_nan(dtype, actual.bits);
  const pc_tolerance_part parts[] = {is_sign ? PC_FREE_ZEROS : PC_SURVEY,
                                     are_nans ? PC_WORST_RANGES : PC_LIKELY_RANGES,
                                     PC_WORST_RANGES};
  for (int i = !is_sign; i < PC_COUNT_OF(parts); i++) {
    PC_TRY(pc_prepare_tolerance(reference, parts[i], diag));
    *result = judge_element(reference, output, index, want, actual);
    if (*result <= WITHIN_ROUNDING)
      break;
  }
  return PC_OK;
}

typedef struct element_text {
  char text[sizeof(pc_scalar_text) + 24];
} element_text;

static element_text format_element(pc_dtype dtype, pc_scalar element) {
  element_text out = {"an undefined value"};
  if (!element.is_undefined)
    snprintf(out.text, sizeof out.text, "%s (0x%0*" PRIx64 ")",
             pc_scalar_format(dtype, element.bits).text, 2 * (int)pc_dtype_size(dtype),
             element.bits);
  return out;
}

// "output 0 at [1, 2] should be 3 (0x40400000), but is 4 (0x40800000)"
static void describe(const pc_reference *reference, int output, int64_t index, pc_scalar actual,
                     int64_t *position, pc_diag *text) {
  const pc_tensor *expected = &reference->outputs.items[output];
  const pc_view *view = &expected->view;
  pc_allowed allowed = pc_worst_range(reference, output, index);
  const char *which = "at the worst";
  if (allowed.kind != PC_IN_RANGE || contains(allowed, view->dtype, actual.bits)) {
    allowed = pc_likely_range(reference, output, index);
    which = "in practice";
  }
  char range[2 * sizeof(pc_scalar_text) + 48] = "";
  if (allowed.kind == PC_IN_RANGE)
    snprintf(range, sizeof range, ", or by rounding %s %s to %s", which,
             pc_scalar_format(view->dtype, allowed.low).text,
             pc_scalar_format(view->dtype, allowed.high).text);
  pc_position_at(index, view->shape, view->rank, position);
  pc_diag_set(text, "output %d at %s should be %s%s, but is %s", output,
              pc_format_list(position, view->rank).text,
              format_element(view->dtype, pc_tensor_get(expected, index)).text, range,
              format_element(view->dtype, actual).text);
}

static void say_why_unjudged(const pc_reference *reference, int output, int64_t index,
                             pc_scalar actual, agreement result, pc_diag *reason) {
  pc_diag place;
  describe(reference, output, index, actual, (int64_t[PC_MAX_RANK]){0}, &place);
  pc_diag_set(reason, "%.400s. %s", place.message,
              result == SUSPECT
                  ? "That is probably wrong, though the worst order of a sum could give it"
              : pc_worst_range(reference, output, index).kind == PC_NOT_FOLLOWED
                  ? "It depends on a floating-point result that rounds, through ops that padcheck "
                    "cannot carry an error bound through"
                  : "In some order of its arithmetic it overflows, or may be any number");
}

void pc_widen(pc_tolerance_width *total, pc_tolerance_width part) {
  total->error = fmax(total->error, part.error);
  total->widest = fmax(total->widest, part.widest);
  total->relative = fmax(total->relative, part.relative);
}

static void note_width(const pc_reference *reference, int output, int64_t index, pc_scalar want,
                       pc_scalar actual, pc_verdict *verdict) {
  pc_dtype dtype = dtype_of(reference, output);
  pc_allowed range = pc_likely_range(reference, output, index);
  double middle = pc_number_of(dtype, want.bits), scale = reference->tolerance->scales[output];
  double error = fabs(pc_number_of(dtype, actual.bits) - middle);
  double widest =
      fmax(pc_number_of(dtype, range.high) - middle, middle - pc_number_of(dtype, range.low));
  if (range.kind == PC_IN_RANGE && isfinite(error) && isfinite(widest))
    pc_widen(&verdict->width, (pc_tolerance_width){error, widest, scale > 0 ? widest / scale : 0});
}

// `reason` is about the first element that cannot be judged, and a suspect one before any other.
static pc_status compare_range(const pc_reference *reference, int output, const pc_tensor *actual,
                               int64_t begin, int64_t end, pc_verdict *verdict, pc_diag *reason) {
  const pc_tensor *expected = &reference->outputs.items[output];
  for (int64_t i = begin; i < end; i++) {
    pc_scalar want = pc_tensor_get(expected, i), got = pc_tensor_get(actual, i);
    verdict->elements += !want.is_undefined;
    if (want.is_undefined || (!got.is_undefined && got.bits == want.bits))
      continue;
    agreement result = MISMATCH;
    PC_TRY(settle_element(reference, output, i, want, got, &result, reason));
    verdict->within_bound += result == WITHIN_ROUNDING;
    if (result == WITHIN_ROUNDING || result == SUSPECT)
      note_width(reference, output, i, want, got, verdict);
    if ((result == SUSPECT && verdict->suspect++ == 0) ||
        (result == UNJUDGED && !verdict->unjudged))
      say_why_unjudged(reference, output, i, got, result, reason);
    verdict->unjudged += result == SUSPECT || result == UNJUDGED;
    if (result == MISMATCH && verdict->mismatches++ == 0) {
      verdict->failure = PC_WRONG_VALUE;
      verdict->output = output;
      verdict->rank = expected->view.rank;
      describe(reference, output, i, got, verdict->first, &verdict->detail);
    }
  }
  return PC_OK;
}

// What compare_range() does, for up to 64 defined elements that have the reference's bits or are
// other finite numbers in their likely ranges. False, with nothing counted, if one is neither.
static bool try_within_rounding(const pc_reference *reference, int output, const pc_tensor *actual,
                                int64_t first, int64_t count, pc_verdict *verdict) {
  enum { WANT, GOT, ONE_END, OTHER_END, TENSORS };
  const pc_tolerance *tolerance = reference->tolerance;
  const pc_tensors *runs = &tolerance->runs[PC_LIKELY_LOW];
  pc_dtype dtype = dtype_of(reference, output);
  if (!(tolerance->ready & PC_LIKELY_RANGES) || !runs[0].count || !runs[1].count ||
      !pc_dtype_is_float(dtype) || tolerance->trends[output] == PC_INDEPENDENT ||
      tolerance->trends[output] == PC_NOT_MONOTONE)
    return false;
  const pc_tensor *tensors[] = {&reference->outputs.items[output], actual, &runs[0].items[output],
                                &runs[1].items[output]};
  double values[TENSORS][64], error = 0, widest = 0;
  for (int i = 0; i < TENSORS; i++) {
    if (pc_tensor_may_be_undefined(tensors[i]))
      return false;
    pc_convert(values[i], PC_F64,
               (char *)tensors[i]->view.data + (size_t)first * pc_dtype_size(dtype), dtype, count);
  }
  int64_t within = 0, same = 0;
  for (int64_t i = 0; i < count; i++) {
    double want = values[WANT][i], got = values[GOT][i];
    double a = values[ONE_END][i], b = values[OTHER_END][i];
    double low = a < b ? a : b, high = a > b ? a : b;
    // The first test fails for a NaN or an infinity, and where a difference could overflow.
    bool is_within =
        (fabs(a) + fabs(b) + fabs(want) < 0x1p1000) & (got >= low) & (got <= high) & (got != want);
    within += is_within;
    same += (got == want) & (!signbit(got) == !signbit(want));
    double off = fabs(got - want) * is_within;
    double wide = (high - want > want - low ? high - want : want - low) * is_within;
    error = off > error ? off : error;
    widest = wide > widest ? wide : widest;
  }
  if (within + same < count)
    return false;
  double scale = tolerance->scales[output];
  verdict->elements += count;
  verdict->within_bound += within;
  pc_widen(&verdict->width, (pc_tolerance_width){error, widest, scale > 0 ? widest / scale : 0});
  return true;
}

// For defined elements. After the first mismatch, most others need only be counted.
static pc_status compare_stretch(const pc_reference *reference, int output, const pc_tensor *actual,
                                 int64_t begin, int64_t end, pc_verdict *verdict, pc_diag *reason) {
  for (int64_t count; begin < end; begin += count) {
    count = pc_min(64, end - begin);
    uint64_t undecided;
    uint64_t plain = pc_plain_mismatches(reference, output, actual, begin, count, &undecided);
    if (undecided && try_within_rounding(reference, output, actual, begin, count, verdict))
      continue;
    if (undecided || (plain && !verdict->mismatches)) {
      PC_TRY(compare_range(reference, output, actual, begin, begin + count, verdict, reason));
    } else {
      verdict->elements += count;
      verdict->mismatches += __builtin_popcountll(plain);
    }
  }
  return PC_OK;
}

// Stretches with the same bytes are skipped, so a few wrong elements cost little.
static pc_status compare_elements(const pc_reference *reference, int output,
                                  const pc_tensor *actual, pc_verdict *verdict, pc_diag *reason) {
  enum { STRETCH = 4096 };
  const pc_tensor *expected = &reference->outputs.items[output];
  int64_t count = pc_tensor_count(expected), size = (int64_t)pc_dtype_size(expected->view.dtype);
  const char *want = expected->view.data, *got = actual->view.data;
  if (pc_tensor_may_be_undefined(expected) || pc_tensor_count_undefined(actual, NULL))
    return compare_range(reference, output, actual, 0, count, verdict, reason);
  for (int64_t begin = 0, end; begin < count; begin = end) {
    end = want == got ? count : pc_min(begin + STRETCH, count);
    if (want == got ||
        !memcmp(want + begin * size, got + begin * size, (size_t)((end - begin) * size)))
      verdict->elements += end - begin;
    else
      PC_TRY(compare_stretch(reference, output, actual, begin, end, verdict, reason));
  }
  return PC_OK;
}

pc_status pc_compare_outputs(const pc_reference *reference, const pc_tensors *actual,
                             pc_verdict *verdict, pc_diag *diag) {
  const pc_tensors *expected = &reference->outputs;
  if (actual->count != expected->count)
    return PC_FAIL(diag, PC_INVALID, "the reference has %d outputs, but the other side %d",
                   expected->count, actual->count);
  for (int i = 0; i < expected->count; i++) {
    const pc_view *want = &expected->items[i].view, *got = &actual->items[i].view;
    if (want->dtype != got->dtype || !pc_view_same_shape(want, got)) {
      verdict->failure = PC_WRONG_SHAPE;
      verdict->output = i;
      return PC_FAIL(&verdict->detail, PC_OK, "output %d should be %s, but is %s", i,
                     pc_view_format_type(want).text, pc_view_format_type(got).text);
    }
  }
  for (int i = 0; i < expected->count; i++)
    PC_TRY(compare_elements(reference, i, &actual->items[i], verdict, diag));
  if (verdict->mismatches) {
    pc_diag_prefix(&verdict->detail, "%" PRId64 " of %" PRId64 " elements differ",
                   verdict->mismatches, verdict->elements);
    return PC_OK;
  }
  if (reference->is_probe || !verdict->unjudged) {
    verdict->elements -= verdict->unjudged;
    return PC_OK;
  }
  pc_diag reason = *diag;
  return PC_FAIL(diag, PC_UNSUPPORTED,
                 "cannot judge %" PRId64 " of %" PRId64 " elements: %.600s. For a verdict give "
                 "small integers, or only the inputs' shapes",
                 verdict->unjudged, verdict->elements, reason.message);
}
