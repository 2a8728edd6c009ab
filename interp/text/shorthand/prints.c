// Ops that show values: vector.print, the printing functions of MLIR's runner, and IREE's
// check.expect_*. Each becomes a padcheck.print of what it shows (interp/verify/prints.c).
#include "interp/text/shorthand/shorthand.h"

// print = (operand ":" type)? ("str" string)? ("punctuation" "<" word ">")? dictionary?
void pc_infer_vector_print(pc_parser *parser, pc_op *op) {
  while (pc_accept(parser, "str") || pc_accept(parser, "punctuation"))
    pc_skip_item(parser);
  pc_parse_attr_dict(parser, &op->attrs);
}

// expect = "(" operand ("," (operand | attribute))? ("," word number)* ")" dictionary? ":" type
void pc_infer_expect(pc_parser *parser, pc_op *op) {
  if (pc_next_is(parser, "<"))
    pc_refuse_shorthand(parser, op, PC_UNSUPPORTED, "a device is not supported");
  pc_expect(parser, "(");
  for (int i = 0; pc_list_continues(parser, i, ")"); i++) {
    if (pc_next_is(parser, "%"))
      pc_values_append(parser->arena, &op->operands[0], pc_parse_operand(parser));
    else if (pc_accept(parser, "atol") || pc_accept(parser, "rtol"))
      pc_scan_number(parser);
    else
      pc_parse_format(parser, op, "attr:value");
  }
  pc_parse_format(parser, op, "@ :");
  pc_parse_type(parser);
}

bool pc_calls_printer(const pc_op *call) {
  static const char *const printers[] = {"printI64",   "printU64",    "printF16",  "printBF16",
                                         "printF32",   "printF64",    "printOpen", "printClose",
                                         "printComma", "printNewline"};
  const pc_attr *callee = pc_op_attr(call, "callee");
  if (!callee || callee->kind != PC_ATTR_SYMBOL || call->results.count)
    return false;
  bool is_known = strncmp(callee->text, "printMemref", strlen("printMemref")) == 0 &&
                  !strstr(callee->text, "Shape");
  for (int i = 0; i < PC_COUNT_OF(printers); i++)
    is_known |= strcmp(callee->text, printers[i]) == 0;
  return is_known;
}

void pc_expand_print(pc_parser *parser, pc_op *op) {
  pc_values shown = op->operands[0];
  const pc_attr *expected = pc_op_attr(op, "value");
  if (expected) {
    pc_require_readable_constant(parser, op, expected);
    pc_builder builder = pc_builder_before(parser->arena, op);
    pc_values_append(parser->arena, &shown, pc_build_constant(&builder, expected));
  }
  pc_become(op, PC_OP_PRINT);
  op->operands[0] = shown;
}
