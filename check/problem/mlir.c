#include "check/problem/mlir.h"

#include "interp/tensor/scalar.h"

#include <ctype.h>
#include <inttypes.h>

// ---- Names

pc_named pc_name_tensor(const pc_problem_tensor *source, unsigned tensor) {
  pc_named named = {source->name, "", tensor, source->dtype, "", {0}};
  int order[PC_MAX_RANK] = {0};
  pc_memory_order(source, order);
  for (int d = 0; d < source->rank; d++) {
    char letter = pc_logical_letters(source->rank - 2)[order[d]];
    named.dims[d] = (char)(order[d] < 2 ? tolower(letter) : letter);
    named.shape[d] = source->shape[order[d]];
  }
  return named;
}

pc_named pc_name_plane(const pc_problem *problem, const char *stem, unsigned tensor, pc_dtype dtype,
                       const int64_t *extents) {
  pc_named plane = {stem, "", tensor, dtype, "", {0}};
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    plane.dims[axis] = pc_axis_letter(problem, axis);
    plane.shape[axis] = extents[axis];
  }
  return plane;
}

int pc_named_rank(const pc_named *of) { return (int)strlen(of->dims); }

pc_problem_text pc_named_name(const pc_named *of) {
  pc_problem_text name = {""};
  pc_append_words(&name, "%%%s%s", of->stem, of->suffix);
  return name;
}

pc_problem_text pc_named_type(const pc_named *of) {
  pc_problem_text type = {"tensor<"};
  for (int d = 0; d < pc_named_rank(of); d++)
    pc_append_words(&type, "%" PRId64 "x", of->shape[d]);
  pc_append_words(&type, "%s>", pc_dtype_name(of->dtype));
  return type;
}

int pc_axis_of_letter(const pc_problem *problem, char dim) {
  int axis = problem->spatial_dims - 1;
  while (axis >= 0 && pc_axis_letter(problem, axis) != dim)
    axis--;
  return axis;
}

pc_by_dim pc_spread_over_dims(const pc_problem *problem, const pc_named *of,
                              const int64_t *by_axis) {
  pc_by_dim numbers = {{0}};
  for (int d = 0; d < pc_named_rank(of); d++) {
    int axis = pc_axis_of_letter(problem, of->dims[d]);
    numbers.items[d] = axis < 0 ? 0 : by_axis[axis];
  }
  return numbers;
}

pc_problem_text pc_loop_name(unsigned tensor, char dim) {
  if (!strchr(PC_AXIS_LETTERS, dim))
    return (pc_problem_text){{dim}};
  return (pc_problem_text){{"ifo"[tensor], (char)tolower(dim)}};
}

pc_problem_text pc_loop_names(const pc_named *of) {
  pc_problem_text list = {""};
  for (int d = 0; d < pc_named_rank(of); d++)
    pc_append_words(&list, "%s%s", d ? ", " : "", pc_loop_name(of->tensor, of->dims[d]).text);
  return list;
}

static void append_term(pc_problem_text *sum, const pc_problem_text *loop, int64_t factor) {
  pc_append_words(sum, "%s", loop->text);
  if (factor > 1)
    pc_append_words(sum, " * %" PRId64, factor);
}

void pc_append_window_index(pc_problem_text *list, const pc_problem_text *position, int64_t stride,
                            const pc_problem_text *tap, int64_t dilation) {
  append_term(list, position, stride);
  pc_append_words(list, " + ");
  append_term(list, tap, dilation);
}

pc_problem_text pc_window_indices(const pc_problem *problem, const pc_named *image) {
  pc_problem_text list = {""};
  for (const char *dim = image->dims; *dim; dim++) {
    int axis = pc_axis_of_letter(problem, *dim);
    pc_problem_text position = pc_loop_name(PC_OF_OUTPUT, *dim),
                    tap = pc_loop_name(PC_OF_WINDOW, *dim);
    pc_append_words(&list, "%s", dim > image->dims ? ", " : "");
    if (axis < 0)
      pc_append_words(&list, "%s", position.text);
    else
      pc_append_window_index(&list, &position, problem->stride[axis], &tap,
                             problem->dilation[axis]);
  }
  return list;
}

