// IREE's gathers and scatters, whose indices are data.
#include "interp/exec/fat_buffer.h"
#include "interp/ops/linalg_ext/pairs.h"

// Undefined behaviour unless the element is defined.
static pc_status read_integer(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                              const int64_t *position, int64_t *integer) {
  const pc_cell *cell = pc_cell_of(exec, operand);
  pc_scalar element = cell->scalar;
  if (operand->type->kind != PC_SCALAR) {
    if (!pc_view_contains(&cell->tensor.view, position))
      return PC_UNDEFINED_BEHAVIOUR(exec, "the indices or the mask, %s, have no element at %s",
                                    pc_view_format_type(&cell->tensor.view).text,
                                    pc_format_list(position, operand->type->rank).text);
    int64_t offset = pc_view_offset(&cell->tensor.view, position);
    if (operand->type->kind != PC_VECTOR)
      PC_NOTIFY_READ(exec, op, operand, PC_ELEMENT_AT(&cell->tensor, offset), NULL);
    element = pc_tensor_get(&cell->tensor, offset);
  }
  if (element.is_undefined)
    return PC_UNDEFINED_BEHAVIOUR(exec, "an index or a mask is undefined at %s",
                                  pc_format_list(position, operand->type->rank).text);
  *integer = pc_sign_extend(operand->type->dtype, element.bits);
  return PC_OK;
}

static pc_status check_inside(const pc_exec *exec, const pc_view *memory, const int64_t *coordinate,
                              const int64_t *position, int rank) {
  return pc_view_contains(memory, coordinate)
             ? PC_OK
             : PC_UNDEFINED_BEHAVIOUR(exec, "position %s goes to coordinate %s, outside %s",
                                      pc_format_list(position, rank).text,
                                      pc_format_list(coordinate, memory->rank).text,
                                      pc_view_format_type(memory).text);
}

static pc_status create_marks(const pc_exec *exec, const pc_view *like, pc_tensor *marks) {
  PC_TRY(pc_tensor_create(PC_I1, like->rank, like->shape, marks, exec->diag));
  return pc_tensor_fill(marks, (pc_scalar){0}, exec->diag);
}

// Returns whether it was marked already.
static bool mark(const pc_tensor *marks, const int64_t *coordinate) {
  uint8_t *mark = (uint8_t *)marks->view.data + pc_view_offset(&marks->view, coordinate);
  bool was_marked = *mark;
  *mark = true;
  return was_marked;
}

// The coordinate in the indexed operand for a position in the other: the indices of its batch, and
// then its place in the slice.
static pc_status locate_in_slice(const pc_exec *exec, const pc_op *op, const int64_t *position,
                                 int batch_rank, int slice_rank, int64_t *coordinate) {
  const pc_attr *dims = pc_op_list(op, 0);
  int64_t in_indices[PC_MAX_RANK + 1] = {0};
  memcpy(in_indices, position, (size_t)batch_rank * sizeof *position);
  for (int i = 0; i < dims->count; i++) {
    in_indices[batch_rank] = i;
    PC_TRY(read_integer(exec, op, pc_operand(op, 1), in_indices, &coordinate[dims->ints[i]]));
  }
  memcpy(coordinate + dims->count, position + batch_rank, (size_t)slice_rank * sizeof *position);
  return PC_OK;
}

pc_status pc_eval_indexed_copy(pc_exec *exec, const pc_op *op) {
  bool scatters = op->kind == PC_OP_EXT_SCATTER;
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_tensor *target;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 3), op->results.count ? pc_result(op) : NULL,
                             &target));
  const pc_view *batched = scatters ? &source->view : &target->view,
                *indexed = scatters ? &target->view : &source->view;
  int slice_rank = indexed->rank - pc_op_list(op, 0)->count;
  PC_SCOPED pc_tensor written = {0};
  if (op->flags & PC_FLAG_DISJOINT)
    PC_TRY(create_marks(exec, indexed, &written));
  PC_TRY(pc_spend_ahead(exec->steps, (double)pc_view_count(batched), exec->diag));
  PC_FOR_EACH_POSITION (position, batched) {
    int64_t is_active = true, coordinate[PC_MAX_RANK] = {0};
    if (pc_operand(op, 2))
      PC_TRY(read_integer(exec, op, pc_operand(op, 2), position, &is_active));
    if (!is_active)
      continue;
    PC_TRY(locate_in_slice(exec, op, position, batched->rank - slice_rank, slice_rank, coordinate));
    PC_TRY(check_inside(exec, indexed, coordinate, position, batched->rank));
    int64_t from = pc_view_offset(&source->view, scatters ? position : coordinate),
            to = pc_view_offset(&target->view, scatters ? coordinate : position);
    PC_NOTIFY_READ(exec, op, pc_operand(op, 0), PC_ELEMENT_AT(source, from), NULL);
    pc_scalar element = pc_tensor_get(source, from);
    if (scatters && pc_count_uses(op, op->regions[0]->arguments.items[1]))
      PC_NOTIFY_READ(exec, op, pc_operand(op, 3), PC_ELEMENT_AT(target, to), NULL);
    if (scatters)
      PC_TRY(pc_run_on_pair(exec, op, element, pc_tensor_get(target, to), &element));
    // Where unique_indices does not hold, IREE guarantees no value.
    element.is_undefined |= written.storage && mark(&written, coordinate);
    PC_NOTIFY_WRITE(exec, op, pc_operand(op, 3), PC_ELEMENT_AT(target, to), NULL);
    PC_TRY(pc_tensor_set(target, to, element, exec->diag));
  }
  return PC_OK;
}

