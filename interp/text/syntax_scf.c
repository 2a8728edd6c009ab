// The syntax of loops and branches.
#include "interp/text/parser.h"
#include "interp/text/printer.h"

enum { CARRIED = 3 }; // The operand group of iter_args and of shared_outs.

typedef struct name_list {
  int count;
  pc_span *items;
} name_list;

// carried = (keyword "(" ("%" name "=" operand),* ")" "->" types)?
static name_list parse_carried(pc_parser *parser, pc_op *op, const char *keyword) {
  name_list names = {0};
  if (!pc_accept(parser, keyword))
    return names;
  pc_expect(parser, "(");
  while (pc_list_continues(parser, names.count, ")")) {
    PC_APPEND(parser->arena, names.items, names.count, pc_scan_name(parser, '%'));
    pc_expect(parser, "=");
    pc_values_append(parser->arena, &op->operands[CARRIED], pc_parse_operand(parser));
  }
  pc_parse_format(parser, op, "-> !r");
  return names;
}

static void print_carried(pc_printer *printer, const pc_op *op, const char *keyword) {
  const pc_values *initial = &op->operands[CARRIED], *arguments = &op->regions[0]->arguments;
  if (!initial->count)
    return;
  fprintf(printer->stream, " %s(", keyword);
  for (int i = 0; i < initial->count; i++) {
    fputs(i ? ", " : "", printer->stream);
    pc_print_value(printer, arguments->items[arguments->count - initial->count + i]);
    fputs(" = ", printer->stream);
    pc_print_value(printer, initial->items[i]);
  }
  fputs(") -> (", printer->stream);
  pc_print_types(printer, initial);
  fputc(')', printer->stream);
}

static void parse_loop_body(pc_parser *parser, pc_op *op, name_list counters,
                            const pc_type *counter_type, name_list carried, pc_op_kind terminator) {
  int scope = parser->scope_size;
  pc_block *body = pc_op_add_region(parser->arena, op);
  for (int i = 0; i < counters.count; i++)
    pc_define_argument(parser, body, counters.items[i], counter_type);
  for (int i = 0; i < carried.count; i++)
    pc_define_argument(parser, body, carried.items[i], op->operands[CARRIED].items[i]->type);
  pc_parse_block(parser, body);
  pc_close_scope(parser, scope);
  pc_ensure_terminator(parser, body, terminator);
  pc_parse_attr_dict(parser, &op->attrs);
}

static void print_body(pc_printer *printer, const pc_block *body) {
  fputc(' ', printer->stream);
  pc_print_block(printer, body, false);
}

void pc_parse_for_body(pc_parser *parser, pc_op *op, pc_span counter, const pc_type *type) {
  name_list carried = parse_carried(parser, op, "iter_args");
  if (op->kind == PC_OP_FOR)
    pc_parse_format(parser, op, "(? : !0 ?)");
  parse_loop_body(parser, op, (name_list){1, &counter}, type, carried, PC_OP_SCF_YIELD);
}

// for = "unsigned"? "%" name "=" operand "to" operand "step" operand carried (":" type)? block
void pc_parse_for(pc_parser *parser, pc_op *op) {
  if (pc_accept(parser, "unsigned"))
    pc_attrs_set(parser->arena, &op->attrs, "unsignedCmp", pc_attr_unit());
  pc_span counter = pc_scan_name(parser, '%');
  pc_parse_format(parser, op, "= $0 to $1 step $2");
  pc_parse_for_body(parser, op, counter, pc_operand_type(op, 0));
}

void pc_print_for(pc_printer *printer, const pc_op *op) {
  fputs(pc_op_attr(op, "unsignedCmp") ? " unsigned " : " ", printer->stream);
  pc_print_value(printer, op->regions[0]->arguments.items[0]);
  pc_print_format(printer, op, "= $0 to $1 step $2");
  print_carried(printer, op, "iter_args");
  if (pc_operand_type(op, 0)->dtype != PC_INDEX)
    pc_print_format(printer, op, ": !0");
  print_body(printer, op->regions[0]);
  pc_print_attr_dict(printer, op, ":unsignedCmp");
}

static const char forall_bounds[] =
    "= tuple:0:staticLowerBound to tuple:1:staticUpperBound step tuple:2:staticStep";

// forall = "(" ("%" name),* ")" ("in" tuple | "=" tuple "to" tuple "step" tuple) carried block
void pc_parse_forall(pc_parser *parser, pc_op *op) {
  pc_arena *arena = parser->arena;
  name_list counters = {0};
  pc_expect(parser, "(");
  while (pc_list_continues(parser, counters.count, ")"))
    PC_APPEND(arena, counters.items, counters.count, pc_scan_name(parser, '%'));
  if (pc_accept(parser, "in")) {
    pc_parse_format(parser, op, "tuple:1:staticUpperBound");
    int64_t *same = PC_NEW(arena, int64_t, counters.count);
    pc_attrs_set(arena, &op->attrs, "staticLowerBound", pc_attr_ints(arena, same, counters.count));
    for (int i = 0; i < counters.count; i++)
      same[i] = 1;
    pc_attrs_set(arena, &op->attrs, "staticStep", pc_attr_ints(arena, same, counters.count));
  } else {
    pc_parse_format(parser, op, forall_bounds);
  }
  name_list carried = parse_carried(parser, op, "shared_outs");
  parse_loop_body(parser, op, counters, pc_scalar_type(PC_INDEX), carried, PC_OP_IN_PARALLEL);
}

void pc_print_forall(pc_printer *printer, const pc_op *op) {
  fputs(" (", printer->stream);
  pc_print_values(
      printer, &(pc_values){pc_op_ints(op, "staticStep")->count, op->regions[0]->arguments.items});
  fputc(')', printer->stream);
  pc_print_format(printer, op, forall_bounds);
  print_carried(printer, op, "shared_outs");
  print_body(printer, op->regions[0]);
  pc_print_attr_dict(printer, op, forall_bounds);
}

// if = operand ("->" types)? block ("else" block)?
void pc_parse_if(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op, "$0 (? -> !r ?) region (? else region ?) @");
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
    pc_ensure_terminator(parser, op->regions[r], PC_OP_SCF_YIELD);
}

void pc_print_if(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, "$0 (? -> !r ?)");
  print_body(printer, op->regions[0]);
  if (op->regions[1]) {
    fputs(" else", printer->stream);
    print_body(printer, op->regions[1]);
  }
  pc_print_attr_dict(printer, op, "");
}
