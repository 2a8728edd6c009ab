// Max and average pooling.
#include "check/problem/mlir.h"
#include "interp/exec/rounding/bound.h"

#include <inttypes.h>
#include <math.h>

// An f32 counts no further than the first. The second keeps an absurd dilation from taking long.
enum { MOST_TAPS = 1 << 24, MOST_WINDOWS_SEARCHED = 1 << 20 };

// ---- Shapes

// In ceil mode one more window may hang over the end, if it starts before the high padding.
static int64_t count_windows(const pc_problem *problem, int axis) {
  if (!problem->ceil_mode)
    return pc_count_windows(problem, axis);
  int64_t end = problem->padding[axis] + problem->size[axis], stride = problem->stride[axis];
  int64_t last =
      pc_ceil_div(end + problem->padding_high[axis] - pc_window_span(problem, axis), stride);
  return last * stride < end ? last + 1 : last;
}

static bool meets_image(const pc_problem *problem, int axis, int64_t position) {
  int64_t start = position * problem->stride[axis] - problem->padding[axis];
  int64_t tap = pc_max(pc_ceil_div(-start, problem->dilation[axis]), 0);
  return tap < problem->window[axis] && start + tap * problem->dilation[axis] < problem->size[axis];
}

// Kernels give anything from -inf to 0 or NaN for a window that has no element of the image.
// Between two that have one, that takes taps that step over the whole image.
static pc_status check_windows(const pc_problem *problem, int axis, pc_diag *diag) {
  int64_t last = problem->out_size[axis] - 1, position = 0;
  bool may_step_over = problem->window[axis] > 1 && problem->dilation[axis] > problem->size[axis];
  if (may_step_over && last >= MOST_WINDOWS_SEARCHED)
    return PC_FAIL(diag, PC_LIMIT, "with a dilation over its size, %c has at most %d windows",
                   pc_axis_letter(problem, axis), MOST_WINDOWS_SEARCHED);
  for (; meets_image(problem, axis, position); position = may_step_over ? position + 1 : last)
    if (position == last)
      return PC_OK;
  return PC_FAIL(diag, PC_INVALID,
                 "window %" PRId64 " along %c lies wholly in the padding, so it has no %s",
                 position, pc_axis_letter(problem, axis),
                 problem->op == PC_MAX_POOL ? "maximum" : "average without count_include_pad");
}

static int64_t count_terms(const pc_problem *problem) {
  return pc_shape_count(problem->window, PC_MAX_SPATIAL);
}

static pc_status infer(pc_problem *problem, pc_diag *diag) {
  int64_t taps;
  if (!pc_checked_product(problem->window, PC_MAX_SPATIAL, &taps) || taps > MOST_TAPS)
    return PC_FAIL(diag, PC_LIMIT, "a pooling's window has at most %d elements", MOST_TAPS);
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t count = problem->out_size[axis] = count_windows(problem, axis);
    if (count < 1)
      continue;
    if (!problem->count_include_pad)
      PC_TRY(check_windows(problem, axis, diag));
  }
  return PC_OK;
}

// As PyTorch has it.
static bool is_usual(const pc_problem *problem) {
  bool needs_room = problem->op == PC_AVG_POOL && problem->spatial_dims == 3;
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    if (2 * pc_max(problem->padding[axis], problem->padding_high[axis]) > problem->window[axis] ||
        (needs_room && problem->size[axis] < problem->window[axis]))
      return false;
  return true;
}

// ---- MLIR

// How far the last window reaches past the image; or 0.
static int64_t count_overhang(const pc_problem *problem, int axis) {
  int64_t reach =
      (problem->out_size[axis] - 1) * problem->stride[axis] + pc_window_span(problem, axis);
  return pc_max(reach - problem->padding[axis] - problem->size[axis], 0);
}

