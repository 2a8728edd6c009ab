// Pads, im2cols and contractions.
#include "fuzz/families/emitter.h"
#include "interp/ir/structured.h"

#include <ctype.h>

static pc_value *emit_padding(pc_emitter *emitter, const pc_step *step) {
  return pc_spell_scalar(emitter, step->dtype, step->pad_bits, step->pad_form);
}

// IREE refuses a negative amount that is static.
static pc_indices emit_pad_amounts(pc_emitter *emitter, pc_numbers amounts) {
  for (int d = 0; d < amounts.count; d++)
    if (amounts.at[d] < 0 && amounts.forms[d] == PC_STATIC)
      amounts.forms[d] = PC_CONSTANT_OP;
  return pc_spell_indices(emitter, &amounts);
}

pc_value *pc_spell_pad(pc_emitter *emitter, const pc_step *step) {
  pc_value *padding = emit_padding(emitter, step);
  pc_indices low = emit_pad_amounts(emitter, step->pad.low);
  pc_indices high = emit_pad_amounts(emitter, step->pad.high);
  return pc_build_pad(&emitter->builder, emitter->values[step->source], &low, &high, padding);
}

static void set_ints(pc_emitter *emitter, pc_op *op, const char *name, const pc_numbers *numbers) {
  pc_attrs_set(emitter->arena, &op->attrs, name,
               pc_attr_ints(emitter->arena, numbers->at, numbers->count));
}

static void set_list(pc_emitter *emitter, pc_op *op, int group, const char *name,
                     const pc_numbers *numbers) {
  pc_indices indices = pc_spell_indices(emitter, numbers);
  pc_op_set_indices(emitter->arena, op, group, name, &indices);
}

static void set_tile(pc_emitter *emitter, pc_op *op, const pc_im2col_spec *drawn) {
  pc_numbers offsets = drawn->lengths, low = {0}, high = {0};
  int digit_counts[PC_MAX_RANK];
  for (int i = 0; i < offsets.count; i++) {
    int64_t count, c = drawn->output_perm.at[i];
    pc_im2col_tile(drawn, i, &offsets.at[i], &count);
    offsets.at[i] -= drawn->output_low.at[i];
    digit_counts[i] = (int)drawn->digit_counts.at[i];
    pc_numbers_append(&low, drawn->output_low.at[c], drawn->output_low.forms[c]);
    pc_numbers_append(&high, drawn->output_high.at[c], drawn->output_high.forms[c]);
  }
  set_list(emitter, op, PC_IM2COL_OFFSETS, "static_offsets", &offsets);
  pc_indices sizes = pc_spell_indices(emitter, &drawn->sizes);
  pc_op_set_nested_indices(emitter->arena, op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes",
                           &sizes, digit_counts, offsets.count);
  if (drawn->has_output_padding) {
    set_list(emitter, op, PC_IM2COL_OUTPUT_PAD_LOW, "static_output_pad_low", &low);
    set_list(emitter, op, PC_IM2COL_OUTPUT_PAD_HIGH, "static_output_pad_high", &high);
  }
}

pc_value *pc_spell_im2col(pc_emitter *emitter, const pc_step *step) {
  pc_arena *arena = emitter->arena;
  const pc_im2col_spec *drawn = &step->im2col;
  pc_op *op = pc_op_create(arena, PC_OP_IM2COL, PC_NO_LOCATION);
  pc_value *empty = pc_spell_empty(emitter, step->dtype, &step->shape);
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
    pc_values_append(arena, &op->operands[PC_IM2COL_PAD_VALUE], emit_padding(emitter, step));
  pc_block_insert(emitter->builder.block, NULL, op);
  return pc_op_add_result(arena, op, empty->type);
}

static pc_value *build_named(pc_emitter *emitter, pc_op_kind kind, pc_value *const *operands,
                             int count) {
  pc_op *op = pc_build(&emitter->builder, kind);
  for (int i = 0; i < count; i++)
    pc_values_append(emitter->arena, &op->operands[i == count - 1], operands[i]);
  return pc_op_add_result(emitter->arena, op, operands[count - 1]->type);
}

pc_value *pc_spell_zeros(pc_emitter *emitter, const pc_step *step) {
  pc_value *zero = emit_padding(emitter, step);
  pc_value *empty = pc_spell_empty(emitter, step->dtype, &step->shape);
  return build_named(emitter, PC_OP_FILL, (pc_value *[]){zero, empty}, 2);
}

pc_value *pc_spell_contraction(pc_emitter *emitter, const pc_step *step) {
  pc_arena *arena = emitter->arena;
  const pc_contraction_spec *drawn = &step->contraction;
  pc_value *operands[] = {emitter->values[step->source], emitter->values[drawn->filter],
                          emitter->values[drawn->start]};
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
  pc_value *result = build_named(emitter, drawn->kind, operands, 3);
  if (drawn->kind > PC_OP_CONV_3D) {
    const pc_type *type = pc_shaped_type(arena, PC_TENSOR, PC_I64, 1, (int64_t[]){windows});
    pc_attrs_set(arena, &result->op->attrs, "dilations",
                 pc_attr_dense(arena, type, dilations, windows));
    pc_attrs_set(arena, &result->op->attrs, "strides",
                 pc_attr_dense(arena, type, strides, windows));
  }
  return result;
}
