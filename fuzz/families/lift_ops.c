// Im2cols, contractions and transfers.
#include "fuzz/families/lifter.h"
#include "interp/ir/structured.h"

#include <ctype.h>

static pc_numbers lift_ints(const pc_op *op, const char *name) {
  const pc_attr *list = pc_op_ints(op, name);
  return pc_numbers_of(list->ints, list->count);
}

static void lift_tile(pc_lifter *lifter, const pc_op *op, pc_step *step) {
  pc_im2col_spec *drawn = &step->im2col;
  pc_numbers low = pc_lift_list(lifter, op, PC_IM2COL_OUTPUT_PAD_LOW, "static_output_pad_low");
  pc_numbers high = pc_lift_list(lifter, op, PC_IM2COL_OUTPUT_PAD_HIGH, "static_output_pad_high");
  drawn->has_output_padding = low.count > 0;
  drawn->lengths = pc_lift_list(lifter, op, PC_IM2COL_OFFSETS, "static_offsets");
  drawn->starts = pc_numbers_filled(0, drawn->sizes.count);
  for (int c = 0, first = 0; c < drawn->lengths.count; c++) {
    int a = pc_numbers_find(&drawn->output_perm, c);
    int digits = pc_op_attr(op, "static_output_sizes")->items[c]->count;
    pc_numbers_append(&drawn->digit_counts, digits, PC_STATIC);
    pc_numbers_append(&drawn->output_low, pc_max(low.at[a], 0), low.forms[a]);
    pc_numbers_append(&drawn->output_high, pc_max(high.at[a], 0), high.forms[a]);
    int64_t total = pc_shape_count(drawn->sizes.at + first, digits);
    int64_t start = drawn->lengths.at[c] + drawn->output_low.at[c];
    int64_t count = step->shape.at[a] - drawn->output_low.at[c] - drawn->output_high.at[c];
    drawn->lengths.at[c] =
        start + count == total && (count > 0 || total == 0) ? PC_TO_THE_END : count;
    if (total > 0)
      pc_position_at(pc_floor_mod(start, total), drawn->sizes.at + first, digits,
                     drawn->starts.at + first);
    first += digits;
  }
}

