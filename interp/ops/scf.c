// Loops and branches.
#include "interp/ops/slices.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CARRIED = 3 }; // The operand group of iter_args and of shared_outs.

static void start_results(const pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    pc_take(exec, op, op->operands[CARRIED].items[i], pc_cell_of(exec, op->results.items[i]));
}

static void move_cell(const pc_exec *exec, const pc_value *from, const pc_value *to) {
  pc_cell *source = pc_cell_of(exec, from);
  pc_cell_of(exec, to)->scalar = source->scalar;
  if (from->type->kind != PC_SCALAR) {
    *pc_vacate(exec, to) = source->tensor;
    source->tensor.storage = NULL;
  }
}

pc_status pc_eval_if(pc_exec *exec, const pc_op *op) {
  int64_t condition = 0;
  PC_TRY(pc_read_indices(exec, &op->operands[0], &condition));
  PC_NOTIFY(exec, branch, op, condition != 0);
  const pc_block *branch = op->regions[!condition];
  if (branch) {
    PC_TRY(pc_run_block(exec, branch));
    pc_yield(exec, branch, &op->results);
  }
  return PC_OK;
}

static double count_trips(const __int128 *bounds) {
  if (bounds[0] >= bounds[1])
    return 0;
  uint64_t more = (uint64_t)(bounds[1] - bounds[0] - 1) / (uint64_t)bounds[2];
  return (double)more + 1;
}

// Between iterations the carried values rest in the results.
pc_status pc_eval_for(pc_exec *exec, const pc_op *op) {
  pc_dtype dtype = pc_operand_type(op, 0)->dtype;
  __int128 bounds[3];
  for (int i = 0; i < 3; i++) {
    int64_t bound = 0;
    PC_TRY(pc_read_indices(exec, &op->operands[i], &bound));
    bounds[i] =
        op->flags & PC_FLAG_UNSIGNED_CMP ? (__int128)pc_truncate(dtype, (uint64_t)bound) : bound;
  }
  if (bounds[2] <= 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "the step is %" PRId64, (int64_t)bounds[2]);

  const pc_block *body = op->regions[0];
  start_results(exec, op);
  PC_OPEN_LOOP(loop, exec, op, count_trips(bounds));
  for (__int128 counter = bounds[0]; counter < bounds[1]; counter += bounds[2]) {
    PC_TRY(pc_begin_trip(exec, &loop));
    pc_set_index(exec, body->arguments.items[0], (int64_t)pc_truncate(dtype, (uint64_t)counter));
    for (int i = 0; i < op->results.count; i++)
      move_cell(exec, op->results.items[i], body->arguments.items[i + 1]);
    PC_TRY(pc_run_block(exec, body));
    pc_yield(exec, body, &op->results);
    for (int i = 0; i < op->results.count; i++)
      pc_vacate(exec, body->arguments.items[i + 1]);
  }
  return PC_OK;
}

// `written` is an i1 tensor with the result's shape. Iterations have no order, so an element that
// is given two different values has neither.
static pc_status insert_in_parallel(const pc_exec *exec, const pc_op *insert,
                                    const pc_tensor *result, const pc_tensor *written) {
  const pc_tensor *slice = pc_tensor_operand(exec, insert, 0);
  pc_tensor window, marks;
  PC_TRY(pc_slice_window(exec, insert, result, &window));
  PC_TRY(pc_slice_window(exec, insert, written, &marks));
  PC_TRY(pc_spend(exec->steps, 1 + pc_tensor_count(slice), exec->diag));
  PC_NOTIFY_WRITE(exec, insert, pc_operand(insert, 1), &window, NULL);
  int64_t index = 0;
  PC_FOR_EACH_POSITION (position, &window.view) {
    int64_t offset = pc_view_offset(&window.view, position);
    uint8_t *mark = (uint8_t *)marks.view.data + offset;
    pc_scalar element = pc_tensor_get(slice, index++), earlier = pc_tensor_get(&window, offset);
    element.is_undefined |= *mark && (earlier.is_undefined || earlier.bits != element.bits);
    *mark = true;
    PC_TRY(pc_tensor_set(&window, offset, element, exec->diag));
  }
  return PC_OK;
}

