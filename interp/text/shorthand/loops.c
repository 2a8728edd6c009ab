// The affine dialect's loops, branches and accesses, and scf.parallel.
#include "interp/text/shorthand/shorthand.h"

enum { CARRIED = 3 }; // The operand group of an scf.for's iter_args.

// bound = ("max" | "min")? (integer | operand | map "(" operand,* ")" ("[" operand,* "]")?)
static void parse_bound(pc_parser *parser, pc_op *op, int group, const char *name) {
  pc_accept(parser, group ? "min" : "max");
  const pc_attr *map;
  if (pc_next_is(parser, "#") || pc_next_is(parser, "affine_map")) {
    map = pc_parse_attr(parser);
    pc_parse_format(parser, op, group ? "( $1 ) (? [ $1 ] ?)" : "( $0 ) (? [ $0 ] ?)");
  } else {
    pc_map *single = PC_NEW(parser->arena, pc_map, 1);
    pc_parse_operands(parser, &op->operands[group]);
    single->symbol_count = op->operands[group].count > 0;
    single->results[single->result_count++] =
        single->symbol_count ? pc_expr_symbol(parser->arena, 0)
                             : pc_expr_constant(parser->arena, pc_scan_integer(parser));
    map = pc_attr_map(parser->arena, single);
  }
  pc_attrs_set(parser->arena, &op->attrs, name, map);
}

// for = "%" name "=" bound "to" bound ("step" integer)? carried block
void pc_infer_affine_for(pc_parser *parser, pc_op *op) {
  pc_span counter = pc_scan_name(parser, '%');
  pc_expect(parser, "=");
  parse_bound(parser, op, 0, "lowerBoundMap");
  pc_expect(parser, "to");
  parse_bound(parser, op, 1, "upperBoundMap");
  int64_t step = pc_accept(parser, "step") ? pc_scan_integer(parser) : 1;
  pc_attrs_set(parser->arena, &op->attrs, "step",
               pc_attr_scalar(parser->arena, PC_INDEX, (uint64_t)step));
  pc_parse_for_body(parser, op, counter, pc_scalar_type(PC_INDEX));
  op->operands[2] = op->operands[CARRIED];
}

static const pc_map *map_named(pc_parser *parser, const pc_op *op, const char *name) {
  return pc_shorthand_attr(parser, op, name, PC_ATTR_MAP)->map;
}

static pc_value *build_bound(pc_builder *builder, pc_op_kind kind, const pc_map *map,
                             pc_values operands) {
  if (map->result_count == 1 && map->results[0]->kind == PC_EXPR_CONSTANT && !operands.count)
    return pc_index_value(builder, pc_static_index(map->results[0]->value));
  return pc_build_affine(builder, map->result_count == 1 ? PC_OP_AFFINE_APPLY : kind, map,
                         operands);
}

void pc_expand_affine_for(pc_parser *parser, pc_op *op) {
  pc_builder builder = pc_builder_before(parser->arena, op);
  pc_value *bounds[3];
  bounds[0] = build_bound(&builder, PC_OP_AFFINE_MAX, map_named(parser, op, "lowerBoundMap"),
                          op->operands[0]);
  bounds[1] = build_bound(&builder, PC_OP_AFFINE_MIN, map_named(parser, op, "upperBoundMap"),
                          op->operands[1]);
  bounds[2] = pc_index_value(
      &builder,
      pc_static_index((int64_t)pc_shorthand_attr(parser, op, "step", PC_ATTR_SCALAR)->bits));
  pc_values carried = op->operands[2];
  pc_become(op, PC_OP_FOR);
  for (int i = 0; i < 3; i++)
    pc_values_append(parser->arena, &op->operands[i], bounds[i]);
  op->operands[CARRIED] = carried;
}

void pc_infer_affine_if(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op,
                  "attr:condition ( $0 ) (? [ $0 ] ?) (? -> !r ?) region (? else region ?) @");
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
    pc_ensure_terminator(parser, op->regions[r], PC_OP_SCF_YIELD);
}

