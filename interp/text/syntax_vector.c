// The syntax of the vector ops that a format cannot give.
#include "interp/text/parser.h"
#include "interp/text/printer.h"

void pc_parse_transfer(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op,
                  op->kind == PC_OP_TRANSFER_READ
                      ? "$0 [ $1 ] , $2 (? , $3 ?) @ : !0 , !r"
                      : "$0 , $1 [ $2 ] (? , $3 ?) @ : !0 , !1 =tensor");
}

void pc_print_transfer(pc_printer *printer, const pc_op *op) {
  bool is_read = op->kind == PC_OP_TRANSFER_READ;
  pc_print_format(printer, op, is_read ? "$0 [ $1 ] , $2 (? , $3 ?)" : "$0 , $1 [ $2 ] (? , $3 ?)");
  const pc_attr *dims = pc_op_list(op, PC_TRANSFER_MEMORY_DIMS);
  int first = pc_transfer_parts_of(op).indices.count - dims->count;
  bool is_minor_identity = first >= 0;
  for (int j = 0; j < dims->count; j++)
    is_minor_identity &= dims->ints[j] == first + j;
  pc_print_attr_dict(printer, op, is_minor_identity ? ":permutation_map" : "");
  pc_print_format(printer, op, is_read ? ": !0 , !r" : ": !0 , !1");
}

void pc_parse_mask(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op, "$0 (? , $1 ?) region @ : !0 (? -> !r ?)");
  const pc_op *masked = op->regions[0]->last;
  if (masked && masked->kind == PC_OP_VECTOR_YIELD)
    return;
  pc_builder body = pc_builder_at_end(parser->arena, op->regions[0]);
  pc_build_terminator(&body, PC_OP_VECTOR_YIELD, masked ? masked->results.items : NULL,
                      masked ? masked->results.count : 0);
}

void pc_print_mask(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, "$0 (? , $1 ?) {");
  fputc(' ', printer->stream);
  pc_print_op(printer, op->regions[0]->first);
  pc_print_format(printer, op, "} @ : !0 (? -> !r ?)");
}

void pc_infer_shuffle(pc_parser *parser, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  int64_t shape[PC_MAX_RANK];
  memcpy(shape, type->shape, sizeof shape);
  shape[0] = pc_op_ints(op, "mask")->count;
  pc_op_add_result(
      parser->arena, op,
      pc_shaped_type(parser->arena, PC_VECTOR, type->dtype, type->rank ? type->rank : 1, shape));
}

void pc_infer_to_elements(pc_parser *parser, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  int64_t count = 0;
  if (type->kind == PC_VECTOR &&
      (!pc_checked_product(type->shape, type->rank, &count) || count > INT16_MAX))
    pc_parse_fail(parser, PC_UNSUPPORTED, parser->at, "past the limit of %d results", INT16_MAX);
  while (count-- > 0)
    pc_op_add_result(parser->arena, op, pc_scalar_type(type->dtype));
}

void pc_infer_outer_product(pc_parser *parser, pc_op *op) {
  const pc_type *left = pc_operand_type(op, 0), *right = pc_operand_type(op, 1);
  pc_op_add_result(parser->arena, op,
                   pc_shaped_type(parser->arena, PC_VECTOR, left->dtype, right->rank ? 2 : 1,
                                  (int64_t[]){left->shape[0], right->shape[0]}));
}
