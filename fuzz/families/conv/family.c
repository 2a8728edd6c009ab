// The table, the shapes and the shrink moves of convolutions.
#include "fuzz/families/conv/conv.h"
#include "fuzz/families/coverage.h"
#include "fuzz/families/moves.h"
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
  for (op->kind = 0; op->kind < PC_OP_KIND_COUNT; op->kind++)
    if (pc_op_is(op->kind, PC_CONTRACTION) && strcmp(pc_named_op_layout(op->kind), op->layout) == 0)
      return true;
  return false;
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
  if (!pc_dtype_is_float(step->dtype))
    return;
  int64_t terms = 1;
  for (int i = 0; i < op->extents.count; i++)
    if (!strchr(strrchr(op->layout, ' '), op->letters[i]))
      terms = pc_saturate_index((__int128)terms * op->extents.at[i]);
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
    .classify = classify,
    .nodes = &pc_conv_nodes,
    .dtypes = pc_conv_dtypes,
    .fit_data = fit_data,
    .retype = retype,
    .moves[PC_DROP_DIMS] = drop_axes,
};