// ---- linalg.generic

void pc_begin_generic(FILE *stream, const pc_named *result, const pc_problem_text *loops,
                      int parallel_count, const pc_problem_text *maps, int map_count) {
  fprintf(stream, "  %s = linalg.generic {\n      indexing_maps = [", pc_named_name(result).text);
  for (int i = 0; i < map_count; i++)
    fprintf(stream, "%s\n        affine_map<(%s) -> (%s)>", i ? "," : "", loops->text,
            maps[i].text);
  fputs("],\n      iterator_types = [", stream);
  const char *loop = loops->text;
  for (int i = 0; loop; i++, loop = strchr(loop + 1, ','))
    fprintf(stream, "%s\"%s\"", i ? ", " : "", i < parallel_count ? "parallel" : "reduction");
  fputs("]}\n", stream);
}

void pc_write_generic_operands(FILE *stream, const pc_named *inputs, int input_count,
                               const char *start, const pc_named *result) {
  for (int i = 0; i < input_count; i++)
    fprintf(stream, "%s%s", i ? ", " : "      ins(", pc_named_name(&inputs[i]).text);
  for (int i = 0; i < input_count; i++)
    fprintf(stream, "%s%s", i ? ", " : " : ", pc_named_type(&inputs[i]).text);
  fprintf(stream, "%s      outs(%s : %s) {\n", input_count ? ")\n" : "", start,
          pc_named_type(result).text);
}

void pc_begin_elementwise(FILE *stream, const pc_named *result, const pc_named *inputs,
                          int input_count) {
  pc_problem_text maps[3], empty = pc_named_name(result);
  for (int i = 0; i <= input_count; i++)
    maps[i] = pc_loop_names(i < input_count ? &inputs[i] : result);
  pc_append_words(&empty, "_empty");
  fprintf(stream, "  %s = tensor.empty() : %s\n", empty.text, pc_named_type(result).text);
  pc_begin_generic(stream, result, &maps[input_count], pc_named_rank(result), maps,
                   input_count + 1);
  pc_write_generic_operands(stream, inputs, input_count, empty.text, result);
}

pc_problem_text pc_write_widening(FILE *stream, char name, pc_dtype from, pc_dtype to) {
  pc_problem_text wide = {{'%', name}};
  if (from == to)
    return wide;
  pc_append_words(&wide, "_wide");
  fprintf(stream, "    %s = arith.%s %%%c : %s to %s\n", wide.text,
          pc_dtype_is_float(from) ? "extf" : "extsi", name, pc_dtype_name(from), pc_dtype_name(to));
  return wide;
}

// In a body. Gives the name of `start + step * loop`.
static pc_problem_text write_index(FILE *stream, const char *loop, int dim, int64_t start,
                                   int64_t step) {
  pc_problem_text index = {""};
  bool is_loop = start == 0 && step == 1;
  if (step)
    fprintf(stream, "    %%%s = linalg.index %d : index\n", loop, dim);
  if (!is_loop)
    fprintf(stream, "    %%first_%s = arith.constant %" PRId64 " : index\n", loop, start);
  if (step && !is_loop)
    fprintf(stream, "    %%source_%s = arith.%s %%first_%s, %%%s : index\n", loop,
            step < 0 ? "subi" : "addi", loop, loop);
  pc_append_words(&index, "%%%s%s", is_loop ? "" : step ? "source_" : "first_", loop);
  return index;
}

void pc_write_extraction(FILE *stream, const pc_named *result, const pc_named *source,
                         const int64_t *starts, const int64_t *steps) {
  const char *element = pc_dtype_name(source->dtype);
  pc_problem_text indices = {""};
  pc_begin_elementwise(stream, result, NULL, 0);
  fprintf(stream, "  ^bb0(%%unused: %s):\n", element);
  for (int d = 0; d < pc_named_rank(result); d++) {
    pc_problem_text loop = pc_loop_name(result->tensor, result->dims[d]);
    pc_append_words(&indices, "%s%s", d ? ", " : "",
                    write_index(stream, loop.text, d, starts[d], steps[d]).text);
  }
  fprintf(stream,
          "    %%element = tensor.extract %s[%s] : %s\n    linalg.yield %%element : %s\n"
          "  } -> %s\n",
          pc_named_name(source).text, indices.text, pc_named_type(source).text, element,
          pc_named_type(result).text);
}

