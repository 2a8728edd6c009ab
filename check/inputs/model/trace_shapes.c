// The shapes and layouts of results, and what ops require of the shapes of their operands.
#include "check/inputs/model/trace.h"
#include "interp/ir/shapes.h"

static void require_same_shape(pc_trace *trace, const pc_op *op, const pc_symbol *a,
                               const pc_symbol *b, int rank) {
  for (int d = 0; d < rank; d++)
    pc_require_holds(trace, op, pc_term_equal(a->shape[d], b->shape[d]));
}

// The result's type may say more than its operands do.
static void set_shape(pc_trace *trace, const pc_op *op, const pc_value *result,
                      const pc_term *const *shape) {
  for (int d = 0; d < result->type->rank; d++) {
    bool is_static = result->type->shape[d] != PC_DYNAMIC;
    pc_require_holds(trace, op,
                     is_static ? pc_term_is(shape[d], result->type->shape[d]) : shape[d]);
    if (!is_static)
      pc_symbol_of(trace, result)->shape[d] = shape[d];
  }
}

static void take_shape(pc_trace *trace, const pc_op *op, int group) {
  if (op->results.count && pc_operand_type(op, group)->rank == pc_result(op)->type->rank)
    set_shape(trace, op, pc_result(op), pc_operand_symbol(trace, op, group)->shape);
}

static void take_dynamic_sizes(pc_trace *trace, const pc_op *op, int group) {
  const pc_type *type = pc_result(op)->type;
  const pc_term *shape[PC_MAX_RANK] = {0};
  pc_fill_terms(trace, type->shape, type->rank, &op->operands[group], shape);
  set_shape(trace, op, pc_result(op), shape);
  for (int d = 0; d < type->rank; d++)
    pc_aim_at_extent(trace, op, shape[d]);
}

// The result is the operand under another type.
static void forward(pc_trace *trace, const pc_op *op, const pc_value *from, const pc_value *to) {
  const pc_symbol *source = pc_symbol_of(trace, from);
  pc_symbol *result = pc_symbol_of(trace, to);
  if (from->type->rank != to->type->rank || from->type->dtype != to->type->dtype)
    return;
  pc_symbol made = *result;
  bool changes = from->type->kind == PC_MEMREF && to->type->kind != PC_MEMREF &&
                 trace->limits->written_dtypes >> to->type->dtype & 1;
  if (!changes)
    *result = *source;
  memcpy((void *)result->shape, (const void *)made.shape, sizeof made.shape);
  result->is_on_inputs = made.is_on_inputs;
  set_shape(trace, op, to, source->shape);
  result->buffer = NULL;
  if (from->type->kind != PC_MEMREF || op->flags & PC_FLAG_RESET_OFFSET || op->kind == PC_OP_CLONE)
    result->offset = result->buffer_size = NULL;
  if (op->kind != PC_OP_MEMREF_CAST || !source->offset)
    return;
  const pc_term *dense = pc_number(trace, 1);
  for (int d = to->type->rank - 1; d >= 0; dense = pc_term_mul(dense, source->shape[d--]))
    if (!to->type->has_layout || to->type->strides[d] != PC_DYNAMIC)
      pc_require_holds(
          trace, op,
          pc_term_either(pc_term_not(pc_term_plus(source->shape[d], -2)),
                         pc_term_equal(source->strides[d],
                                       to->type->has_layout ? pc_number(trace, to->type->strides[d])
                                                            : dense)));
  if (!to->type->has_layout || to->type->offset != PC_DYNAMIC)
    pc_require_holds(trace, op,
                     pc_term_is(source->offset, to->type->has_layout ? to->type->offset : 0));
}

