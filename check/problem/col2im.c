// col2im, which PyTorch calls fold: each window's elements are added into the image.
#include "check/problem/mlir.h"
#include "interp/tensor/scalar.h"

static pc_status infer(pc_problem *problem, pc_diag *diag) {
  (void)diag;
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    problem->out_size[axis] = pc_count_windows(problem, axis);
  return PC_OK;
}

static pc_problem_tensors list_tensors(const pc_problem *problem) {
  return (pc_problem_tensors){
      1,
      {{"columns",
        NULL,
        problem->dtype,
        3,
        {problem->batch, problem->depth, problem->positions / problem->batch}},
       pc_spatial_tensor(problem, "image", problem->dtype, problem->layout, problem->batch,
                         problem->in_channels, problem->size)}};
}

// Taps land on the same element only if their distance is a multiple of the stride.
static int64_t count_terms(const pc_problem *problem) {
  int64_t terms = 1;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t apart = problem->stride[axis] / pc_gcd(problem->stride[axis], problem->dilation[axis]);
    terms *= pc_min(pc_ceil_div(problem->window[axis], apart), problem->out_size[axis]);
  }
  return terms;
}

// To [n, c, taps..., positions...].
static pc_named split_columns(const pc_problem *problem, FILE *stream,
                              const pc_problem_tensor *columns) {
  int axes = problem->spatial_dims;
  pc_named whole = pc_name_tensor(columns, PC_OF_OUTPUT), split = whole;
  pc_problem_text groups = {"[[0], [1"};
  split.suffix = "_split";
  split.shape[1] = problem->in_channels;
  for (int i = 0; i < 2 * axes; i++) {
    split.dims[2 + i] = pc_axis_letter(problem, i % axes);
    split.shape[2 + i] = (i < axes ? problem->window : problem->out_size)[i % axes];
    pc_append_words(&groups, "%s%d", i == axes ? "], [" : ", ", 2 + i);
  }
  fprintf(stream, "  %s = tensor.expand_shape %s %s]] output_shape %s\n      : %s into %s\n",
          pc_named_name(&split).text, pc_named_name(&whole).text, groups.text,
          pc_format_list(split.shape, 2 + 2 * axes).text, pc_named_type(&whole).text,
          pc_named_type(&split).text);
  return split;
}

// Several points add to one element, so the loops over taps and positions are all reductions. The
// sums have the image's own type, as in PyTorch; a kernel with a wider one lies within their range.
static void write_body(const pc_problem *problem, FILE *stream) {
  pc_problem_tensors tensors = list_tensors(problem);
  pc_named columns = split_columns(problem, stream, &tensors.items[0]),
           image = pc_name_tensor(&tensors.items[1], PC_OF_IMAGE), sums = image,
           taps = pc_name_plane(problem, "", PC_OF_WINDOW, image.dtype, problem->window),
           positions = pc_name_plane(problem, "", PC_OF_OUTPUT, image.dtype, problem->out_size);
  pc_by_dim low = pc_spread_over_dims(problem, &image, problem->padding),
            high = pc_spread_over_dims(problem, &image, problem->padding_high);
  for (int d = 0; d < pc_named_rank(&image); d++)
    sums.shape[d] += low.items[d] + high.items[d];
  bool crops = memcmp(sums.shape, image.shape, sizeof sums.shape) != 0;
  sums.suffix = crops ? "_padded" : "";

  pc_problem_text maps[] = {{""}, pc_window_indices(problem, &sums)},
                  zeros = pc_write_filled(stream, &sums, "_zeros", "0.0");
  const char *element = pc_dtype_name(image.dtype);
  pc_append_words(&maps[0], "n, c, %s, %s", pc_loop_names(&taps).text,
                  pc_loop_names(&positions).text);
  pc_begin_generic(stream, &sums, &maps[0], 2, maps, PC_COUNT_OF(maps));
  pc_write_generic_operands(stream, &columns, 1, zeros.text, &sums);
  fprintf(stream,
          "  ^bb0(%%a: %s, %%sum: %s):\n    %%next = arith.addf %%sum, %%a : %s\n"
          "    linalg.yield %%next : %s\n  } -> %s\n",
          element, element, element, element, pc_named_type(&sums).text);
  if (crops)
    pc_write_slice(stream, &image, &sums, low.items);
  pc_write_return(stream, &image);
}

static void fit_data(const pc_problem *problem, int turn, unsigned math, pc_filler *filler) {
  (void)turn;
  (void)math;
  filler->singled = 1;
  pc_fit_filler(filler, pc_min(problem->depth / problem->in_channels, INT32_MAX), 1,
                pc_dtype_precision(problem->dtype));
  // With that many taps, only the zeros among them keep a sum exact.
  if (filler->style == PC_FILL_SMALL && filler->terms >= (int64_t)1 << filler->precision) {
    filler->style = PC_FILL_SPECIAL;
    filler->singled = 0;
  }
}

const pc_operator_table pc_col2im_operator = {
    "col2im",
    PC_COMMON_PARAMETERS | PC_PARAM(WINDOW) | PC_PARAM(STRIDE) | PC_PARAM(DILATION) |
        PC_PARAM(DEPTH),
    PC_FLOAT_DTYPES,
    "dtype=f32 layout=channels_first",
    .slides = true,
    .infer = infer,
    .list_tensors = list_tensors,
    .write_body = write_body,
    .count_terms = count_terms,
    .styles = {PC_FILL_SMALL, PC_FILL_SMALL, PC_FILL_SMALL, PC_FILL_SMALL, PC_FILL_PRECISE,
               PC_FILL_SPECIAL},
    .style_count = 6,
    .fit_data = fit_data};
