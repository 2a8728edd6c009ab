#include "gpu/lower/emit/index.h"

enum { MOST_CHOICES = 3 };

// Intervals cannot relate a counter to a bound that is no constant. So where they fail, each open
// loop's counter gives way to its worst case, from the inside out.
bool pc_proves_at_most(const pc_rewriter *rewriter, pc_index_expr a, pc_index_expr b) {
  pc_index_expr slack = pc_subtract(b, a);
  bool is_proved = pc_bounds_of(slack).least >= 0;
  for (int depth = rewriter->depth; depth > 0 && !is_proved; depth--) {
    const pc_rewrite_scope *loop = &rewriter->scopes[depth];
    int64_t factor = pc_factor_of(slack, loop->counter);
    if (factor == 0)
      continue;
    pc_index_expr worst = factor > 0 ? loop->lower : pc_shift(loop->upper, -1);
    slack = pc_add_scaled(slack, factor, pc_subtract(worst, pc_value_expr(loop->counter)));
    is_proved = pc_bounds_of(slack).least >= 0;
  }
  return is_proved;
}

static void require_no_overflow(const pc_rewriter *rewriter, pc_index_expr sum) {
  if (sum.overflows)
    pc_refuse(rewriter, "its index arithmetic would overflow 64 bits");
}

static const pc_expr *dim_for(pc_arena *arena, pc_values *operands, pc_value *value) {
  int dim = 0;
  while (dim < operands->count && operands->items[dim] != value)
    dim++;
  if (dim == operands->count)
    pc_values_append(arena, operands, value);
  return pc_expr_dim(arena, dim);
}

static const pc_expr *add_terms(pc_arena *arena, const pc_expr *expr, pc_index_expr sum,
                                bool are_negative, pc_values *operands) {
  for (int i = 0; i < sum.count; i++) {
    if ((sum.terms[i].factor < 0) != are_negative)
      continue;
    const pc_expr *dim = dim_for(arena, operands, sum.terms[i].value);
    expr =
        pc_expr_binary(arena, PC_EXPR_ADD, expr, pc_expr_scaled(arena, dim, sum.terms[i].factor));
  }
  return expr;
}

// What is added comes before what is taken away: "d0 + 4 - d1".
static const pc_expr *expr_for(pc_rewriter *rewriter, pc_index_expr sum, pc_values *operands) {
  require_no_overflow(rewriter, sum);
  pc_arena *arena = rewriter->arena;
  const pc_expr *expr = add_terms(arena, pc_expr_constant(arena, 0), sum, false, operands);
  expr = pc_expr_binary(arena, PC_EXPR_ADD, expr, pc_expr_constant(arena, sum.constant));
  return add_terms(arena, expr, sum, true, operands);
}

// With a `modulus` that is not 0, each result is taken modulo it.
static pc_value *emit_affine(pc_rewriter *rewriter, pc_op_kind kind, const pc_index_expr *sums,
                             int count, int64_t modulus) {
  pc_arena *arena = rewriter->arena;
  pc_op *draft = pc_draft(rewriter, kind, pc_scalar_type(PC_INDEX), 0, NULL);
  pc_map *map = PC_NEW(arena, pc_map, 1);
  for (int i = 0; i < count; i++) {
    const pc_expr *expr = expr_for(rewriter, sums[i], &draft->operands[0]);
    map->results[i] =
        modulus ? pc_expr_binary(arena, PC_EXPR_MOD, expr, pc_expr_constant(arena, modulus)) : expr;
  }
  map->result_count = count;
  map->dim_count = draft->operands[0].count;
  pc_attrs_set(arena, &draft->attrs, "map", pc_attr_map(arena, map));
  return pc_result(pc_emit_draft(rewriter, draft));
}

pc_index pc_emit_index(pc_rewriter *rewriter, pc_index_expr sum) {
  if (pc_is_constant(sum))
    return pc_static_index(sum.constant);
  if (sum.count == 1 && sum.terms[0].factor == 1 && sum.constant == 0)
    return pc_dynamic_index(sum.terms[0].value);
  return pc_dynamic_index(emit_affine(rewriter, PC_OP_AFFINE_APPLY, &sum, 1, 0));
}

pc_indices pc_emit_indices(pc_rewriter *rewriter, const pc_index_expr *sums, int count) {
  pc_indices indices = {.count = count};
  for (int i = 0; i < count; i++)
    indices.items[i] = pc_emit_index(rewriter, sums[i]);
  return indices;
}

pc_value *pc_emit_value(pc_rewriter *rewriter, pc_index_expr sum) {
  pc_index index = pc_emit_index(rewriter, sum);
  return index.value ? index.value : pc_emit_scalar(rewriter, PC_INDEX, (uint64_t)index.constant);
}

pc_index_expr pc_emit_term(pc_rewriter *rewriter, pc_index_expr sum) {
  return pc_is_constant(sum) ? sum : pc_value_expr(pc_emit_value(rewriter, sum));
}

