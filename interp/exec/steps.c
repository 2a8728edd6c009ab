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
#include <stdlib.h>

enum { STEPS_BETWEEN_REVIEWS = 1 << 20, MOST_CALLS_FOLLOWED = 32 };

// What can differ between the trips of one loop.
typedef struct survey {
  bool *varies;   // By slot. Values from outside the loop do not.
  bool is_steady; // Whether each trip takes the same steps, since no branch, bound or size varies.
  bool is_out_of_memory;
  int calls_followed;
} survey;

static bool any_varies(const survey *found, const pc_values *values) {
  for (int i = 0; i < values->count; i++)
    if (found->varies[values->items[i]->slot])
      return true;
  return false;
}

static bool control_varies(const survey *found, const pc_op *op) {
  int groups = op->kind == PC_OP_FOR || op->kind == PC_OP_FORALL ? 3 : op->kind == PC_OP_IF;
  for (int group = 0; group < groups; group++)
    if (any_varies(found, &op->operands[group]))
      return true;
  return false;
}

static void mark_varying(survey *found, const pc_values *values) {
  for (int i = 0; i < values->count; i++) {
    const pc_type *type = values->items[i]->type;
    found->varies[values->items[i]->slot] = true;
    found->is_steady &= pc_count_dynamic(type->shape, type->rank) == 0;
  }
}

static void survey_block(survey *found, const pc_block *block);

// `found->varies` is the caller's to free.
static void survey_region(survey *found, const pc_function *function, const pc_block *block) {
  found->varies = calloc((size_t)function->slot_count + 1, sizeof *found->varies);
  found->is_out_of_memory |= !found->varies;
  if (found->varies)
    survey_block(found, block);
}

static void survey_call(survey *found, const pc_function *callee) {
  found->is_steady &= found->calls_followed++ < MOST_CALLS_FOLLOWED;
  if (!found->is_steady)
    return;
  bool *callers = found->varies;
  survey_region(found, callee, callee->body);
  free(found->varies);
  found->varies = callers;
}

static void survey_block(survey *found, const pc_block *block) {
  mark_varying(found, &block->arguments);
  PC_FOR_EACH_OP (op, block) {
    found->is_steady &= !control_varies(found, op);
    bool varies = op->regions[0] || op->kind == PC_OP_LINALG_INDEX;
    for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
      const pc_values *operands = &op->operands[group];
      varies |= any_varies(found, operands);
      for (int i = 0; i < operands->count && op->kind != PC_OP_MEMREF_DIM; i++)
        varies |= operands->items[i]->type->kind == PC_MEMREF;
    }
    if (varies)
      mark_varying(found, &op->results);
    for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
      survey_block(found, op->regions[r]);
    if (op->callee)
      survey_call(found, op->callee);
  }
}

// One for each op; the terminator's stands for the trip's own.
static double count_ops(const pc_block *block) {
  double count = 0;
  PC_FOR_EACH_OP (op, block)
    count++;
  return count;
}

// The least steps in a trip of `loop`, from its ops and from the open loops that every trip runs
// with the same bounds.
static double least_trip(const survey *found, const pc_open_loop *loop) {
  double inside = 0;
  for (const pc_open_loop *inner = loop->steps->innermost; inner != loop; inner = inner->outer) {
    const pc_op *op = inner->op;
    bool recurs = (op->kind == PC_OP_FOR || op->kind == PC_OP_FORALL) &&
                  inner->function == loop->function && op->parent == inner->outer->op->regions[0] &&
                  !control_varies(found, op);
    inside = recurs ? inner->trips * (count_ops(op->regions[0]) + inside) : 0;
  }
  return count_ops(loop->op->regions[0]) + inside;
}

// Adds the later trips of `loop` to `*ahead`, which has what is left of the loops inside it.
static pc_status foresee(const pc_open_loop *loop, double *ahead, pc_diag *diag) {
  const pc_steps *steps = loop->steps;
  survey found = {.is_steady = true};
  survey_region(&found, loop->function, loop->op->regions[0]);
  if (found.is_out_of_memory) {
    free(found.varies);
    return PC_OUT_OF_MEMORY(diag);
  }
  int64_t taken = steps->spent - loop->spent_before;
  double trip = !found.is_steady ? least_trip(&found, loop)
                : loop->begun > 1
                    ? ((double)taken + *ahead) / (double)(loop->begun - 1)
                    : (double)(taken - (steps->copied - loop->copied_before)) + *ahead;
  free(found.varies);
  if (loop->trips > (double)loop->begun)
    *ahead += trip * (loop->trips - (double)loop->begun);
  return PC_OK;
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
    PC_TRY(foresee(loop, &ahead, diag));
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
