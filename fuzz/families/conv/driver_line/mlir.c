// A driver line as MLIR. Every direction is one linalg.generic that slides a window over a padded
// tensor, which is the form that backends and conv-to-im2col take. It is written as text, so that
// values and loops have names that a reader knows.
#include "fuzz/families/conv/driver_line/operands.h"
#include "interp/base/checked.h"
#include "interp/base/file.h"
#include "interp/tensor/scalar.h"
#include "padcheck/padcheck.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

const char *pc_direction_name(pc_direction direction) {
  static const char *const names[] = {"forward", "backward_data", "backward_weights",
                                      "backward_bias"};
  return names[direction];
}

// The loop that walks a dim: "n", or "ih", "fh" and "oh" for H of the image, filter and output.
static pc_short_text loop_of(const pc_line_writer *out, pc_driver_tensor tensor, char dim) {
  pc_short_text name = {{dim}};
  if (pc_line_axis(out, dim))
    name = (pc_short_text){{"ifo"[tensor], (char)tolower(dim)}};
  return name;
}

static pc_short_text loops_of(const pc_line_writer *out, const pc_named *of) {
  pc_short_text list = {""};
  for (int d = 0; d < pc_named_rank(of); d++)
    pc_append_text(&list, "%s%s", d ? ", " : "", loop_of(out, of->tensor, of->dims[d]).text);
  return list;
}

