// To IR and back.
#include "fuzz/families/ir.h"
#include "fuzz/families/conv/conv.h"
#include "interp/ir/structured.h"

#include <ctype.h>

pc_value *pc_contraction_to_ir(pc_emitter *emitter, const pc_step *step) {
  pc_arena *arena = emitter->arena;
  const pc_contraction_spec *drawn = pc_contraction_of(step);
  pc_value *operands[] = {emitter->values[step->source],
                          emitter->values[step->operands[PC_FILTER_OPERAND]],
                          emitter->values[step->operands[PC_INIT_OPERAND]]};
  int64_t strides[PC_MAX_RANK] = {0}, dilations[PC_MAX_RANK] = {0};
  int windows = 0;
  for (const char *letter = drawn->layout; *letter != ' '; letter++) {
    if (isupper((unsigned char)*letter)) {
      ptrdiff_t i = strchr(drawn->letters, *letter) - drawn->letters;
      strides[windows] = drawn->strides.at[i];
      dilations[windows++] = drawn->dilations.at[i];
    }
  }
  if (drawn->kind == PC_OP_GENERIC) {
    pc_structured loops = {0};
    pc_derive_layout_maps(arena, drawn->layout, strides, dilations, &loops);
    return pc_build_generic_contraction(&emitter->builder, &loops, operands);
  }
  pc_value *result = pc_emitter_named(emitter, drawn->kind, operands, 3);
  if (pc_op_is(drawn->kind, PC_STRIDED)) {
    const pc_type *type = pc_shaped_type(arena, PC_TENSOR, PC_I64, 1, (int64_t[]){windows});
    pc_attrs_set(arena, &result->op->attrs, "dilations",
                 pc_attr_dense(arena, type, dilations, windows));
    pc_attrs_set(arena, &result->op->attrs, "strides",
                 pc_attr_dense(arena, type, strides, windows));
  }
  return result;
}

// A named op keeps its layout; any other gets a letter for each axis.
static void name_axes(const pc_op *op, const pc_conv_form *form, const pc_step *const *operands,
                      char letters[3][PC_MAX_RANK + 1]) {
  const char *named = pc_op_is(op->kind, PC_CONTRACTION) ? pc_named_op_layout(op->kind) : NULL;
  for (int operand = 0; operand < 3; operand++) {
    for (int i = 0; i < form->axis_count; i++) {
      const pc_conv_axis *axis = &form->axes[i];
      int dim = axis->dims[operand],
          first = axis->role == PC_ROLE_SPATIAL && operand < 2 ? 'A' : 'a';
      if (dim >= 0)
        letters[operand][dim] = (char)(named ? named[dim] : first + i);
    }
    if (named)
      named += operands[operand]->shape.count + 1;
  }
}

static void add_letter(pc_contraction_spec *drawn, char letter, int64_t extent,
                       const pc_conv_axis *axis) {
  bool is_window = isupper((unsigned char)letter);
  drawn->letters[drawn->extents.count] = letter;
  pc_numbers_append(&drawn->extents, extent, PC_STATIC);
  pc_numbers_append(&drawn->strides, is_window ? axis->stride : 1, PC_STATIC);
  pc_numbers_append(&drawn->dilations, is_window ? axis->dilation : 1, PC_STATIC);
  pc_numbers_append(&drawn->slack, 0, PC_STATIC);
}

bool pc_contraction_from_ir(pc_lifter *lifter, const pc_op *op) {
  if (!op->results.count || op->kind == PC_OP_CONTRACT)
    return false;
  pc_conv_form form;
  if (!pc_match_conv(op->structured, &form) || op->structured->loop_count > PC_MAX_INDICES) {
    pc_lift_fail(lifter, "a contraction's loops are not those of a convolution");
    return true;
  }
  int image = pc_lift_operand(lifter, op->structured->operands[form.image]);
  int filter = pc_lift_operand(lifter, op->structured->operands[form.filter]);
  int start = pc_lift_operand(lifter, op->structured->operands[2]);
  pc_step *step = pc_lift_step(lifter, &pc_conv_family, start, pc_result(op));
  if (!step)
    return true;
  const pc_step *steps = lifter->spec->steps;
  const pc_step *operands[] = {&steps[image], &steps[filter], &steps[start]};
  pc_contraction_spec *drawn = pc_contraction_of(step);
  step->source = image;
  step->operands[PC_FILTER_OPERAND] = filter;
  step->operands[PC_INIT_OPERAND] = start;
  drawn->kind = op->kind;
  char letters[3][PC_MAX_RANK + 1] = {0};
  name_axes(op, &form, operands, letters);
  snprintf(drawn->layout, sizeof drawn->layout, "%s %s %s", letters[0], letters[1], letters[2]);
  for (const pc_conv_axis *axis = form.axes; axis < form.axes + form.axis_count; axis++)
    for (int operand = 1; operand < 3; operand++)
      if (axis->dims[operand] >= 0 &&
          !strchr(drawn->letters, letters[operand][axis->dims[operand]]))
        add_letter(drawn, letters[operand][axis->dims[operand]],
                   operands[operand]->shape.at[axis->dims[operand]], axis);
  pc_numbers reach = pc_contraction_shape(drawn, 0);
  for (int d = 0; d < reach.count; d++)
    drawn->slack.at[strchr(drawn->letters, letters[0][d]) - drawn->letters] =
        operands[0]->shape.at[d] - reach.at[d];
  return true;
}
