// Running a linalg op's body at many points at once, an op at a time. The points of a block differ
// only in loops that index the outputs, so each output element still meets its points in order.
#include "interp/ops/arith.h"
#include "interp/ops/loop_nest.h"

#include <stdlib.h>

enum { MOST_VALUES = 64, FEWEST_POINTS = 128, FEWEST_AT_ONCE = 16 };

// A value that the body has or uses, at each point of a block.
typedef struct column {
  const pc_value *value;
  const void *elements; // `room`, or the operand's own memory.
  uint64_t room[PC_BULK];
} column;

// An operand, by the loops that index the outputs. Adjacent ones are joined.
typedef struct stream {
  column *column;      // Null if the body does not read it.
  bool is_overwritten; // While its elements may still be needed.
  pc_linear offset;
  pc_view view;
} stream;

typedef struct bulk_body {
  pc_exec *exec;
  const pc_op *op;
  const pc_loop_nest *nest;
  int64_t across[PC_MAX_MAP_SIZE], along[PC_MAX_MAP_SIZE]; // Each loop's count is in one; else 1.
  stream streams[PC_MAX_STRUCTURED_OPERANDS];
  int column_count;
  column columns[MOST_VALUES];

  int64_t first; // The block, among the positions `across`,
  int count;
  int64_t point[PC_MAX_MAP_SIZE]; // and its position `along`.
} bulk_body;

// ---- Whether the op suits

static bool body_suits(const pc_op *op) {
  int values = op->structured->operand_count;
  PC_FOR_EACH_OP (inner, op->regions[0]) {
    // No op brings in more than three operands and a result.
    values += inner->next ? 4 : inner->operands[0].count;
    if (inner->next && ((!pc_is_arith(inner->kind) && inner->kind != PC_OP_SELECT &&
                         inner->kind != PC_OP_CONSTANT && inner->kind != PC_OP_LINALG_INDEX) ||
                        pc_result(inner)->type->kind != PC_SCALAR))
      return false;
  }
  return values <= MOST_VALUES;
}

// The loops that index every output, as bits. None if some output has other indices.
static uint64_t loops_of_outputs(const pc_loop_nest *nest) {
  const pc_structured *structured = nest->structured;
  uint64_t all = 0;
  for (int i = structured->input_count; i < structured->operand_count; i++) {
    int dims[PC_MAX_MAP_SIZE];
    uint64_t loops = 0;
    if (!nest->tensors[i] || !pc_map_as_dims(structured->maps[i], dims) ||
        !pc_view_elements_are_distinct(&nest->tensors[i]->view))
      return 0;
    for (int d = 0; d < structured->maps[i]->result_count; d++) {
      if (dims[d] < 0 || loops >> dims[d] & 1)
        return 0;
      loops |= PC_BIT(dims[d]);
    }
    if (i > structured->input_count && loops != all)
      return 0;
    all = loops;
  }
  return all;
}

// A memref may be updated in place, if each point reads only the element that it writes.
static bool is_safe_from_outputs(bulk_body *body, int operand) {
  const pc_structured *structured = body->nest->structured;
  const pc_tensor *const *tensors = body->nest->tensors;
  stream *own = &body->streams[operand];
  own->is_overwritten = operand >= structured->input_count;
  for (int i = structured->operand_count - 1; i > operand && i >= structured->input_count; i--) {
    if (tensors[i]->storage != tensors[operand]->storage)
      continue;
    own->is_overwritten = true;
    if (tensors[i]->view.data != own->view.data || tensors[i]->view.dtype != own->view.dtype ||
        memcmp(&body->streams[i].offset, &own->offset, sizeof own->offset) != 0)
      return false;
  }
  return true;
}

// A block's one result is then complete in its column before any of it is stored.
static bool reads_before_writing(const pc_op *op) {
  const pc_values *yielded = &op->regions[0]->last->operands[0];
  return yielded->count == 1 && yielded->items[0]->op;
}

// ---- Setting up

static column *column_of(bulk_body *body, const pc_value *value) {
  for (int i = 0; i < body->column_count; i++)
    if (body->columns[i].value == value)
      return &body->columns[i];
  column *added = &body->columns[body->column_count++];
  added->value = value;
  added->elements = added->room;
  return added;
}

static bool spread(column *target, pc_scalar value) {
  pc_copy_run(target->room, 1, &value.bits, 0, PC_BULK, pc_dtype_size(target->value->type->dtype));
  return !value.is_undefined;
}