// `source` begins `low` after the first window. It is padded so that it holds all of the last.
static pc_named pad_for_windows(const pc_problem *problem, FILE *stream, pc_named source,
                                const int64_t *low, const char *literal) {
  int64_t high[PC_MAX_SPATIAL] = {0};
  for (int d = 0; d < pc_named_rank(&source); d++) {
    int axis = pc_axis_of_letter(problem, source.dims[d]);
    if (axis >= 0)
      high[axis] = pc_max(problem->padding[axis] + problem->size[axis] +
                              count_overhang(problem, axis) - low[axis] - source.shape[d],
                          0);
  }
  return pc_write_padding(stream, source, pc_spread_over_dims(problem, &source, low).items,
                          pc_spread_over_dims(problem, &source, high).items, literal);
}

// As in linalg's own pooling ops, %window gives only its shape.
static void combine_windows(const pc_problem *problem, FILE *stream, const pc_named *result,
                            const pc_named *padded, const char *combiner, const char *identity) {
  pc_named window =
      pc_name_plane(problem, result->stem, PC_OF_WINDOW, result->dtype, problem->window);
  window.suffix = "_window";
  pc_problem_text maps[] = {pc_window_indices(problem, padded), pc_loop_names(&window),
                            pc_loop_names(result)};
  pc_problem_text loops = maps[2], start = pc_write_filled(stream, result, "_start", identity);
  const char *element = pc_dtype_name(result->dtype);
  pc_append_words(&loops, ", %s", maps[1].text);
  fprintf(stream, "  %s = tensor.empty() : %s\n", pc_named_name(&window).text,
          pc_named_type(&window).text);
  pc_begin_generic(stream, result, &loops, pc_named_rank(result), maps, PC_COUNT_OF(maps));
  pc_write_generic_operands(stream, (pc_named[]){*padded, window}, 2, start.text, result);
  fprintf(stream, "  ^bb0(%%a: %s, %%unused: %s, %%so_far: %s):\n", pc_dtype_name(padded->dtype),
          element, element);
  pc_problem_text term = pc_write_widening(stream, 'a', padded->dtype, result->dtype);
  // Kernels differ on which zero is the larger.
  fprintf(stream,
          "    %%next = arith.%s %%so_far, %s%s : %s\n    linalg.yield %%next : %s\n  } -> %s\n",
          combiner, term.text, strcmp(combiner, "maximumf") ? "" : " fastmath<nsz>", element,
          element, pc_named_type(result).text);
}

static void write_maximum(const pc_problem *problem, FILE *stream) {
  pc_problem_tensors tensors = pc_list_image_and_output(problem);
  pc_named image = pc_name_tensor(&tensors.items[0], PC_OF_IMAGE),
           output = pc_name_tensor(&tensors.items[1], PC_OF_OUTPUT);
  bool is_float = pc_dtype_is_float(problem->dtype);
  pc_problem_text lowest = {""};
  if (is_float)
    pc_append_words(&lowest, "0x%" PRIX64, pc_float_encode(problem->dtype, -INFINITY));
  else
    pc_append_words(&lowest, "-%" PRIu64, (uint64_t)1 << (pc_dtype_bits(problem->dtype) - 1));
  image = pad_for_windows(problem, stream, image, problem->padding, lowest.text);
  combine_windows(problem, stream, &output, &image, is_float ? "maximumf" : "maxsi", lowest.text);
  pc_write_return(stream, &output);
}

// Each window's divisor: the sum of a one for each position that counts. What hangs over the
// padding in ceil mode never does.
static pc_named write_counts(const pc_problem *problem, FILE *stream, pc_dtype dtype) {
  int64_t counted[PC_MAX_SPATIAL] = {0}, skipped[PC_MAX_SPATIAL] = {0};
  bool are_all_whole = true;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t high = problem->count_include_pad ? problem->padding_high[axis] : 0;
    skipped[axis] = problem->count_include_pad ? 0 : problem->padding[axis];
    counted[axis] = problem->padding[axis] - skipped[axis] + problem->size[axis] + high;
    are_all_whole &= !skipped[axis] && count_overhang(problem, axis) <= high;
  }
  pc_named counts = pc_name_plane(problem, "counts", PC_OF_OUTPUT, dtype, problem->out_size);
  if (are_all_whole) {
    pc_problem_text taps = {""};
    pc_append_words(&taps, "%" PRId64 ".0", count_terms(problem));
    pc_write_filled(stream, &counts, "", taps.text);
    return counts;
  }
  pc_named ones = pc_name_plane(problem, "ones", PC_OF_IMAGE, dtype, counted);
  pc_write_filled(stream, &ones, "", "1.0");
  ones = pad_for_windows(problem, stream, ones, skipped, "0.0");
  combine_windows(problem, stream, &counts, &ones, "addf", "0.0");
  return counts;
}

