// The table, the shapes and the shrink moves of convolutions.
#include "fuzz/families/conv/conv.h"
#include "fuzz/families/coverage.h"
#include "fuzz/families/moves.h"
#include "fuzz/families/pad/pad.h"
#include "fuzz/families/problems.h"
#include "fuzz/families/ranges.h"
#include "interp/exec/rounding/bound.h"
#include "interp/ir/structured.h"

#include <ctype.h>

pc_numbers pc_contraction_shape(const pc_contraction_spec *op, int operand) {
  const char *letter = op->layout;
  for (int i = 0; i < operand; i++)
    letter = strchr(letter, ' ') + 1;
  pc_numbers shape = {0};
  for (; *letter && *letter != ' '; letter++) {
    ptrdiff_t i = strchr(op->letters, *letter) - op->letters;
    int64_t extent = op->extents.at[i];
    if (operand == 0 && isupper((unsigned char)*letter)) {
      ptrdiff_t output = strchr(op->letters, tolower((unsigned char)*letter)) - op->letters;
      extent = op->slack.at[i] + pc_window_reach(op->extents.at[output], op->strides.at[i], extent,
                                                 op->dilations.at[i]);
    }
    pc_numbers_append(&shape, extent, PC_STATIC);
  }
  return shape;
}

pc_op_kind pc_contraction_named(const char *layout) {
  for (pc_op_kind kind = 0; kind < PC_OP_KIND_COUNT; kind++)
    if (pc_op_is(kind, PC_CONTRACTION) && strcmp(pc_named_op_layout(kind), layout) == 0)
      return kind;
  return PC_OP_GENERIC;
}

static void append_letter(pc_contraction_spec *op, char letter, int64_t extent) {
  op->letters[op->extents.count] = letter;
  pc_numbers_append(&op->extents, extent, PC_STATIC);
  pc_numbers_append(&op->strides, 1, PC_STATIC);
  pc_numbers_append(&op->dilations, 1, PC_STATIC);
  pc_numbers_append(&op->slack, 0, PC_STATIC);
}

pc_contraction_spec pc_contraction_of_problem(const pc_problem *problem, bool has_filters_last) {
  pc_contraction_spec op = {0};
  const char *taps = pc_logical_letters(problem->spatial_dims) + 2,
             *positions = &"dhw"[PC_MAX_SPATIAL - problem->spatial_dims],
             *group = problem->groups > 1 ? "g" : "";
  if (problem->layout[1] == 'C')
    snprintf(op.layout, sizeof op.layout, "n%sc%s %sfc%s n%sf%s", group, taps, group, taps, group,
             positions);
  else if (has_filters_last)
    snprintf(op.layout, sizeof op.layout, "n%s%sc %sc%sf n%s%sf", taps, group, taps, group,
             positions, group);
  else
    snprintf(op.layout, sizeof op.layout, "n%s%sc %sf%sc n%s%sf", taps, group, group, taps,
             positions, group);
  op.kind = pc_contraction_named(op.layout);
  append_letter(&op, 'n', problem->batch);
  append_letter(&op, 'c', problem->channels_per_group);
  append_letter(&op, 'f', problem->filters_per_group);
  if (*group)
    append_letter(&op, 'g', problem->groups);
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    append_letter(&op, positions[axis], problem->out_size[axis]);
    append_letter(&op, taps[axis], problem->window[axis]);
    int last = op.extents.count - 1;
    op.strides.at[last] = problem->stride[axis];
    op.dilations.at[last] = problem->dilation[axis];
    op.slack.at[last] =
        problem->size[axis] - pc_size_for_positions(problem, axis, problem->out_size[axis]);
  }
  return op;
}

static bool infer_contraction(pc_case_spec *spec, pc_step *step) {
  const int operands[] = {step->source, step->operands[PC_FILTER_OPERAND],
                          step->operands[PC_INIT_OPERAND]};
  for (int i = 0; i < PC_COUNT_OF(operands); i++) {
    step->shape = pc_contraction_shape(pc_contraction_of(step), i);
    if (!pc_demand_shape(spec, operands[i], &step->shape))
      return false;
  }
  return true;
}

