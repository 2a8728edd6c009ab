// Padding with a constant, or with the image's own elements.
#include "check/problem/mlir.h"
#include "interp/tensor/scalar.h"

#include <inttypes.h>

static uint64_t unused(const pc_problem *problem) {
  return problem->mode == PC_PAD_CONSTANT ? 0 : PC_PARAM(PAD_VALUE);
}

// As in PyTorch, the image is mirrored or wrapped only once.
static pc_status infer(pc_problem *problem, pc_diag *diag) {
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t size = problem->size[axis], low = problem->padding[axis],
            high = problem->padding_high[axis];
    int64_t most = problem->mode == PC_PAD_REFLECT    ? size - 1
                   : problem->mode == PC_PAD_CIRCULAR ? size
                                                      : INT64_MAX;
    if (pc_max(low, high) > most)
      return PC_FAIL(diag, PC_INVALID,
                     "%s padding of %c, whose size is %" PRId64 ", is at most %" PRId64
                     ", not %" PRId64,
                     pc_format_parameter(problem, PC_PARAM_MODE).text,
                     pc_axis_letter(problem, axis), size, most, pc_max(low, high));
    problem->out_size[axis] = low + size + high;
  }
  return PC_OK;
}

// Copies the elements of one border from further in. Corners come right when the last of their
// dims has its turn.
static pc_named write_border(const pc_problem *problem, FILE *stream, pc_named whole, int dim,
                             bool is_high) {
  static const char *const names[][2][2] = {{{"_front", "_with_front"}, {"_back", "_with_back"}},
                                            {{"_top", "_with_top"}, {"_bottom", "_with_bottom"}},
                                            {{"_left", "_with_left"}, {"_right", "_with_right"}}};
  int axis = pc_axis_of_letter(problem, whole.dims[dim]);
  if (axis < 0)
    return whole;
  const char *const *suffixes = names[PC_MAX_SPATIAL - problem->spatial_dims + axis][is_high];
  int64_t low = problem->padding[axis], size = problem->size[axis], end = low + size;
  pc_named border = whole, result = whole;
  border.suffix = suffixes[0];
  result.suffix = suffixes[1];
  if (!(border.shape[dim] = is_high ? problem->padding_high[axis] : low))
    return whole;

  int64_t starts[PC_MAX_RANK] = {0}, steps[PC_MAX_RANK] = {1, 1, 1, 1, 1}, place[PC_MAX_RANK] = {0};
  place[dim] = is_high ? end : 0;
  if (problem->mode == PC_PAD_CIRCULAR) {
    starts[dim] = is_high ? low : size;
    pc_write_slice(stream, &border, &whole, starts);
  } else {
    bool reflects = problem->mode == PC_PAD_REFLECT;
    int64_t edge = is_high ? end - 1 : low;
    starts[dim] = reflects ? 2 * edge - place[dim] : edge;
    steps[dim] = reflects ? -1 : 0;
    pc_write_extraction(stream, &border, &whole, starts, steps);
  }
  pc_write_insertion(stream, &result, &border, pc_named_name(&whole).text, place, NULL);
  return result;
}

static void write_body(const pc_problem *problem, FILE *stream) {
  pc_problem_tensors tensors = pc_list_image_and_output(problem);
  pc_named image = pc_name_tensor(&tensors.items[0], PC_OF_IMAGE);
  pc_problem_text value = {""};
  pc_append_words(&value, "%" PRId64 "%s", problem->pad_value,
                  pc_dtype_is_float(problem->dtype) ? ".0" : "");
  pc_named padded = pc_write_padding(
      stream, image, pc_spread_over_dims(problem, &image, problem->padding).items,
      pc_spread_over_dims(problem, &image, problem->padding_high).items, value.text);
  for (int d = 0; problem->mode != PC_PAD_CONSTANT && d < pc_named_rank(&image); d++) {
    padded = write_border(problem, stream, padded, d, false);
    padded = write_border(problem, stream, padded, d, true);
  }
  pc_write_return(stream, &padded);
}

static int64_t count_terms(const pc_problem *problem) {
  (void)problem;
  return 1;
}

static void fit_data(const pc_problem *problem, int turn, unsigned math, pc_filler *filler) {
  (void)problem;
  (void)turn;
  (void)math;
  filler->singled = 1;
}

const pc_operator_table pc_pad_operator = {
    "pad", PC_COMMON_PARAMETERS | PC_PARAM(MODE) | PC_PARAM(PAD_VALUE),
    PC_FLOAT_DTYPES | PC_INTEGER_DTYPES,
    "dtype=f32 layout=channels_first,channels_last padding_high=any", .unused = unused,
    .infer = infer, .list_tensors = pc_list_image_and_output, .write_body = write_body,
    .count_terms = count_terms,
    // Frameworks need not keep the payload of a NaN.
    .styles = {PC_FILL_COUNTING, PC_FILL_FINITE_BITS, PC_FILL_FINITE_BITS, PC_FILL_SPECIAL},
    .style_count = 4, .fit_data = fit_data};
