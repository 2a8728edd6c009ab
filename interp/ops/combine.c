// vector.contract, outerproduct, multi_reduction, reduction and fma, point by point.
#include "interp/exec/rounding_bound.h"
#include "interp/fast/convert.h"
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
    pc_note_computed(exec, dtype, &element);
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

// The product of the inputs at one point, in the result's element type. For floats `*unrounded`
// gets it as a double, and `*quantum` a power of two that divides it.
static pc_scalar term_at(const pc_exec *exec, const pc_structured *loops, const int64_t *point,
                         pc_dtype dtype, bool *has_rounded, double *unrounded, double *quantum) {
  pc_scalar term = {0};
  *unrounded = *quantum = 1;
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
    if (pc_dtype_is_float(dtype)) {
      *unrounded *= pc_float_decode(dtype, factor.bits);
      *quantum *= pc_quantum_of(pc_float_decode(dtype, factor.bits));
    }
    term = i == 0 ? factor
                  : apply(pc_dtype_is_float(dtype) ? PC_OP_MULF : PC_OP_MULI, dtype, term, factor,
                          has_rounded);
  }
  return term;
}

// What the bound on one floating-point sum is made from.
typedef struct tally {
  double start, sum, products, finite_size, quantum;
  int64_t terms;
} tally;

static void add_to_tally(tally *total, double term, double quantum) {
  total->sum += term;
  total->products += fabs(term);
  total->finite_size += isfinite(term) ? fabs(term) : 0;
  total->quantum = fmin(total->quantum, quantum);
  total->terms++;
}

static pc_status start_tallies(const pc_tensor *sums, pc_tensor *memory, pc_diag *diag) {
  int64_t count = pc_tensor_count(sums), bytes = count * (int64_t)sizeof(tally);
  PC_TRY(pc_tensor_create(PC_I8, 1, &bytes, memory, diag));
  for (int64_t i = 0; i < count; i++) {
    pc_scalar element = pc_tensor_get(sums, i);
    double start = element.is_undefined ? -0.0 : pc_float_decode(sums->view.dtype, element.bits);
    ((tally *)memory->view.data)[i] =
        (tally){start, start, 0, isfinite(start) ? fabs(start) : 0, INFINITY, 0};
  }
  return PC_OK;
}

// With null `tallies` the op is no sum, so what it rounds has no bound.
static pc_status bound_results(const pc_exec *exec, const pc_op *op, const pc_tensor *sums,
                               const tally *tallies, bool has_rounded) {
  pc_dtype dtype = sums->view.dtype;
  int64_t count = pc_tensor_count(sums);
  bool is_exact = tallies || !has_rounded, must_push = false;
  for (int64_t i = 0; tallies && is_exact && i < count; i++)
    is_exact = pc_tensor_get(sums, i).is_undefined ||
               pc_every_order_is_exact(dtype, fabs(tallies[i].start) + tallies[i].products,
                                       fmin(tallies[i].quantum, pc_quantum_of(tallies[i].start)));
  if (!is_exact)
    PC_TRY(pc_note_inexact_sum(exec, op, &must_push));
  if (must_push && !tallies)
    return pc_tensor_fill(sums, (pc_scalar){.is_undefined = true}, exec->diag);
  for (int64_t i = 0; must_push && i < count; i++) {
    const tally *total = &tallies[i];
    if (total->terms == 0 || pc_tensor_get(sums, i).is_undefined)
      continue;
    pc_sum_rule rule =
        pc_sum_rule_for(exec, dtype, total->terms, total->quantum, total->finite_size);
    PC_TRY(pc_tensor_set(sums, i, pc_push_sum(&rule, total->sum, total->start, total->products),
                         exec->diag));
  }
  return PC_OK;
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

  pc_op_kind kind = op->combiner;
  PC_SCOPED pc_tensor tallies = {0};
  if (kind == PC_OP_ADDF)
    PC_TRY(start_tallies(&sums, &tallies, exec->diag));
  bool has_sum = start, has_rounded = false;
  do {
    if (mask.view.data && !pc_load_bits(mask.view.data, 1, index++))
      continue;
    int64_t offset = offset_at(loops->maps[loops->input_count], &sums.view, point);
    double unrounded, quantum;
    pc_scalar term = term_at(exec, loops, point, type->dtype, &has_rounded, &unrounded, &quantum);
    if (tallies.storage)
      add_to_tally((tally *)tallies.view.data + offset, unrounded, quantum);
    PC_TRY(pc_tensor_set(
        &sums, offset,
        has_sum ? apply(kind, type->dtype, pc_tensor_get(&sums, offset), term, &has_rounded) : term,
        exec->diag));
    has_sum |= op->kind == PC_OP_REDUCTION;
  } while (pc_next_position(point, counts, loops->loop_count));
  if (!has_sum && op->kind == PC_OP_REDUCTION)
    PC_TRY(pc_tensor_set(&sums, 0, (pc_scalar){.bits = neutral_element(kind, type->dtype)},
                         exec->diag));
  PC_TRY(bound_results(exec, op, &sums, tallies.view.data, has_rounded));
  return pc_read_part(exec, &sums, pc_result(op));
}