void pc_lift_im2col(pc_lifter *lifter, const pc_op *op) {
  pc_step *step =
      pc_lift_step(lifter, PC_STEP_IM2COL, pc_lift_operand(lifter, pc_operand(op, PC_IM2COL_INPUT)),
                   pc_result(op));
  if (!step)
    return;
  pc_numbers input = step->shape;
  pc_im2col_spec *drawn = &step->im2col;
  step->shape = pc_lift_shape(lifter, pc_operand(op, PC_IM2COL_OUTPUT));
  drawn->batch_pos = lift_ints(op, "batch_pos");
  drawn->m_pos = lift_ints(op, "m_pos");
  drawn->k_pos = lift_ints(op, "k_pos");
  drawn->k_perm = lift_ints(op, "input_k_perm");
  drawn->output_perm = lift_ints(op, "output_perm");
  drawn->strides = lift_ints(op, "strides");
  drawn->dilations = lift_ints(op, "dilations");
  drawn->kernel_size = pc_lift_list(lifter, op, PC_IM2COL_KERNEL_SIZE, "static_kernel_size");
  drawn->sizes = pc_lift_list(lifter, op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes");
  drawn->input_low = pc_lift_list(lifter, op, PC_IM2COL_INPUT_PAD_LOW, "static_input_pad_low");
  drawn->input_high = pc_lift_list(lifter, op, PC_IM2COL_INPUT_PAD_HIGH, "static_input_pad_high");
  drawn->has_input_padding = drawn->input_low.count > 0;
  drawn->input_low.count = drawn->input_high.count = input.count;
  for (int d = 0; d < input.count; d++)
    pc_numbers_append(&drawn->slack,
                      drawn->input_low.at[d] + input.at[d] + drawn->input_high.at[d] -
                          pc_im2col_reach(drawn, d),
                      PC_STATIC);
  drawn->has_pad_value = pc_operand(op, PC_IM2COL_PAD_VALUE) != NULL;
  if (drawn->has_pad_value)
    pc_lift_padding(lifter, pc_operand(op, PC_IM2COL_PAD_VALUE), step);
  lift_tile(lifter, op, step);
}

// A named op keeps its layout; any other gets a letter for each axis.
static void spell_layout(const pc_op *op, const pc_conv_form *form, const pc_step *const *operands,
                         char letters[3][PC_MAX_RANK + 1]) {
  const char *named = pc_named_op_layout(op->kind);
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

void pc_lift_contraction(pc_lifter *lifter, const pc_op *op) {
  pc_conv_form form;
  if (!pc_match_conv(op->structured, &form) || op->structured->loop_count > PC_MAX_INDICES) {
    pc_lift_fail(lifter, "a contraction's loops are not those of a convolution");
    return;
  }
  int image = pc_lift_operand(lifter, op->structured->operands[form.image]);
  int filter = pc_lift_operand(lifter, op->structured->operands[form.filter]);
  int start = pc_lift_operand(lifter, op->structured->operands[2]);
  pc_step *step = pc_lift_step(lifter, PC_STEP_CONTRACTION, start, pc_result(op));
  if (!step)
    return;
  const pc_step *steps = lifter->spec->steps;
  const pc_step *operands[] = {&steps[image], &steps[filter], &steps[start]};
  pc_contraction_spec *drawn = &step->contraction;
  step->source = image;
  *drawn = (pc_contraction_spec){op->kind, .filter = filter, .start = start};
  char letters[3][PC_MAX_RANK + 1] = {0};
  spell_layout(op, &form, operands, letters);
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
}

static void lift_mask(pc_lifter *lifter, const pc_value *mask, pc_transfer_spec *drawn) {
  const pc_view *argument = pc_lift_argument(lifter, mask);
  pc_op_kind kind = mask->op ? mask->op->kind : PC_OP_KIND_COUNT;
  pc_numbers bounds = {0};
  pc_view lanes = {0};
  if (kind == PC_OP_CREATE_MASK || kind == PC_OP_CONSTANT_MASK) {
    drawn->mask = kind == PC_OP_CREATE_MASK ? PC_CREATED_MASK : PC_CONSTANT_MASK;
    bounds = kind == PC_OP_CREATE_MASK ? pc_lift_values(lifter, &mask->op->operands[0])
                                       : lift_ints(mask->op, "mask_dim_sizes");
  } else if (argument || kind == PC_OP_CONSTANT) {
    drawn->mask = argument ? PC_ARGUMENT_MASK : PC_DENSE_MASK;
    lanes = argument ? *argument : pc_attr_view(pc_op_attr(mask->op, "value"));
  } else {
    pc_lift_fail(lifter, "a mask is computed");
  }
  drawn->scattered = (pc_view){lanes.data, PC_I1, drawn->starts.count, {0}, {0}};
  int used = 0;
  for (int d = 0; d < drawn->starts.count; d++) {
    bool is_walked = pc_numbers_find(&drawn->memory_dims, d) >= 0;
    pc_numbers_append(&drawn->bounds, is_walked ? bounds.at[used] : 1,
                      is_walked ? bounds.forms[used] : PC_STATIC);
    drawn->scattered.shape[d] = is_walked ? lanes.shape[used] : 1;
    drawn->scattered.strides[d] = is_walked ? lanes.strides[used++] : 0;
  }
  pc_numbers_append(&drawn->bounds, used ? 1 : bounds.at[0], used ? PC_STATIC : bounds.forms[0]);
}

void pc_lift_transfer(pc_lifter *lifter, const pc_op *op, const pc_op *wrapper) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  bool is_read = op->kind == PC_OP_TRANSFER_READ;
  const pc_op *outer = wrapper ? wrapper : op;
  pc_step *step = pc_lift_step(lifter, is_read ? PC_STEP_READ : PC_STEP_WRITE,
                               pc_lift_operand(lifter, parts.memory),
                               outer->results.count ? pc_result(outer) : parts.memory);
  if (!step)
    return;
  pc_transfer_spec *drawn = &step->transfer;
  const pc_type *vector = parts.vector->type;
  int memory_dims[PC_MAX_MAP_SIZE];
  pc_map_as_dims(pc_op_attr(op, "permutation_map")->map, memory_dims);
  drawn->lanes = pc_numbers_of(vector->shape, vector->rank);
  for (int j = 0; j < vector->rank; j++) {
    pc_numbers_append(&drawn->memory_dims, memory_dims[j], PC_STATIC);
    pc_numbers_append(&drawn->in_bounds, (int64_t)pc_op_attr(op, "in_bounds")->items[j]->bits,
                      PC_STATIC);
  }
  drawn->starts = pc_lift_values(lifter, &parts.indices);
  drawn->vector = is_read ? PC_NO_STEP : pc_lifted(lifter, parts.vector);
  if (is_read)
    pc_lift_padding(lifter, parts.padding, step);
  drawn->mask_is_region = wrapper != NULL;
  drawn->has_passthru = wrapper && pc_operand(wrapper, 1);
  if (wrapper || parts.mask)
    lift_mask(lifter, wrapper ? pc_operand(wrapper, 0) : parts.mask, drawn);
}