static void trace_slice(pc_trace *trace, const pc_op *op) {
  int group = pc_slice_first_group(op), kept[PC_MAX_RANK] = {0};
  const pc_symbol *whole = pc_operand_symbol(trace, op, group - 1);
  const pc_term *offsets[PC_MAX_RANK] = {0}, *sizes[PC_MAX_RANK] = {0}, *strides[PC_MAX_RANK] = {0};
  int rank = pc_mixed_terms(trace, op, group, offsets);
  pc_mixed_terms(trace, op, group + 1, sizes);
  pc_mixed_terms(trace, op, group + 2, strides);
  const pc_term *moves = pc_all_positive(trace, sizes, rank), *start = whole->offset;
  for (int d = 0; d < rank; d++) {
    const pc_term *last =
        pc_term_add(offsets[d], pc_term_mul(pc_term_plus(sizes[d], -1), strides[d]));
    pc_require_holds(trace, op, sizes[d]);
    pc_require_within(trace, op, moves, pc_term_min(offsets[d], last));
    pc_require_within(trace, op, moves,
                      pc_term_less(pc_term_max(offsets[d], last), whole->shape[d]));
    pc_aim_at_extent(trace, op, sizes[d]);
    pc_aim_at(trace, op, PC_GOAL_SEVERAL, "an offset above 0", pc_term_plus(offsets[d], -1));
    pc_aim_at(trace, op, PC_GOAL_SEVERAL, "a stride above 1", pc_term_plus(strides[d], -2));
    // Where an empty slice may lie, and what a stride below 1 means, is left open.
    if (!trace->is_subject) {
      pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, pc_term_plus(strides[d], -1));
      pc_add_requirement(trace->model, PC_PREFERRED, trace->guard,
                         pc_term_both(offsets[d], pc_term_sub(whole->shape[d], offsets[d])));
    }
    start = start ? pc_term_add(start, pc_term_mul(offsets[d], whole->strides[d])) : NULL;
  }
  const pc_value *part = group == 1 ? pc_result(op) : pc_operand(op, 0);
  pc_symbol *slice = pc_symbol_of(trace, part);
  pc_match_slice_shape(pc_op_list(op, group + 1), part->type, kept);
  for (int d = 0; d < part->type->rank; d++) {
    if (group == 1)
      slice->shape[d] = sizes[kept[d]];
    else
      pc_require_holds(trace, op, pc_term_equal(slice->shape[d], sizes[kept[d]]));
    if (op->kind == PC_OP_SUBVIEW && start)
      slice->strides[d] = pc_term_mul(whole->strides[kept[d]], strides[kept[d]]);
  }
  if (op->kind == PC_OP_SUBVIEW) {
    slice->offset = start;
    slice->buffer_size = whole->buffer_size;
    return;
  }
  pc_note_move(trace, moves);
  if (group == 2)
    take_shape(trace, op, 1);
}

static void trace_reshape(pc_trace *trace, const pc_op *op, bool expands) {
  const pc_symbol *source = pc_operand_symbol(trace, op, 0);
  const pc_term *shape[PC_MAX_RANK] = {0};
  const pc_attr *lengths = pc_op_list(op, 0);
  for (int d = 0; d < PC_MAX_RANK; d++)
    shape[d] = pc_number(trace, 1);
  if (expands)
    pc_mixed_terms(trace, op, 1, shape);
  for (int d = 0, first = 0; d < lengths->count; first += (int)lengths->ints[d++]) {
    const pc_term *product =
        pc_product_term(trace, (expands ? shape : source->shape) + first, (int)lengths->ints[d]);
    if (expands)
      pc_require_holds(trace, op, pc_term_equal(product, source->shape[d]));
    else
      shape[d] = product;
  }
  set_shape(trace, op, pc_result(op), shape);
  for (int d = 0; d < pc_result(op)->type->rank; d++)
    pc_aim_at_extent(trace, op, shape[d]);
}

static void trace_pad(pc_trace *trace, const pc_op *op) {
  const pc_symbol *source = pc_operand_symbol(trace, op, 0);
  const pc_term *amounts[2][PC_MAX_RANK] = {0}, *shape[PC_MAX_RANK] = {0};
  int rank = pc_mixed_terms(trace, op, 1, amounts[0]);
  pc_mixed_terms(trace, op, 2, amounts[1]);
  for (int d = 0; d < rank; d++) {
    shape[d] = pc_term_add(source->shape[d], pc_term_add(amounts[0][d], amounts[1][d]));
    for (int side = 0; side < 2; side++) {
      if (!trace->is_subject)
        pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, amounts[side][d]);
      pc_aim_at(trace, op, PC_GOAL_SEVERAL, "some padding", pc_term_plus(amounts[side][d], -1));
      pc_aim_at(trace, op, PC_GOAL_SIDE, "no padding", pc_term_is(amounts[side][d], 0));
    }
  }
  set_shape(trace, op, pc_result(op), shape);
  pc_note_move(trace, pc_all_positive(trace, shape, rank));
}

