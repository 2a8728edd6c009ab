// Terms for single elements of integer vectors and tensors. They are made when they are asked for,
// by going back through the ops that made the value.
#include "check/inputs/model/trace.h"

enum { MOST_CHOSEN_ELEMENTS = 16, MOST_LISTED_ELEMENTS = 64, MOST_LOOKS = 400 };

void pc_any_position(const pc_trace *trace, const pc_symbol *symbol, int rank,
                     const pc_term **position) {
  for (int d = 0; d < rank; d++)
    position[d] = pc_term_range(pc_number(trace, 0), pc_term_plus(symbol->shape[d], -1));
}

static const pc_term *row_major_index(const pc_trace *trace, const pc_term *const *position,
                                      const pc_term *const *shape, int rank) {
  const pc_term *index = pc_number(trace, 0);
  for (int d = 0; d < rank; d++)
    index = pc_term_add(pc_term_mul(index, shape[d]), position[d]);
  return index;
}

// An element of data that is known.
static const pc_term *look_up(pc_trace *trace, const pc_view *view, const pc_term *index) {
  int64_t count = pc_view_count(view), low = INT64_MAX, high = INT64_MIN;
  const pc_term *listed = NULL;
  bool is_fixed = pc_term_is_constant(index) && index->low >= 0 && index->low < count;
  for (int64_t i = is_fixed ? (int64_t)index->low : 0; i < count; i++) {
    int64_t position[PC_MAX_RANK] = {0};
    pc_position_at(i, view->shape, view->rank, position);
    uint64_t bits = pc_view_load(view, position);
    if (is_fixed || pc_view_span(view) == 1)
      return pc_constant_of(trace->model, view->dtype, bits);
    int64_t value = view->dtype == PC_I1 ? (int64_t)bits - 1 : pc_sign_extend(view->dtype, bits);
    low = pc_min(low, value);
    high = pc_max(high, value);
    if (count <= MOST_LISTED_ELEMENTS) {
      const pc_term *element = pc_number(trace, value);
      listed = listed ? pc_term_select(pc_term_plus(index, -i), element, listed) : element;
    }
    if (i > 1 << 16)
      return NULL;
  }
  if (listed || count == 0)
    return listed;
  // Which of the values it is depends on the index, in a way that is not followed.
  const pc_term *any = pc_term_range(pc_number(trace, low), pc_number(trace, high));
  return index->depends & PC_ON_INPUTS ? pc_term_unknown(any->owner, low, high, true) : any;
}

// Any value that the argument's data may have at a position. The first trace notes whether columns
// are read one by one, and the second then has a bound for each.
static const pc_term *any_element(pc_argument_model *argument, int rank,
                                  const pc_term *const *position) {
  const pc_term *highest = argument->column_highest[0];
  argument->is_read_anywhere = true;
  if (rank > 1) {
    const pc_term *column = position[rank - 1], *count = argument->shape[rank - 1];
    argument->is_read_by_column |= pc_term_is_constant(column) && pc_term_is_constant(count) &&
                                   count->low > 1 && count->low <= PC_MAX_RANK;
    for (int c = 1; c < argument->column_count; c++)
      highest = pc_term_select(pc_term_plus(column, -c), argument->column_highest[c], highest);
  }
  return pc_term_range(argument->lowest, highest);
}

static const pc_term *argument_element(pc_trace *trace, const pc_symbol *symbol,
                                       const pc_type *type, const pc_term *const *position,
                                       const pc_term *index) {
  pc_argument_model *argument = symbol->argument;
  int number = (int)(argument - trace->model->arguments);
  const pc_tensor *given = &trace->model->request.given->items[number];
  bool may_change = type->kind == PC_MEMREF && trace->limits->written_dtypes >> type->dtype & 1;
  if (given->view.dtype != type->dtype || (given->storage && may_change))
    return NULL;
  if (given->storage)
    return pc_tensor_may_be_undefined(given) ? NULL : look_up(trace, &given->view, index);
  const pc_term *element;
  if (!argument->is_read_anywhere && !may_change && pc_term_is_constant(index) && index->low >= 0 &&
      index->low < MOST_CHOSEN_ELEMENTS) {
    element = pc_integer_choice(trace->model, PC_CHOICE_ELEMENT, number, (int)index->low);
  } else {
    element = any_element(argument, type->rank, position);
  }
  return pc_value_of_number(type->dtype, element);
}

