// Now and then the open loops are asked how much is still to come. The answer is a lower bound, so
// no run is refused that would have ended within the limit. The first steps are taken without
// asking: a loop that is far too long often goes out of bounds at once, which says more.
#include "interp/exec/steps.h"

#include "interp/base/checked.h"
#include "interp/base/limits.h"
#include "interp/ir/structured.h"
#include "interp/tensor/tensor.h"
#include "interp/verify/verifier.h"

#include <math.h>

enum { STEPS_BETWEEN_REVIEWS = 1 << 20 };

// One for each op, and more for static shapes. The terminator's stands for the trip's own.
static double least_steps(const pc_block *block) {
  double steps = 0;
  PC_FOR_EACH_OP (op, block) {
    const pc_type *type = op->measure ? op->measure->type : NULL;
    bool is_static = type && !pc_count_dynamic(type->shape, type->rank);
    steps +=
        1 + (is_static ? floor(pc_count_points(type->shape, type->rank) / PC_ELEMENTS_A_STEP) : 0);
  }
  return steps;
}

static bool is_invariant(const pc_value *value, const pc_op *loop) {
  const pc_op *around = pc_defining_block(value)->parent;
  while (around && around != loop)
    around = around->parent->parent;
  return !around || pc_defined_by(value, PC_OP_CONSTANT);
}

// Whether `op` is an scf loop that has the same bounds in every trip of `loop`.
static bool has_invariant_bounds(const pc_op *op, const pc_op *loop) {
  if (op->kind != PC_OP_FOR && op->kind != PC_OP_FORALL)
    return false;
  for (int group = 0; group < 3; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      if (!is_invariant(op->operands[group].items[i], loop))
        return false;
  return true;
}

// The least steps in a trip of `loop`, from its ops and from the open loops that every trip runs
// with the same bounds.
static double least_trip(const pc_open_loop *loop) {
  double inside = 0;
  for (const pc_open_loop *inner = loop->steps->innermost; inner != loop; inner = inner->outer) {
    const pc_op *op = inner->op;
    bool recurs = op->parent == inner->outer->op->regions[0] && has_invariant_bounds(op, loop->op);
    inside = recurs ? inner->trips * (least_steps(op->regions[0]) + inside) : 0;
  }
  return least_steps(loop->op->regions[0]) + inside;
}

static pc_status refuse(double needed, pc_diag *diag) {
  return PC_PAST_LIMIT(diag, PC_LIMIT_STEPS, "the run takes at least %s steps",
                       pc_format_amount(PC_LIMIT_STEPS, needed).text);
}

pc_status pc_review_steps(pc_steps *steps, pc_diag *diag) {
  int64_t limit = pc_limit(PC_LIMIT_STEPS);
  if (steps->spent > limit)
    return refuse((double)steps->spent, diag);
  steps->next_review =
      pc_min(limit, steps->spent + pc_max(STEPS_BETWEEN_REVIEWS, steps->spent / 8));
  double ahead = 0;
  for (const pc_open_loop *loop = steps->innermost; loop && steps->spent > STEPS_BETWEEN_REVIEWS;
       loop = loop->outer) {
    ahead += least_trip(loop) * (loop->trips - (double)loop->begun);
    if ((double)steps->spent + ahead > (double)limit) {
      refuse((double)steps->spent + ahead, diag);
      pc_diag_blame(diag, loop->function->program, loop->op);
      return PC_LIMIT;
    }
  }
  return PC_OK;
}

pc_status pc_spend_ahead(pc_steps *steps, double count, pc_diag *diag) {
  return count > (double)pc_limit(PC_LIMIT_STEPS) ? refuse((double)steps->spent + count, diag)
                                                  : pc_spend(steps, (int64_t)count, diag);
}

static pc_status check_static_op(const pc_op *op, double *steps, pc_diag *diag) {
  for (int i = 0; i < op->results.count; i++) {
    const pc_type *type = op->results.items[i]->type;
    if (!pc_count_dynamic(type->shape, type->rank))
      PC_TRY(pc_check_shape(type->dtype, type->rank, type->shape, &(int64_t){0}, diag));
  }
  const pc_structured *loops = op->structured;
  if (!loops)
    return PC_OK;
  const int64_t *shapes[PC_MAX_STRUCTURED_OPERANDS] = {0};
  int64_t counts[PC_MAX_MAP_SIZE];
  for (int i = 0; i < loops->operand_count; i++)
    shapes[i] = loops->operands[i]->type->shape;
  if (pc_structured_trip_counts(loops, shapes, counts, diag) == PC_OK &&
      !pc_count_dynamic(counts, loops->loop_count))
    *steps += floor(pc_count_points(counts, loops->loop_count) /
                    (loops->is_multiply_add ? PC_PRODUCTS_A_STEP : PC_ELEMENTS_A_STEP));
  return *steps > (double)pc_limit(PC_LIMIT_STEPS) ? refuse(*steps, diag) : PC_OK;
}

pc_status pc_check_static_limits(const pc_function *function, pc_diag *diag) {
  double steps = 0;
  PC_FOR_EACH_OP (op, function->body) {
    pc_status status = check_static_op(op, &steps, diag);
    if (status != PC_OK) {
      pc_diag_blame(diag, function->program, op);
      return status;
    }
  }
  return PC_OK;
}
