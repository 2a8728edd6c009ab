#include "interp/ops/loops/forall.h"

#include "interp/exec/memory_rules.h"
#include "interp/ir/structured.h"
#include "interp/ops/loops/lockstep.h"
#include "interp/ops/loops/shared_tensor.h"
#include "interp/ops/slices.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CARRIED = 3 }; // The operand group of shared_outs, and of iter_args.

static pc_status count_iterations(const pc_exec *exec, pc_forall *loop) {
  PC_TRY(pc_read_mixed(exec, loop->op, 0, loop->lower));
  PC_TRY(pc_read_mixed(exec, loop->op, 1, loop->counts));
  PC_TRY(pc_read_mixed(exec, loop->op, 2, loop->steps));
  PC_TRY(pc_check_index_limit(exec, "the lower bounds", loop->lower, loop->rank));
  PC_TRY(pc_check_index_limit(exec, "the upper bounds", loop->counts, loop->rank));
  for (int d = 0; d < loop->rank; d++) {
    if (loop->steps[d] <= 0)
      return PC_UNDEFINED_BEHAVIOUR(exec, "the steps are %s",
                                    pc_format_list(loop->steps, loop->rank).text);
    loop->counts[d] = pc_max(pc_ceil_div(loop->counts[d] - loop->lower[d], loop->steps[d]), 0);
  }
  return PC_OK;
}

static bool scatters(const pc_op *forall) {
  PC_WALK (op, forall->regions[0])
    if (op->kind == PC_OP_MAP_STORE || op->kind == PC_OP_SCATTER)
      return true;
  return false;
}

pc_status pc_forall_begin(const pc_exec *exec, const pc_op *op, pc_forall *loop) {
  *loop = (pc_forall){op, .rank = op->regions[0]->arguments.count - op->results.count};
  loop->scatters = op->results.count && scatters(op);
  PC_TRY(count_iterations(exec, loop));
  loop->written = calloc((size_t)op->results.count + 1, sizeof *loop->written);
  if (!loop->written)
    return PC_OUT_OF_MEMORY(exec->diag);
  for (int i = 0; i < op->results.count; i++) {
    const pc_tensor *initial = &pc_cell_of(exec, op->operands[CARRIED].items[i])->tensor;
    pc_tensor *written = &loop->written[i];
    PC_TRY(pc_tensor_clone(initial, pc_vacate(exec, op->results.items[i]), exec->diag));
    PC_TRY(pc_tensor_create(PC_I1, initial->view.rank, initial->view.shape, written, exec->diag));
    PC_TRY(pc_tensor_fill(written, (pc_scalar){0}, exec->diag));
    PC_TRY(pc_spend(exec->steps, pc_tensor_count(initial) / PC_ELEMENTS_A_STEP, exec->diag));
  }
  return PC_OK;
}

void pc_forall_end(pc_forall *loop) {
  for (int i = 0; loop->written && i < loop->op->results.count; i++)
    pc_tensor_release(&loop->written[i]);
  free(loop->written);
  loop->written = NULL;
}

// Every iteration sees the shared outputs as they were before the loop.
void pc_forall_bind(const pc_exec *exec, const pc_forall *loop, const int64_t *iteration) {
  const pc_op *op = loop->op;
  pc_value *const *arguments = op->regions[0]->arguments.items;
  for (int d = 0; d < loop->rank; d++)
    pc_set_index(exec, arguments[d], loop->lower[d] + iteration[d] * loop->steps[d]);
  for (int i = 0; i < op->results.count; i++)
    *pc_vacate(exec, arguments[loop->rank + i]) =
        pc_tensor_share(&pc_cell_of(exec, op->operands[CARRIED].items[i])->tensor);
}

// The tensor of which `value` is a copy with some elements overwritten; or `value` itself.
static const pc_value *before_updates(const pc_value *value) {
  const pc_op *op = value->op;
  if (op && pc_op_is(op->kind, PC_IN_PLACE) && op->kind != PC_OP_MATERIALIZE)
    return before_updates(pc_operand(op, 1));
  if (op && op->kind == PC_OP_SCATTER)
    return before_updates(pc_operand(op, 0));
  for (int i = 0; op && op->kind == PC_OP_FORALL && i < op->results.count; i++)
    if (op->results.items[i] == value)
      return before_updates(op->operands[CARRIED].items[i]);
  for (int i = 0; op && op->kind == PC_OP_FOR && i < op->results.count; i++) {
    const pc_block *body = op->regions[0];
    if (op->results.items[i] == value &&
        before_updates(body->last->operands[0].items[i]) == body->arguments.items[i + 1])
      return before_updates(op->operands[CARRIED].items[i]);
  }
  return value;
}

