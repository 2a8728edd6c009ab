// linalg.softmax, in the four steps that its definition lists: the largest element, the
// exponentials of the differences from it, their sum, and the quotients.
#include "interp/text/shorthand/shorthand.h"

#include <math.h>

typedef struct softmax {
  pc_builder builder;
  pc_value *input;
  int dim;
  const pc_map *whole, *reduced;
} softmax;

// The input's shape without the dim, all `start`.
static pc_value *fill_reduced(softmax *state, double start) {
  pc_builder *builder = &state->builder;
  const pc_type *type = state->input->type;
  pc_indices shape = {0};
  for (int d = 0; d < type->rank; d++)
    if (d != state->dim)
      shape.items[shape.count++] = pc_extent_of(builder, state->input, d);
  pc_value *operands[] = {
      pc_build_constant(builder, pc_attr_scalar(builder->arena, type->dtype,
                                                pc_float_encode(type->dtype, start))),
      pc_build_empty(builder, type->dtype, &shape)};
  return pc_build_value(builder, PC_OP_FILL, operands[1]->type, 2, operands);
}

// A linalg.generic that applies `kind` to its first two operands. With two operands it reduces the
// dim; with three the second is broadcast along it. A difference goes on to its exponential.
static pc_value *build_step(softmax *state, pc_op_kind kind, pc_value *const *operands, int count) {
  pc_arena *arena = state->builder.arena;
  pc_structured loops = {.loop_count = state->input->type->rank,
                         .maps = {state->whole, state->reduced, state->whole}};
  loops.is_reduction[state->dim] = count == 2;
  pc_value *result = pc_build_generic(&state->builder, &loops, operands, count);
  pc_builder body = pc_builder_at_end(arena, pc_op_add_region(arena, result->op));
  for (int i = 0; i < count; i++)
    pc_block_add_argument(arena, body.block, pc_scalar_type(operands[i]->type->dtype));
  pc_value *const *elements = body.block->arguments.items;
  pc_value *value = pc_build_binary(&body, kind, elements[0], elements[1]);
  if (kind == PC_OP_SUBF)
    value = pc_build_unary(&body, PC_OP_EXP, value->type, value);
  pc_build_terminator(&body, PC_OP_LINALG_YIELD, &value, 1);
  return result;
}

void pc_expand_softmax(pc_parser *parser, pc_op *op) {
  pc_value *input = pc_operand(op, 0), *output = pc_operand(op, 1);
  int rank = input->type->rank, kept[PC_MAX_RANK] = {0};
  uint64_t dim = pc_shorthand_attr(parser, op, "dimension", PC_ATTR_SCALAR)->bits;
  if (input->type->kind != PC_TENSOR || !pc_dtype_is_float(input->type->dtype))
    pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "only tensors of floats are supported");
  if (dim >= (uint64_t)rank || op->results.count != 1)
    pc_refuse_shorthand(parser, op, PC_INVALID, "this needs a dim of the input, and one result");
  for (int d = 0; d + 1 < rank; d++)
    kept[d] = d + (d >= (int)dim);
  softmax state = {pc_builder_before(parser->arena, op), input, (int)dim,
                   pc_map_of_dims(parser->arena, rank, rank, NULL),
                   pc_map_of_dims(parser->arena, rank, rank - 1, kept)};
  pc_value *largest =
      build_step(&state, PC_OP_MAXNUMF, (pc_value *[]){input, fill_reduced(&state, NAN)}, 2);
  pc_value *powers = build_step(&state, PC_OP_SUBF, (pc_value *[]){input, largest, output}, 3);
  pc_value *sum =
      build_step(&state, PC_OP_ADDF, (pc_value *[]){powers, fill_reduced(&state, 0)}, 2);
  pc_value *quotients = build_step(&state, PC_OP_DIVF, (pc_value *[]){powers, sum, output}, 3);
  pc_become(op, PC_OP_TENSOR_CAST);
  pc_values_append(parser->arena, &op->operands[0], quotients);
}