// ---- Other ops

static pc_list_text list_of(const pc_named *like, const int64_t *values) {
  static const int64_t ones[PC_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
  return pc_format_list(values ? values : ones, pc_named_rank(like));
}

const char *pc_zero_literal(pc_dtype dtype) { return pc_dtype_is_float(dtype) ? "0.0" : "0"; }

pc_problem_text pc_write_filled(FILE *stream, const pc_named *like, const char *suffix,
                                const char *literal) {
  pc_problem_text name = pc_named_name(like), type = pc_named_type(like);
  const char *element = pc_dtype_name(like->dtype);
  pc_append_words(&name, "%s", suffix);
  fprintf(stream,
          "  %s_value = arith.constant %s : %s\n  %s_empty = tensor.empty() : %s\n"
          "  %s = linalg.fill ins(%s_value : %s)\n      outs(%s_empty : %s) -> %s\n",
          name.text, literal, element, name.text, type.text, name.text, name.text, element,
          name.text, type.text, type.text);
  return name;
}

void pc_write_insertion(FILE *stream, const pc_named *result, const pc_named *source,
                        const char *destination, const int64_t *offsets, const int64_t *strides) {
  fprintf(stream, "  %s = tensor.insert_slice %s into %s\n      %s %s %s : %s into %s\n",
          pc_named_name(result).text, pc_named_name(source).text, destination,
          list_of(source, offsets).text, list_of(source, source->shape).text,
          list_of(source, strides).text, pc_named_type(source).text, pc_named_type(result).text);
}

void pc_write_slice(FILE *stream, const pc_named *result, const pc_named *source,
                    const int64_t *offsets) {
  fprintf(stream, "  %s = tensor.extract_slice %s%s %s %s\n      : %s to %s\n",
          pc_named_name(result).text, pc_named_name(source).text, list_of(source, offsets).text,
          list_of(source, result->shape).text, list_of(source, NULL).text,
          pc_named_type(source).text, pc_named_type(result).text);
}

void pc_write_return(FILE *stream, const pc_named *result) {
  fprintf(stream, "  return %s : %s\n", pc_named_name(result).text, pc_named_type(result).text);
}

pc_named pc_write_padding(FILE *stream, pc_named source, const int64_t *low, const int64_t *high,
                          const char *literal) {
  pc_named padded = source;
  pc_problem_text indices = {""};
  padded.suffix = "_padded";
  for (int d = 0; d < pc_named_rank(&source); d++) {
    padded.shape[d] += low[d] + high[d];
    pc_append_words(&indices, "%s%%i%d: index", d ? ", " : "", d);
  }
  if (!memcmp(padded.shape, source.shape, sizeof source.shape))
    return source;
  const char *element = pc_dtype_name(source.dtype);
  fprintf(stream,
          "  %%%s_padding = arith.constant %s : %s\n"
          "  %s = tensor.pad %s low%s high%s {\n  ^bb0(%s):\n    tensor.yield %%%s_padding : %s\n"
          "  } : %s to %s\n",
          source.stem, literal, element, pc_named_name(&padded).text, pc_named_name(&source).text,
          list_of(&source, low).text, list_of(&source, high).text, indices.text, source.stem,
          element, pc_named_type(&source).text, pc_named_type(&padded).text);
  return padded;
}

pc_named pc_write_rounding(FILE *stream, pc_named source, pc_dtype dtype) {
  if (source.dtype == dtype)
    return source;
  pc_named rounded = source;
  rounded.suffix = "_rounded";
  rounded.dtype = dtype;
  fprintf(stream, "  %s = arith.truncf %s : %s to %s\n", pc_named_name(&rounded).text,
          pc_named_name(&source).text, pc_named_type(&source).text, pc_named_type(&rounded).text);
  return rounded;
}
