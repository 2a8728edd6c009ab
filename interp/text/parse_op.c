// Values, blocks and ops.
#include "interp/text/parser.h"

#include <inttypes.h>

typedef struct pc_block_names {
  pc_names *by_name;
  int undefined_count; // Of those that are branched to.
} pc_block_names;

static void define(pc_parser *parser, pc_span name, pc_value **items, int count) {
  if (pc_names_get(parser->values, name))
    pc_parse_fail(parser, PC_INVALID, name.start - 1, "%%%.*s is already defined",
                  PC_SPAN_ARGS(name));
  pc_values *values = PC_NEW(parser->arena, pc_values, 1);
  *values = (pc_values){count, items};
  pc_names_set(parser->arena, &parser->values, name, values);
  PC_APPEND(parser->arena, parser->scope, parser->scope_size, name);
}

pc_value *pc_define_argument(pc_parser *parser, pc_block *block, pc_span name,
                             const pc_type *type) {
  pc_value *argument = pc_block_add_argument(parser->arena, block, type);
  argument->name = name;
  define(parser, name, &block->arguments.items[block->arguments.count - 1], 1);
  return argument;
}

void pc_close_scope(pc_parser *parser, int size) {
  while (parser->scope_size > size)
    pc_names_set(parser->arena, &parser->values, parser->scope[--parser->scope_size], NULL);
}

// operand = "%" name ("#" integer)?
pc_value *pc_parse_operand(pc_parser *parser) {
  pc_span name = pc_scan_name(parser, '%');
  const pc_values *values = pc_names_get(parser->values, name);
  if (!values && parser->blocks && parser->blocks->undefined_count)
    pc_parse_fail(parser, PC_UNSUPPORTED, name.start - 1,
                  "%%%.*s is not defined above; a value from a later block is not supported",
                  PC_SPAN_ARGS(name));
  if (!values)
    pc_parse_fail(parser, PC_INVALID, name.start - 1, "%%%.*s is not defined here",
                  PC_SPAN_ARGS(name));
  int64_t index = *parser->at == '#' && pc_accept(parser, "#") ? pc_scan_integer(parser) : 0;
  if (index < 0 || index >= values->count)
    pc_parse_fail(parser, PC_INVALID, name.start - 1, "%%%.*s has no result #%" PRId64,
                  PC_SPAN_ARGS(name), index);
  // What the op infers from such a type would be wrong, and make the rest look malformed.
  if (values->items[index]->type->kind == PC_OPAQUE)
    pc_refuse_type(parser, name.start - 1, values->items[index]->type);
  return values->items[index];
}

void pc_parse_operands(pc_parser *parser, pc_values *operands) {
  if (pc_next_is(parser, "%")) {
    do
      pc_values_append(parser->arena, operands, pc_parse_operand(parser));
    while (pc_accept(parser, ","));
  }
}

void pc_parse_type_of(pc_parser *parser, const pc_value *value) {
  const char *start = pc_peek(parser);
  const pc_type *type = pc_parse_type(parser);
  if (!pc_type_equal(type, value->type) && !pc_type_is_unranked(type))
    pc_parse_fail(parser, PC_INVALID, start, "the operand has type %s, not %s",
                  pc_type_format(value->type).text, pc_type_format(type).text);
}

void pc_parse_result_types(pc_parser *parser, pc_op *op) {
  pc_types types = pc_parse_types(parser);
  for (int i = 0; i < types.count; i++)
    pc_op_add_result(parser->arena, op, types.items[i]);
}

const pc_attr *pc_parse_indices(pc_parser *parser, const char *brackets, pc_values *operands) {
  pc_expect(parser, (char[]){brackets[0], '\0'});
  int64_t *ints = NULL;
  int count = 0;
  while (pc_list_continues(parser, count, brackets + 1)) {
    bool is_dynamic = operands && pc_next_is(parser, "%");
    if (is_dynamic)
      pc_values_append(parser->arena, operands, pc_parse_operand(parser));
    PC_APPEND(parser->arena, ints, count, is_dynamic ? PC_DYNAMIC : pc_scan_integer(parser));
  }
  return pc_attr_ints(parser->arena, ints, count);
}

void pc_parse_properties(pc_parser *parser, pc_op *op) {
  if (pc_next_is(parser, "<{")) {
    pc_expect(parser, "<");
    pc_parse_attr_dict(parser, &op->attrs);
    pc_expect(parser, ">");
  }
}

