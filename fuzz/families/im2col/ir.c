// To IR and back.
#include "fuzz/families/ir.h"
#include "fuzz/families/im2col/im2col.h"

static void set_ints(pc_emitter *emitter, pc_op *op, const char *name, const pc_numbers *numbers) {
  pc_attrs_set(emitter->arena, &op->attrs, name,
               pc_attr_ints(emitter->arena, numbers->at, numbers->count));
}

static void set_list(pc_emitter *emitter, pc_op *op, int group, const char *name,
                     const pc_numbers *numbers) {
  pc_indices indices = pc_emitter_indices(emitter, numbers);
  pc_op_set_indices(emitter->arena, op, group, name, &indices);
}

static void set_tile(pc_emitter *emitter, pc_op *op, const pc_im2col_spec *drawn) {
  pc_numbers offsets = drawn->lengths, low = {0}, high = {0};
  int size_counts[PC_MAX_RANK];
  for (int i = 0; i < offsets.count; i++) {
    int64_t count, c = drawn->output_perm.at[i];
    pc_im2col_tile(drawn, i, &offsets.at[i], &count);
    offsets.at[i] -= drawn->output_low.at[i];
    size_counts[i] = (int)drawn->size_counts.at[i];
    pc_numbers_append(&low, drawn->output_low.at[c], drawn->output_low.forms[c]);
    pc_numbers_append(&high, drawn->output_high.at[c], drawn->output_high.forms[c]);
  }
  set_list(emitter, op, PC_IM2COL_OFFSETS, "static_offsets", &offsets);
  pc_indices sizes = pc_emitter_indices(emitter, &drawn->sizes);
  pc_op_set_nested_indices(emitter->arena, op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes",
                           &sizes, size_counts, offsets.count);
  if (drawn->has_output_padding) {
    set_list(emitter, op, PC_IM2COL_OUTPUT_PAD_LOW, "static_output_pad_low", &low);
    set_list(emitter, op, PC_IM2COL_OUTPUT_PAD_HIGH, "static_output_pad_high", &high);
  }
}

pc_value *pc_im2col_to_ir(pc_emitter *emitter, const pc_step *step) {
  pc_arena *arena = emitter->arena;
  const pc_im2col_spec *drawn = pc_im2col_of(step);
  pc_op *op = pc_op_create(arena, PC_OP_IM2COL, PC_NO_LOCATION);
  pc_value *empty = pc_emitter_empty(emitter, step->dtype, &step->shape);
  pc_values_append(arena, &op->operands[PC_IM2COL_INPUT], emitter->values[step->source]);
  pc_values_append(arena, &op->operands[PC_IM2COL_OUTPUT], empty);
  set_ints(emitter, op, "batch_pos", &drawn->batch_pos);
  set_ints(emitter, op, "dilations", &drawn->dilations);
  set_ints(emitter, op, "input_k_perm", &drawn->k_perm);
  set_ints(emitter, op, "k_pos", &drawn->k_pos);
  set_ints(emitter, op, "m_pos", &drawn->m_pos);
  set_ints(emitter, op, "output_perm", &drawn->output_perm);
  set_ints(emitter, op, "strides", &drawn->strides);
  set_list(emitter, op, PC_IM2COL_KERNEL_SIZE, "static_kernel_size", &drawn->kernel_size);
  set_tile(emitter, op, drawn);
  if (drawn->has_input_padding) {
    set_list(emitter, op, PC_IM2COL_INPUT_PAD_LOW, "static_input_pad_low", &drawn->input_low);
    set_list(emitter, op, PC_IM2COL_INPUT_PAD_HIGH, "static_input_pad_high", &drawn->input_high);
  }
  if (drawn->has_input_padding || drawn->has_output_padding || drawn->has_pad_value)
    pc_values_append(arena, &op->operands[PC_IM2COL_PAD_VALUE], pc_emitter_padding(emitter, step));
  pc_block_insert(emitter->builder.block, NULL, op);
  return pc_op_add_result(arena, op, empty->type);
}

static void lift_tile(pc_lifter *lifter, const pc_op *op, pc_step *step) {
  pc_im2col_spec *drawn = pc_im2col_of(step);
  pc_numbers low = pc_lift_list(lifter, op, PC_IM2COL_OUTPUT_PAD_LOW, "static_output_pad_low");
  pc_numbers high = pc_lift_list(lifter, op, PC_IM2COL_OUTPUT_PAD_HIGH, "static_output_pad_high");
  drawn->has_output_padding = low.count > 0;
  drawn->lengths = pc_lift_list(lifter, op, PC_IM2COL_OFFSETS, "static_offsets");
  drawn->starts = pc_numbers_filled(0, drawn->sizes.count);
  for (int c = 0, first = 0; c < drawn->lengths.count; c++) {
    int a = pc_numbers_find(&drawn->output_perm, c);
    int entries = pc_op_list(op, PC_IM2COL_OUTPUT_SIZES)->items[c]->count;
    pc_numbers_append(&drawn->size_counts, entries, PC_STATIC);
    pc_numbers_append(&drawn->output_low, pc_max(low.at[a], 0), low.forms[a]);
    pc_numbers_append(&drawn->output_high, pc_max(high.at[a], 0), high.forms[a]);
    int64_t total = pc_shape_count(drawn->sizes.at + first, entries);
    int64_t start = drawn->lengths.at[c] + drawn->output_low.at[c];
    int64_t count = step->shape.at[a] - drawn->output_low.at[c] - drawn->output_high.at[c];
    drawn->lengths.at[c] =
        start + count == total && (count > 0 || total == 0) ? PC_TO_THE_END : count;
    if (total > 0)
      pc_position_at(pc_floor_mod(start, total), drawn->sizes.at + first, entries,
                     drawn->starts.at + first);
    first += entries;
  }
}

bool pc_im2col_from_ir(pc_lifter *lifter, const pc_op *op) {
  if (!op->results.count)
    return false;
  pc_step *step =
      pc_lift_step(lifter, &pc_im2col_family,
                   pc_lift_operand(lifter, pc_operand(op, PC_IM2COL_INPUT)), pc_result(op));
  if (!step)
    return true;
  pc_numbers input = step->shape;
  pc_im2col_spec *drawn = pc_im2col_of(step);
  step->shape = pc_lift_shape(lifter, pc_operand(op, PC_IM2COL_OUTPUT));
  drawn->batch_pos = pc_lift_ints(op, PC_IM2COL_BATCH_POS);
  drawn->m_pos = pc_lift_ints(op, PC_IM2COL_M_POS);
  drawn->k_pos = pc_lift_ints(op, PC_IM2COL_K_POS);
  drawn->k_perm = pc_lift_ints(op, PC_IM2COL_INPUT_K_PERM);
  drawn->output_perm = pc_lift_ints(op, PC_IM2COL_OUTPUT_PERM);
  drawn->strides = pc_lift_ints(op, PC_IM2COL_STRIDES);
  drawn->dilations = pc_lift_ints(op, PC_IM2COL_DILATIONS);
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
  return true;
}