static const pc_term *operand_element(pc_trace *trace, const pc_op *op, int group,
                                      const pc_term *const *position) {
  return pc_element_term(trace, pc_operand_symbol(trace, op, group), pc_operand_type(op, group),
                         position);
}

static const pc_term *elementwise(pc_trace *trace, const pc_op *op, const pc_term *const *position,
                                  bool aims) {
  const pc_term *operands[3] = {0};
  for (int i = 0; i < 3 && pc_operand(op, i); i++)
    if (pc_dtype_is_float(pc_operand_type(op, i)->dtype))
      return NULL;
  for (int i = 0; i < 3 && pc_operand(op, i); i++)
    operands[i] = operand_element(trace, op, i, position);
  return operands[0] ? pc_arith_term(trace, op, operands, aims) : NULL;
}

static const pc_term *mask_element(pc_trace *trace, const pc_op *op,
                                   const pc_term *const *position) {
  const pc_term *bounds[PC_MAX_RANK] = {0}, *set = pc_number(trace, 0);
  int count =
      op->kind == PC_OP_CREATE_MASK ? op->operands[0].count : pc_mixed_terms(trace, op, 0, bounds);
  for (int d = 0; d < count; d++) {
    const pc_term *bound =
        bounds[d] ? bounds[d] : pc_position_term(trace, op->operands[0].items[d]);
    const pc_term *lane = d < pc_result(op)->type->rank ? position[d] : pc_number(trace, 0);
    set = pc_term_both(set, pc_term_less(lane, bound));
  }
  return set;
}

static const pc_term *inserted_element(pc_trace *trace, const pc_op *op,
                                       const pc_term *const *position) {
  const pc_term *at[PC_MAX_RANK] = {0}, *hits = pc_number(trace, 0);
  int count = pc_mixed_terms(trace, op, 2, at);
  for (int d = 0; d < count; d++)
    hits = pc_term_both(hits, pc_term_equal(at[d], position[d]));
  if (pc_never_holds(hits))
    return operand_element(trace, op, 1, position);
  const pc_term *inserted = operand_element(trace, op, 0, position + count);
  return pc_always_holds(hits)
             ? inserted
             : pc_term_select(hits, inserted, operand_element(trace, op, 1, position));
}

static const pc_term *listed_element(pc_trace *trace, const pc_op *op, const pc_term *index) {
  const pc_term *element = NULL;
  for (int i = 0; i < op->operands[0].count; i++) {
    const pc_term *value = pc_symbol_of(trace, op->operands[0].items[i])->value;
    element = element ? pc_term_select(pc_term_plus(index, -i), value, element) : value;
  }
  return element;
}

// A plain load: one that has no mask, and whose lanes all lie in memory.
static bool locate_loaded(pc_trace *trace, const pc_op *op, const pc_term *const *position,
                          const pc_term **source) {
  int rank = pc_result(op)->type->rank, memory_rank = pc_operand_type(op, 0)->rank;
  bool transfers = op->kind == PC_OP_TRANSFER_READ;
  if (op->operands[1].count != memory_rank || pc_operand(op, 3) || rank > memory_rank ||
      (op->parent->parent && op->parent->parent->kind == PC_OP_MASK))
    return false;
  for (int d = 0; d < memory_rank; d++)
    source[d] = pc_position_term(trace, op->operands[1].items[d]);
  for (int j = 0; j < rank; j++) {
    int64_t d =
        transfers ? pc_op_list(op, PC_TRANSFER_MEMORY_DIMS)->ints[j] : memory_rank - rank + j;
    if (d >= 0)
      source[d] = pc_term_add(source[d], position[j]);
    if (d >= 0 && transfers && !pc_op_list(op, PC_TRANSFER_IN_BOUNDS)->ints[j] &&
        !pc_always_holds(pc_term_less(source[d], pc_operand_symbol(trace, op, 0)->shape[d])))
      return false;
  }
  return true;
}

