// The ops that work along one dim: scans, sort, topk and arg_compare. Their definitions leave the
// order of ties open, so they take the same steps as IREE's lowering to loops.
#include "interp/ir/structured.h"
#include "interp/ops/arith.h"
#include "interp/ops/linalg_ext/pairs.h"

// The operands of one op, each seen with the op's dim last. Those that lack it get one of extent 1.
typedef struct operands {
  pc_exec *exec;
  const pc_op *op;
  int rank, count, result_count;
  pc_tensor whole[PC_MAX_STRUCTURED_OPERANDS];
  pc_tensor rows[PC_MAX_STRUCTURED_OPERANDS]; // At the current position of the other dims.
} operands;

static int dim_of(const pc_op *op) { return (int)pc_op_list(op, 0)->ints[0]; }

static pc_status add_operand(operands *all, const pc_value *value, bool is_output) {
  const pc_op *op = all->op;
  pc_tensor *tensor = &pc_cell_of(all->exec, value)->tensor;
  if (is_output)
    PC_TRY(pc_take_destination(all->exec, op, value,
                               op->results.count ? op->results.items[all->result_count++] : NULL,
                               &tensor));
  if (value->type->kind != PC_VECTOR) {
    PC_NOTIFY_READ(all->exec, op, value, tensor, NULL);
    if (is_output)
      PC_NOTIFY_WRITE(all->exec, op, value, tensor, NULL);
  }
  pc_tensor *seen = &all->whole[all->count++];
  *seen = *tensor;
  int last = all->rank - 1, order[PC_MAX_RANK] = {0};
  if (seen->view.rank == all->rank) {
    for (int d = 0; d <= last; d++)
      order[d] = d == last ? dim_of(op) : d + (d >= dim_of(op));
    seen->view = pc_view_permuted(&tensor->view, order);
  } else {
    seen->view.shape[seen->view.rank++] = 1;
    seen->view.strides[last] = 0;
  }
  if (memcmp(seen->view.shape, all->whole[0].view.shape, (size_t)last * sizeof(int64_t)) != 0)
    return PC_UNDEFINED_BEHAVIOUR(all->exec, "the operands differ in another dim than %d",
                                  dim_of(op));
  return PC_OK;
}

static int64_t length_of(const operands *all, int operand) {
  return all->whole[operand].view.shape[all->rank - 1];
}

static pc_status require_same_length(const operands *all, int a, int b) {
  return length_of(all, a) == length_of(all, b)
             ? PC_OK
             : PC_UNDEFINED_BEHAVIOUR(all->exec, "the operands differ in dim %d", dim_of(all->op));
}

static pc_status for_each_row(operands *all, pc_status (*work)(const operands *)) {
  pc_view others = all->whole[0].view;
  others.rank--;
  PC_FOR_EACH_POSITION (position, &others) {
    for (int i = 0; i < all->count; i++)
      pc_tensor_part(&all->whole[i], position, others.rank, &all->rows[i]);
    PC_TRY(pc_spend(all->exec->steps, 1, all->exec->diag));
    PC_TRY(work(all));
  }
  return PC_OK;
}

static pc_scalar get(const operands *all, int operand, int64_t index) {
  return pc_tensor_get(&all->rows[operand], index * all->rows[operand].view.strides[0]);
}

static pc_status set(const operands *all, int operand, int64_t index, pc_scalar element) {
  return pc_tensor_set(&all->rows[operand], index * all->rows[operand].view.strides[0], element,
                       all->exec->diag);
}

// Exchanges `*held` with an element if `condition` is set. If that is undefined, so are both.
static pc_status exchange_if(const operands *all, pc_scalar condition, int operand, int64_t index,
                             pc_scalar *held) {
  if (!condition.bits && !condition.is_undefined)
    return PC_OK;
  pc_scalar old = get(all, operand, index);
  held->is_undefined |= condition.is_undefined;
  PC_TRY(set(all, operand, index, *held));
  *held = (pc_scalar){old.bits, old.is_undefined || condition.is_undefined};
  return PC_OK;
}

static pc_status scan_row(const operands *all) {
  enum { INPUT, OUTPUT, ACCUMULATOR };
  int64_t lag = !(all->op->flags & PC_FLAG_INCLUSIVE), length = length_of(all, INPUT);
  if (length == 0)
    return PC_OK;
  pc_scalar total = get(all, lag ? ACCUMULATOR : INPUT, 0);
  PC_TRY(set(all, OUTPUT, 0, total));
  // IREE's scan leaves the accumulator alone in a row of one element.
  bool has_region = all->op->regions[0];
  if (!has_region)
    PC_TRY(set(all, ACCUMULATOR, 0, total));
  pc_dtype dtype = all->rows[INPUT].view.dtype;
  for (int64_t i = 1; i < length; i++) {
    pc_scalar next = get(all, INPUT, i - lag);
    if (has_region) {
      PC_TRY(pc_run_on_pair(all->exec, all->op, total, next, &total));
    } else {
      pc_arith_apply(&(pc_arith){.kind = all->op->combiner, .from = dtype, .to = dtype}, total,
                     next, &total);
      pc_note_computed(all->exec, dtype, &total);
    }
    PC_TRY(set(all, OUTPUT, i, total));
    PC_TRY(set(all, ACCUMULATOR, 0, total));
  }
  return PC_OK;
}

