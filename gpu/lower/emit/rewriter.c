#include "gpu/lower/emit/rewriter.h"

void pc_refuse(const pc_rewriter *rewriter, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(pc_arena_diag(rewriter->arena), format, arguments);
  va_end(arguments);
  pc_arena_give_up(rewriter->arena, PC_UNSUPPORTED);
}

static bool same_expr(const pc_expr *a, const pc_expr *b) {
  return a->kind == b->kind && a->value == b->value &&
         (!a->left || (same_expr(a->left, b->left) && same_expr(a->right, b->right)));
}

static bool same_map(const pc_map *a, const pc_map *b) {
  bool is_same = a->dim_count == b->dim_count && a->result_count == b->result_count;
  for (int i = 0; i < a->result_count && is_same; i++)
    is_same = same_expr(a->results[i], b->results[i]);
  return is_same;
}

// Of ops with the same result types.
static bool same_attr(const pc_attr *a, const pc_attr *b) {
  if (!b || a->kind != b->kind || a->count != b->count)
    return false;
  switch (a->kind) {
  case PC_ATTR_SCALAR:
    return a->bits == b->bits;
  case PC_ATTR_DENSE:
    return memcmp(a->data, b->data, (size_t)a->count * pc_dtype_size(a->type->dtype)) == 0;
  case PC_ATTR_MAP:
    return same_map(a->map, b->map);
  default:
    return false;
  }
}

static bool same_op(const pc_op *a, const pc_op *b) {
  if (a->kind != b->kind || a->attrs.count != b->attrs.count ||
      a->results.count != b->results.count ||
      !pc_type_equal(pc_result(a)->type, pc_result(b)->type))
    return false;
  bool is_same = true;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS && is_same; group++) {
    is_same = a->operands[group].count == b->operands[group].count;
    for (int i = 0; i < a->operands[group].count && is_same; i++)
      is_same = a->operands[group].items[i] == b->operands[group].items[i];
  }
  for (int i = 0; i < a->attrs.count && is_same; i++)
    is_same = same_attr(a->attrs.items[i].attr, pc_op_attr(b, a->attrs.items[i].name));
  return is_same;
}

// Among the ops whose results can be seen from the builder's place.
static pc_op *find_same(const pc_builder *builder, const pc_op *draft) {
  pc_op *op = builder->before ? builder->before->previous : builder->block->last;
  for (const pc_block *block = builder->block;; block = block->parent->parent) {
    for (; op; op = op->previous)
      if (same_op(draft, op))
        return op;
    if (!block->parent)
      return NULL;
    op = block->parent->previous;
  }
}

int pc_scope_of(const pc_rewriter *rewriter, const pc_value *value) {
  int scope = rewriter->depth;
  while (scope > 0 && rewriter->scopes[scope].builder.block != pc_defining_block(value))
    scope--;
  return scope;
}

static pc_builder outermost_place(pc_rewriter *rewriter, const pc_op *draft) {
  if (draft->kind == PC_OP_CONSTANT) {
    pc_op *first_other = rewriter->function->body->first;
    while (first_other->kind == PC_OP_CONSTANT)
      first_other = first_other->next;
    return pc_builder_before(rewriter->arena, first_other);
  }
  int scope = rewriter->depth;
  while (rewriter->scopes[scope].counter)
    scope--;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < draft->operands[group].count; i++)
      scope = (int)pc_max(scope, pc_scope_of(rewriter, draft->operands[group].items[i]));
  if (scope == rewriter->depth)
    return *pc_here(rewriter);
  return pc_builder_before(rewriter->arena, rewriter->scopes[scope + 1].builder.block->parent);
}

pc_op *pc_draft(pc_rewriter *rewriter, pc_op_kind kind, const pc_type *result, int count,
                pc_value *const *operands) {
  pc_op *op = pc_op_create(rewriter->arena, kind, pc_here(rewriter)->location);
  for (int i = 0; i < count; i++)
    pc_values_append(rewriter->arena, &op->operands[i], operands[i]);
  pc_op_add_result(rewriter->arena, op, result);
  return op;
}

pc_op *pc_emit_draft(pc_rewriter *rewriter, pc_op *draft) {
  pc_builder place = outermost_place(rewriter, draft);
  pc_op *same = find_same(draft->kind == PC_OP_CONSTANT ? pc_here(rewriter) : &place, draft);
  if (same)
    return same;
  pc_block_insert(place.block, place.before, draft);
  return draft;
}

pc_value *pc_emit(pc_rewriter *rewriter, pc_op_kind kind, const pc_type *result, int count,
                  pc_value *const *operands) {
  return pc_result(pc_emit_draft(rewriter, pc_draft(rewriter, kind, result, count, operands)));
}

pc_value *pc_emit_constant(pc_rewriter *rewriter, const pc_attr *value) {
  pc_op *draft = pc_draft(rewriter, PC_OP_CONSTANT, value->type, 0, NULL);
  pc_attrs_set(rewriter->arena, &draft->attrs, "value", value);
  return pc_result(pc_emit_draft(rewriter, draft));
}

pc_value *pc_emit_scalar(pc_rewriter *rewriter, pc_dtype dtype, uint64_t bits) {
  return pc_emit_constant(rewriter, pc_attr_scalar(rewriter->arena, dtype, bits));
}
