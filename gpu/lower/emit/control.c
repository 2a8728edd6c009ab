#include "gpu/lower/emit/control.h"

#include "interp/ir/predicates.h"

static void require(pc_rewriter *rewriter, pc_emitted_condition *condition, int predicate,
                    pc_index_expr a, pc_index_expr b) {
  pc_index_expr least_b = pc_shift(a, predicate == PC_SLT);
  condition->never_holds |= pc_proves_less(rewriter, b, least_b);
  if (condition->never_holds || pc_proves_at_most(rewriter, least_b, b))
    return;
  pc_arena *arena = rewriter->arena;
  pc_value *left = pc_emit_value(rewriter, a);
  pc_value *right = pc_emit_value(rewriter, b);
  pc_op *draft =
      pc_draft(rewriter, PC_OP_CMPI, pc_scalar_type(PC_I1), 2, (pc_value *[]){left, right});
  pc_attrs_set(arena, &draft->attrs, "predicate",
               pc_attr_scalar(arena, PC_I64, (uint64_t)predicate));
  pc_values_append(arena, &condition->tests, pc_result(pc_emit_draft(rewriter, draft)));
}

void pc_require_less(pc_rewriter *rewriter, pc_emitted_condition *condition, pc_index_expr a,
                     pc_index_expr b) {
  require(rewriter, condition, PC_SLT, a, b);
}

void pc_require_at_most(pc_rewriter *rewriter, pc_emitted_condition *condition, pc_index_expr a,
                        pc_index_expr b) {
  require(rewriter, condition, PC_SLE, a, b);
}

// Null if there is nothing to test. Outer tests are joined first, so that they stay outside.
static pc_value *join_tests(pc_rewriter *rewriter, const pc_values *tests) {
  pc_value *all = NULL;
  for (int scope = 0; scope <= rewriter->depth; scope++) {
    for (int i = 0; i < tests->count; i++) {
      pc_value *test = tests->items[i];
      if (pc_scope_of(rewriter, test) == scope)
        all = all ? pc_emit(rewriter, PC_OP_ANDI, all->type, 2, (pc_value *[]){all, test}) : test;
    }
  }
  return all;
}

pc_index_expr pc_emit_zero_unless(pc_rewriter *rewriter, const pc_emitted_condition *condition,
                                  pc_index_expr sum) {
  if (condition->never_holds)
    return (pc_index_expr){0};
  pc_value *holds = join_tests(rewriter, &condition->tests);
  if (!holds)
    return sum;
  pc_value *value = pc_emit_value(rewriter, sum);
  pc_value *zero = pc_emit_value(rewriter, (pc_index_expr){0});
  return pc_value_expr(
      pc_emit(rewriter, PC_OP_SELECT, value->type, 3, (pc_value *[]){holds, value, zero}));
}

static pc_rewrite_scope *open_region(pc_rewriter *rewriter, pc_op *op) {
  pc_rewrite_scope *scope = &rewriter->scopes[++rewriter->depth];
  *scope = (pc_rewrite_scope){
      .builder = pc_builder_at_end(rewriter->arena, pc_op_add_region(rewriter->arena, op))};
  return scope;
}

static pc_op *close_region(pc_rewriter *rewriter, pc_value *tensor) {
  pc_builder *body = &rewriter->scopes[rewriter->depth--].builder;
  pc_build_terminator(body, PC_OP_SCF_YIELD, &tensor, 1);
  return body->block->parent;
}

pc_index_expr pc_begin_for(pc_rewriter *rewriter, pc_index_expr lower, pc_index_expr upper,
                           int64_t step, pc_value **tensor) {
  if (pc_proves_less(rewriter, lower, upper) &&
      pc_proves_at_most(rewriter, upper, pc_shift(lower, step)))
    return lower;
  pc_value *operands[4];
  operands[0] = pc_emit_value(rewriter, lower);
  operands[1] = pc_emit_value(rewriter, upper);
  operands[2] = pc_emit_value(rewriter, pc_constant_expr(step));
  operands[3] = *tensor;
  pc_value *result = pc_build_value(pc_here(rewriter), PC_OP_FOR, (*tensor)->type, 4, operands);
  pc_rewrite_scope *loop = open_region(rewriter, result->op);
  loop->lower = lower;
  loop->upper = upper;
  loop->counter = pc_block_add_argument(rewriter->arena, loop->builder.block, operands[0]->type);
  *tensor = pc_block_add_argument(rewriter->arena, loop->builder.block, result->type);
  return pc_value_expr(loop->counter);
}

bool pc_open_branch(pc_rewriter *rewriter, const pc_emitted_condition *condition,
                    pc_value *untouched) {
  if (condition->never_holds)
    return false;
  pc_value *holds = join_tests(rewriter, &condition->tests);
  if (holds) {
    pc_value *result = pc_build_unary(pc_here(rewriter), PC_OP_IF, untouched->type, holds);
    open_region(rewriter, result->op)->untouched = untouched;
  }
  return true;
}

void pc_open_else(pc_rewriter *rewriter, pc_value *tensor) {
  open_region(rewriter, close_region(rewriter, tensor));
}

pc_value *pc_close_scopes(pc_rewriter *rewriter, int depth, pc_value *tensor) {
  while (rewriter->depth > depth) {
    pc_value *untouched = rewriter->scopes[rewriter->depth].untouched;
    if (untouched) {
      pc_open_else(rewriter, tensor);
      tensor = untouched;
    }
    tensor = pc_result(close_region(rewriter, tensor));
  }
  return tensor;
}
