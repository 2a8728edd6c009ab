// The ops through which an IREE dispatch function gets its data. Each binding and each constant
// becomes an argument: the bindings in order of their numbers, then the constants.
#include "interp/text/parser.h"
#include "interp/text/printer.h"

static pc_value *argument_for(pc_parser *parser, int binding, const pc_type *type) {
  pc_values *arguments = &parser->function->body->arguments;
  for (int i = 0; i < arguments->count; i++)
    if (arguments->items[i]->binding == binding)
      return arguments->items[i];
  // A new list, since names of ordinary arguments point into the old one.
  pc_values old = *arguments;
  *arguments = (pc_values){0};
  int place = 0;
  for (; place < old.count && old.items[place]->binding < binding; place++)
    pc_values_append(parser->arena, arguments, old.items[place]);
  pc_value *added = pc_block_add_argument(parser->arena, parser->function->body, type);
  added->binding = binding;
  for (; place < old.count; place++)
    pc_values_append(parser->arena, arguments, old.items[place]);
  return added;
}

// How many elements of its buffer a subspan needs, or PC_DYNAMIC.
static int64_t span_of(const pc_type *type, const pc_value *byte_offset) {
  uint64_t bytes = 0;
  int64_t count;
  if ((byte_offset && !pc_match_constant(byte_offset, &bytes)) || bytes >= PC_INDEX_LIMIT ||
      pc_count_dynamic(type->shape, type->rank) ||
      !pc_checked_product(type->shape, type->rank, &count))
    return PC_DYNAMIC;
  return count + (int64_t)(bytes / pc_dtype_size(type->dtype));
}

// The argument has the subspan's shape, unless that is too small: then it is flat.
static pc_value *bind_subspan(pc_parser *parser, const pc_op *op, int binding) {
  const pc_type *type = pc_result(op)->type;
  pc_value *buffer =
      argument_for(parser, binding,
                   pc_shaped_type(parser->arena, PC_MEMREF, type->dtype, type->rank, type->shape));
  int64_t needed = span_of(type, pc_operand(op, 1)), held = span_of(buffer->type, NULL);
  if (held != PC_DYNAMIC && (needed == PC_DYNAMIC || needed > held))
    buffer->type = pc_shaped_type(parser->arena, PC_MEMREF, buffer->type->dtype, 1, &needed);
  return buffer;
}

// binding = (word "(" ... ")")* dictionary? ":" type ("{" operand,* "}")?
void pc_parse_binding(pc_parser *parser, pc_op *op) {
  const char *place = pc_peek(parser);
  bool is_subspan = op->kind == PC_OP_SUBSPAN;
  for (pc_span word; (word = pc_scan_word(parser)).length;) {
    if (pc_span_is(word, is_subspan ? "binding" : "ordinal"))
      pc_parse_format(parser, op, "( int:number )");
    else if (is_subspan && pc_span_is(word, "offset"))
      pc_parse_format(parser, op, "( $1 )");
    else if (is_subspan && pc_span_is(word, "alignment"))
      pc_parse_format(parser, op, "( int:alignment )");
    else if (pc_span_is(word, "values") || pc_span_is(word, "alignment"))
      pc_parse_fail(parser, PC_UNSUPPORTED, word.start,
                    "a constant with promised values is not supported");
    else
      pc_skip_item(parser);
  }
  pc_parse_format(parser, op, is_subspan ? "@ : !r (? { $2 } ?)" : "@ : !r");
  pc_bind_to_argument(parser, op, place);
}

void pc_bind_to_argument(pc_parser *parser, pc_op *op, const char *place) {
  bool is_subspan = op->kind == PC_OP_SUBSPAN;
  const pc_attr *number = pc_op_attr(op, "number");
  if (!number || number->kind != PC_ATTR_SCALAR ||
      number->bits >= PC_FIRST_CONSTANT_BINDING - PC_FIRST_BUFFER_BINDING || op->results.count != 1)
    pc_parse_fail(parser, PC_INVALID, place,
                  "expected one result, and a binding or an ordinal below 65535");
  pc_values_append(parser->arena, &op->operands[0],
                   is_subspan
                       ? bind_subspan(parser, op, PC_FIRST_BUFFER_BINDING + (int)number->bits)
                       : argument_for(parser, PC_FIRST_CONSTANT_BINDING + (int)number->bits,
                                      pc_result(op)->type));
}

void pc_print_binding(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, "$0 (? [ $1 ] ?) (? { $2 } ?) @ : !r");
}

// assumption = "<" (("umin" | "umax" | "udiv") "=" integer),* ">"
static void parse_assumption(pc_parser *parser, uint64_t *bounds) {
  static const char *const names[] = {"umin", "umax", "udiv"};
  memcpy(bounds, (uint64_t[]){0, UINT64_MAX, 1}, 3 * sizeof *bounds);
  pc_expect(parser, "<");
  for (int i = 0; pc_list_continues(parser, i, ">"); i++) {
    int which = 0;
    while (which < 3 && !pc_accept(parser, names[which]))
      which++;
    if (which == 3 || !pc_accept(parser, "=") ||
        !pc_scalar_parse(pc_scan_number(parser), PC_I64, &bounds[which]))
      pc_parse_expected(parser, "umin, umax or udiv, and a number");
  }
}

// assume = (operand (assumption | "[" assumption,+ "]")),+ ":" type,+
// The attribute `cases` has, for each operand, three numbers for each assumption that may hold.
void pc_parse_assume_int(pc_parser *parser, pc_op *op) {
  const pc_attr **lists = NULL;
  int count = 0;
  do {
    pc_values_append(parser->arena, &op->operands[0], pc_parse_operand(parser));
    int64_t *numbers = NULL;
    int number_count = 0;
    bool is_list = pc_accept(parser, "[");
    while (is_list ? pc_list_continues(parser, number_count, "]") : number_count == 0) {
      uint64_t bounds[3];
      parse_assumption(parser, bounds);
      for (int i = 0; i < 3; i++)
        PC_APPEND(parser->arena, numbers, number_count, (int64_t)bounds[i]);
    }
    PC_APPEND(parser->arena, lists, count, pc_attr_ints(parser->arena, numbers, number_count));
  } while (pc_accept(parser, ","));
  pc_parse_format(parser, op, ": !r @");
  pc_attrs_set(parser->arena, &op->attrs, "cases", pc_attr_list(parser->arena, lists, count));
}

void pc_print_assume_int(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, "$0 : !0 @");
}
