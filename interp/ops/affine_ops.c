// The affine dialect's index arithmetic. Undefined operands give undefined results.
#include "interp/exec/exec.h"

#include <inttypes.h>

static void set_all_results(const pc_exec *exec, const pc_op *op, pc_scalar value) {
  for (int i = 0; i < op->results.count; i++)
    pc_cell_of(exec, op->results.items[i])->scalar = value;
}

// False, with the results set, if an operand is undefined.
static bool operands_are_defined(const pc_exec *exec, const pc_op *op) {
  bool is_undefined = false;
  for (int group = 0; group < 2; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      is_undefined |= pc_cell_of(exec, op->operands[group].items[i])->scalar.is_undefined;
  set_all_results(exec, op, (pc_scalar){.is_undefined = is_undefined});
  return !is_undefined;
}

pc_status pc_eval_affine(pc_exec *exec, const pc_op *op) {
  if (!operands_are_defined(exec, op))
    return PC_OK;
  const pc_map *map = op->map;
  int64_t operands[PC_MAX_MAP_SIZE], result = 0;
  PC_TRY(pc_read_indices(exec, &op->operands[0], operands));
  for (int i = 0; i < map->result_count; i++) {
    int64_t value;
    if (!pc_expr_evaluate(map->results[i], operands, operands + map->dim_count, &value))
      return PC_UNDEFINED_BEHAVIOUR(exec, "on %s the map overflows, or has a divisor below 1",
                                    pc_format_list(operands, op->operands[0].count).text);
    result = i == 0                         ? value
             : op->kind == PC_OP_AFFINE_MIN ? pc_min(result, value)
                                            : pc_max(result, value);
  }
  pc_set_index(exec, pc_result(op), result);
  return PC_OK;
}

// Gives `count` entries; the outermost, which takes no part in the sums, is 0 if it is left out.
static pc_status read_basis(const pc_exec *exec, const pc_op *op, int count, int64_t *basis) {
  basis[0] = 0;
  return pc_read_mixed(exec, op, 1, basis + count - pc_op_list(op, 1)->count);
}

// IREE breaks outer bounds where it then clamps or masks, and its lowering ignores them. So a
// broken one is only counted, and the judge finds out whether it matters.
static int64_t apply_outer_bound(const pc_exec *exec, int64_t coordinate, int64_t bound) {
  if (bound <= 0 || (coordinate >= 0 && coordinate < bound))
    return coordinate;
  exec->report->broken_bounds++;
  return exec->options->wraps_outer_bounds ? pc_floor_mod(coordinate, bound) : coordinate;
}

pc_status pc_eval_delinearize(pc_exec *exec, const pc_op *op) {
  if (!operands_are_defined(exec, op))
    return PC_OK;
  int64_t basis[2 * PC_MAX_RANK + 1] = {0}, index = (int64_t)pc_scalar_operand(exec, op, 0).bits;
  PC_TRY(read_basis(exec, op, op->results.count, basis));
  bool has_outer_bound = pc_op_list(op, 1)->count == op->results.count;
  for (int i = !has_outer_bound; i < op->results.count; i++)
    if (basis[i] <= 0)
      return PC_UNDEFINED_BEHAVIOUR(exec, "the basis holds %" PRId64, basis[i]);
  for (int i = op->results.count - 1; i > 0; i--) {
    pc_set_index(exec, op->results.items[i], pc_floor_mod(index, basis[i]));
    index = pc_floor_div(index, basis[i]);
  }
  pc_set_index(exec, pc_result(op), apply_outer_bound(exec, index, basis[0]));
  return PC_OK;
}

static bool is_disjoint(const int64_t *position, const int64_t *basis, int count) {
  for (int i = 1; i < count; i++)
    if (position[i] < 0 || position[i] >= basis[i])
      return false;
  return true;
}

pc_status pc_eval_linearize(pc_exec *exec, const pc_op *op) {
  if (!operands_are_defined(exec, op))
    return PC_OK;
  int count = op->operands[0].count;
  int64_t basis[2 * PC_MAX_RANK + 1] = {0}, position[2 * PC_MAX_RANK + 1] = {0}, index = 0;
  PC_TRY(read_basis(exec, op, count, basis));
  PC_TRY(pc_read_indices(exec, &op->operands[0], position));
  // The first coordinate may be negative.
  if (position[0] >= 0)
    position[0] = apply_outer_bound(exec, position[0], basis[0]);
  for (int i = 0; i < count; i++)
    if (__builtin_mul_overflow(index, basis[i], &index) ||
        __builtin_add_overflow(index, position[i], &index))
      return PC_UNDEFINED_BEHAVIOUR(exec, "the index of %s overflows",
                                    pc_format_list(position, count).text);
  set_all_results(exec, op,
                  (pc_scalar){(uint64_t)index, op->flags & PC_FLAG_DISJOINT &&
                                                   !is_disjoint(position, basis, count)});
  return PC_OK;
}
