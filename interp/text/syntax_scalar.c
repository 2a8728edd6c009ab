// The syntax of the arith and affine ops that a format cannot give.
#include "interp/ir/predicates.h"
#include "interp/text/parser.h"
#include "interp/text/printer.h"

// compare = (predicate | '"' predicate '"') "," operand "," operand ":" type
void pc_parse_compare(pc_parser *parser, pc_op *op) {
  int predicate = 0;
  bool is_quoted = pc_accept(parser, "\"");
  for (const char *name;
       !(name = pc_predicate_name(op->kind, predicate)) || !pc_accept(parser, name); predicate++)
    if (!name)
      pc_parse_expected(parser, "a predicate");
  if (is_quoted)
    pc_expect(parser, "\"");
  pc_attrs_set(parser->arena, &op->attrs, "predicate",
               pc_attr_scalar(parser->arena, PC_I64, (uint64_t)predicate));
  pc_parse_format(parser, op, ", $0 , $1 flags @ : !0");
  pc_infer_test(parser, op);
}

void pc_infer_test(pc_parser *parser, pc_op *op) {
  pc_op_add_result(parser->arena, op,
                   pc_type_with_dtype(parser->arena, pc_operand_type(op, 0), PC_I1));
}

void pc_print_compare(pc_printer *printer, const pc_op *op) {
  fprintf(printer->stream, " %s", pc_predicate_name(op->kind, op->predicate));
  pc_print_format(printer, op, ", $0 , $1 flags");
  pc_print_attr_dict(printer, op, ":predicate flags");
  pc_print_format(printer, op, ": !0");
}

// The condition's type is written only when it is not i1.
static const char *select_types(const pc_op *op) {
  return pc_operand_type(op, 0)->kind == PC_SCALAR ? "!1 =1" : "!0 , !1 =1";
}

void pc_parse_select(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op, "$0 , $1 , $2 @ :");
  pc_parse_format(parser, op, select_types(op));
}

void pc_print_select(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, "$0 , $1 , $2 @ :");
  pc_print_format(printer, op, select_types(op));
}

// affine = map "(" operand,* ")" ("[" operand,* "]")?
void pc_parse_affine(pc_parser *parser, pc_op *op) {
  const char *start = pc_peek(parser);
  pc_parse_format(parser, op, "attr:map ( $0 )");
  const pc_attr *map = pc_op_attr(op, "map");
  if (map->kind == PC_ATTR_MAP && map->map->dim_count != op->operands[0].count)
    pc_parse_fail(parser, PC_INVALID, start, "the map has %d dims, but %d are given",
                  map->map->dim_count, op->operands[0].count);
  pc_parse_format(parser, op, "(? [ $0 ] ?) @ =index");
}

void pc_print_affine(pc_printer *printer, const pc_op *op) {
  const pc_map *map = op->map;
  pc_print_format(printer, op, "attr:map (");
  pc_print_values(printer, &(pc_values){map->dim_count, op->operands[0].items});
  fputc(')', printer->stream);
  if (map->symbol_count) {
    fputc('[', printer->stream);
    pc_print_values(printer,
                    &(pc_values){map->symbol_count, op->operands[0].items + map->dim_count});
    fputc(']', printer->stream);
  }
  pc_print_attr_dict(printer, op, ":map");
}
