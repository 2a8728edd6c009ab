// vector.contract, outerproduct, multi_reduction, reduction and fma, point by point.
#include "interp/ir/structured.h"
#include "interp/ops/arith.h"
#include "interp/ops/masks.h"

#include <math.h>

pc_status pc_eval_fma(pc_exec *exec, const pc_op *op) {
  if (pc_result(op)->type->kind != PC_VECTOR)
    return PC_FAIL(exec->diag, PC_INVALID, "the operands must be vectors");
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, NULL, &result));
  pc_dtype dtype = result->view.dtype;
  for (int64_t i = 0, count = pc_tensor_count(result); i < count; i++) {
    double terms[3];
    pc_scalar element = {0};
    for (int group = 0; group < 3; group++) {
      pc_scalar term = pc_tensor_get(pc_tensor_operand(exec, op, group), i);
      terms[group] = pc_float_decode(dtype, term.bits);
      element.is_undefined |= term.is_undefined;
    }
    double sum = fma(terms[0], terms[1], terms[2]);
    element.bits = pc_float_encode(
        dtype, dtype == PC_F32 ? fmaf((float)terms[0], (float)terms[1], (float)terms[2]) : sum);
    pc_note_computed(exec, dtype, element);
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

// Notes in `*has_rounded` whether a floating-point sum or product lost anything.
static pc_scalar apply(pc_op_kind kind, pc_dtype dtype, pc_scalar left, pc_scalar right,
                       bool *has_rounded) {
  pc_scalar result;
  pc_arith_apply(&(pc_arith){.kind = kind, .from = dtype, .to = dtype}, left, right, &result);
  if (kind == PC_OP_ADDF || kind == PC_OP_MULF) {
    double a = pc_float_decode(dtype, left.bits), b = pc_float_decode(dtype, right.bits),
           c = pc_float_decode(dtype, result.bits);
    *has_rounded |= !result.is_undefined &&
                    (kind == PC_OP_ADDF ? c - a != b || c - b != a : fma(a, b, -c) != 0);
  }
  return result;
}

// The product of the inputs at one point, in the result's element type.
static pc_scalar term_at(const pc_exec *exec, const pc_structured *loops, const int64_t *point,
                         pc_dtype dtype, bool *has_rounded) {
  pc_scalar term = {0};
  for (int i = 0; i < loops->input_count; i++) {
    const pc_cell *cell = pc_cell_of(exec, loops->operands[i]);
    const pc_type *type = loops->operands[i]->type;
    pc_scalar factor =
        type->kind == PC_SCALAR
            ? cell->scalar
            : pc_tensor_get(&cell->tensor, offset_at(loops->maps[i], &cell->tensor.view, point));
    if (type->dtype != dtype)
      pc_arith_apply(&(pc_arith){.kind = pc_cast_between(type->dtype, dtype, false),
                                 .from = type->dtype,
                                 .to = dtype},
                     factor, factor, &factor);
    term = i == 0 ? factor
                  : apply(pc_dtype_is_float(dtype) ? PC_OP_MULF : PC_OP_MULI, dtype, term, factor,
                          has_rounded);
  }
  return term;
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
  PC_SCOPED pc_tensor mask = {0};
  PC_SCOPED pc_tensor sums = {0};
  PC_TRY(pc_active_lanes(exec, op, NULL, &mask));
  PC_TRY(pc_tensor_create_undefined(type->dtype, type->rank, type->shape, &sums, exec->diag));
  if (start)
    PC_TRY(pc_write_part(exec, &sums, start));

  pc_op_kind kind = pc_combining_op(pc_op_attr(op, "kind"), type->dtype);
  bool has_sum = start, has_rounded = false;
  do {
    if (mask.view.data && !pc_load_bits(mask.view.data, 1, index++))
      continue;
    int64_t offset = offset_at(loops->maps[loops->input_count], &sums.view, point);
    pc_scalar term = term_at(exec, loops, point, type->dtype, &has_rounded);
    PC_TRY(pc_tensor_set(
        &sums, offset,
        has_sum ? apply(kind, type->dtype, pc_tensor_get(&sums, offset), term, &has_rounded) : term,
        exec->diag));
    has_sum |= op->kind == PC_OP_REDUCTION;
  } while (pc_next_position(point, counts, loops->loop_count));
  if (!has_sum && op->kind == PC_OP_REDUCTION)
    PC_TRY(pc_tensor_set(&sums, 0, (pc_scalar){.bits = neutral_element(kind, type->dtype)},
                         exec->diag));
  exec->report->inexact_sums += has_rounded;
  return pc_read_part(exec, &sums, pc_result(op));
}