static void drop_letter(pc_case_spec *spec, int index, char letter) {
  pc_step *step = &spec->steps[index];
  pc_contraction_spec *op = pc_contraction_of(step);
  const int operands[] = {step->source, step->operands[PC_FILTER_OPERAND],
                          step->operands[PC_INIT_OPERAND]};
  char *place = strchr(op->letters, letter), *operand = op->layout;
  if (!place)
    return;
  pc_numbers *lists[] = {&op->extents, &op->strides, &op->dilations, &op->slack};
  for (int i = 0; i < PC_COUNT_OF(lists); i++)
    pc_numbers_remove(lists[i], (int)(place - op->letters));
  memmove(place, place + 1, strlen(place));
  for (int i = 0; i < 3; operand += strcspn(operand, " ") + 1, i++) {
    char *at = memchr(operand, letter, strcspn(operand, " "));
    if (!at)
      continue;
    pc_drop_dim_before(spec, operands[i], (int)(at - operand));
    if (i == 2)
      pc_drop_dim_after(spec, index, (int)(at - operand));
    memmove(at, at + 1, strlen(at));
  }
}

// A named op must stay one.
static bool drop_axis(pc_case_spec *spec, int index, int place) {
  pc_contraction_spec *op = pc_contraction_of(&spec->steps[index]);
  if (place >= op->extents.count || op->extents.count <= 2)
    return false;
  int letter = (unsigned char)op->letters[place];
  drop_letter(spec, index, (char)tolower(letter));
  drop_letter(spec, index, (char)toupper(letter));
  if (op->kind == PC_OP_GENERIC)
    return true;
  op->kind = pc_contraction_named(op->layout);
  return op->kind != PC_OP_GENERIC;
}

static void drop_axes(const pc_drafts *drafts, int index) {
  pc_try_each_dim(drafts, drop_axis, index);
}

static void list_knobs(pc_knobs *knobs, const pc_step *step) {
  pc_contraction_spec *op = pc_contraction_of(step);
  PC_ADD_KNOBS(knobs, 1, &op->strides, &op->dilations, &op->extents);
  PC_ADD_KNOBS(knobs, 0, &op->slack);
}

static void retype(pc_case_spec *spec, pc_step *step) {
  step->dtype = pc_accumulator_of(step->dtype);
  spec->steps[step->operands[PC_INIT_OPERAND]].dtype = step->dtype;
}

static void fit_data(const pc_case_spec *spec, const pc_step *step, pc_filler *filler) {
  const pc_contraction_spec *op = pc_contraction_of(step);
  int image = step->source;
  while (spec->steps[image].family)
    image = spec->steps[image].source;
  const int operands[] = {image, step->operands[PC_FILTER_OPERAND],
                          step->operands[PC_INIT_OPERAND]};
  // A kernel may skip the padding, or multiply it by the filter. That must be finite for both.
  bool spares_filter = filler->style == PC_FILL_SPECIAL && image != step->source;
  filler->singled = PC_BIT(operands[spec->turn == 1 && spares_filter ? 0 : spec->turn]);
  int64_t terms = 1;
  for (int i = 0; i < op->extents.count; i++)
    if (!strchr(strrchr(op->layout, ' '), op->letters[i]))
      terms = pc_saturate_index((__int128)terms * op->extents.at[i]);
  // Such a sum may wrap, so full-width data is of use too.
  if (spec->steps[image].dtype == PC_I8 && filler->style != PC_FILL_PRECISE)
    pc_fit_filler_to_i8(filler, terms, false);
  if (!pc_dtype_is_float(step->dtype))
    return;
  pc_dtype partial = pc_partial_sum_dtype(spec->math, spec->steps[image].dtype, step->dtype);
  pc_fit_filler(filler, pc_min(terms, INT32_MAX), 2, pc_dtype_precision(partial));
}

static bool owns(const pc_op *op) { return op->structured && op->structured->is_multiply_add; }

static uint64_t classify(const pc_descriptor *descriptor, uint64_t traits, pc_classes *classes) {
  const pc_conv_desc *op = &descriptor->conv;
  const int64_t *positions = op->output.shape + 3, *taps = op->filter.shape + 3;
  pc_classify_source(classes, PC_ENTRY_conv, &op->input);
  // Each type has arithmetic of its own.
  pc_add_class(classes, pc_class_id(PC_ENTRY_conv, PC_FIRST_DTYPE + (int)op->input.dtype));
  for (int i = 0; i < PC_CONV_SPATIAL; i++) {
    bool has_room = op->input.shape[3 + i] > 1;
    pc_add_edge_if(classes, PC_ENTRY_conv, PC_STEPS_OVER_INPUT,
                   has_room && op->strides[i] > 1 && positions[i] > 1);
    pc_add_edge_if(classes, PC_ENTRY_conv, PC_SPREADS_TAPS,
                   has_room && op->dilations[i] > 1 && taps[i] > 1);
  }
  return traits & pc_unused_steps(positions, op->strides, taps, op->dilations, PC_CONV_SPATIAL);
}