// Deals the operands of the generic syntax into the op's groups.
static void group_operands(pc_parser *parser, pc_op *op, const pc_values *operands,
                           const char *place) {
  pc_signature signature = pc_signature_of(op->kind);
  const pc_attr *sizes = pc_op_attr(op, "operandSegmentSizes");
  if (op->kind == PC_OP_LINALG_REDUCE)
    sizes = pc_attr_ints(parser->arena, (int64_t[]){operands->count / 2, operands->count / 2}, 2);
  else if (signature.flexible_group_count < 2)
    sizes = NULL;
  else if (!sizes || sizes->kind != PC_ATTR_INTS || sizes->count != signature.group_count)
    pc_parse_fail(parser, PC_INVALID, place, "'%s' needs operandSegmentSizes with %d entries",
                  pc_op_name(op->kind), signature.group_count);

  int used = 0;
  for (int group = 0; group < signature.group_count; group++) {
    int64_t count = sizes ? sizes->ints[group]
                    : signature.groups[group].arity == '1'
                        ? 1
                        : operands->count - signature.group_count + 1;
    if (count < 0 || count > operands->count - used)
      pc_parse_fail(parser, PC_INVALID, place, "'%s' has too few operands", pc_op_name(op->kind));
    while (count-- > 0)
      pc_values_append(parser->arena, &op->operands[group], operands->items[used++]);
  }
  if (used != operands->count)
    pc_parse_fail(parser, PC_INVALID, place, "'%s' has too many operands", pc_op_name(op->kind));
}

static void parse_generic_regions(pc_parser *parser, pc_op *op, const char *place) {
  int count = 0, wanted = pc_signature_of(op->kind).region_count;
  if (pc_accept(parser, "("))
    while (pc_list_continues(parser, count, ")") && count++ < wanted)
      pc_parse_block(parser, pc_op_add_region(parser->arena, op));
  if (count != wanted)
    pc_parse_fail(parser, PC_INVALID, place, "'%s' takes %d regions", pc_op_name(op->kind), wanted);
  if (op->regions[1] && !op->regions[1]->first && !op->regions[1]->arguments.count)
    op->regions[1] = NULL;
}

// generic = "(" operand,* ")" ("<" dictionary ">")? ("(" block,* ")")? dictionary?
//           ":" "(" type,* ")" "->" types
static void parse_generic(pc_parser *parser, pc_op *op, const char *place) {
  bool is_adapted = pc_has_iree_generic_syntax(op->kind);
  if (pc_op_is(op->kind, PC_NO_GENERIC_SYNTAX) && !is_adapted)
    pc_parse_fail(parser, PC_UNSUPPORTED, place, "'%s' is supported only in its custom syntax",
                  pc_op_name(op->kind));
  pc_values operands = {0};
  pc_expect(parser, "(");
  pc_parse_operands(parser, &operands);
  pc_expect(parser, ")");
  if (pc_op_is(op->kind, PC_BRANCH) && pc_signature_of(op->kind).is_terminator &&
      pc_accept(parser, "["))
    for (int i = 0; pc_list_continues(parser, i, "]") && i < PC_MAX_SUCCESSORS; i++)
      op->successors[i] = pc_parse_block_name(parser);
  pc_parse_properties(parser, op);
  parse_generic_regions(parser, op, place);
  pc_parse_attr_dict(parser, &op->attrs);
  if ((op->kind == PC_OP_CONSTANT || op->kind == PC_OP_UNFOLDABLE_CONSTANT) &&
      pc_op_attr(op, "value"))
    pc_require_readable_constant(parser, op, pc_op_attr(op, "value"));
  if (!is_adapted)
    group_operands(parser, op, &operands, place);
  pc_expect(parser, ":");
  pc_expect(parser, "(");
  for (int i = 0; i < operands.count; i++) {
    if (i > 0)
      pc_expect(parser, ",");
    pc_parse_type_of(parser, operands.items[i]);
  }
  pc_expect(parser, ")");
  pc_expect(parser, "->");
  pc_parse_result_types(parser, op);
  if (is_adapted)
    pc_adapt_iree_generic(parser, op, &operands);
}

static pc_op_kind parse_op_name(pc_parser *parser, bool is_generic) {
  pc_span name = pc_scan_key(parser);
  pc_op_kind kind;
  if (pc_op_kind_from_name(name, &kind))
    return kind == PC_OP_IM2COL && pc_is_older_im2col(parser->at) ? PC_OP_OLDER_IM2COL : kind;
  if (pc_span_is(name, "affine.yield"))
    return PC_OP_SCF_YIELD;
  if (pc_span_is(name, "return") || pc_span_is(name, "util.return") ||
      pc_span_is(name, "hal.return") || pc_span_is(name, "stream.return") ||
      pc_span_is(name, "iree_codegen.yield"))
    return PC_OP_RETURN;
  if (pc_span_is(name, "call") || pc_span_is(name, "util.call"))
    return PC_OP_CALL;
  if (is_generic || memchr(name.start, '.', name.length))
    pc_parse_fail(parser, PC_UNSUPPORTED, name.start, "the op '%.*s' is not supported",
                  PC_SPAN_ARGS(name));
  parser->at = name.start;
  pc_parse_expected(parser, "an op");
}

typedef struct result_name {
  pc_span name;
  int count;
} result_name;

