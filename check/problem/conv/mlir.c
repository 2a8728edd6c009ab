// A convolution as MLIR. Every direction is one linalg.generic that slides a window over a padded
// tensor, which is the form that backends and conv-to-im2col take. It is written as text, so that
// values and loops have names that a reader knows.
#include "check/problem/conv/operands.h"

#include <ctype.h>
#include <inttypes.h>

// The loop that walks a dim: "n", or "ih", "fh" and "oh" for H of the image, filter and output.
static pc_problem_text loop_of(const pc_conv_writer *out, pc_conv_tensor tensor, char dim) {
  pc_problem_text name = {{dim}};
  if (pc_axis_named(out, dim))
    name = (pc_problem_text){{"ifo"[tensor], (char)tolower(dim)}};
  return name;
}

static pc_problem_text loops_of(const pc_conv_writer *out, const pc_named *of) {
  pc_problem_text list = {""};
  for (int d = 0; d < pc_named_rank(of); d++)
    pc_append_words(&list, "%s%s", d ? ", " : "", loop_of(out, of->tensor, of->dims[d]).text);
  return list;
}

static void begin_generic(const pc_conv_writer *out, const pc_named *result,
                          const pc_problem_text *loops, int reduction_count,
                          const pc_problem_text *maps, int map_count) {
  fprintf(out->stream, "  %s = linalg.generic {\n      indexing_maps = [",
          pc_named_name(result).text);
  for (int i = 0; i < map_count; i++)
    fprintf(out->stream, "%s\n        affine_map<(%s) -> (%s)>", i ? "," : "", loops->text,
            maps[i].text);
  fputs("],\n      iterator_types = [", out->stream);
  for (int i = 0; i < pc_named_rank(result) + reduction_count; i++)
    fprintf(out->stream, "%s\"%s\"", i ? ", " : "",
            i < pc_named_rank(result) ? "parallel" : "reduction");
  fputs("]}\n", out->stream);
}

// Defines NAME_empty, and begins a generic that writes each of its elements.
static void begin_elementwise(const pc_conv_writer *out, const pc_named *result,
                              const pc_named *input) {
  pc_problem_text name = pc_named_name(result), type = pc_named_type(result);
  pc_problem_text maps[] = {loops_of(out, input ? input : result), loops_of(out, result)};
  fprintf(out->stream, "  %s_empty = tensor.empty() : %s\n", name.text, type.text);
  begin_generic(out, result, &maps[1], 0, maps, input ? 2 : 1);
  if (input)
    fprintf(out->stream, "      ins(%s : %s)\n", pc_named_name(input).text,
            pc_named_type(input).text);
  fprintf(out->stream, "      outs(%s_empty : %s) {\n", name.text, type.text);
}

static bool is_flipped(const pc_conv_writer *out, const pc_named *filter, int dim) {
  return pc_axis_named(out, filter->dims[dim]) && filter->shape[dim] > 1;
}

// By linalg.index and tensor.extract, as front ends write it. IREE often fails to compile an
// indexing map that counts down.
static pc_named flip(const pc_conv_writer *out, pc_named filter) {
  int rank = pc_named_rank(&filter);
  bool has_window = false;
  for (int d = 0; d < rank; d++)
    has_window |= is_flipped(out, &filter, d);
  if (!has_window)
    return filter;
  pc_named flipped = filter;
  flipped.suffix = "_flipped";
  const char *element = pc_dtype_name(filter.dtype);
  pc_problem_text indices = {""}, type = pc_named_type(&filter);
  begin_elementwise(out, &flipped, NULL);
  fprintf(out->stream, "  ^bb0(%%unused: %s):\n", element);
  for (int d = 0; d < rank; d++) {
    pc_problem_text loop = loop_of(out, PC_CONV_FILTER, filter.dims[d]);
    fprintf(out->stream, "    %%%s = linalg.index %d : index\n", loop.text, d);
    if (is_flipped(out, &filter, d))
      fprintf(out->stream,
              "    %%last_%s = arith.constant %" PRId64 " : index\n"
              "    %%flipped_%s = arith.subi %%last_%s, %%%s : index\n",
              loop.text, filter.shape[d] - 1, loop.text, loop.text, loop.text);
    pc_append_words(&indices, "%s%%%s%s", d ? ", " : "",
                    is_flipped(out, &filter, d) ? "flipped_" : "", loop.text);
  }
  fprintf(out->stream,
          "    %%tap = tensor.extract %s[%s] : %s\n    linalg.yield %%tap : %s\n  } -> %s\n",
          pc_named_name(&filter).text, indices.text, type.text, element, type.text);
  return flipped;
}