pc_status pc_eval_scan(pc_exec *exec, const pc_op *op) {
  operands all = {exec, op, .rank = pc_operand_type(op, 0)->rank};
  // A vector.scan has no operand for its output, which starts as a copy of the source.
  int missing = op->kind == PC_OP_VECTOR_SCAN;
  for (int i = 0; i < 3; i++)
    PC_TRY(add_operand(&all, pc_operand(op, i > 0 ? i - missing : 0), i > 0));
  PC_TRY(require_same_length(&all, 0, 1));
  return for_each_row(&all, scan_row);
}

// A bubble sort of the first `count` operands. Neighbours are swapped unless the region says that
// they are in order. Only topk_v2's rounds get shorter, which decides how ties fall.
static pc_status bubble_sort(const operands *all, int count) {
  const pc_values *arguments = &all->op->regions[0]->arguments;
  int64_t length = length_of(all, 0);
  for (int64_t round = 0; round < length; round++) {
    int64_t end = all->op->kind == PC_OP_EXT_SORT ? length : length - round;
    for (int64_t j = 0; j + 1 < end; j++) {
      for (int i = 2; i < arguments->count; i++)
        pc_cell_of(all->exec, arguments->items[i])->scalar = get(all, i / 2, j + i % 2);
      pc_scalar swaps;
      PC_TRY(pc_run_on_pair(all->exec, all->op, get(all, 0, j), get(all, 0, j + 1), &swaps));
      swaps.bits ^= 1;
      for (int i = 0; i < count; i++) {
        pc_scalar held = get(all, i, j);
        PC_TRY(exchange_if(all, swaps, i, j + 1, &held));
        PC_TRY(set(all, i, j, held));
      }
    }
  }
  return PC_OK;
}

static pc_status sort_row(const operands *all) { return bubble_sort(all, all->count); }

pc_status pc_eval_sort(pc_exec *exec, const pc_op *op) {
  operands all = {exec, op, .rank = pc_operand_type(op, 1)->rank};
  for (int i = 0; i < op->operands[1].count; i++) {
    PC_TRY(add_operand(&all, op->operands[1].items[i], true));
    PC_TRY(require_same_length(&all, 0, i));
  }
  return for_each_row(&all, sort_row);
}

// Passes one candidate down the values that are kept, operand 0, and their indices, operand 1.
static pc_status offer(const operands *all, pc_scalar value, pc_scalar index) {
  const pc_op *op = all->op;
  bool has_indices = pc_operand(op, 3);
  bool breaks_ties = has_indices && (op->kind == PC_OP_EXT_TOPK || op->kind == PC_OP_EXT_TOPK_V2);
  for (int64_t k = 0; k < length_of(all, 0); k++) {
    pc_scalar wins, loses;
    PC_TRY(pc_run_on_pair(all->exec, op, value, get(all, 0, k), &wins));
    pc_scalar index_wins = wins;
    if (breaks_ties) {
      PC_TRY(pc_run_on_pair(all->exec, op, get(all, 0, k), value, &loses));
      pc_dtype dtype = all->rows[1].view.dtype;
      pc_scalar kept = get(all, 1, k);
      if (!wins.bits && !loses.bits)
        index_wins =
            (pc_scalar){pc_sign_extend(dtype, index.bits) < pc_sign_extend(dtype, kept.bits),
                        wins.is_undefined || index.is_undefined || kept.is_undefined};
    }
    PC_TRY(exchange_if(all, wins, 0, k, &value));
    if (has_indices)
      PC_TRY(exchange_if(all, index_wins, 1, k, &index));
  }
  return PC_OK;
}

static pc_status select_in_row(const operands *all) {
  const pc_op *op = all->op;
  int values = all->count - 1 - op->operands[1].count;
  int64_t base = 0;
  PC_TRY(pc_read_indices(all->exec, &op->operands[4], &base));
  for (int64_t i = 0; i < length_of(all, values); i++) {
    pc_scalar index = {
        .bits = pc_truncate(all->rows[values - 1].view.dtype, (uint64_t)base + (uint64_t)i)};
    PC_TRY(offer(all, get(all, values, i), pc_operand(op, 1) ? get(all, values + 1, i) : index));
    if (op->flags & PC_FLAG_SORTED)
      PC_TRY(bubble_sort(all, values));
  }
  return PC_OK;
}

// The outputs come first, and hold the best so far.
pc_status pc_eval_selection(pc_exec *exec, const pc_op *op) {
  operands all = {exec, op, .rank = pc_operand_type(op, 0)->rank};
  for (int i = 0; i < 4; i++) {
    int group = (i + 2) % 4;
    if (!pc_operand(op, group))
      continue;
    PC_TRY(add_operand(&all, pc_operand(op, group), group >= 2));
    if (group % 2)
      PC_TRY(require_same_length(&all, all.count - 2, all.count - 1));
  }
  return for_each_row(&all, select_in_row);
}