// The flags let a kernel multiply by the reciprocal, and scale each term in place of the sum.
static void write_average(const pc_problem *problem, FILE *stream) {
  pc_problem_tensors tensors = pc_list_image_and_output(problem);
  pc_named image = pc_name_tensor(&tensors.items[0], PC_OF_IMAGE),
           output = pc_name_tensor(&tensors.items[1], PC_OF_OUTPUT);
  output.dtype = pc_accumulator_of(problem->dtype);
  const char *element = pc_dtype_name(output.dtype);
  pc_named sums = output, counts = write_counts(problem, stream, output.dtype);
  sums.stem = "sums";
  image = pad_for_windows(problem, stream, image, problem->padding, "0.0");
  combine_windows(problem, stream, &sums, &image, "addf", "0.0");
  pc_begin_elementwise(stream, &output, (pc_named[]){sums, counts}, 2);
  fprintf(stream,
          "  ^bb0(%%sum: %s, %%count: %s, %%unused: %s):\n"
          "    %%mean = arith.divf %%sum, %%count fastmath<reassoc,arcp> : %s\n"
          "    linalg.yield %%mean : %s\n  } -> %s\n",
          element, element, element, element, element, pc_named_type(&output).text);
  output = pc_write_rounding(stream, output, problem->dtype);
  pc_write_return(stream, &output);
}

// ---- Data

// Nothing is added, so any bits will do.
static void fit_for_maximum(const pc_problem *problem, int turn, unsigned math, pc_filler *filler) {
  (void)turn;
  (void)math;
  filler->singled = 1;
  filler->terms = count_terms(problem);
}

static void fit_for_average(const pc_problem *problem, int turn, unsigned math, pc_filler *filler) {
  (void)turn;
  pc_dtype partial = pc_partial_sum_dtype(math, problem->dtype, pc_accumulator_of(problem->dtype));
  filler->singled = 1;
  pc_fit_filler(filler, count_terms(problem), 1, pc_dtype_precision(partial));
}

#define POOL_FIELDS(more)                                                                          \
  .parameters =                                                                                    \
      PC_COMMON_PARAMETERS | PC_PARAM(WINDOW) | PC_PARAM(STRIDE) | PC_PARAM(CEIL_MODE) | (more),   \
  .usual = "dtype=f32 layout=channels_first,channels_last", .slides = true, .infer = infer,        \
  .list_tensors = pc_list_image_and_output, .count_terms = count_terms, .is_usual = is_usual

const pc_operator_table pc_max_pool_operator = {
    "max_pool",
    POOL_FIELDS(PC_PARAM(DILATION)),
    .dtypes = PC_FLOAT_DTYPES | PC_INTEGER_DTYPES,
    .write_body = write_maximum,
    .styles = {PC_FILL_COUNTING, PC_FILL_FINITE_BITS, PC_FILL_FINITE_BITS, PC_FILL_FINITE_BITS,
               PC_FILL_SMALL, PC_FILL_NEGATIVE, PC_FILL_NEGATIVE, PC_FILL_SPECIAL, PC_FILL_SPECIAL,
               PC_FILL_EXTREMES, PC_FILL_LOWEST},
    .style_count = 11,
    .fit_data = fit_for_maximum};

const pc_operator_table pc_avg_pool_operator = {
    "avg_pool",
    POOL_FIELDS(PC_PARAM(COUNT_INCLUDE_PAD)),
    .dtypes = PC_FLOAT_DTYPES,
    .write_body = write_average,
    .styles = {PC_FILL_SMALL, PC_FILL_SMALL, PC_FILL_SMALL, PC_FILL_POSITIVE, PC_FILL_NEGATIVE,
               PC_FILL_PRECISE, PC_FILL_PRECISE, PC_FILL_SPECIAL},
    .style_count = 8,
    .fit_data = fit_for_average};
