// A convolution as MLIR. Every direction is one linalg.generic that slides a window over a padded
// tensor, which is the form that backends and conv-to-im2col take.
#include "check/problem/conv/operands.h"

#include <inttypes.h>

static pc_named flip(const pc_conv_writer *out, pc_named filter) {
  int64_t starts[PC_MAX_RANK] = {0}, steps[PC_MAX_RANK] = {0};
  bool has_window = false;
  for (int d = 0; d < pc_named_rank(&filter); d++) {
    starts[d] = pc_axis_named(out, filter.dims[d]) ? filter.shape[d] - 1 : 0;
    steps[d] = starts[d] ? -1 : 1;
    has_window |= starts[d] > 0;
  }
  if (!has_window)
    return filter;
  pc_named flipped = filter;
  flipped.suffix = "_flipped";
  pc_write_extraction(out->stream, &flipped, &filter, starts, steps);
  return flipped;
}

static pc_problem_text windows_of(const pc_conv_writer *out, const pc_named *windowed) {
  bool is_wide = windowed->tensor == out->wide;
  pc_problem_text list = {""};
  for (int d = 0; d < pc_named_rank(windowed); d++) {
    char dim = windowed->dims[d];
    const pc_conv_extents *axis = pc_axis_named(out, dim);
    pc_problem_text position = pc_loop_name(is_wide ? out->narrow : out->wide, dim),
                    tap = pc_loop_name(PC_TENSOR_FILTER, dim);
    pc_append_words(&list, "%s", d ? ", " : "");
    if (axis)
      pc_append_window_index(&list, &position, is_wide ? axis->stride : 1, &tap, axis->dilation);
    else
      pc_append_words(&list, "%s", position.text);
  }
  return list;
}

// Gives the name of the body's argument `name` in the accumulator's type.
static pc_problem_text widen(const pc_conv_writer *out, char name, pc_dtype from) {
  return pc_write_widening(out->stream, name, from, pc_accumulator_of(from));
}

static void write_add(const pc_conv_writer *out, const char *term, pc_dtype dtype) {
  fprintf(out->stream, "    %%next = arith.add%c %%sum, %s : %s\n    linalg.yield %%next : %s\n",
          pc_dtype_is_float(dtype) ? 'f' : 'i', term, pc_dtype_name(dtype), pc_dtype_name(dtype));
}

static void write_multiply_add(const pc_conv_writer *out, pc_dtype from, pc_dtype to) {
  const char *narrow = pc_dtype_name(from), *wide = pc_dtype_name(to);
  fprintf(out->stream, "  ^bb0(%%a: %s, %%b: %s, %%sum: %s):\n", narrow, narrow, wide);
  pc_problem_text a = widen(out, 'a', from), b = widen(out, 'b', from);
  fprintf(out->stream, "    %%product = arith.mul%c %s, %s : %s\n",
          pc_dtype_is_float(to) ? 'f' : 'i', a.text, b.text, wide);
  write_add(out, "%product", to);
}

// Gives the value that `sums` start from: zeros, or the bias if it is not null.
static pc_problem_text write_start(const pc_conv_writer *out, const pc_named *sums,
                                   const pc_named *bias) {
  if (!bias)
    return pc_write_filled(out->stream, sums, "_zeros", pc_zero_literal(sums->dtype));
  pc_named start = *sums;
  start.suffix = "_start";
  const char *element = pc_dtype_name(sums->dtype);
  pc_begin_elementwise(out->stream, &start, bias, 1);
  fprintf(out->stream, "  ^bb0(%%b: %s, %%unused: %s):\n", pc_dtype_name(bias->dtype), element);
  pc_problem_text wide = widen(out, 'b', bias->dtype);
  fprintf(out->stream, "    linalg.yield %s : %s\n  } -> %s\n", wide.text, element,
          pc_named_type(sums).text);
  return pc_named_name(&start);
}

static pc_named sums_for(const pc_conv_writer *out, const pc_named *result) {
  pc_named sums = pc_conv_operand(out, result->tensor, result->stem, out->problem->groups > 1);
  sums.suffix = "_sums";
  sums.dtype = pc_accumulator_of(sums.dtype);
  return sums;
}

// Appends the dims of `operand` that are summed over.
static void append_reductions(const pc_conv_writer *out, const pc_named *operand,
                              const pc_named *sums, pc_problem_text *loops) {
  for (const char *dim = operand->dims; *dim; dim++)
    if (pc_axis_named(out, *dim) || !strchr(sums->dims, *dim))
      pc_append_words(loops, ", %s", pc_loop_name(operand->tensor, *dim).text);
}

static pc_named sum_channels(const pc_conv_writer *out, pc_named d_output, const pc_named *result) {
  pc_named sums = sums_for(out, result);
  pc_problem_text maps[] = {pc_loop_names(&d_output), pc_loop_names(&sums)};
  pc_problem_text loops = maps[1], type = pc_named_type(&sums),
                  start = write_start(out, &sums, NULL);
  append_reductions(out, &d_output, &sums, &loops);
  pc_begin_generic(out->stream, &sums, &loops, pc_named_rank(&sums), maps, 2);
  pc_write_generic_operands(out->stream, &d_output, 1, start.text, &sums);
  fprintf(out->stream, "  ^bb0(%%a: %s, %%sum: %s):\n", pc_dtype_name(d_output.dtype),
          pc_dtype_name(sums.dtype));
  write_add(out, widen(out, 'a', d_output.dtype).text, sums.dtype);
  fprintf(out->stream, "  } -> %s\n", type.text);
  return sums;
}