static void begin_generic(const pc_line_writer *out, const pc_named *result,
                          const pc_short_text *loops, int reduction_count,
                          const pc_short_text *maps, int map_count) {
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
static void begin_elementwise(const pc_line_writer *out, const pc_named *result,
                              const pc_named *input) {
  pc_short_text name = pc_named_name(result), type = pc_named_type(result);
  pc_short_text maps[] = {loops_of(out, input ? input : result), loops_of(out, result)};
  fprintf(out->stream, "  %s_empty = tensor.empty() : %s\n", name.text, type.text);
  begin_generic(out, result, &maps[1], 0, maps, input ? 2 : 1);
  if (input)
    fprintf(out->stream, "      ins(%s : %s)\n", pc_named_name(input).text,
            pc_named_type(input).text);
  fprintf(out->stream, "      outs(%s_empty : %s) {\n", name.text, type.text);
}

static bool is_flipped(const pc_line_writer *out, const pc_named *filter, int dim) {
  return pc_line_axis(out, filter->dims[dim]) && filter->shape[dim] > 1;
}

// By linalg.index and tensor.extract, as front ends write it. IREE often fails to compile an
// indexing map that counts down.
static pc_named flip(const pc_line_writer *out, pc_named filter) {
  int rank = pc_named_rank(&filter);
  bool has_window = false;
  for (int d = 0; d < rank; d++)
    has_window |= is_flipped(out, &filter, d);
  if (!has_window)
    return filter;
  pc_named flipped = filter;
  flipped.suffix = "_flipped";
  const char *element = pc_dtype_name(filter.dtype);
  pc_short_text indices = {""}, type = pc_named_type(&filter);
  begin_elementwise(out, &flipped, NULL);
  fprintf(out->stream, "  ^bb0(%%unused: %s):\n", element);
  for (int d = 0; d < rank; d++) {
    pc_short_text loop = loop_of(out, PC_DRIVER_FILTER, filter.dims[d]);
    fprintf(out->stream, "    %%%s = linalg.index %d : index\n", loop.text, d);
    if (is_flipped(out, &filter, d))
      fprintf(out->stream,
              "    %%last_%s = arith.constant %" PRId64 " : index\n"
              "    %%flipped_%s = arith.subi %%last_%s, %%%s : index\n",
              loop.text, filter.shape[d] - 1, loop.text, loop.text, loop.text);
    pc_append_text(&indices, "%s%%%s%s", d ? ", " : "",
                   is_flipped(out, &filter, d) ? "flipped_" : "", loop.text);
  }
  fprintf(out->stream,
          "    %%tap = tensor.extract %s[%s] : %s\n    linalg.yield %%tap : %s\n  } -> %s\n",
          pc_named_name(&filter).text, indices.text, type.text, element, type.text);
  return flipped;
}

static void append_term(pc_short_text *sum, const pc_short_text *loop, int64_t factor) {
  pc_append_text(sum, "%s", loop->text);
  if (factor > 1)
    pc_append_text(sum, " * %" PRId64, factor);
}

static pc_short_text windows_of(const pc_line_writer *out, const pc_named *windowed) {
  bool is_wide = windowed->tensor == out->wide;
  pc_short_text list = {""};
  for (int d = 0; d < pc_named_rank(windowed); d++) {
    char dim = windowed->dims[d];
    const pc_driver_axis *axis = pc_line_axis(out, dim);
    pc_short_text position = loop_of(out, is_wide ? out->narrow : out->wide, dim),
                  tap = loop_of(out, PC_DRIVER_FILTER, dim);
    pc_append_text(&list, "%s", d ? ", " : "");
    append_term(&list, &position, axis && is_wide ? axis->stride : 1);
    if (axis) {
      pc_append_text(&list, " + ");
      append_term(&list, &tap, axis->dilation);
    }
  }
  return list;
}

static pc_dtype accumulator_of(pc_dtype dtype) {
  return pc_dtype_is_float(dtype) ? PC_F32 : PC_I32;
}

// Gives the name of the body's argument `name` in the accumulator's type.
static pc_short_text widen(const pc_line_writer *out, char name, pc_dtype from) {
  pc_short_text wide = {{'%', name}};
  if (from == accumulator_of(from))
    return wide;
  pc_append_text(&wide, "_wide");
  fprintf(out->stream, "    %s = arith.%s %%%c : %s to %s\n", wide.text,
          pc_dtype_is_float(from) ? "extf" : "extsi", name, pc_dtype_name(from),
          pc_dtype_name(accumulator_of(from)));
  return wide;
}

static void write_add(const pc_line_writer *out, const char *term, pc_dtype dtype) {
  fprintf(out->stream, "    %%next = arith.add%c %%sum, %s : %s\n    linalg.yield %%next : %s\n",
          pc_dtype_is_float(dtype) ? 'f' : 'i', term, pc_dtype_name(dtype), pc_dtype_name(dtype));
}

static void write_multiply_add(const pc_line_writer *out, pc_dtype from, pc_dtype to) {
  const char *narrow = pc_dtype_name(from), *wide = pc_dtype_name(to);
  fprintf(out->stream, "  ^bb0(%%a: %s, %%b: %s, %%sum: %s):\n", narrow, narrow, wide);
  pc_short_text a = widen(out, 'a', from), b = widen(out, 'b', from);
  fprintf(out->stream, "    %%product = arith.mul%c %s, %s : %s\n",
          pc_dtype_is_float(to) ? 'f' : 'i', a.text, b.text, wide);
  write_add(out, "%product", to);
}

// Gives the value that `sums` start from: zeros, or the bias if it is not null.
static pc_short_text write_start(const pc_line_writer *out, const pc_named *sums,
                                 const pc_named *bias) {
  if (!bias) {
    pc_write_zeros(out, sums);
    pc_short_text name = pc_named_name(sums);
    pc_append_text(&name, "_zeros");
    return name;
  }
  pc_named start = *sums;
  start.suffix = "_start";
  const char *element = pc_dtype_name(sums->dtype);
  begin_elementwise(out, &start, bias);
  fprintf(out->stream, "  ^bb0(%%b: %s, %%unused: %s):\n", pc_dtype_name(bias->dtype), element);
  pc_short_text wide = widen(out, 'b', bias->dtype);
  fprintf(out->stream, "    linalg.yield %s : %s\n  } -> %s\n", wide.text, element,
          pc_named_type(sums).text);
  return pc_named_name(&start);
}

static pc_named sums_for(const pc_line_writer *out, const pc_named *result) {
  pc_named sums = pc_line_tensor(out, result->tensor, result->stem, out->line->groups > 1);
  sums.suffix = "_sums";
  sums.dtype = accumulator_of(sums.dtype);
  return sums;
}

// Appends the dims of `operand` that are summed over, and counts them.
static int append_reductions(const pc_line_writer *out, const pc_named *operand,
                             const pc_named *sums, pc_short_text *loops) {
  int count = 0;
  for (const char *dim = operand->dims; *dim; dim++) {
    if (pc_line_axis(out, *dim) || !strchr(sums->dims, *dim)) {
      pc_append_text(loops, ", %s", loop_of(out, operand->tensor, *dim).text);
      count++;
    }
  }
  return count;
}

static pc_named sum_channels(const pc_line_writer *out, pc_named d_output, const pc_named *result) {
  pc_named sums = sums_for(out, result);
  pc_short_text maps[] = {loops_of(out, &d_output), loops_of(out, &sums)};
  pc_short_text loops = maps[1], type = pc_named_type(&sums), start = write_start(out, &sums, NULL);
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
static pc_named convolve(const pc_line_writer *out, pc_named windowed, pc_named other,
                         const pc_named *bias, const pc_named *result) {
  pc_named sums = sums_for(out, result);
  pc_short_text maps[] = {windows_of(out, &windowed), loops_of(out, &other), loops_of(out, &sums)};
  pc_short_text loops = maps[2], type = pc_named_type(&sums), start = write_start(out, &sums, bias);
  int reduction_count = append_reductions(out, &other, &sums, &loops);
  begin_generic(out, &sums, &loops, reduction_count, maps, 3);
  fprintf(out->stream, "      ins(%s, %s : %s, %s)\n      outs(%s : %s) {\n",
          pc_named_name(&windowed).text, pc_named_name(&other).text, pc_named_type(&windowed).text,
          pc_named_type(&other).text, start.text, type.text);
  write_multiply_add(out, other.dtype, sums.dtype);
  fprintf(out->stream, "  } -> %s\n", type.text);
  return sums;
}

static pc_named round_to(const pc_line_writer *out, pc_named sums, pc_dtype dtype) {
  if (sums.dtype == dtype)
    return sums;
  pc_named rounded = sums;
  rounded.suffix = "_rounded";
  rounded.dtype = dtype;
  fprintf(out->stream, "  %s = arith.truncf %s : %s to %s\n", pc_named_name(&rounded).text,
          pc_named_name(&sums).text, pc_named_type(&sums).text, pc_named_type(&rounded).text);
  return rounded;
}

// Gives the result, and each argument by its tensor.
static pc_named write_signature(const pc_line_writer *out, pc_direction direction, const char *name,
                                pc_named *arguments) {
  // The result, then the arguments.
  static const struct {
    pc_driver_tensor tensor;
    const char *stem;
  } signatures[][4] = {
      {{PC_DRIVER_OUTPUT, "output"},
       {PC_DRIVER_IMAGE, "image"},
       {PC_DRIVER_FILTER, "filter"},
       {PC_DRIVER_BIAS, "bias"}},
      {{PC_DRIVER_IMAGE, "d_image"}, {PC_DRIVER_OUTPUT, "d_output"}, {PC_DRIVER_FILTER, "filter"}},
      {{PC_DRIVER_FILTER, "d_filter"}, {PC_DRIVER_OUTPUT, "d_output"}, {PC_DRIVER_IMAGE, "image"}},
      {{PC_DRIVER_BIAS, "d_bias"}, {PC_DRIVER_OUTPUT, "d_output"}}};
  const pc_driver_line *line = out->line;
  pc_named result = {0};
  pc_short_text layouts = {""}, list = {""};
  for (int i = 0; i < PC_COUNT_OF(*signatures) && signatures[direction][i].stem; i++) {
    pc_driver_tensor tensor = signatures[direction][i].tensor;
    pc_named part = pc_line_tensor(out, tensor, signatures[direction][i].stem, false);
    if (part.dtype == PC_I8 && (i == 0 || tensor == PC_DRIVER_BIAS))
      part.dtype = PC_I32;
    if (i == 0) {
      result = part;
    } else if (tensor != PC_DRIVER_BIAS || line->has_bias) {
      arguments[tensor] = part;
      pc_append_text(&layouts, "%s %s %s", i > 1 ? "," : "", part.stem, line->layouts[tensor]);
      pc_append_text(&list, "%s%s: %s", i > 1 ? ", " : "", pc_named_name(&part).text,
                     pc_named_type(&part).text);
    }
  }
  fprintf(out->stream, "// %s%s:%s -> %s %s\nfunc.func @%s(%s)\n    -> %s {\n",
          line->is_transposed ? "transposed, " : "", pc_direction_name(direction), layouts.text,
          result.stem, line->layouts[result.tensor], name, list.text, pc_named_type(&result).text);
  return result;
}

static pc_named write_sums(const pc_line_writer *out, const pc_named *tensors,
                           const pc_named *result) {
  if (result->tensor == PC_DRIVER_BIAS)
    return sum_channels(out, tensors[PC_DRIVER_OUTPUT], result);
  pc_named windowed, other;
  if (result->tensor == out->wide) {
    windowed = pc_pad_narrow_side(out, tensors[out->narrow]);
    other = flip(out, tensors[PC_DRIVER_FILTER]);
  } else {
    windowed = pc_pad_wide_side(out, tensors[out->wide]);
    other = tensors[result->tensor == PC_DRIVER_FILTER ? out->narrow : PC_DRIVER_FILTER];
  }
  const pc_named *bias = &tensors[PC_DRIVER_BIAS];
  return convolve(out, windowed, other, bias->stem ? bias : NULL, result);
}

static void write_function(const pc_line_writer *out, pc_direction direction, const char *name) {
  pc_named tensors[PC_DRIVER_TENSORS] = {0};
  pc_named result = write_signature(out, direction, name, tensors);
  for (int i = 0; i < PC_DRIVER_TENSORS; i++)
    if (tensors[i].stem)
      tensors[i] = pc_split_groups(out, tensors[i]);
  pc_named sums = write_sums(out, tensors, &result);
  pc_named last = pc_join_groups(out, round_to(out, sums, result.dtype));
  fprintf(out->stream, "  return %s : %s\n}\n", pc_named_name(&last).text,
          pc_named_type(&last).text);
}

static void write_functions(const void *context, FILE *stream) {
  const pc_driver_line *line = context;
  pc_line_writer out = {line, stream, line->is_transposed ? PC_DRIVER_OUTPUT : PC_DRIVER_IMAGE,
                        line->is_transposed ? PC_DRIVER_IMAGE : PC_DRIVER_OUTPUT};
  bool is_first = true;
  for (pc_direction direction = 0; direction < PC_DIRECTION_COUNT; direction++) {
    if (!(line->directions >> direction & 1))
      continue;
    fputs(is_first ? "" : "\n", stream);
    write_function(&out, direction, is_first ? "main" : pc_direction_name(direction));
    is_first = false;
  }
}

pc_status pc_driver_line_mlir(const pc_driver_line *line, char **mlir, pc_diag *diag) {
  PC_TRY(pc_capture(write_functions, line, mlir, diag));
  // Sizes that are each allowed may still be too large together.
  pc_program *program;
  pc_status status = pc_program_parse("its MLIR", *mlir, strlen(*mlir), &program, diag);
  if (status == PC_OK) {
    pc_program_free(program);
    return PC_OK;
  }
  free(*mlir);
  *mlir = NULL;
  return status;
}
