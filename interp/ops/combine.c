// vector.contract, outerproduct, multi_reduction, reduction and fma, point by point.
#include "interp/exec/rounding/fastmath.h"
#include "interp/exec/rounding/tally.h"
#include "interp/ir/structured.h"
#include "interp/ops/arith.h"
#include "interp/ops/masks.h"

#include <math.h>

// a * b + c, rounded once.
static pc_status fuse(const pc_exec *exec, const pc_op *op, pc_dtype dtype,
                      const pc_scalar *operands, pc_scalar *result) {
  pc_float_step step = {op, PC_OP_FMA, dtype, .to = dtype};

  *result = (pc_scalar){0};
  for (int i = 0; i < 3; i++) {
    step.operands[i] = pc_float_decode(dtype, operands[i].bits);
    result->is_undefined |= operands[i].is_undefined;
  }
  result->bits = pc_fused_multiply_add(dtype, step.operands);
  if (pc_may_relax(exec, op->flags) && !result->is_undefined)
    PC_TRY(pc_relax(exec, &step, result));
  pc_note_computed(exec, dtype, result);
  return PC_OK;
}

pc_status pc_eval_fma(pc_exec *exec, const pc_op *op) {
  if (pc_result(op)->type->kind == PC_SCALAR) {
    pc_scalar operands[] = {pc_scalar_operand(exec, op, 0), pc_scalar_operand(exec, op, 1),
                            pc_scalar_operand(exec, op, 2)};
    return fuse(exec, op, pc_result(op)->type->dtype, operands,
                &pc_cell_of(exec, pc_result(op))->scalar);
  }
  pc_tensor *result = NULL;
  PC_TRY(pc_create_elementwise_result(exec, op, &result));
  for (int64_t i = 0, count = pc_tensor_count(result); i < count; i++) {
    pc_scalar operands[3], element;
    for (int group = 0; group < 3; group++)
      operands[group] = pc_tensor_get(pc_tensor_operand(exec, op, group), i);
    PC_TRY(fuse(exec, op, result->view.dtype, operands, &element));
    PC_TRY(pc_tensor_set(result, i, element, exec->diag));
  }
  return PC_OK;
}

static int64_t offset_at(const pc_map *map, const pc_view *view, const int64_t *point) {
  int64_t offset = 0;
  for (int d = 0; d < map->result_count; d++)
    offset +=
        map->results[d]->kind == PC_EXPR_DIM ? point[map->results[d]->value] * view->strides[d] : 0;
  return offset;
}

// The inputs at one point, in the result's element type.
static void read_factors(const pc_exec *exec, const pc_structured *loops, const int64_t *point,
                         pc_dtype dtype, pc_scalar *factors) {
  for (int i = 0; i < loops->input_count; i++) {
    const pc_cell *cell = pc_cell_of(exec, loops->operands[i]);
    const pc_type *type = loops->operands[i]->type;
    factors[i] =
        type->kind == PC_SCALAR
            ? cell->scalar
            : pc_tensor_get(&cell->tensor, offset_at(loops->maps[i], &cell->tensor.view, point));
    if (type->dtype != dtype)
      pc_arith_apply(&(pc_arith){.kind = pc_cast_between(type->dtype, dtype, false),
                                 .from = type->dtype,
                                 .to = dtype},
                     factors[i], factors[i], &factors[i]);
  }
}

// What is tallied is bounded as a whole, so there only a broken promise counts.
static pc_status apply(const pc_exec *exec, const pc_op *op, pc_op_kind kind, bool is_tallied,
                       pc_scalar left, pc_scalar right, pc_scalar *result) {
  pc_dtype dtype = pc_result(op)->type->dtype;
  pc_arith_apply(&(pc_arith){.kind = kind, .from = dtype, .to = dtype}, left, right, result);
  if (!pc_dtype_is_float(dtype) || result->is_undefined)
    return PC_OK;
  pc_float_step step = {op,
                        kind,
                        dtype,
                        dtype,
                        {pc_float_decode(dtype, left.bits), pc_float_decode(dtype, right.bits)}};
  if (is_tallied) {
    result->is_undefined = pc_breaks_promise(&step, result->bits);
    return PC_OK;
  }
  PC_TRY(pc_relax(exec, &step, result));
  pc_note_computed(exec, dtype, result);
  return PC_OK;
}

// Combines the product of the inputs with `factors[2]`, or without `has_sum` with nothing.
static pc_status combine_point(const pc_exec *exec, const pc_op *op, bool is_tallied, bool has_sum,
                               const pc_scalar *factors, pc_scalar *result) {
  pc_dtype dtype = pc_result(op)->type->dtype;
  if (op->kind == PC_OP_OUTER_PRODUCT && op->combiner == PC_OP_ADDF && has_sum)
    return fuse(exec, op, dtype, factors, result);
  *result = factors[0];
  if (op->structured->input_count == 2)
    PC_TRY(apply(exec, op, pc_dtype_is_float(dtype) ? PC_OP_MULF : PC_OP_MULI, is_tallied,
                 factors[0], factors[1], result));
  return has_sum ? apply(exec, op, op->combiner, is_tallied, factors[2], *result, result) : PC_OK;
}