static void append_term(pc_problem_text *sum, const pc_problem_text *loop, int64_t factor) {
  pc_append_words(sum, "%s", loop->text);
  if (factor > 1)
    pc_append_words(sum, " * %" PRId64, factor);
}

static pc_problem_text windows_of(const pc_conv_writer *out, const pc_named *windowed) {
  bool is_wide = windowed->tensor == out->wide;
  pc_problem_text list = {""};
  for (int d = 0; d < pc_named_rank(windowed); d++) {
    char dim = windowed->dims[d];
    const pc_conv_extents *axis = pc_axis_named(out, dim);
    pc_problem_text position = loop_of(out, is_wide ? out->narrow : out->wide, dim),
                    tap = loop_of(out, PC_CONV_FILTER, dim);
    pc_append_words(&list, "%s", d ? ", " : "");
    append_term(&list, &position, axis && is_wide ? axis->stride : 1);
    if (axis) {
      pc_append_words(&list, " + ");
      append_term(&list, &tap, axis->dilation);
    }
  }
  return list;
}

// Gives the name of the body's argument `name` in the accumulator's type.
static pc_problem_text widen(const pc_conv_writer *out, char name, pc_dtype from) {
  pc_problem_text wide = {{'%', name}};
  if (from == pc_accumulator_of(from))
    return wide;
  pc_append_words(&wide, "_wide");
  fprintf(out->stream, "    %s = arith.%s %%%c : %s to %s\n", wide.text,
          pc_dtype_is_float(from) ? "extf" : "extsi", name, pc_dtype_name(from),
          pc_dtype_name(pc_accumulator_of(from)));
  return wide;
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
  if (!bias) {
    pc_write_zeros(out, sums);
    pc_problem_text name = pc_named_name(sums);
    pc_append_words(&name, "_zeros");
    return name;
  }
  pc_named start = *sums;
  start.suffix = "_start";
  const char *element = pc_dtype_name(sums->dtype);
  begin_elementwise(out, &start, bias);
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

// Appends the dims of `operand` that are summed over, and counts them.
static int append_reductions(const pc_conv_writer *out, const pc_named *operand,
                             const pc_named *sums, pc_problem_text *loops) {
  int count = 0;
  for (const char *dim = operand->dims; *dim; dim++) {
    if (pc_axis_named(out, *dim) || !strchr(sums->dims, *dim)) {
      pc_append_words(loops, ", %s", loop_of(out, operand->tensor, *dim).text);
      count++;
    }
  }
  return count;
}

static pc_named sum_channels(const pc_conv_writer *out, pc_named d_output, const pc_named *result) {
  pc_named sums = sums_for(out, result);
  pc_problem_text maps[] = {loops_of(out, &d_output), loops_of(out, &sums)};
  pc_problem_text loops = maps[1], type = pc_named_type(&sums),
                  start = write_start(out, &sums, NULL);
  int reduction_count = append_reductions(out, &d_output, &sums, &loops);
  begin_generic(out, &sums, &loops, reduction_count, maps, 2);
  fprintf(out->stream, "      ins(%s : %s)\n      outs(%s : %s) {\n  ^bb0(%%a: %s, %%sum: %s):\n",
          pc_named_name(&d_output).text, pc_named_type(&d_output).text, start.text, type.text,
          pc_dtype_name(d_output.dtype), pc_dtype_name(sums.dtype));
  write_add(out, widen(out, 'a', d_output.dtype).text, sums.dtype);
  fprintf(out->stream, "  } -> %s\n", type.text);
  return sums;
}

// The loops are the result's dims, and then those of `other` that are summed over.
static pc_named convolve(const pc_conv_writer *out, pc_named windowed, pc_named other,
                         const pc_named *bias, const pc_named *result) {
  pc_named sums = sums_for(out, result);
  pc_problem_text maps[] = {windows_of(out, &windowed), loops_of(out, &other),
                            loops_of(out, &sums)};
  pc_problem_text loops = maps[2], type = pc_named_type(&sums),
                  start = write_start(out, &sums, bias);
  int reduction_count = append_reductions(out, &other, &sums, &loops);
  begin_generic(out, &sums, &loops, reduction_count, maps, 3);
  fprintf(out->stream, "      ins(%s, %s : %s, %s)\n      outs(%s : %s) {\n",
          pc_named_name(&windowed).text, pc_named_name(&other).text, pc_named_type(&windowed).text,
          pc_named_type(&other).text, start.text, type.text);
  write_multiply_add(out, other.dtype, sums.dtype);
  fprintf(out->stream, "  } -> %s\n", type.text);
  return sums;
}

static pc_named round_to(const pc_conv_writer *out, pc_named sums, pc_dtype dtype) {
  if (sums.dtype == dtype)
    return sums;
  pc_named rounded = sums;
  rounded.suffix = "_rounded";
  rounded.dtype = dtype;
  fprintf(out->stream, "  %s = arith.truncf %s : %s to %s\n", pc_named_name(&rounded).text,
          pc_named_name(&sums).text, pc_named_type(&sums).text, pc_named_type(&rounded).text);
  return rounded;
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
  if (result->tensor == PC_CONV_BIAS)
    return sum_channels(out, tensors[PC_CONV_OUTPUT], result);
  pc_named windowed, other;
  if (result->tensor == out->wide) {
    windowed = pc_pad_narrow_side(out, tensors[out->narrow]);
    other = flip(out, tensors[PC_CONV_FILTER]);
  } else {
    windowed = pc_pad_wide_side(out, tensors[out->wide]);
    other = tensors[result->tensor == PC_CONV_FILTER ? out->narrow : PC_CONV_FILTER];
  }
  const pc_named *bias = &tensors[PC_CONV_BIAS];
  return convolve(out, windowed, other, bias->stem ? bias : NULL, result);
}

static pc_conv_writer writer_for(const pc_problem *problem, FILE *stream) {
  bool is_transposed = problem->op == PC_CONV_TRANSPOSE;
  pc_conv_writer out = {
      problem, stream, is_transposed ? PC_CONV_OUTPUT : PC_CONV_IMAGE,
      is_transposed ? PC_CONV_IMAGE : PC_CONV_OUTPUT,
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
    if (tensor == PC_CONV_BIAS)
      input.dtype = problem->output_dtype;
    else if (zero_points[0] || zero_points[1])
      input = subtract_zero_point(&out, input, zero_points[tensor == PC_CONV_FILTER]);
    tensors[tensor] = pc_split_groups(&out, input);
  }
  pc_named result = pc_conv_operand(&out, signature.tensors[signature.input_count],
                                    signature.names[signature.input_count], false);
  pc_named sums = write_sums(&out, tensors, &result);
  sums = problem->relu ? rectify(&out, sums) : sums;
  pc_named last = pc_join_groups(&out, round_to(&out, sums, problem->output_dtype));
  fprintf(stream, "  return %s : %s\n", pc_named_name(&last).text, pc_named_type(&last).text);
}