// Leaves out each expression that another one always beats.
static pc_index_expr emit_extreme(pc_rewriter *rewriter, pc_op_kind kind, const pc_index_expr *sums,
                                  int count) {
  pc_index_expr kept[MOST_CHOICES];
  int kept_count = 0;
  for (int i = 0; i < count; i++) {
    bool is_beaten = false;
    for (int other = 0; other < kept_count + count - i - 1 && !is_beaten; other++) {
      pc_index_expr rival = other < kept_count ? kept[other] : sums[i + 1 + other - kept_count];
      is_beaten = kind == PC_OP_AFFINE_MIN ? pc_proves_at_most(rewriter, rival, sums[i])
                                           : pc_proves_at_most(rewriter, sums[i], rival);
    }
    if (!is_beaten)
      kept[kept_count++] = sums[i];
  }
  return kept_count == 1 ? kept[0]
                         : pc_value_expr(emit_affine(rewriter, kind, kept, kept_count, 0));
}

pc_index_expr pc_emit_min(pc_rewriter *rewriter, const pc_index_expr *sums, int count) {
  return emit_extreme(rewriter, PC_OP_AFFINE_MIN, sums, count);
}

pc_index_expr pc_emit_max(pc_rewriter *rewriter, const pc_index_expr *sums, int count) {
  return emit_extreme(rewriter, PC_OP_AFFINE_MAX, sums, count);
}

pc_index_expr pc_emit_positive_part(pc_rewriter *rewriter, pc_index_expr sum) {
  return pc_emit_max(rewriter, (pc_index_expr[]){sum, {0}}, 2);
}

pc_index_expr pc_emit_clamp(pc_rewriter *rewriter, pc_index_expr sum, pc_index_expr low,
                            pc_index_expr high) {
  if (pc_proves_at_most(rewriter, sum, low))
    return low;
  if (pc_proves_at_most(rewriter, high, sum))
    return high;
  pc_index_expr raised = pc_emit_max(rewriter, (pc_index_expr[]){sum, low}, 2);
  if (pc_proves_at_most(rewriter, sum, high))
    return raised;
  return pc_emit_min(rewriter, (pc_index_expr[]){raised, high}, 2);
}

pc_index_expr pc_emit_mod(pc_rewriter *rewriter, pc_index_expr sum, int64_t modulus) {
  pc_index_expr terms = sum;
  terms.constant = 0;
  if (pc_bounds_of(terms).divisor % modulus == 0)
    return pc_constant_expr(pc_floor_mod(sum.constant, modulus));
  return pc_value_expr(emit_affine(rewriter, PC_OP_AFFINE_APPLY, &sum, 1, modulus));
}

pc_index_expr pc_emit_product(pc_rewriter *rewriter, const pc_index_expr *sums, int count) {
  pc_index_expr product = pc_constant_expr(1);
  for (int i = 0; i < count; i++) {
    if (pc_is_constant(product)) {
      product = pc_add_scaled((pc_index_expr){0}, product.constant, sums[i]);
    } else if (pc_is_constant(sums[i])) {
      product = pc_add_scaled((pc_index_expr){0}, sums[i].constant, product);
    } else {
      pc_value *left = pc_emit_value(rewriter, product);
      pc_value *right = pc_emit_value(rewriter, sums[i]);
      product =
          pc_value_expr(pc_emit(rewriter, PC_OP_MULI, left->type, 2, (pc_value *[]){left, right}));
    }
  }
  return product;
}

void pc_emit_delinearize(pc_rewriter *rewriter, pc_index_expr index, const pc_index_expr *sizes,
                         int count, pc_index_expr *indices) {
  // Indices of size 1 are 0, and while the index is a constant the inner ones are too.
  pc_index_expr basis[PC_MAX_INDICES];
  int places[PC_MAX_INDICES], left = 0;
  for (int i = 0; i < count; i++) {
    indices[i] = (pc_index_expr){0};
    basis[left] = sizes[i];
    places[left] = i;
    left += !pc_is(sizes[i], 1);
  }
  for (; left > 1 && pc_is_constant(index) && pc_is_constant(basis[left - 1]); left--) {
    indices[places[left - 1]].constant = pc_floor_mod(index.constant, basis[left - 1].constant);
    index.constant = pc_floor_div(index.constant, basis[left - 1].constant);
  }
  if (left == 1)
    indices[places[0]] = index;
  if (left <= 1)
    return;

  pc_value *linear = pc_emit_value(rewriter, index);
  pc_indices bounds = pc_emit_indices(rewriter, basis, left);
  pc_op *draft = pc_draft(rewriter, PC_OP_DELINEARIZE, linear->type, 1, &linear);
  pc_op_set_indices(rewriter->arena, draft, 1, "static_basis", &bounds);
  for (int i = 1; i < left; i++)
    pc_op_add_result(rewriter->arena, draft, linear->type);
  const pc_op *split = pc_emit_draft(rewriter, draft);
  for (int i = 0; i < left; i++)
    indices[places[i]] = pc_value_expr(split->results.items[i]);
}