// The loops are the result's dims, and then those of `other` that are summed over.
static pc_named convolve(const pc_conv_writer *out, pc_named windowed, pc_named other,
                         const pc_named *bias, const pc_named *result) {
  pc_named sums = sums_for(out, result);
  pc_problem_text maps[] = {windows_of(out, &windowed), pc_loop_names(&other),
                            pc_loop_names(&sums)};
  pc_problem_text loops = maps[2], type = pc_named_type(&sums),
                  start = write_start(out, &sums, bias);
  append_reductions(out, &other, &sums, &loops);
  pc_begin_generic(out->stream, &sums, &loops, pc_named_rank(&sums), maps, 3);
  pc_write_generic_operands(out->stream, (pc_named[]){windowed, other}, 2, start.text, &sums);
  write_multiply_add(out, other.dtype, sums.dtype);
  fprintf(out->stream, "  } -> %s\n", type.text);
  return sums;
}

// Into i16, which holds any difference of two i8.
static pc_named subtract_zero_point(const pc_conv_writer *out, pc_named source, int64_t point) {
  pc_named shifted = source;
  shifted.suffix = "_shifted";
  shifted.dtype = PC_I16;
  pc_problem_text type = pc_named_type(&shifted);
  fprintf(out->stream,
          "  %%%s_wide = arith.extsi %s : %s to %s\n"
          "  %%%s_zero_point = arith.constant dense<%" PRId64 "> : %s\n"
          "  %s = arith.subi %%%s_wide, %%%s_zero_point : %s\n",
          source.stem, pc_named_name(&source).text, pc_named_type(&source).text, type.text,
          source.stem, point, type.text, pc_named_name(&shifted).text, source.stem, source.stem,
          type.text);
  return shifted;
}

static pc_named rectify(const pc_conv_writer *out, pc_named sums) {
  pc_named rectified = sums;
  rectified.suffix = "_relu";
  bool is_float = pc_dtype_is_float(sums.dtype);
  pc_problem_text type = pc_named_type(&sums);
  fprintf(out->stream,
          "  %%floor = arith.constant dense<%s> : %s\n  %s = arith.%s %s, %%floor : %s\n",
          is_float ? "0.0" : "0", type.text, pc_named_name(&rectified).text,
          is_float ? "maximumf" : "maxsi", pc_named_name(&sums).text, type.text);
  return rectified;
}

static pc_named write_sums(const pc_conv_writer *out, const pc_named *tensors,
                           const pc_named *result) {
  if (result->tensor == PC_TENSOR_BIAS)
    return sum_channels(out, tensors[PC_TENSOR_OUTPUT], result);
  pc_named windowed, other;
  if (result->tensor == out->wide) {
    windowed = pc_pad_narrow_side(out, tensors[out->narrow]);
    other = flip(out, tensors[PC_TENSOR_FILTER]);
  } else {
    windowed = pc_pad_wide_side(out, tensors[out->wide]);
    other = tensors[result->tensor == PC_TENSOR_FILTER ? out->narrow : PC_TENSOR_FILTER];
  }
  const pc_named *bias = &tensors[PC_TENSOR_BIAS];
  return convolve(out, windowed, other, bias->stem ? bias : NULL, result);
}

static pc_conv_writer writer_for(const pc_problem *problem, FILE *stream) {
  bool is_transposed = problem->op == PC_CONV_TRANSPOSE;
  pc_conv_writer out = {
      problem, stream, is_transposed ? PC_TENSOR_OUTPUT : PC_TENSOR_IMAGE,
      is_transposed ? PC_TENSOR_IMAGE : PC_TENSOR_OUTPUT,
      .layouts = {problem->layout, problem->filter_layout, problem->output_layout, "C"}};
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    out.axes[PC_COUNT_OF(out.axes) - problem->spatial_dims + axis] =
        (pc_conv_extents){{problem->size[axis], problem->window[axis], problem->out_size[axis]},
                          problem->stride[axis],
                          problem->dilation[axis],
                          problem->padding[axis],
                          problem->padding_high[axis]};
  return out;
}

void pc_write_conv(const pc_problem *problem, FILE *stream) {
  pc_conv_writer out = writer_for(problem, stream);
  pc_conv_signature signature = pc_conv_signature_of(problem);
  const int64_t zero_points[] = {problem->image_zero_point, problem->filter_zero_point};
  pc_named tensors[PC_CONV_TENSORS] = {0};
  for (int i = 0; i < signature.input_count; i++) {
    pc_conv_tensor tensor = signature.tensors[i];
    pc_named input = pc_conv_operand(&out, tensor, signature.names[i], false);
    if (tensor == PC_TENSOR_BIAS)
      input.dtype = problem->output_dtype;
    else if (zero_points[0] || zero_points[1])
      input = subtract_zero_point(&out, input, zero_points[tensor == PC_TENSOR_FILTER]);
    tensors[tensor] = pc_split_groups(&out, input);
  }
  pc_named result = pc_conv_operand(&out, signature.tensors[signature.input_count],
                                    signature.names[signature.input_count], false);
  pc_named sums = write_sums(&out, tensors, &result);
  sums = problem->relu ? rectify(&out, sums) : sums;
  pc_named last = pc_join_groups(&out, pc_write_rounding(stream, sums, problem->output_dtype));
  pc_write_return(stream, &last);
}