// The result lies `offset` elements into the buffer of the first operand.
static void view_buffer(pc_trace *trace, const pc_op *op, const pc_term *offset) {
  pc_symbol *result = pc_symbol_of(trace, pc_result(op));
  int rank = pc_result(op)->type->rank;
  result->offset = offset;
  result->buffer_size = pc_operand_symbol(trace, op, 0)->buffer_size;
  const pc_term *last = offset, *has_elements = pc_all_positive(trace, result->shape, rank);
  for (int d = 0; d < rank; d++) {
    last = pc_term_add(last, pc_term_mul(pc_term_plus(result->shape[d], -1), result->strides[d]));
    pc_aim_at_extent(trace, op, result->shape[d]);
    if (!trace->is_subject)
      pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, result->strides[d]);
  }
  pc_require_within(trace, op, has_elements, offset);
  if (result->buffer_size)
    pc_require_within(trace, op, has_elements, pc_term_less(last, result->buffer_size));
}

static void trace_reinterpret_cast(pc_trace *trace, const pc_op *op) {
  const pc_term *offset = NULL, *shape[PC_MAX_RANK] = {0};
  pc_mixed_terms(trace, op, 1, &offset);
  pc_mixed_terms(trace, op, 2, shape);
  pc_mixed_terms(trace, op, 3, pc_symbol_of(trace, pc_result(op))->strides);
  set_shape(trace, op, pc_result(op), shape);
  view_buffer(trace, op, offset);
}

static void trace_subspan(pc_trace *trace, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_symbol *result = pc_symbol_of(trace, pc_result(op));
  const pc_term *size = pc_number(trace, pc_dtype_size(type->dtype));
  const pc_term *bytes =
      pc_operand(op, 1) ? pc_position_term(trace, pc_operand(op, 1)) : pc_number(trace, 0);
  take_dynamic_sizes(trace, op, 2);
  for (int d = 0; d < type->rank; d++)
    result->strides[d] = type->has_layout && type->strides[d] != PC_DYNAMIC
                             ? pc_number(trace, type->strides[d])
                             : pc_product_term(trace, result->shape + d + 1, type->rank - d - 1);
  pc_require_holds(trace, op, pc_term_is(pc_term_mod(bytes, size), 0));
  view_buffer(trace, op, pc_term_floordiv(bytes, size));
}

static void trace_metadata(pc_trace *trace, const pc_op *op) {
  const pc_symbol *source = pc_operand_symbol(trace, op, 0);
  int rank = pc_operand_type(op, 0)->rank;
  pc_symbol_of(trace, pc_result(op))->buffer_size = source->buffer_size;
  if (source->offset)
    pc_symbol_of(trace, op->results.items[1])->value = source->offset;
  for (int d = 0; d < rank; d++) {
    pc_symbol_of(trace, op->results.items[2 + d])->value = source->shape[d];
    if (source->offset)
      pc_symbol_of(trace, op->results.items[2 + rank + d])->value = source->strides[d];
  }
}

static void trace_dim(pc_trace *trace, const pc_op *op) {
  const pc_term *dim = pc_position_term(trace, pc_operand(op, 1)), *extent = NULL;
  int rank = pc_operand_type(op, 0)->rank;
  pc_require_holds(trace, op, pc_term_both(dim, pc_term_less(dim, pc_number(trace, rank))));
  for (int d = 0; d < rank; d++) {
    const pc_term *here = pc_operand_symbol(trace, op, 0)->shape[d];
    extent = extent ? pc_term_select(pc_term_plus(dim, -d), here, extent) : here;
  }
  if (extent)
    pc_symbol_of(trace, pc_result(op))->value = extent;
}

static void trace_elementwise(pc_trace *trace, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_symbol *result = pc_symbol_of(trace, pc_result(op));
  if (op->kind == PC_OP_SELECT && pc_operand_type(op, 0)->kind == PC_SCALAR) {
    const pc_term *condition = pc_operand_symbol(trace, op, 0)->value;
    // Choosing between results is a branch in all but name. No observer sees it, so it must be
    // known.
    pc_goal_kind kind = condition->depends & PC_ON_UNKNOWN ||
                                trace->guard->depends & PC_ON_UNKNOWN ||
                                pc_always_holds(condition) || pc_never_holds(condition)
                            ? PC_GOAL_SIDE
                            : PC_GOAL_CODE;
    pc_aim_at(trace, op, kind, "a true condition", condition);
    pc_aim_at(trace, op, kind, "a false condition", pc_term_not(condition));
    for (int d = 0; d < type->rank; d++)
      result->shape[d] = pc_term_select(condition, pc_operand_symbol(trace, op, 1)->shape[d],
                                        pc_operand_symbol(trace, op, 2)->shape[d]);
    return;
  }
  take_shape(trace, op, 0);
  for (int i = 1; i < 3 && pc_operand(op, i); i++)
    if (pc_operand_type(op, i)->rank == type->rank)
      require_same_shape(trace, op, result, pc_operand_symbol(trace, op, i), type->rank);
}