// A set is read as a map whose results must all be at least 0.
void pc_expand_affine_if(pc_parser *parser, pc_op *op) {
  const pc_map *set = map_named(parser, op, "condition");
  pc_builder builder = pc_builder_before(parser->arena, op);
  pc_value *zero = pc_index_value(&builder, pc_static_index(0));
  pc_value *least =
      set->result_count ? pc_build_affine(&builder, PC_OP_AFFINE_MIN, set, op->operands[0]) : zero;
  pc_value *holds =
      pc_build_value(&builder, PC_OP_CMPI, pc_scalar_type(PC_I1), 2, (pc_value *[]){least, zero});
  enum { SIGNED_AT_LEAST = 5 };
  pc_attrs_set(parser->arena, &holds->op->attrs, "predicate",
               pc_attr_scalar(parser->arena, PC_I64, SIGNED_AT_LEAST));
  pc_become(op, PC_OP_IF);
  pc_values_append(parser->arena, &op->operands[0], holds);
}

static bool stores(const pc_op *op) {
  return op->kind == PC_OP_AFFINE_STORE || op->kind == PC_OP_AFFINE_VECTOR_STORE;
}

// access = (operand ",")? operand "[" sum,* "]" dictionary? ":" type ("," type)?
void pc_infer_affine_access(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op, stores(op) ? "$0 , $1" : "$0");
  const pc_map *map = pc_parse_subscripts(parser, &op->operands[1 + stores(op)]);
  pc_attrs_set(parser->arena, &op->attrs, "map", pc_attr_map(parser->arena, map));
  pc_parse_format(parser, op,
                  op->kind == PC_OP_AFFINE_LOAD          ? "@ : !0 =element"
                  : op->kind == PC_OP_AFFINE_STORE       ? "@ : !1"
                  : op->kind == PC_OP_AFFINE_VECTOR_LOAD ? "@ : !0 , !r"
                                                         : "@ : !1 , !0");
}

void pc_expand_affine_access(pc_parser *parser, pc_op *op) {
  const pc_map *map = map_named(parser, op, "map");
  pc_builder builder = pc_builder_before(parser->arena, op);
  pc_values *operands = &op->operands[1 + stores(op)], indices = {0};
  if (operands->count != map->dim_count + map->symbol_count)
    pc_refuse_shorthand(parser, op, PC_INVALID, "the operands do not fit the map");
  for (int d = 0; d < map->result_count; d++) {
    pc_map *one = PC_NEW(parser->arena, pc_map, 1);
    *one = (pc_map){map->dim_count, map->symbol_count, 1, {map->results[d]}};
    pc_values_append(parser->arena, &indices,
                     map->results[d]->kind == PC_EXPR_DIM
                         ? operands->items[map->results[d]->value]
                         : pc_build_affine(&builder, PC_OP_AFFINE_APPLY, one, *operands));
  }
  *operands = indices;
  pc_attrs_set(parser->arena, &op->attrs, "map", NULL);
  op->kind = op->kind == PC_OP_AFFINE_LOAD          ? PC_OP_LOAD
             : op->kind == PC_OP_AFFINE_STORE       ? PC_OP_STORE
             : op->kind == PC_OP_AFFINE_VECTOR_LOAD ? PC_OP_VECTOR_LOAD
                                                    : PC_OP_VECTOR_STORE;
}

static const char no_reductions[] = "reductions are not supported";

// Without reductions it is written as an scf.forall is.
void pc_infer_parallel(pc_parser *parser, pc_op *op) {
  const char *start = parser->at;
  while (!pc_next_is(parser, "{") && !pc_next_is(parser, "init"))
    pc_skip_item(parser);
  if (pc_next_is(parser, "init"))
    pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, no_reductions);
  parser->at = start;
  pc_parse_forall(parser, op);
}

void pc_expand_parallel(pc_parser *parser, pc_op *op) {
  static const char *const names[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
  if (op->results.count)
    pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, no_reductions);
  op->kind = PC_OP_FORALL;
  // Its mapping is only advice, and of another form.
  pc_attrs_set(parser->arena, &op->attrs, "mapping", NULL);
  for (int group = 0; group < 3; group++) {
    int count = op->operands[group].count;
    int64_t *dynamic = PC_NEW(parser->arena, int64_t, count);
    for (int i = 0; i < count; i++)
      dynamic[i] = PC_DYNAMIC;
    pc_attrs_set(parser->arena, &op->attrs, names[group],
                 pc_attr_ints(parser->arena, dynamic, count));
  }
}

void pc_expand_reduce(pc_parser *parser, pc_op *op) {
  pc_become(op, PC_OP_IN_PARALLEL);
  pc_op_add_region(parser->arena, op);
}
