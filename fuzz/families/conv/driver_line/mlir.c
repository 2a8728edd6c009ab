// A driver line as MLIR. Every direction is one linalg.generic that slides a window over a padded
// tensor, which is the form that backends and conv-to-im2col take. It is written as text, so that
// values and loops have names that a reader knows.
#include "fuzz/families/conv/driver_line/operands.h"
#include "interp/base/file.h"
#include "interp/tensor/scalar.h"
#include "padcheck/padcheck.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

const char *pc_direction_name(pc_direction direction) {
  static const char *const names[] = {"forward", "backward_data", "backward_weights"};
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

static pc_named flip(const pc_line_writer *out, pc_named filter) {
  pc_named flipped = filter;
  pc_short_text maps[] = {{""}, loops_of(out, &filter)}, type = pc_named_type(&filter);
  flipped.suffix = "_flipped";
  for (int d = 0; d < pc_named_rank(&filter); d++) {
    pc_append_text(&maps[0], "%s", d ? ", " : "");
    if (pc_line_axis(out, filter.dims[d]) && filter.shape[d] > 1)
      pc_append_text(&maps[0], "%" PRId64 " - ", filter.shape[d] - 1);
    pc_append_text(&maps[0], "%s", loop_of(out, PC_DRIVER_FILTER, filter.dims[d]).text);
  }
  if (!strcmp(maps[0].text, maps[1].text))
    return filter;
  const char *element = pc_dtype_name(filter.dtype);
  fprintf(out->stream, "  %%filter_empty = tensor.empty() : %s\n", type.text);
  begin_generic(out, &flipped, &maps[1], 0, maps, 2);
  fprintf(out->stream,
          "      ins(%s : %s) outs(%%filter_empty : %s) {\n"
          "  ^bb0(%%tap: %s, %%unused: %s):\n    linalg.yield %%tap : %s\n  } -> %s\n",
          pc_named_name(&filter).text, type.text, type.text, element, element, element, type.text);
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

static void write_multiply_add(const pc_line_writer *out, pc_dtype from, pc_dtype to) {
  const char *narrow = pc_dtype_name(from), *wide = pc_dtype_name(to);
  const char *suffix = from == to ? "" : "_wide";
  char kind = pc_dtype_is_float(to) ? 'f' : 'i';
  fprintf(out->stream, "  ^bb0(%%a: %s, %%b: %s, %%sum: %s):\n", narrow, narrow, wide);
  for (const char *name = "ab"; from != to && *name; name++)
    fprintf(out->stream, "    %%%c_wide = arith.%s %%%c : %s to %s\n", *name,
            kind == 'f' ? "extf" : "extsi", *name, narrow, wide);
  fprintf(out->stream,
          "    %%product = arith.mul%c %%a%s, %%b%s : %s\n"
          "    %%next = arith.add%c %%sum, %%product : %s\n    linalg.yield %%next : %s\n",
          kind, suffix, suffix, wide, kind, wide, wide);
}

// The loops are the result's dims, and then those of `other` that are summed over.
static pc_named convolve(const pc_line_writer *out, pc_named windowed, pc_named other,
                         const pc_named *result) {
  pc_named sums = pc_line_tensor(out, result->tensor, result->stem, out->line->groups > 1);
  sums.suffix = "_sums";
  sums.dtype = pc_dtype_is_float(sums.dtype) ? PC_F32 : PC_I32;
  pc_short_text maps[] = {windows_of(out, &windowed), loops_of(out, &other), loops_of(out, &sums)};
  pc_short_text loops = maps[2], type = pc_named_type(&sums);
  int reduction_count = 0;
  for (const char *dim = other.dims; *dim; dim++) {
    if (pc_line_axis(out, *dim) || !strchr(sums.dims, *dim)) {
      pc_append_text(&loops, ", %s", loop_of(out, other.tensor, *dim).text);
      reduction_count++;
    }
  }
  pc_write_zeros(out, &sums);
  begin_generic(out, &sums, &loops, reduction_count, maps, 3);
  fprintf(out->stream, "      ins(%s, %s : %s, %s)\n      outs(%s_zeros : %s) {\n",
          pc_named_name(&windowed).text, pc_named_name(&other).text, pc_named_type(&windowed).text,
          pc_named_type(&other).text, pc_named_name(&sums).text, type.text);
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

static void write_function(const pc_line_writer *out, pc_direction direction, const char *name) {
  // The two arguments, then the result.
  static const struct {
    pc_driver_tensor tensor;
    const char *stem;
  } signatures[][3] = {
      {{PC_DRIVER_IMAGE, "image"}, {PC_DRIVER_FILTER, "filter"}, {PC_DRIVER_OUTPUT, "output"}},
      {{PC_DRIVER_OUTPUT, "d_output"}, {PC_DRIVER_FILTER, "filter"}, {PC_DRIVER_IMAGE, "d_image"}},
      {{PC_DRIVER_OUTPUT, "d_output"}, {PC_DRIVER_IMAGE, "image"}, {PC_DRIVER_FILTER, "d_filter"}}};
  pc_named parts[3], tensors[PC_DRIVER_TENSORS] = {0}, *result = &parts[2];
  fprintf(out->stream, "// %s%s:", out->line->is_transposed ? "transposed, " : "",
          pc_direction_name(direction));
  for (int i = 0; i < 3; i++) {
    parts[i] =
        pc_line_tensor(out, signatures[direction][i].tensor, signatures[direction][i].stem, false);
    fprintf(out->stream, "%s %s %s", (const char *[]){"", ",", " ->"}[i], parts[i].stem,
            out->line->layouts[parts[i].tensor]);
  }
  result->dtype = result->dtype == PC_I8 ? PC_I32 : result->dtype;
  fprintf(out->stream, "\nfunc.func @%s(%s: %s, %s: %s)\n    -> %s {\n", name,
          pc_named_name(&parts[0]).text, pc_named_type(&parts[0]).text,
          pc_named_name(&parts[1]).text, pc_named_type(&parts[1]).text, pc_named_type(result).text);
  for (int i = 0; i < 2; i++)
    tensors[parts[i].tensor] = pc_split_groups(out, parts[i]);

  pc_named windowed, other;
  if (result->tensor == out->wide) {
    windowed = pc_pad_narrow_side(out, tensors[out->narrow]);
    other = flip(out, tensors[PC_DRIVER_FILTER]);
  } else {
    windowed = pc_pad_wide_side(out, tensors[out->wide]);
    other = tensors[result->tensor == PC_DRIVER_FILTER ? out->narrow : PC_DRIVER_FILTER];
  }
  pc_named last =
      pc_join_groups(out, round_to(out, convolve(out, windowed, other, result), result->dtype));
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