// For an op that takes each element from its first operand: where it lies there.
static bool locate_source(pc_trace *trace, const pc_op *op, const pc_term *const *position,
                          const pc_term *index, const pc_term **source) {
  const pc_type *from = pc_operand_type(op, 0);
  int rank = pc_result(op)->type->rank;
  switch (op->kind) {
  case PC_OP_BROADCAST:
  case PC_OP_SPLAT:
    for (int d = 0; d < from->rank; d++)
      source[d] = from->shape[d] == 1 ? pc_number(trace, 0) : position[rank - from->rank + d];
    return true;
  case PC_OP_TRANSPOSE:
    for (int d = 0; d < rank; d++)
      source[pc_op_list(op, 0)->ints[d]] = position[d];
    return true;
  case PC_OP_VECTOR_EXTRACT:
    pc_mixed_terms(trace, op, 1, source);
    for (int d = 0; d < rank; d++)
      source[from->rank - rank + d] = position[d];
    return true;
  case PC_OP_EXTRACT_STRIDED:
    for (int d = 0; d < rank; d++)
      source[d] =
          pc_term_plus(position[d], d < pc_op_list(op, 0)->count ? pc_op_list(op, 0)->ints[d] : 0);
    return true;
  case PC_OP_EXTRACT_SLICE:
  case PC_OP_SUBVIEW:
    pc_locate_in_slice(trace, op, position, source);
    return true;
  case PC_OP_SHAPE_CAST:
  case PC_OP_COLLAPSE_SHAPE:
  case PC_OP_EXPAND_SHAPE:
    for (int d = from->rank - 1; d >= 0; d--) {
      const pc_term *extent = pc_operand_symbol(trace, op, 0)->shape[d];
      source[d] = d > 0 ? pc_term_mod(index, extent) : index;
      index = pc_term_floordiv(index, extent);
    }
    return true;
  case PC_OP_EXTRACT:
  case PC_OP_LOAD:
  case PC_OP_VECTOR_LOAD:
  case PC_OP_TRANSFER_READ:
    return locate_loaded(trace, op, position, source);
  default:
    return false;
  }
}

// Some element of the first operand, or the padding, for an op that only moves them.
static const pc_term *moved_element(pc_trace *trace, const pc_op *op) {
  const pc_symbol *source = pc_operand_symbol(trace, op, 0);
  const pc_term *position[PC_MAX_RANK] = {0};
  pc_any_position(trace, source, pc_operand_type(op, 0)->rank, position);
  const pc_term *element = operand_element(trace, op, 0, position);
  const pc_value *padding = op->kind == PC_OP_TRANSFER_READ ? pc_operand(op, 2) : NULL;
  if (!padding || !pc_symbol_of(trace, padding)->value)
    return element;
  return pc_term_select(pc_term_range(pc_number(trace, -1), pc_number(trace, 0)), element,
                        pc_symbol_of(trace, padding)->value);
}

static const pc_term *masked_element(pc_trace *trace, const pc_op *op,
                                     const pc_term *const *position) {
  pc_lane_access_parts parts = pc_lane_access_parts_of(op);
  const pc_term *is_active =
      pc_element_term(trace, pc_symbol_of(trace, parts.mask), parts.mask->type, position);
  const pc_term *loaded = moved_element(trace, op);
  return pc_term_select(
      is_active, loaded,
      pc_element_term(trace, pc_symbol_of(trace, parts.lanes), parts.lanes->type, position));
}

static const pc_term *result_element(pc_trace *trace, const pc_op *op,
                                     const pc_term *const *position, const pc_term *index) {
  const pc_term *source[PC_MAX_RANK] = {0};
  switch (op->kind) {
  case PC_OP_CONSTANT:
  case PC_OP_UNFOLDABLE_CONSTANT:
    if (op->value->kind == PC_ATTR_SCALAR)
      return pc_constant_of(trace->model, op->value->type->dtype, op->value->bits);
    pc_view view = pc_attr_view(op->value);
    return look_up(trace, &view, index);
  case PC_OP_STEP:
    return position[0];
  case PC_OP_CREATE_MASK:
  case PC_OP_CONSTANT_MASK:
    return mask_element(trace, op, position);
  case PC_OP_VECTOR_INSERT:
    return inserted_element(trace, op, position);
  case PC_OP_FROM_ELEMENTS:
  case PC_OP_VECTOR_FROM_ELEMENTS:
    return listed_element(trace, op, index);
  case PC_OP_GATHER:
  case PC_OP_MASKED_LOAD:
    return masked_element(trace, op, position);
  case PC_OP_MASK:
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): vector.mask always has its region.
    return pc_operand(op, 1) ? NULL : operand_element(trace, op->regions[0]->last, 0, position);
  default:
    break;
  }
  if (pc_op_is(op->kind, PC_ELEMENTWISE))
    return elementwise(trace, op, position, false);
  if (pc_op_is(op->kind, PC_STRUCTURED) && op->regions[0])
    return pc_structured_element(trace, op, position);
  if (!pc_operand(op, 0) || pc_operand_type(op, 0)->dtype != pc_result(op)->type->dtype)
    return NULL;
  if (locate_source(trace, op, position, index, source))
    return operand_element(trace, op, 0, source);
  bool moves = op->kind == PC_OP_DISPATCH_LOAD || op->kind == PC_OP_TRANSFER_READ ||
               op->kind == PC_OP_SUBSPAN || op->kind == PC_OP_MEMREF_COLLAPSE ||
               op->kind == PC_OP_MEMREF_EXPAND || op->kind == PC_OP_REINTERPRET_CAST;
  return moves ? moved_element(trace, op) : NULL;
}

