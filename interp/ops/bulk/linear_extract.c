// A body that only extracts an element at linear functions of the loops, as the flip of a filter
// does, reads a strided view of that tensor.
#include "interp/fast/panel.h"
#include "interp/ops/loop_nest.h"

#include <stdlib.h>

// Small enough that nothing below overflows, in the body's own arithmetic or here.
enum { LARGEST_TERM = 1 << 20, MOST_OPS = 64 };

static bool is_constant(const pc_linear *linear, int loops) {
  for (int loop = 0; loop < loops; loop++)
    if (linear->factors[loop])
      return false;
  return true;
}

// a * x + b * y
static bool combine(int64_t a, pc_linear x, int64_t b, pc_linear y, int loops, pc_linear *sum) {
  *sum = (pc_linear){.constant = a * x.constant + b * y.constant};
  bool is_small = labs(sum->constant) <= LARGEST_TERM;
  for (int loop = 0; loop < loops; loop++) {
    sum->factors[loop] = a * x.factors[loop] + b * y.factors[loop];
    is_small &= labs(sum->factors[loop]) <= LARGEST_TERM;
  }
  return is_small;
}

// `*budget` bounds the work on a body whose ops share their operands.
static bool as_linear(const pc_exec *exec, const pc_block *body, const pc_value *value, int *budget,
                      pc_linear *linear) {
  const pc_op *op = value->op;
  int loops = body->parent->structured->loop_count;
  bool is_outside = (op ? op->parent : value->block) != body;
  *linear = (pc_linear){0};
  if (--*budget < 0 || (!is_outside && !op))
    return false;
  if (is_outside || op->kind == PC_OP_CONSTANT) {
    pc_scalar scalar =
        is_outside ? pc_cell_of(exec, value)->scalar : (pc_scalar){.bits = op->value->bits};
    linear->constant = (int64_t)scalar.bits;
    return !scalar.is_undefined && scalar.bits + LARGEST_TERM <= 2 * (uint64_t)LARGEST_TERM;
  }
  if (op->kind == PC_OP_LINALG_INDEX) {
    linear->factors[op->loop] = 1;
    return true;
  }
  pc_linear left, right;
  if (!as_linear(exec, body, pc_operand(op, 0), budget, &left) ||
      !as_linear(exec, body, pc_operand(op, 1), budget, &right))
    return false;
  if (op->kind != PC_OP_MULI)
    return combine(1, left, op->kind == PC_OP_SUBI ? -1 : 1, right, loops, linear);
  return is_constant(&left, loops)
             ? combine(left.constant, right, 0, left, loops, linear)
             : is_constant(&right, loops) && combine(right.constant, left, 0, right, loops, linear);
}

// The others cannot fail, so it does not matter whether they are used.
static bool has_only_index_arithmetic(const pc_block *body, const pc_op *extract) {
  PC_FOR_EACH_OP (op, body) {
    bool is_arithmetic = op->kind == PC_OP_ADDI || op->kind == PC_OP_SUBI ||
                         op->kind == PC_OP_MULI || op->kind == PC_OP_CONSTANT;
    if (op != extract && op != body->last && op->kind != PC_OP_LINALG_INDEX &&
        (!is_arithmetic || op->flags || pc_result(op)->type->kind != PC_SCALAR))
      return false;
  }
  return true;
}

static bool view_extracts(const pc_exec *exec, const pc_block *body, const pc_view *loop_view,
                          pc_tensor *elements) {
  const pc_op *extract = pc_defined_by(pc_operand(body->last, 0), PC_OP_EXTRACT);
  const int64_t *counts = loop_view->shape;
  int loops = loop_view->rank, budget = MOST_OPS;
  if (!extract || extract->parent != body || exec->observer || exec->state->faults ||
      !has_only_index_arithmetic(body, extract))
    return false;
  const pc_tensor *source = pc_tensor_operand(exec, extract, 0);
  int64_t offset = 0, strides[PC_MAX_RANK] = {0};
  for (int d = 0; d < source->view.rank; d++) {
    pc_linear index;
    if (!as_linear(exec, body, extract->operands[1].items[d], &budget, &index))
      return false;
    double lowest = (double)index.constant, highest = lowest;
    for (int loop = 0; loop < loops; loop++)
      *(index.factors[loop] < 0 ? &lowest : &highest) +=
          (double)index.factors[loop] * (double)(counts[loop] - 1);
    // The plain way reports an index that is out of bounds.
    if (lowest < 0 || highest >= (double)source->view.shape[d])
      return false;
    offset += index.constant * source->view.strides[d];
    for (int loop = 0; loop < loops; loop++)
      strides[loop] += counts[loop] > 1 ? index.factors[loop] * source->view.strides[d] : 0;
  }
  *elements = *PC_ELEMENT_AT(source, offset);
  elements->view.rank = loops;
  memcpy(elements->view.shape, counts, sizeof elements->view.shape);
  memcpy(elements->view.strides, strides, sizeof strides);
  return true;
}

pc_status pc_try_copying_extracts(const pc_exec *exec, const pc_block *body,
                                  const pc_tensor *target, bool *is_done) {
  enum { SHORT_RUN = 16 };
  pc_tensor source;
  const pc_view *view = &target->view;
  *is_done = view_extracts(exec, body, view, &source) && source.storage != target->storage;
  if (!*is_done)
    return PC_OK;
  if (view->rank == 0 || view->shape[view->rank - 1] > SHORT_RUN || !pc_view_is_dense(view) ||
      pc_tensor_may_be_undefined(&source))
    return pc_tensor_copy(target, &source, NULL, exec->diag);
  pc_gather_view(view->data, &source.view);
  return pc_tensor_copy_undefined(target, &source, NULL, exec->diag);
}