static pc_status count_iterations(const pc_exec *exec, const pc_op *op, int rank, int64_t *lower,
                                  int64_t *steps, int64_t *counts) {
  PC_TRY(pc_read_mixed(exec, op, 0, lower));
  PC_TRY(pc_read_mixed(exec, op, 1, counts));
  PC_TRY(pc_read_mixed(exec, op, 2, steps));
  PC_TRY(pc_check_index_limit(exec, "the lower bounds", lower, rank));
  PC_TRY(pc_check_index_limit(exec, "the upper bounds", counts, rank));
  for (int d = 0; d < rank; d++) {
    if (steps[d] <= 0)
      return PC_UNDEFINED_BEHAVIOUR(exec, "the steps are %s", pc_format_list(steps, rank).text);
    counts[d] = pc_max(pc_ceil_div(counts[d] - lower[d], steps[d]), 0);
  }
  return PC_OK;
}

// Every iteration sees the shared outputs as they were before the loop.
static pc_status run_forall(pc_exec *exec, const pc_op *op, pc_tensor *written) {
  const pc_block *body = op->regions[0];
  int rank = body->arguments.count - op->results.count;
  pc_value *const *shared = body->arguments.items + rank;
  int64_t lower[2 * PC_MAX_RANK] = {0}, steps[2 * PC_MAX_RANK] = {0}, counts[2 * PC_MAX_RANK] = {0};
  PC_TRY(count_iterations(exec, op, rank, lower, steps, counts));
  for (int i = 0; i < op->results.count; i++) {
    const pc_tensor *initial = &pc_cell_of(exec, op->operands[CARRIED].items[i])->tensor;
    PC_TRY(pc_tensor_clone(initial, pc_vacate(exec, op->results.items[i]), exec->diag));
    PC_TRY(
        pc_tensor_create(PC_I1, initial->view.rank, initial->view.shape, &written[i], exec->diag));
    PC_TRY(pc_tensor_fill(&written[i], (pc_scalar){0}, exec->diag));
    PC_TRY(pc_spend(exec->steps, pc_tensor_count(initial) / PC_ELEMENTS_A_STEP, exec->diag));
  }

  PC_OPEN_LOOP(loop, exec, op, pc_count_points(counts, rank));
  bool remains = loop.trips > 0;
  for (int64_t at[2 * PC_MAX_RANK] = {0}; remains; remains = pc_next_position(at, counts, rank)) {
    PC_TRY(pc_begin_trip(exec, &loop));
    for (int d = 0; d < rank; d++)
      pc_set_index(exec, body->arguments.items[d], lower[d] + at[d] * steps[d]);
    for (int i = 0; i < op->results.count; i++)
      *pc_vacate(exec, shared[i]) =
          pc_tensor_share(&pc_cell_of(exec, op->operands[CARRIED].items[i])->tensor);
    PC_TRY(pc_run_block(exec, body));
    PC_FOR_EACH_OP (insert, body->last->regions[0]) {
      for (int i = 0; i < op->results.count; i++)
        if (pc_operand(insert, 1) == shared[i])
          PC_TRY(insert_in_parallel(exec, insert, &pc_cell_of(exec, op->results.items[i])->tensor,
                                    &written[i]));
    }
  }
  return PC_OK;
}

pc_status pc_eval_forall(pc_exec *exec, const pc_op *op) {
  pc_tensor *written = calloc((size_t)op->results.count + 1, sizeof *written);
  if (!written)
    return PC_OUT_OF_MEMORY(exec->diag);
  pc_status status = run_forall(exec, op, written);
  for (int i = 0; i < op->results.count; i++)
    pc_tensor_release(&written[i]);
  free(written);
  return status;
}