// Those that are the same at every point. False if one is undefined.
static bool spread_invariants(bulk_body *body) {
  const pc_block *block = body->op->regions[0];
  PC_FOR_EACH_OP (op, block) {
    if (op->kind == PC_OP_CONSTANT)
      spread(column_of(body, pc_result(op)), (pc_scalar){.bits = op->value->bits});
    for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
      for (int i = 0; i < op->operands[group].count; i++) {
        const pc_value *value = op->operands[group].items[i];
        if ((value->op ? value->op->parent : value->block) != block &&
            !spread(column_of(body, value), pc_cell_of(body->exec, value)->scalar))
          return false;
      }
  }
  return true;
}

static void join_loops(const bulk_body *body, stream *operand) {
  pc_view *view = &operand->view;
  view->rank = 0;
  for (int loop = 0; loop < body->nest->structured->loop_count; loop++) {
    int64_t count = body->across[loop], step = operand->offset.factors[loop];
    if (count == 1)
      continue;
    if (view->rank > 0 && view->strides[view->rank - 1] == count * step)
      view->shape[view->rank - 1] *= count;
    else
      view->shape[view->rank++] = count;
    view->strides[view->rank - 1] = step;
  }
}

static bool open_streams(bulk_body *body) {
  const pc_structured *structured = body->nest->structured;
  for (int i = structured->operand_count - 1; i >= 0; i--) {
    const pc_tensor *tensor = body->nest->tensors[i];
    const pc_value *argument = body->op->regions[0]->arguments.items[i];
    stream *operand = &body->streams[i];
    operand->column = pc_count_uses(body->op, argument) ? column_of(body, argument) : NULL;
    if (!tensor) {
      if (operand->column &&
          !spread(operand->column, pc_cell_of(body->exec, structured->operands[i])->scalar))
        return false;
      continue;
    }
    operand->view = tensor->view;
    if (!pc_linear_offset(body->nest, i, &tensor->view, &operand->offset) ||
        !is_safe_from_outputs(body, i) ||
        (operand->column && pc_tensor_count_undefined(tensor, NULL)))
      return false;
    operand->is_overwritten &= !reads_before_writing(body->op);
    join_loops(body, operand);
  }
  return true;
}

// ---- A block at one position along the other loops

// Reads the block's elements, or with `stored` writes those. Returns where they now lie.
static const void *move_elements(const bulk_body *body, const stream *operand, const void *stored) {
  const pc_view *view = &operand->view;
  int64_t position[PC_MAX_RANK] = {0}, start = operand->offset.constant;
  int64_t size = (int64_t)pc_dtype_size(view->dtype);
  int last = view->rank - 1;
  for (int loop = 0; loop < body->nest->structured->loop_count; loop++)
    start += body->point[loop] * operand->offset.factors[loop];
  pc_position_at(body->first, view->shape, view->rank, position);
  for (int64_t done = 0, length; done < body->count; done += length) {
    char *run = (char *)view->data + (start + pc_view_offset(view, position)) * size;
    length = pc_min(body->count - done, view->shape[last] - position[last]);
    if (stored)
      pc_copy_run(run, view->strides[last], (const char *)stored + done * size, 1, length,
                  (size_t)size);
    else if (length == body->count && view->strides[last] == 1 && !operand->is_overwritten)
      return run;
    else
      pc_copy_run((char *)operand->column->room + done * size, 1, run, view->strides[last], length,
                  (size_t)size);
    position[last] = 0;
    pc_next_position(position, view->shape, last);
  }
  return stored ? stored : operand->column->room;
}

static void list_indices(const bulk_body *body, int loop, uint64_t *indices) {
  int64_t inner =
      pc_shape_count(body->across + loop + 1, body->nest->structured->loop_count - loop - 1);
  int64_t index = body->first / inner % body->across[loop], left = inner - body->first % inner;
  for (int i = 0; i < body->count; i++) {
    indices[i] = (uint64_t)(body->point[loop] + index);
    if (--left > 0)
      continue;
    left = inner;
    index = index + 1 == body->across[loop] ? 0 : index + 1;
  }
}

static bool apply_to_each(const bulk_body *body, const pc_op *op, const column *left,
                          const column *right, column *result) {
  const pc_arith arith = pc_arith_of(op);
  size_t right_size = pc_dtype_size(right->value->type->dtype);
  for (int i = 0; i < body->count; i++) {
    pc_scalar a = {.bits = pc_load_bits(left->elements, pc_dtype_size(arith.from), i)},
              b = {.bits = pc_load_bits(right->elements, right_size, i)}, element;
    if (pc_apply_to_element(body->exec, op, &arith, a, b, &element) != PC_OK ||
        element.is_undefined)
      return false;
    pc_store_bits(result->room, pc_dtype_size(arith.to), i, element.bits);
  }
  return true;
}