const pc_term *pc_element_term(pc_trace *trace, const pc_symbol *symbol, const pc_type *type,
                               const pc_term *const *position) {
  if (symbol->value)
    return symbol->value;
  const pc_term *element = NULL,
                *index = row_major_index(trace, position, symbol->shape, type->rank);
  if (symbol->argument) {
    element = argument_element(trace, symbol, type, position, index);
  } else if (symbol->op && trace->limits->elements_left-- > 0) {
    pc_trace there = *trace;
    there.frame = (pc_symbol **)symbol->frame;
    element = result_element(&there, symbol->op, position, index);
  }
  return element ? element : pc_unknown_of(trace->model, type->dtype, symbol->is_on_inputs);
}

// Floats have no terms. Data that holds the constants in a comparison meets it from each side.
static void note_compared(pc_trace *trace, const pc_op *op) {
  pc_model *model = trace->model;
  for (int i = 0; i < 2; i++) {
    const pc_symbol *symbol = pc_operand_symbol(trace, op, i);
    if (symbol->op && (symbol->op->kind == PC_OP_BROADCAST || symbol->op->kind == PC_OP_SPLAT))
      symbol = symbol->frame[pc_operand(symbol->op, 0)->slot];
    if (!symbol->op || symbol->op->kind != PC_OP_CONSTANT)
      continue;
    const pc_attr *value = symbol->op->value;
    pc_dtype dtype = value->type->dtype;
    if (value->kind == PC_ATTR_SCALAR || value->count > 0)
      PC_APPEND(&model->arena, model->compared, model->compared_count,
                pc_float_decode(dtype, value->kind == PC_ATTR_SCALAR
                                           ? value->bits
                                           : pc_load_bits(value->data, pc_dtype_size(dtype), 0)));
  }
}

void pc_trace_elements(pc_trace *trace, const pc_op *op) {
  pc_op_kind kind = pc_op_is(op->kind, PC_COMBINES) ? op->combiner : op->kind;
  bool picks = kind == PC_OP_MAXIMUMF || kind == PC_OP_MINIMUMF || kind == PC_OP_MAXNUMF ||
               kind == PC_OP_MINNUMF;
  // Outside a loop or a reduction there is no row to win.
  trace->model->compares_floats |=
      kind == PC_OP_CMPF || (picks && (op->parent->parent || trace->caller || kind != op->kind));
  if (op->kind == PC_OP_CMPF)
    note_compared(trace, op);
  trace->limits->elements_left = MOST_LOOKS;
  if (op->results.count != 1 || op->regions[0] || pc_dtype_is_float(pc_result(op)->type->dtype))
    return;
  const pc_type *type = pc_result(op)->type;
  pc_symbol *result = pc_symbol_of(trace, pc_result(op));
  const pc_term *position[PC_MAX_RANK] = {0}, *value = NULL;
  if (pc_op_is(op->kind, PC_ELEMENTWISE)) {
    pc_any_position(trace, result, type->rank, position);
    pc_trace lanes = *trace;
    lanes.guard = pc_term_both(trace->guard, pc_all_positive(trace, result->shape, type->rank));
    value = elementwise(&lanes, op, position, true);
  } else if (type->kind == PC_SCALAR) {
    value = result_element(trace, op, position, pc_number(trace, 0));
  }
  if (value && type->kind == PC_SCALAR)
    result->value = value;
}