static void trace_copy(pc_trace *trace, const pc_op *op) {
  const pc_symbol *source = pc_operand_symbol(trace, op, 0);
  int rank = pc_operand_type(op, 0)->rank;
  require_same_shape(trace, op, source, pc_operand_symbol(trace, op, 1), rank);
  pc_note_move(trace, pc_all_positive(trace, source->shape, rank));
  take_shape(trace, op, 1);
}

// Whether the op hands on its first operand, or a copy of it.
static bool forwards(pc_op_kind kind) {
  return kind == PC_OP_TENSOR_CAST || kind == PC_OP_MEMREF_CAST || kind == PC_OP_SPACE_CAST ||
         kind == PC_OP_ASSUME_ALIGNMENT || kind == PC_OP_TO_TENSOR || kind == PC_OP_TO_BUFFER ||
         kind == PC_OP_CLONE || kind == PC_OP_CONSTANT_LOAD || kind == PC_OP_WORKLOAD_ORDINAL ||
         kind == PC_OP_FAT_BUFFER_CAST || kind == PC_OP_LOAD_FROM_BUFFER || kind == PC_OP_BARRIER;
}

void pc_trace_shapes(pc_trace *trace, const pc_op *op) {
  for (int i = 0; i < op->results.count && forwards(op->kind); i++)
    forward(trace, op, op->operands[0].items[i], op->results.items[i]);
  switch (op->kind) {
  case PC_OP_ALLOC_TENSOR:
  case PC_OP_EMPTY:
  case PC_OP_ALLOC:
  case PC_OP_ALLOCA:
  case PC_OP_GENERATE:
  case PC_OP_SPLAT:
    if (op->kind == PC_OP_ALLOC_TENSOR && pc_operand(op, 1))
      take_shape(trace, op, 1);
    else
      take_dynamic_sizes(trace, op, op->kind == PC_OP_SPLAT);
    break;
  case PC_OP_DIM:
  case PC_OP_MEMREF_DIM:
    trace_dim(trace, op);
    break;
  case PC_OP_EXTRACT_SLICE:
  case PC_OP_INSERT_SLICE:
  case PC_OP_PARALLEL_INSERT_SLICE:
  case PC_OP_SUBVIEW:
  case PC_OP_DISPATCH_LOAD:
  case PC_OP_DISPATCH_STORE:
    trace_slice(trace, op);
    break;
  case PC_OP_COLLAPSE_SHAPE:
  case PC_OP_MEMREF_COLLAPSE:
  case PC_OP_EXPAND_SHAPE:
  case PC_OP_MEMREF_EXPAND:
    trace_reshape(trace, op, op->kind == PC_OP_EXPAND_SHAPE || op->kind == PC_OP_MEMREF_EXPAND);
    break;
  case PC_OP_PAD:
    trace_pad(trace, op);
    break;
  case PC_OP_REINTERPRET_CAST:
    trace_reinterpret_cast(trace, op);
    break;
  case PC_OP_SUBSPAN:
    trace_subspan(trace, op);
    break;
  case PC_OP_STRIDED_METADATA:
    trace_metadata(trace, op);
    break;
  case PC_OP_MEMREF_COPY:
  case PC_OP_MATERIALIZE:
  case PC_OP_STORE_TO_BUFFER:
    trace_copy(trace, op);
    break;
  case PC_OP_INSERT:
  case PC_OP_TRANSFER_WRITE:
  case PC_OP_IM2COL:
  case PC_OP_MAP_STORE:
  case PC_OP_MAP_LOAD:
    take_shape(trace, op, 1);
    break;
  case PC_OP_SCATTER:
  case PC_OP_TRANSFER_SCATTER:
    take_shape(trace, op, 0);
    break;
  case PC_OP_EXT_GATHER:
  case PC_OP_EXT_SCATTER:
    take_shape(trace, op, 3);
    break;
  default:
    if (pc_op_is(op->kind, PC_ELEMENTWISE))
      trace_elementwise(trace, op);
  }
}
