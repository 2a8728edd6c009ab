#include "gpu/lower/im2col_op.h"

#include <inttypes.h>

// The low list, then the high one.
static const char *const input_pad_names[] = {"static_input_pad_low", "static_input_pad_high"};
static const char *const output_pad_names[] = {"static_output_pad_low", "static_output_pad_high"};

// The limit is what lets a few offsets and pads be added without overflow.
static void require_within_limit(const pc_rewriter *rewriter, const pc_im2col *im2col) {
  const pc_index_expr *lists[] = {im2col->offsets, im2col->input_pads.low, im2col->input_pads.high,
                                  im2col->output_pads.low, im2col->output_pads.high};
  for (int i = 0; i < PC_COUNT_OF(lists); i++)
    for (int d = 0; d < PC_MAX_RANK; d++)
      if (!pc_within_index_limit(lists[i][d].constant))
        pc_refuse(rewriter, "an offset or pad of %" PRId64 " is past the limit of 2^60",
                  lists[i][d].constant);
}

static void read_margins(const pc_op *op, int group, const char *const *names,
                         pc_margins *margins) {
  pc_read_exprs(op, group, names[0], margins->low);
  pc_read_exprs(op, group + 1, names[1], margins->high);
}

pc_im2col pc_read_im2col(const pc_rewriter *rewriter, const pc_op *op) {
  pc_im2col im2col = {.op = op,
                      .input = pc_operand(op, PC_IM2COL_INPUT),
                      .output = pc_operand(op, PC_IM2COL_OUTPUT),
                      .pad_value = pc_operand(op, PC_IM2COL_PAD_VALUE)};
  pc_require_tensor(rewriter, im2col.output);
  pc_index_expr canonical[PC_MAX_RANK];
  int rank = pc_read_exprs(op, PC_IM2COL_OFFSETS, "static_offsets", canonical);
  for (int a = 0; a < rank; a++)
    im2col.offsets[a] = canonical[pc_op_ints(op, "output_perm")->ints[a]];
  read_margins(op, PC_IM2COL_INPUT_PAD_LOW, input_pad_names, &im2col.input_pads);
  read_margins(op, PC_IM2COL_OUTPUT_PAD_LOW, output_pad_names, &im2col.output_pads);
  require_within_limit(rewriter, &im2col);
  return im2col;
}

// Margins that are all 0 become two empty lists.
static void emit_margins(pc_rewriter *rewriter, const pc_margins *margins, int rank,
                         pc_indices *lists) {
  bool is_zero = true;
  for (int d = 0; d < rank; d++)
    is_zero &= pc_is(margins->low[d], 0) && pc_is(margins->high[d], 0);
  lists[0] = pc_emit_indices(rewriter, margins->low, is_zero ? 0 : rank);
  lists[1] = pc_emit_indices(rewriter, margins->high, is_zero ? 0 : rank);
}

static void set_operand(pc_arena *arena, pc_op *op, int group, pc_value *value) {
  op->operands[group] = (pc_values){0};
  if (value)
    pc_values_append(arena, &op->operands[group], value);
}

pc_value *pc_emit_im2col(pc_rewriter *rewriter, const pc_im2col *im2col) {
  require_within_limit(rewriter, im2col);
  int rank = im2col->output->type->rank;
  pc_indices offsets = {.count = rank}, input_pads[2], output_pads[2];
  for (int a = 0; a < rank; a++) {
    int64_t canonical = pc_op_ints(im2col->op, "output_perm")->ints[a];
    offsets.items[canonical] = pc_emit_index(rewriter, im2col->offsets[a]);
  }
  emit_margins(rewriter, &im2col->input_pads, im2col->input->type->rank, input_pads);
  emit_margins(rewriter, &im2col->output_pads, rank, output_pads);

  pc_arena *arena = rewriter->arena;
  pc_op *op = pc_copy_op(pc_here(rewriter), im2col->op);
  set_operand(arena, op, PC_IM2COL_INPUT, im2col->input);
  set_operand(arena, op, PC_IM2COL_OUTPUT, im2col->output);
  set_operand(arena, op, PC_IM2COL_PAD_VALUE, im2col->pad_value);
  pc_op_set_indices(arena, op, PC_IM2COL_OFFSETS, "static_offsets", &offsets);
  for (int side = 0; side < 2; side++) {
    pc_op_set_indices(arena, op, PC_IM2COL_INPUT_PAD_LOW + side, input_pad_names[side],
                      &input_pads[side]);
    pc_op_set_indices(arena, op, PC_IM2COL_OUTPUT_PAD_LOW + side, output_pad_names[side],
                      &output_pads[side]);
  }
  pc_result(op)->type = im2col->output->type;
  return pc_result(op);
}

bool pc_im2col_may_pad(const pc_rewriter *rewriter, const pc_im2col *im2col) {
  return pc_margins_may_pad(rewriter, &im2col->input_pads) ||
         pc_margins_may_pad(rewriter, &im2col->output_pads);
}