static bool has_same_window(const pc_op *extract, const pc_op *insert) {
  for (int group = 1; group <= 3; group++) {
    const pc_attr *from = pc_op_list(extract, group), *to = pc_op_list(insert, group + 1);
    if (memcmp(from->ints, to->ints, (size_t)from->count * sizeof *from->ints) != 0)
      return false;
    // The sizes are those of the slice, whatever values give them.
    for (int i = 0; group != 2 && i < extract->operands[group].count; i++)
      if (extract->operands[group].items[i] != insert->operands[group + 1].items[i])
        return false;
  }
  return true;
}

// Whether the slice is the shared output's own `window`, updated. An iteration that scatters cannot
// name its elements as a slice, so it hands back a larger one and relies on an update in place.
static bool updates_in_place(const pc_exec *exec, const pc_op *insert, const pc_tensor *window) {
  const pc_value *origin = before_updates(pc_operand(insert, 0)), *shared = pc_operand(insert, 1);
  const pc_op *extract = pc_defined_by(origin, PC_OP_EXTRACT_SLICE);
  if (origin == shared)
    return pc_view_same_shape(&window->view, &pc_cell_of(exec, shared)->tensor.view);
  if (!extract || pc_operand(extract, 0) != shared)
    return false;
  return has_same_window(extract, insert);
}

// What iterations have done to an element of a shared output.
enum { INSERTED = 1, READ = 2 };

static bool differ(pc_scalar a, pc_scalar b) {
  return a.is_undefined != b.is_undefined || a.bits != b.bits;
}

static pc_status report_race(const pc_tensor *element, pc_diag *diag) {
  int64_t index;
  pc_tensor_buffer(element, &index);
  return PC_FAIL(diag, PC_UNDEFINED,
                 "undefined behaviour: a race: one iteration reads element %" PRId64
                 " of a shared output, and another changes it",
                 index);
}

// Iterations have no order, so an element that is given two different values has neither.
static pc_status insert_element(const pc_tensor *window, const pc_tensor *marks,
                                const int64_t *position, pc_scalar element, pc_diag *diag) {
  int64_t offset = pc_view_offset(&window->view, position);
  uint8_t *mark = (uint8_t *)marks->view.data + offset;
  if (*mark & READ && differ(pc_tensor_get(window, offset), element))
    return report_race(PC_ELEMENT_AT(window, offset), diag);
  if (*mark & INSERTED) {
    pc_scalar earlier = pc_tensor_get(window, offset);
    element.is_undefined |= earlier.is_undefined || earlier.bits != element.bits;
  }
  *mark |= INSERTED;
  return pc_tensor_set(window, offset, element, diag);
}

static pc_status insert_changes(const pc_exec *exec, const pc_op *insert, const pc_tensor *window,
                                const pc_tensor *marks) {
  const pc_tensor *slice = pc_tensor_operand(exec, insert, 0);
  pc_tensor part;
  PC_SCOPED pc_tensor before = {0};
  PC_TRY(pc_slice_window(exec, insert, pc_tensor_operand(exec, insert, 1), &part));
  PC_TRY(pc_tensor_clone(&part, &before, exec->diag));
  int64_t count = pc_tensor_count(slice), position[PC_MAX_RANK];
  for (int64_t i = 0; (i = pc_next_change(&before, slice, i)) < count; i++) {
    pc_position_at(i, slice->view.shape, slice->view.rank, position);
    PC_TRY(insert_element(window, marks, position, pc_tensor_get(slice, i), exec->diag));
  }
  return pc_spend(exec->steps, 1 + count / PC_ELEMENTS_A_STEP, exec->diag);
}

// `written` is an i1 tensor with the result's shape.
static pc_status insert_in_parallel(const pc_exec *exec, const pc_forall *loop, const pc_op *insert,
                                    const pc_tensor *result, const pc_tensor *written) {
  const pc_tensor *slice = pc_tensor_operand(exec, insert, 0);
  pc_tensor window, marks;
  PC_TRY(pc_slice_window(exec, insert, result, &window));
  PC_TRY(pc_slice_window(exec, insert, written, &marks));
  PC_NOTIFY_WRITE(exec, insert, pc_operand(insert, 1), &window, NULL);
  if (loop->scatters && updates_in_place(exec, insert, &window))
    return insert_changes(exec, insert, &window, &marks);
  PC_TRY(pc_spend(exec->steps, 1 + pc_tensor_count(slice), exec->diag));
  int64_t index = 0;
  PC_FOR_EACH_POSITION (position, &window.view)
    PC_TRY(insert_element(&window, &marks, position, pc_tensor_get(slice, index++), exec->diag));
  return PC_OK;
}

static bool reads_all_of(const pc_op *user, const pc_value *slice) {
  for (int i = 0; pc_op_is(user->kind, PC_STRUCTURED) && i < user->structured->operand_count; i++)
    if (user->structured->operands[i] == slice &&
        pc_count_uses(user, user->regions[0]->arguments.items[i]))
      return true;
  if (pc_op_is(user->kind, PC_ELEMENTWISE))
    return pc_count_uses(user, slice);
  return (pc_op_is(user->kind, PC_IN_PLACE) || user->kind == PC_OP_PARALLEL_INSERT_SLICE ||
          user->kind == PC_OP_PAD || user->kind == PC_OP_TRANSFER_READ) &&
         pc_operand(user, 0) == slice;
}

