// IREE's ops in the generic syntax, where their rows have other operand groups than IREE's own.
#include "interp/ir/host.h"
#include "interp/text/shorthand/shorthand.h"

// For each of IREE's operand segments, the group that it goes to: a digit; "d" for the dynamic
// extents of a tensor type; or "-" for one that must be empty.
static const char *const segments[PC_OP_KIND_COUNT] = {
    [PC_OP_SUBSPAN] = "12",          [PC_OP_CONSTANT_LOAD] = "-",
    [PC_OP_DISPATCH_LOAD] = "04123", [PC_OP_DISPATCH_STORE] = "015234",
    [PC_OP_WORKLOAD_ORDINAL] = "0",  [PC_OP_ASSUME_INT] = "0",
    [PC_OP_COUNT_HINT] = "0",        [PC_OP_HAL_IMPORT] = "0d--",
    [PC_OP_HAL_EXPORT] = "0d",       [PC_OP_VIEW_DIM] = "0",
    [PC_OP_WORKGROUP_ID] = "-",      [PC_OP_WORKGROUP_COUNT] = "-",
    [PC_OP_WORKGROUP_SIZE] = "-",
};

bool pc_has_iree_generic_syntax(pc_op_kind kind) { return segments[kind]; }

// Returns the dynamic extents.
static pc_values deal_operands(pc_parser *parser, pc_op *op, const pc_values *operands) {
  const char *groups = segments[op->kind];
  int count = (int)strlen(groups), used = 0;
  const pc_attr *sizes = pc_op_attr(op, "operandSegmentSizes");
  if (sizes && (sizes->kind != PC_ATTR_INTS || sizes->count != count))
    pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "these operand segments are not supported");
  pc_values dims = {0};
  for (int i = 0; i < count; i++) {
    int64_t size = sizes ? sizes->ints[i] : i + 1 < count ? 1 : operands->count - used;
    if (size < 0 || size > operands->count - used)
      pc_refuse_shorthand(parser, op, PC_INVALID, "there are too few operands");
    if (size > 0 && groups[i] == '-')
      pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "this form is not supported");
    while (size-- > 0)
      pc_values_append(parser->arena, groups[i] == 'd' ? &dims : &op->operands[groups[i] - '0'],
                       operands->items[used++]);
  }
  if (used != operands->count)
    pc_refuse_shorthand(parser, op, PC_INVALID, "there are too many operands");
  return dims;
}

// Of #util.int.assumption<umin = 1, umax = 8, udiv = 2>.
static int64_t assumed(pc_parser *parser, const pc_op *op, const char *text, const char *key,
                       uint64_t otherwise) {
  const char *at = strstr(text, key);
  if (!at)
    return (int64_t)otherwise;
  at += strlen(key);
  at += strspn(at, " =");
  if (!pc_scalar_parse((pc_span){at, strspn(at, "0123456789")}, PC_I64, &otherwise))
    pc_refuse_shorthand(parser, op, PC_INVALID, "an assumption needs a number");
  return (int64_t)otherwise;
}

static void read_assumptions(pc_parser *parser, pc_op *op) {
  const pc_attr *rows = pc_shorthand_attr(parser, op, "assumptions", PC_ATTR_LIST), **lists = NULL;
  if (rows->count != op->operands[0].count)
    pc_refuse_shorthand(parser, op, PC_INVALID, "each operand needs a list of assumptions");
  for (int count = 0; count < rows->count;) {
    const pc_attr *row = rows->items[count];
    int64_t *numbers = NULL;
    int length = 0;
    for (int i = 0; row->kind != PC_ATTR_LIST || i < row->count; i++) {
      if (row->kind != PC_ATTR_LIST || row->items[i]->kind != PC_ATTR_OPAQUE ||
          row->items[i]->needs_aliases)
        pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "this form of assumption is not supported");
      const char *text = row->items[i]->text;
      PC_APPEND(parser->arena, numbers, length, assumed(parser, op, text, "umin", 0));
      PC_APPEND(parser->arena, numbers, length, assumed(parser, op, text, "umax", UINT64_MAX));
      PC_APPEND(parser->arena, numbers, length, assumed(parser, op, text, "udiv", 1));
    }
    PC_APPEND(parser->arena, lists, count, pc_attr_ints(parser->arena, numbers, length));
  }
  pc_attrs_set(parser->arena, &op->attrs, "cases", pc_attr_list(parser->arena, lists, rows->count));
}

static void add_sized_types(pc_parser *parser, pc_op *op, pc_values dims) {
  bool imports = op->kind == PC_OP_HAL_IMPORT;
  if (op->results.count != 1 || op->operands[0].count != 1)
    pc_refuse_shorthand(parser, op, PC_INVALID, "this has one source and one result");
  const pc_type *tensor = imports ? pc_result(op)->type : pc_operand_type(op, 0);
  const pc_attr *encoding = pc_shorthand_attr(
      parser, op, imports ? "target_encoding" : "source_encoding", PC_ATTR_OPAQUE);
  if (tensor->kind != PC_TENSOR || strcmp(encoding->text, pc_type_format(tensor).text) != 0)
    pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "a change of type is not supported");
  pc_sized_type *sized = PC_NEW(parser->arena, pc_sized_type, 2);
  sized[imports] = (pc_sized_type){tensor, .dims = dims};
  op->host = PC_NEW(parser->arena, pc_host_types, 1);
  *op->host = (pc_host_types){{1, &sized[0]}, {1, &sized[1]}};
  op->attrs = (pc_attrs){0};
}

static void rename_attr(pc_parser *parser, pc_op *op, const char *from, const char *to) {
  pc_attrs_set(parser->arena, &op->attrs, to, pc_shorthand_attr(parser, op, from, PC_ATTR_SCALAR));
  pc_attrs_set(parser->arena, &op->attrs, from, NULL);
}

void pc_adapt_iree_generic(pc_parser *parser, pc_op *op, const pc_values *operands) {
  pc_values dims = deal_operands(parser, op, operands);
  switch (op->kind) {
  case PC_OP_CONSTANT_LOAD:
  case PC_OP_SUBSPAN:
    if (op->kind == PC_OP_CONSTANT_LOAD &&
        (pc_op_attr(op, "values") || pc_op_attr(op, "alignment")))
      pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "promised values are not supported");
    rename_attr(parser, op, op->kind == PC_OP_SUBSPAN ? "binding" : "ordinal", "number");
    pc_bind_to_argument(parser, op, parser->program->source.text + op->location);
    break;
  case PC_OP_ASSUME_INT:
    read_assumptions(parser, op);
    break;
  case PC_OP_VIEW_DIM:
    rename_attr(parser, op, "index", "dim");
    break;
  case PC_OP_HAL_IMPORT:
  case PC_OP_HAL_EXPORT:
    add_sized_types(parser, op, dims);
    break;
  default:
    break;
  }
}
