#include "interp/exec/rounding/reduction.h"

#include "interp/exec/rounding/fastmath.h"
#include "interp/ir/structured.h"

#include <stdlib.h>

enum { MOST_STEPS = 4 };

// An output to which each point adds, or by which it multiplies, a few terms.
typedef struct pc_reduction {
  const pc_tensor *output;
  const pc_map *map;
  int term_count;
  const pc_value *terms[MOST_STEPS];
  bool is_subtracted[MOST_STEPS];
  pc_tallies tallies;
} reduction;

// Null unless there is just one use, and it is by an op of the body itself.
static const pc_op *only_user(const pc_op *op, const pc_value *value) {
  PC_FOR_EACH_OP (inner, op->regions[0])
    if (pc_count_uses(inner, value))
      return pc_count_uses(op, value) == 1 ? inner : NULL;
  return NULL;
}

// Follows an output's element from the body's argument to its yield.
static bool match_reduction(const pc_op *op, int operand, reduction *found) {
  const pc_block *body = op->regions[0];
  const pc_value *value = body->arguments.items[operand];
  const pc_value *yielded = body->last->operands[0].items[operand - op->structured->input_count];
  *found = (reduction){.tallies.rule = {.factor_count = 1, .factors[0].dtype = value->type->dtype}};
  for (; value != yielded; found->term_count++) {
    const pc_op *user = only_user(op, value);
    if (!user || found->term_count == MOST_STEPS)
      return false;
    bool subtracts = user->kind == PC_OP_SUBF && pc_operand(user, 0) == value;
    pc_op_kind kind = subtracts ? PC_OP_ADDF : user->kind;
    if ((kind != PC_OP_ADDF && kind != PC_OP_MULF) ||
        (found->term_count && kind != found->tallies.combiner))
      return false;
    found->tallies.combiner = kind;
    found->tallies.rule.flags = user->flags;
    found->terms[found->term_count] = pc_operand(user, pc_operand(user, 0) == value);
    found->is_subtracted[found->term_count] = subtracts;
    value = pc_result(user);
  }
  // Partial sums may be kept in the type that the terms come in.
  const pc_op *cast = found->term_count == 1 ? pc_defined_by(found->terms[0], PC_OP_EXTF) : NULL;
  if (cast)
    found->tallies.rule.factors[0].dtype = pc_operand_type(cast, 0)->dtype;
  return found->term_count > 0 && pc_count_uses(op, yielded) == 1;
}

// Whether arithmetic that rounds takes in `value`, or something that is made from it.
static bool feeds_arithmetic(const pc_block *body, const pc_value *value, int depth) {
  PC_FOR_EACH_OP (op, body)
    if (pc_count_uses(op, value) &&
        (pc_op_is(op->kind, PC_ROUNDS) ||
         (op->results.count &&
          (depth == MOST_STEPS || feeds_arithmetic(body, pc_result(op), depth + 1)))))
      return true;
  return false;
}

pc_status pc_open_reductions(const pc_exec *exec, const pc_op *op, const int64_t *counts,
                             const pc_tensor *const *tensors, pc_reductions *reductions) {
  const pc_structured *loops = op->structured;
  double trips = 1;
  for (int loop = 0; loop < loops->loop_count; loop++)
    trips *= loops->is_reduction[loop] ? (double)counts[loop] : 1;
  reductions->op = op;
  bool reduces = memchr(loops->is_reduction, true, (size_t)loops->loop_count);
  for (int i = loops->input_count; reduces && i < loops->operand_count; i++) {
    reduction found;
    if (!pc_dtype_is_float(tensors[i]->view.dtype))
      continue;
    if (!match_reduction(op, i, &found)) {
      pc_sum_bounds *bounds = exec->options->bounds;
      if (bounds && trips > 1 &&
          feeds_arithmetic(op->regions[0], op->regions[0]->arguments.items[i], 0)) {
        reductions->regrouping = bounds;
        bounds->body_trips = trips;
      }
      continue;
    }
    if (!reductions->items &&
        !(reductions->items = calloc((size_t)(loops->operand_count - i), sizeof found)))
      return PC_OUT_OF_MEMORY(exec->diag);
    reduction *kept = &reductions->items[reductions->count++];
    *kept = found;
    kept->tallies.rule.is_divided =
        exec->options->bounds && found.tallies.combiner == PC_OP_ADDF && pc_sum_is_divided(op);
    kept->output = tensors[i];
    kept->map = loops->maps[i];
    PC_TRY(pc_open_tallies(exec, &kept->tallies, tensors[i]));
  }
  return PC_OK;
}

void pc_tally_point(const pc_exec *exec, pc_reductions *reductions, const int64_t *point) {
  for (int r = 0; r < reductions->count; r++) {
    reduction *sum = &reductions->items[r];
    const pc_view *view = &sum->output->view;
    int64_t index = 0;
    for (int d = 0; d < view->rank; d++) {
      int64_t coordinate = 0;
      pc_expr_evaluate(sum->map->results[d], point, NULL, &coordinate);
      index = index * view->shape[d] + coordinate;
    }
    for (int i = 0; i < sum->term_count; i++) {
      double term = pc_float_decode(view->dtype, pc_cell_of(exec, sum->terms[i])->scalar.bits);
      pc_tally_term(&sum->tallies, index, &(double){sum->is_subtracted[i] ? -term : term});
    }
  }
}

pc_tallies *pc_first_tallies(pc_reductions *reductions) { return &reductions->items->tallies; }

pc_status pc_bound_reductions(const pc_exec *exec, pc_reductions *reductions) {
  const pc_sum_bounds *bounds = exec->options->bounds;
  for (int r = 0; r < reductions->count; r++) {
    reduction *sum = &reductions->items[r];
    for (int i = 0; bounds && i < sum->term_count; i++)
      sum->tallies.has_rounded_terms |= pc_rounded_product(bounds, sum->terms[i]) != NULL;
    PC_TRY(pc_bound_tallies(exec, reductions->op, &sum->tallies, sum->output));
  }
  return PC_OK;
}

pc_status pc_bound_empty_reductions(const pc_exec *exec, const pc_op *op, const int64_t *counts,
                                    const pc_tensor *const *tensors) {
  __attribute__((cleanup(pc_close_reductions))) pc_reductions reductions = {0};
  if (!exec->options->bounds)
    return PC_OK;
  PC_TRY(pc_open_reductions(exec, op, counts, tensors, &reductions));
  return pc_bound_reductions(exec, &reductions);
}

void pc_close_reductions(pc_reductions *reductions) {
  for (int r = 0; r < reductions->count; r++)
    pc_close_tallies(&reductions->items[r].tallies);
  free(reductions->items);
  if (reductions->regrouping)
    reductions->regrouping->body_trips = 0;
}
