// The syntax of linalg.map and linalg.reduce.
#include "interp/text/parser.h"
#include "interp/text/printer.h"

static const char *operands_format(const pc_op *op) {
  return op->kind == PC_OP_LINALG_MAP
             ? "(? ins ( $0 : !0 ) ?) outs ( $1 : !1 ) @"
             : "ins ( $0 : !0 ) outs ( $1 : !1 ) dimensions = ints:dimensions @";
}

static void parse_operands(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op, operands_format(op));
  if (op->operands[1].count == 0)
    pc_parse_expected(parser, "an output before this");
  if (pc_operand_type(op, 1)->kind == PC_TENSOR)
    pc_parse_format(parser, op, "=1");
}

static pc_value *add_element_argument(pc_parser *parser, pc_block *body, const pc_value *operand) {
  return pc_block_add_argument(parser->arena, body, pc_scalar_type(operand->type->dtype));
}

// short = "{" op-name dictionary? "}" operands: the body is that op, on the inputs' elements.
// A reduction's has the output's element first.
static void parse_short_form(pc_parser *parser, pc_op *op) {
  pc_span name = pc_scan_word(parser);
  pc_op_kind kind;
  if (!pc_op_kind_from_name(name, &kind) || !pc_op_is(kind, PC_ELEMENTWISE))
    pc_parse_fail(parser, PC_UNSUPPORTED, name.start, "the op '%.*s' is not supported",
                  PC_SPAN_ARGS(name));
  pc_builder body = pc_builder_at_end(parser->arena, pc_op_add_region(parser->arena, op));
  pc_op *payload = pc_build(&body, kind);
  pc_parse_attr_dict(parser, &payload->attrs);
  pc_expect(parser, "}");
  parse_operands(parser, op);
  int reduces = op->kind == PC_OP_LINALG_REDUCE;
  if (op->operands[0].count + reduces != pc_signature_of(kind).group_count)
    pc_parse_fail(parser, PC_INVALID, name.start, "this op does not take %d operands",
                  op->operands[0].count);
  for (int i = 0; i < op->operands[0].count; i++)
    pc_values_append(parser->arena, &payload->operands[i + reduces],
                     add_element_argument(parser, body.block, op->operands[0].items[i]));
  if (reduces)
    pc_values_append(parser->arena, &payload->operands[0],
                     add_element_argument(parser, body.block, pc_operand(op, 1)));
  pc_value *result =
      pc_op_add_result(parser->arena, payload, pc_scalar_type(pc_operand_type(op, 1)->dtype));
  pc_build_terminator(&body, PC_OP_LINALG_YIELD, &result, 1);
}

// map = short | operands "(" ("%" name ":" type),* ")" block
void pc_parse_linalg_map(pc_parser *parser, pc_op *op) {
  if (pc_accept(parser, "{")) {
    parse_short_form(parser, op);
  } else {
    parse_operands(parser, op);
    int scope = parser->scope_size;
    pc_parse_arguments(parser, pc_op_add_region(parser->arena, op));
    pc_parse_block(parser, op->regions[0]);
    pc_close_scope(parser, scope);
  }
  if (op->regions[0]->arguments.count == op->operands[0].count)
    add_element_argument(parser, op->regions[0], pc_operand(op, 1));
}

void pc_print_linalg_map(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, operands_format(op));
  fputc(' ', printer->stream);
  pc_print_arguments(printer, &op->regions[0]->arguments);
  fputc(' ', printer->stream);
  pc_print_block(printer, op->regions[0], false);
}