static bool run_op(bulk_body *body, const pc_op *op) {
  column *result = column_of(body, pc_result(op));
  if (op->kind == PC_OP_LINALG_INDEX)
    list_indices(body, op->loop, result->room);
  if (op->kind == PC_OP_LINALG_INDEX || op->kind == PC_OP_CONSTANT)
    return true;
  const column *left = column_of(body, pc_operand(op, 0)),
               *right = column_of(body, pc_operand(op, op->operands[1].count));
  if (op->kind != PC_OP_SELECT)
    return pc_try_in_bulk(body->exec, op, left->elements, right->elements, result->room,
                          body->count) ||
           apply_to_each(body, op, left, right, result);
  pc_select_in_bulk(pc_dtype_size(pc_result(op)->type->dtype), left->elements, right->elements,
                    column_of(body, pc_operand(op, 2))->elements, result->room, body->count);
  return true;
}

// False, with nothing written, if the body meets an undefined value or undefined behaviour.
static bool run_at_once(bulk_body *body) {
  const pc_structured *structured = body->nest->structured;
  const pc_block *block = body->op->regions[0];
  for (int i = 0; i < structured->operand_count; i++)
    if (body->nest->tensors[i] && body->streams[i].column)
      body->streams[i].column->elements = move_elements(body, &body->streams[i], NULL);
  const pc_values *yielded = &block->last->operands[0];
  const pc_run_report before = *body->exec->report;
  for (const pc_op *op = block->first; op->next; op = op->next) {
    if (!run_op(body, op)) {
      *body->exec->report = before;
      return false;
    }
  }
  for (int i = 0; i < yielded->count; i++)
    move_elements(body, &body->streams[structured->input_count + i],
                  column_of(body, yielded->items[i])->elements);
  return true;
}

static pc_status run_one_by_one(const bulk_body *body) {
  int loops = body->nest->structured->loop_count;
  int64_t position[PC_MAX_MAP_SIZE], point[PC_MAX_MAP_SIZE];
  pc_position_at(body->first, body->across, loops, position);
  for (int i = 0; i < body->count; i++, pc_next_position(position, body->across, loops)) {
    for (int loop = 0; loop < loops; loop++)
      point[loop] = position[loop] + body->point[loop];
    PC_TRY(pc_run_point(body->exec, body->op, body->nest, point));
  }
  return PC_OK;
}

// ---- All blocks

static pc_status run_blocks(bulk_body *body) {
  const pc_structured *structured = body->nest->structured;
  int loops = structured->loop_count;
  double ops = 0;
  PC_FOR_EACH_OP (op, body->op->regions[0])
    ops++;
  PC_TRY(pc_spend_ahead(body->exec->steps,
                        ops * pc_count_points(body->nest->counts, loops) / PC_ELEMENTS_A_STEP,
                        body->exec->diag));
  // Every element of every output is going to be written.
  for (int i = structured->input_count; i < structured->operand_count; i++)
    PC_TRY(
        pc_tensor_copy_undefined(body->nest->tensors[i], &(pc_tensor){0}, NULL, body->exec->diag));
  memset(body->point, 0, sizeof body->point);
  int64_t positions = pc_shape_count(body->across, loops);
  for (body->first = 0; body->first < positions; body->first += PC_BULK) {
    body->count = (int)pc_min(PC_BULK, positions - body->first);
    // After a failure the block's outputs may be undefined, so it does not try again.
    bool is_usual = true;
    do {
      is_usual = is_usual && run_at_once(body);
      if (!is_usual)
        PC_TRY(run_one_by_one(body));
    } while (pc_next_position(body->point, body->along, loops));
  }
  return PC_OK;
}

pc_status pc_try_body_in_bulk(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                              bool *is_done) {
  int loops = nest->structured->loop_count;
  if (exec->options->plain || exec->observer || exec->state->faults ||
      pc_count_points(nest->counts, loops) < FEWEST_POINTS || !body_suits(op))
    return PC_OK;
  uint64_t across = loops_of_outputs(nest);
  if (!across || pc_tensor_count(nest->tensors[nest->structured->input_count]) < FEWEST_AT_ONCE)
    return PC_OK;
  bulk_body *body = malloc(sizeof *body);
  if (!body)
    return PC_OUT_OF_MEMORY(exec->diag);
  body->exec = exec;
  body->op = op;
  body->nest = nest;
  body->column_count = 0;
  for (int loop = 0; loop < loops; loop++) {
    body->across[loop] = across >> loop & 1 ? nest->counts[loop] : 1;
    body->along[loop] = across >> loop & 1 ? 1 : nest->counts[loop];
  }
  *is_done = open_streams(body) && spread_invariants(body);
  pc_status status = *is_done ? run_blocks(body) : PC_OK;
  free(body);
  return status;
}