static pc_status read_for_lane(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                               const pc_attr *map, const int64_t *lane, int64_t *integer) {
  int64_t position[PC_MAX_RANK] = {0};
  for (int d = 0; d < map->map->result_count; d++)
    position[d] = lane[map->map->results[d]->value];
  return read_integer(exec, op, operand, position, integer);
}

static pc_status locate_lane(const pc_exec *exec, const pc_op *op, const int64_t *lane,
                             int64_t *coordinate) {
  int stores = op->kind == PC_OP_TRANSFER_SCATTER;
  const pc_attr *const *maps = pc_op_list(op, 0)->items;
  const pc_values *indices = &op->operands[2 + stores];
  int64_t symbols[PC_MAX_MAP_SIZE] = {0}, step;
  for (int i = 0; i < indices->count; i++)
    PC_TRY(read_for_lane(exec, op, indices->items[i], maps[1 + i], lane, &symbols[i]));
  PC_TRY(pc_read_indices(exec, &op->operands[1 + stores], coordinate));
  for (int d = 0; d < maps[0]->map->result_count; d++)
    if (!pc_expr_evaluate(maps[0]->map->results[d], lane, symbols, &step) ||
        __builtin_add_overflow(coordinate[d], step, &coordinate[d]))
      return PC_UNDEFINED_BEHAVIOUR(exec, "an index overflows");
  return PC_OK;
}

// Loads into `*element`, or stores it. `written` has no storage for a load.
static pc_status move_lane(const pc_exec *exec, const pc_op *op, const pc_tensor *memory,
                           const pc_tensor *written, const int64_t *lane, pc_scalar *element) {
  const pc_value *base = pc_operand(op, 0);
  bool stores = op->kind == PC_OP_TRANSFER_SCATTER;
  int rank = pc_op_list(op, 0)->items[0]->map->dim_count;
  int64_t coordinate[PC_MAX_RANK] = {0};
  PC_TRY(locate_lane(exec, op, lane, coordinate));
  if (written->storage && pc_view_contains(&memory->view, coordinate) && mark(written, coordinate))
    return PC_UNDEFINED_BEHAVIOUR(exec, "two active lanes store to coordinate %s",
                                  pc_format_list(coordinate, memory->view.rank).text);
  if (pc_is_fat(exec, base))
    return pc_fat_access(exec, op, base,
                         (pc_fat_lane){pc_fat_offset(&memory->view, coordinate), 0, 1}, stores,
                         element);
  PC_TRY(check_inside(exec, &memory->view, coordinate, lane, rank));
  int64_t offset = pc_view_offset(&memory->view, coordinate);
  PC_NOTIFY_ACCESS(exec, op, stores, base, PC_ELEMENT_AT(memory, offset), NULL);
  if (stores)
    return pc_tensor_set(memory, offset, *element, exec->diag);
  *element = pc_tensor_get(memory, offset);
  return PC_OK;
}

pc_status pc_eval_indexed_transfer(pc_exec *exec, const pc_op *op) {
  bool stores = op->kind == PC_OP_TRANSFER_SCATTER;
  pc_tensor *memory = &pc_cell_of(exec, pc_operand(op, 0))->tensor, *vector;
  PC_SCOPED pc_tensor written = {0};
  if (stores) {
    PC_TRY(pc_take_destination(exec, op, pc_operand(op, 0),
                               op->results.count ? pc_result(op) : NULL, &memory));
    PC_TRY(create_marks(exec, &memory->view, &written));
    vector = &pc_cell_of(exec, pc_operand(op, 1))->tensor;
  } else {
    PC_TRY(pc_create_result(exec, op, NULL, &vector));
  }
  const pc_attr *maps = pc_op_list(op, 0);
  PC_TRY(pc_spend_ahead(exec->steps, (double)pc_tensor_count(vector), exec->diag));
  PC_FOR_EACH_POSITION (lane, &vector->view) {
    int64_t is_active = true, index = pc_view_offset(&vector->view, lane);
    if (pc_operand(op, 4))
      PC_TRY(read_for_lane(exec, op, pc_operand(op, 4), maps->items[maps->count - 1], lane,
                           &is_active));
    pc_scalar element = stores ? pc_tensor_get(vector, index) : pc_scalar_operand(exec, op, 3);
    if (is_active)
      PC_TRY(move_lane(exec, op, memory, &written, lane, &element));
    if (!stores)
      PC_TRY(pc_tensor_set(vector, index, element, exec->diag));
  }
  return PC_OK;
}