// An outer product has one term for each result, and so no order to choose.
static pc_status begin_tallies(const pc_exec *exec, const pc_op *op, const pc_tensor *sums,
                               pc_tallies *tallies) {
  const pc_structured *loops = op->structured;
  if ((op->combiner != PC_OP_ADDF && op->combiner != PC_OP_MULF) || op->kind == PC_OP_OUTER_PRODUCT)
    return PC_OK;
  *tallies =
      (pc_tallies){op->combiner, .rule = {.flags = op->flags, .factor_count = loops->input_count}};
  for (int i = 0; i < loops->input_count; i++) {
    pc_dtype dtype = loops->operands[i]->type->dtype;
    tallies->rule.factors[i].dtype = pc_dtype_is_float(dtype) ? dtype : sums->view.dtype;
  }
  tallies->has_rounded_terms = loops->input_count == 1 && exec->options->bounds &&
                               pc_rounded_product(exec->options->bounds, loops->operands[0]);
  return pc_open_tallies(exec, tallies, sums);
}

// What a reduction of no lanes gives.
static uint64_t neutral_element(pc_op_kind kind, pc_dtype dtype) {
  uint64_t all_ones = pc_truncate(dtype, UINT64_MAX);
  switch (kind) {
  case PC_OP_MULI:
  case PC_OP_MULF:
    return pc_scalar_from_int(dtype, 1);
  case PC_OP_ANDI:
  case PC_OP_MINUI:
    return all_ones;
  case PC_OP_MINSI:
    return all_ones / 2;
  case PC_OP_MAXSI:
    return all_ones / 2 + 1;
  case PC_OP_MINIMUMF:
  case PC_OP_MAXIMUMF:
    return pc_float_encode(dtype, kind == PC_OP_MINIMUMF ? INFINITY : -INFINITY);
  case PC_OP_MINNUMF:
  case PC_OP_MAXNUMF:
    return pc_float_encode(dtype, NAN);
  default:
    return 0;
  }
}

pc_status pc_eval_combine(pc_exec *exec, const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_type *type = pc_result(op)->type;
  const pc_value *start = pc_operand(op, loops->input_count);
  const int64_t *shapes[3];
  for (int i = 0; i < loops->operand_count; i++)
    shapes[i] = loops->operands[i]->type->shape;
  int64_t counts[PC_MAX_MAP_SIZE], point[PC_MAX_MAP_SIZE] = {0}, index = 0;
  PC_TRY(pc_structured_trip_counts(loops, shapes, counts, exec->diag));
  PC_TRY(pc_spend_ahead(exec->steps, pc_count_points(counts, loops->loop_count), exec->diag));
  PC_SCOPED pc_tensor mask = {0};
  PC_SCOPED pc_tensor sums = {0};
  PC_TRY(pc_active_lanes(exec, op, NULL, &mask));
  PC_TRY(pc_tensor_create_undefined(type->dtype, type->rank, type->shape, &sums, exec->diag));
  if (start)
    PC_TRY(pc_write_part(exec, &sums, start));

  __attribute__((cleanup(pc_close_tallies))) pc_tallies tallies = {0};
  PC_TRY(begin_tallies(exec, op, &sums, &tallies));
  bool has_sum = start, is_tallied = tallies.memory.storage;
  do {
    if (mask.view.data && !pc_load_bits(mask.view.data, 1, index++))
      continue;
    int64_t offset = offset_at(loops->maps[loops->input_count], &sums.view, point);
    pc_scalar factors[3] = {[2] = pc_tensor_get(&sums, offset)}, result;
    read_factors(exec, loops, point, type->dtype, factors);
    if (is_tallied)
      pc_tally_term(&tallies, offset,
                    (double[]){pc_float_decode(type->dtype, factors[0].bits),
                               pc_float_decode(type->dtype, factors[1].bits)});
    PC_TRY(combine_point(exec, op, is_tallied, has_sum, factors, &result));
    PC_TRY(pc_tensor_set(&sums, offset, result, exec->diag));
    has_sum |= op->kind == PC_OP_REDUCTION;
  } while (pc_next_position(point, counts, loops->loop_count));
  if (!has_sum && op->kind == PC_OP_REDUCTION)
    PC_TRY(pc_tensor_set(&sums, 0, (pc_scalar){.bits = neutral_element(op->combiner, type->dtype)},
                         exec->diag));
  if (is_tallied)
    PC_TRY(pc_bound_tallies(exec, op, &tallies, &sums));
  return pc_read_part(exec, &sums, pc_result(op));
}