// op = (("%" name (":" integer)?),+ "=")? (string generic | word custom) location?
static void parse_op(pc_parser *parser, pc_block *block) {
  result_name *names = NULL;
  int name_count = 0;
  int64_t named = 0;
  const char *start = pc_peek(parser);
  while (*start == '%' && pc_list_continues(parser, name_count, "=")) {
    pc_span name = pc_scan_name(parser, '%');
    int64_t count = pc_accept(parser, ":") ? pc_scan_integer(parser) : 1;
    if (count < 1 || count > INT16_MAX)
      pc_parse_fail(parser, PC_INVALID, name.start, "a name cannot stand for %" PRId64 " results",
                    count);
    PC_APPEND(parser->arena, names, name_count, ((result_name){name, (int)count}));
    named += count;
  }

  const char *place = pc_peek(parser);
  pc_op *op = pc_op_create(parser->arena, parse_op_name(parser, *place == '"'),
                           (size_t)(place - parser->program->source.text));
  const pc_syntax *syntax = pc_syntax_of(op->kind);
  pc_block_insert(block, NULL, op);
  if (*place == '"')
    parse_generic(parser, op, place);
  else if (syntax->format)
    pc_parse_format(parser, op, syntax->format);
  if (*place != '"' && syntax->parse)
    syntax->parse(parser, op);
  pc_attrs_set(parser->arena, &op->attrs, "operandSegmentSizes", NULL);
  if (op->kind == PC_OP_GET_GLOBAL)
    pc_resolve_global(parser, op);
  pc_expand_shorthand(parser, op);
  pc_skip_location(parser);

  if (named > 0 && named != op->results.count)
    pc_parse_fail(parser, PC_INVALID, start, "'%s' has %d results here, but %" PRId64 " are named",
                  pc_op_name(op->kind), op->results.count, named);
  for (int i = 0, first = 0; i < name_count; first += names[i++].count)
    define(parser, names[i].name, op->results.items + first, names[i].count);
}

void pc_parse_arguments(pc_parser *parser, pc_block *block) {
  pc_expect(parser, "(");
  for (int i = 0; pc_list_continues(parser, i, ")"); i++) {
    pc_span name = pc_scan_name(parser, '%');
    pc_expect(parser, ":");
    pc_define_argument(parser, block, name, pc_parse_type(parser));
    pc_skip_location(parser);
  }
}

// A block has an index above 0 once it has its place.
pc_block *pc_parse_block_name(pc_parser *parser) {
  pc_block_names *blocks = parser->blocks;
  pc_span name = pc_scan_name(parser, '^');
  pc_block *block = pc_names_get(blocks->by_name, name);
  if (!block) {
    block = PC_NEW(parser->arena, pc_block, 1);
    pc_names_set(parser->arena, &blocks->by_name, name, block);
    blocks->undefined_count++;
  }
  return block;
}

// label = "^" name arguments? ":"
static void finish_label(pc_parser *parser, pc_block *block) {
  if (pc_next_is(parser, "("))
    pc_parse_arguments(parser, block);
  pc_expect(parser, ":");
}

static pc_block *parse_later_label(pc_parser *parser, pc_block *last) {
  const char *place = parser->at;
  if (last->parent && last->parent->kind != PC_OP_EXECUTE_REGION)
    pc_parse_fail(parser, PC_UNSUPPORTED, place,
                  "a region of several blocks is not supported here");
  pc_block *block = pc_names_get(parser->blocks->by_name, pc_scan_name(parser, '^'));
  if (!block)
    pc_parse_fail(parser, PC_UNSUPPORTED, place,
                  "of several blocks, one that no block before it branches to is not supported");
  if (block->index)
    pc_parse_fail(parser, PC_INVALID, place, "this block is already defined");
  parser->blocks->undefined_count--;
  finish_label(parser, pc_block_append(last, block));
  return block;
}

void pc_parse_block(pc_parser *parser, pc_block *block) {
  int scope = parser->scope_size;
  pc_block_names *outer = parser->blocks;
  parser->blocks = PC_NEW(parser->arena, pc_block_names, 1);
  pc_expect(parser, "{");
  pc_enter_nesting(parser);
  if (!block->arguments.count && pc_next_is(parser, "^")) {
    pc_scan_name(parser, '^');
    finish_label(parser, block);
  }
  while (!pc_accept(parser, "}")) {
    if (pc_next_is(parser, "^"))
      block = parse_later_label(parser, block);
    else
      parse_op(parser, block);
  }
  if (parser->blocks->undefined_count)
    pc_parse_fail(parser, PC_INVALID, parser->at - 1,
                  "a branch names the first block, or one that this region does not have");
  parser->depth--;
  parser->blocks = outer;
  pc_close_scope(parser, scope);
}

void pc_ensure_terminator(pc_parser *parser, pc_block *block, pc_op_kind kind) {
  if (block->last && pc_signature_of(block->last->kind).is_terminator)
    return;
  pc_builder builder = pc_builder_at_end(parser->arena, block);
  pc_op *terminator = pc_build(&builder, kind);
  if (kind == PC_OP_IN_PARALLEL)
    pc_op_add_region(parser->arena, terminator);
}
