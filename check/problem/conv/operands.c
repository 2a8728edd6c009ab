#include "check/problem/conv/operands.h"

#include "interp/base/checked.h"
#include "interp/tensor/scalar.h"

const pc_conv_extents *pc_axis_named(const pc_conv_writer *out, char dim) {
  const char *letters = PC_AXIS_LETTERS, *at = strchr(letters, dim);
  return at ? &out->axes[at - letters] : NULL;
}

// The channel dim that the groups divide. The filter's is that of the narrow side.
static char grouped_dim(const pc_conv_writer *out, pc_conv_tensor tensor) {
  return (tensor == PC_TENSOR_FILTER ? out->narrow : tensor) == PC_TENSOR_IMAGE ? 'c' : 'k';
}

pc_named pc_conv_operand(const pc_conv_writer *out, pc_conv_tensor tensor, const char *stem,
                         bool has_groups) {
  const pc_problem *problem = out->problem;
  pc_named result = {stem, "", tensor, problem->dtype, "", {0}};
  int d = 0;
  for (const char *letter = out->layouts[tensor]; *letter; letter++, d++) {
    char dim = *letter;
    if (dim == 'N')
      dim = (char)(tensor == PC_TENSOR_FILTER ? grouped_dim(out, tensor) : 'n');
    else if (dim == 'C')
      dim = grouped_dim(out, tensor == PC_TENSOR_FILTER ? out->wide : tensor);
    bool is_grouped = dim == grouped_dim(out, tensor);
    if (is_grouped && has_groups) {
      result.dims[d] = 'g';
      result.shape[d++] = problem->groups;
    }
    int64_t channels = dim == 'c' ? problem->in_channels : problem->out_channels;
    const pc_conv_extents *axis = pc_axis_named(out, dim);
    result.dims[d] = dim;
    result.shape[d] = axis                        ? axis->extents[tensor]
                      : dim == 'n'                ? problem->batch
                      : is_grouped && !has_groups ? channels
                                                  : channels / problem->groups;
  }
  return result;
}

// "[[0], [1, 2], [3]]"
static pc_problem_text reassociation_of(const pc_named *grouped) {
  pc_problem_text list = {"[["};
  for (int d = 0; d < pc_named_rank(grouped); d++)
    pc_append_words(&list, "%s%d", !d ? "" : grouped->dims[d - 1] == 'g' ? ", " : "], [", d);
  pc_append_words(&list, "]]");
  return list;
}

pc_named pc_split_groups(const pc_conv_writer *out, pc_named whole) {
  if (out->problem->groups == 1)
    return whole;
  pc_named split = pc_conv_operand(out, whole.tensor, whole.stem, true);
  split.suffix = "_groups";
  split.dtype = whole.dtype;
  fprintf(out->stream, "  %s = tensor.expand_shape %s %s output_shape %s\n      : %s into %s\n",
          pc_named_name(&split).text, pc_named_name(&whole).text, reassociation_of(&split).text,
          pc_format_list(split.shape, pc_named_rank(&split)).text, pc_named_type(&whole).text,
          pc_named_type(&split).text);
  return split;
}

pc_named pc_join_groups(const pc_conv_writer *out, pc_named split) {
  if (out->problem->groups == 1)
    return split;
  pc_named whole = pc_conv_operand(out, split.tensor, split.stem, false);
  whole.dtype = split.dtype;
  fprintf(out->stream, "  %s = tensor.collapse_shape %s %s\n      : %s into %s\n",
          pc_named_name(&whole).text, pc_named_name(&split).text, reassociation_of(&split).text,
          pc_named_type(&split).text, pc_named_type(&whole).text);
  return whole;
}

pc_named pc_pad_wide_side(const pc_conv_writer *out, pc_named source) {
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  for (int d = 0; d < pc_named_rank(&source); d++) {
    const pc_conv_extents *axis = pc_axis_named(out, source.dims[d]);
    low[d] = axis ? axis->pad : 0;
    high[d] = axis ? axis->pad_high : 0;
  }
  return pc_write_padding(out->stream, source, low, high, pc_zero_literal(source.dtype));
}

// Sets the positions a stride apart, with zeros between.
static pc_named spread(const pc_conv_writer *out, pc_named source) {
  pc_named wider = source;
  int64_t strides[PC_MAX_RANK] = {0};
  wider.suffix = "_spread";
  for (int d = 0; d < pc_named_rank(&source); d++) {
    const pc_conv_extents *axis = pc_axis_named(out, source.dims[d]);
    strides[d] = axis && source.shape[d] > 1 ? axis->stride : 1;
    wider.shape[d] = (source.shape[d] - 1) * strides[d] + 1;
  }
  if (!memcmp(wider.shape, source.shape, sizeof source.shape))
    return source;
  pc_problem_text zeros =
      pc_write_filled(out->stream, &wider, "_zeros", pc_zero_literal(wider.dtype));
  pc_write_insertion(out->stream, &wider, &source, zeros.text, (int64_t[PC_MAX_RANK]){0}, strides);
  return wider;
}

pc_named pc_pad_narrow_side(const pc_conv_writer *out, pc_named narrow) {
  pc_named source = spread(out, narrow);
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0}, skipped[PC_MAX_RANK] = {0};
  pc_named cropped = source;
  bool crops = false;
  for (int d = 0; d < pc_named_rank(&source); d++) {
    const pc_conv_extents *axis = pc_axis_named(out, source.dims[d]);
    if (!axis)
      continue;
    int64_t reach = (axis->extents[PC_TENSOR_FILTER] - 1) * axis->dilation;
    low[d] = pc_max(reach - axis->pad, 0);
    high[d] = pc_max(axis->extents[out->wide] + axis->pad - source.shape[d], 0);
    skipped[d] = pc_max(axis->pad - reach, 0);
    cropped.shape[d] = axis->extents[out->wide] + reach;
    crops |= skipped[d] > 0;
  }
  pc_named padded = pc_write_padding(out->stream, source, low, high, pc_zero_literal(source.dtype));
  if (!crops)
    return padded;
  cropped.suffix = "_cropped";
  pc_write_slice(out->stream, &cropped, &padded, skipped);
  return cropped;
}