static void note_ranges(const pc_case_spec *spec, const pc_step *step, pc_ranges *ranges) {
  const pc_contraction_spec *op = pc_contraction_of(step);
  const char *filter = strchr(op->layout, ' ') + 1, *output = strrchr(op->layout, ' ');
  const pc_step *image = &spec->steps[step->source];
  pc_range_row *row = pc_family_ranges(ranges, PC_FAMILY_CONV);
  int64_t products[PC_PARAMETER_COUNT];
  for (pc_parameter id = 0; id < PC_PARAMETER_COUNT; id++)
    products[id] = 1;
  for (int i = 0; i < op->extents.count; i++) {
    char letter = op->letters[i];
    bool is_in_image = memchr(op->layout, letter, (size_t)(filter - op->layout)),
         is_in_filter = memchr(filter, letter, (size_t)(output - filter));
    pc_parameter role = !strchr(output, letter) ? PC_PARAM_DEPTH
                        : !is_in_filter         ? PC_PARAM_POSITIONS
                        : is_in_image           ? PC_PARAM_GROUPS
                                                : PC_PARAM_FILTERS_PER_GROUP;
    products[role] *= op->extents.at[i];
    if (!isupper((unsigned char)letter)) {
      products[PC_PARAM_CHANNELS_PER_GROUP] *= role == PC_PARAM_DEPTH ? op->extents.at[i] : 1;
      products[PC_PARAM_BATCH] *= role == PC_PARAM_POSITIONS && is_in_image ? op->extents.at[i] : 1;
      continue;
    }
    ptrdiff_t dim = strchr(op->layout, letter) - op->layout;
    bool is_padded = image->family == &pc_pad_family;
    pc_note_value(row, PC_PARAM_SIZE,
                  (is_padded ? &spec->steps[image->source] : image)->shape.at[dim]);
    pc_note_value(row, PC_PARAM_WINDOW, op->extents.at[i]);
    pc_note_value(row, PC_PARAM_STRIDE, op->strides.at[i]);
    pc_note_value(row, PC_PARAM_DILATION, op->dilations.at[i]);
    pc_note_value(row, PC_PARAM_PADDING, is_padded ? pc_pad_of(image)->low.at[dim] : 0);
    pc_note_value(row, PC_PARAM_PADDING_HIGH, is_padded ? pc_pad_of(image)->high.at[dim] : 0);
  }
  pc_note_value(row, PC_PARAM_DTYPE, image->dtype);
  PC_FOR_EACH_PARAMETER (id, PC_PARAM(BATCH) | PC_PARAM(GROUPS) | PC_PARAM(CHANNELS_PER_GROUP) |
                                 PC_PARAM(FILTERS_PER_GROUP) | PC_PARAM(POSITIONS) |
                                 PC_PARAM(DEPTH))
    pc_note_value(row, (int)id, products[id]);
}

const pc_family_table pc_conv_family = {
    .id = PC_FAMILY_CONV,
    .name = "conv",
    .entries = 1U << PC_ENTRY_conv,
    .weight = 4,
    .has_rewrites = true,
    .absorbs_pad = true,
    .unshrunk_traits = PC_BIT(PC_PERMUTED_K),
    .long_dim_order = {[PC_LONG_BATCH] = 4,
                       [PC_LONG_INNER] = 6,
                       [PC_LONG_FEATURE] = 8,
                       [PC_LONG_CHANNEL] = 10,
                       [PC_LONG_OUTER] = 12,
                       [PC_LONG_GROUP] = 14},
    .draw = pc_draw_conv,
    .infer_shapes = infer_contraction,
    .emit = pc_contraction_to_ir,
    .owns = owns,
    .lift = pc_contraction_from_ir,
    .list_knobs = list_knobs,
    .note_ranges = note_ranges,
    .classify = classify,
    .nodes = &pc_conv_nodes,
    .dtypes = pc_conv_dtypes,
    .fit_data = fit_data,
    .retype = retype,
    .moves[PC_DROP_DIMS] = drop_axes,
};