// Whether an op of the body reads from `shared` anywhere but in the iteration's own slice, where
// overlapping insertions show a race.
static bool reads_elsewhere(const pc_op *op, const pc_value *shared) {
  if ((op->kind != PC_OP_EXTRACT && op->kind != PC_OP_EXTRACT_SLICE) || pc_operand(op, 0) != shared)
    return false;
  if (op->kind == PC_OP_EXTRACT)
    return true;
  bool is_read = false;
  PC_FOR_EACH_OP (insert, op->parent->last->regions[0]) {
    if (pc_operand(insert, 1) == shared && has_same_window(op, insert))
      return false;
    is_read |= reads_all_of(insert, pc_result(op));
  }
  for (const pc_op *user = op->next; user && !is_read; user = user->next)
    is_read = reads_all_of(user, pc_result(op));
  return is_read;
}

static pc_status window_read_by(const pc_exec *exec, const pc_op *op, const pc_tensor *whole,
                                pc_tensor *window) {
  if (op->kind == PC_OP_EXTRACT_SLICE)
    return pc_slice_window(exec, op, whole, window);
  int64_t position[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_indices(exec, &op->operands[1], position));
  pc_tensor_part(whole, position, whole->view.rank, window);
  return PC_OK;
}

// The shared outputs are one buffer. Before its insertions an iteration's reads are checked against
// the changes of earlier ones, and after them they are marked for later ones.
static pc_status visit_reads(const pc_exec *exec, const pc_forall *loop, int output, bool marks) {
  const pc_op *forall = loop->op;
  const pc_value *shared = forall->regions[0]->arguments.items[loop->rank + output];
  const pc_tensor *initial = &pc_cell_of(exec, forall->operands[CARRIED].items[output])->tensor,
                  *result = &pc_cell_of(exec, forall->results.items[output])->tensor;
  PC_FOR_EACH_OP (op, forall->regions[0]) {
    if (!reads_elsewhere(op, shared) || pc_cell_of(exec, pc_result(op))->fault)
      continue;
    pc_tensor window = {0};
    int64_t start;
    PC_TRY(window_read_by(exec, op, result, &window));
    pc_tensor_buffer(&window, &start);
    PC_FOR_EACH_POSITION (position, &window.view) {
      int64_t index = start + pc_view_offset(&window.view, position);
      if (marks)
        ((uint8_t *)loop->written[output].view.data)[index] |= READ;
      else if (differ(pc_tensor_get(initial, index), pc_tensor_get(result, index)))
        return report_race(PC_ELEMENT_AT(result, index), exec->diag);
    }
  }
  return PC_OK;
}

pc_status pc_forall_insert(const pc_exec *exec, const pc_forall *loop) {
  const pc_op *op = loop->op;
  const pc_block *body = op->regions[0];
  int checked = op->is_lockstep ? 0 : op->results.count;
  for (int i = 0; i < checked; i++)
    PC_TRY(visit_reads(exec, loop, i, false));
  PC_FOR_EACH_OP (insert, body->last->regions[0]) {
    for (int i = 0; i < op->results.count; i++)
      if (pc_operand(insert, 1) == body->arguments.items[loop->rank + i])
        PC_TRY(insert_in_parallel(exec, loop, insert,
                                  &pc_cell_of(exec, op->results.items[i])->tensor,
                                  &loop->written[i]));
  }
  for (int i = 0; i < checked; i++)
    PC_TRY(visit_reads(exec, loop, i, true));
  return PC_OK;
}

static pc_status run_iterations(pc_exec *exec, const pc_forall *forall) {
  const pc_op *op = forall->op;
  PC_OPEN_LOOP(loop, exec, op, pc_count_points(forall->counts, forall->rank));
  __attribute__((cleanup(pc_close_parallel_loop))) pc_parallel_loop parallel = {0};
  if (loop.trips > 1)
    pc_open_parallel_loop(exec, op, &parallel);
  bool remains = loop.trips > 0;
  for (int64_t at[PC_MAX_INDICES] = {0}; remains;
       remains = pc_next_position(at, forall->counts, forall->rank)) {
    PC_TRY(pc_begin_trip(exec, &loop));
    pc_next_parallel_iteration(&parallel);
    pc_forall_bind(exec, forall, at);
    PC_TRY(pc_run_block(exec, op->regions[0]));
    PC_TRY(pc_forall_insert(exec, forall));
  }
  return PC_OK;
}

pc_status pc_eval_forall(pc_exec *exec, const pc_op *op) {
  if (op->is_lockstep)
    return pc_run_in_lockstep(exec, op);
  pc_forall forall;
  pc_status status = pc_forall_begin(exec, op, &forall);
  if (status == PC_OK)
    status = run_iterations(exec, &forall);
  pc_forall_end(&forall);
  return status;
}
