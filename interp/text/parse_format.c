// Reading an op by its format.
#include "interp/text/format.h"
#include "interp/text/parser.h"

#include <ctype.h>

static void set_attr(pc_parser *parser, pc_op *op, const char *name, const pc_attr *attr) {
  if (pc_op_attr(op, name))
    pc_parse_fail(parser, PC_INVALID, parser->at, "'%s' is given twice", name);
  pc_attrs_set(parser->arena, &op->attrs, pc_arena_string(parser->arena, name, strlen(name)), attr);
}

static void parse_nested(pc_parser *parser, pc_op *op, const pc_format_item *item) {
  const pc_attr **lists = NULL;
  int count = 0;
  pc_expect(parser, "[");
  while (pc_list_continues(parser, count, "]"))
    PC_APPEND(parser->arena, lists, count,
              pc_parse_indices(parser, "[]", &op->operands[item->group]));
  set_attr(parser, op, item->text, pc_attr_list(parser->arena, lists, count));
}

// Keeps the `<...>` that is next as the attribute `head<...>`.
static void parse_enum(pc_parser *parser, pc_op *op, const char *head, const char *name) {
  const char *start = pc_peek(parser);
  if (*start != '<')
    pc_parse_expected(parser, "'<'");
  pc_skip_item(parser);
  size_t length = (size_t)(parser->at - start);
  char *text = PC_NEW(parser->arena, char, strlen(head) + length + 1);
  memcpy(stpcpy(text, head), start, length);
  set_attr(parser, op, name, pc_attr_text(parser->arena, PC_ATTR_OPAQUE, text));
}

static void parse_flags(pc_parser *parser, pc_op *op) {
  pc_accept(parser, "to_nearest_even");
  for (const pc_flag_attr *flag = pc_flag_attrs; flag->keyword; flag++) {
    if (!pc_accept(parser, flag->keyword))
      continue;
    if (flag->type)
      parse_enum(parser, op, flag->type->head, flag->name);
    else
      set_attr(parser, op, flag->name, pc_attr_unit());
  }
  pc_span rounding = pc_scan_word(parser);
  if (rounding.length)
    pc_parse_fail(parser, PC_UNSUPPORTED, rounding.start, "the flag '%.*s' is not supported",
                  PC_SPAN_ARGS(rounding));
}

static void infer_results(pc_parser *parser, pc_op *op, const pc_format_item *item) {
  pc_arena *arena = parser->arena;
  if (item->group >= 0) {
    for (int i = 0; i < op->operands[item->group].count; i++)
      pc_op_add_result(arena, op, op->operands[item->group].items[i]->type);
  } else if (strcmp(item->text, "index") == 0) {
    pc_op_add_result(arena, op, pc_scalar_type(PC_INDEX));
  } else if (strcmp(item->text, "element") == 0) {
    pc_op_add_result(arena, op, pc_element_type(arena, pc_operand_type(op, 0)));
  } else if (strcmp(item->text, "value") == 0) {
    pc_require_readable_constant(parser, op, pc_op_attr(op, "value"));
    pc_op_add_result(arena, op, pc_op_attr(op, "value")->type);
  } else if (pc_operand_type(op, 1)->kind == PC_TENSOR) {
    pc_op_add_result(arena, op, pc_operand_type(op, 1));
  }
}

static void parse_key(pc_parser *parser, pc_op *op, const char *name) {
  if (!pc_accept(parser, name))
    return;
  if (pc_accept(parser, "(")) {
    set_attr(parser, op, name, pc_parse_attr(parser));
    pc_expect(parser, ")");
    return;
  }
  pc_expect(parser, "=");
  // A colon after a number starts the op's types.
  set_attr(parser, op, name,
           isdigit((unsigned char)*pc_peek(parser))
               ? pc_attr_scalar(parser->arena, PC_I64, (uint64_t)pc_scan_integer(parser))
               : pc_parse_attr(parser));
  pc_accept(parser, ",");
}

static void parse_group(pc_parser *parser, pc_op *op, int group) {
  pc_signature signature = pc_signature_of(op->kind);
  if (signature.groups[group].arity == '*' || signature.is_terminator)
    pc_parse_operands(parser, &op->operands[group]);
  else
    pc_values_append(parser->arena, &op->operands[group], pc_parse_operand(parser));
}

static void parse_item(pc_parser *parser, pc_op *op, const pc_format_item *item) {
  pc_values *group = item->group < 0 ? NULL : &op->operands[item->group];
  switch (item->kind) {
  case PC_FORMAT_LITERAL:
    pc_expect(parser, item->text);
    break;
  case PC_FORMAT_OPERANDS:
    parse_group(parser, op, item->group);
    break;
  case PC_FORMAT_TYPES:
    for (int i = 0; group && i < group->count; i++) {
      if (i > 0)
        pc_expect(parser, ",");
      pc_parse_type_of(parser, group->items[i]);
    }
    break;
  case PC_FORMAT_RESULT_TYPES:
  case PC_FORMAT_RESULT_LIST:
    // What follows the type of a single result may be the type of an operand.
    if (pc_signature_of(op->kind).results.arity == '1' && !pc_next_is(parser, "("))
      pc_op_add_result(parser->arena, op, pc_parse_type(parser));
    else
      pc_parse_result_types(parser, op);
    break;
  case PC_FORMAT_INT:
    set_attr(parser, op, item->text,
             pc_attr_scalar(parser->arena, PC_I64, (uint64_t)pc_scan_integer(parser)));
    break;
  case PC_FORMAT_KIND:
    parse_enum(parser, op, "#vector.kind", item->text);
    break;
  case PC_FORMAT_INFER:
    infer_results(parser, op, item);
    break;
  case PC_FORMAT_EXTRA_ATTRS:
  case PC_FORMAT_DICTIONARY:
    pc_parse_properties(parser, op);
    pc_parse_attr_dict(parser, &op->attrs);
    break;
  case PC_FORMAT_ATTR:
    set_attr(parser, op, item->text, pc_parse_attr(parser));
    break;
  case PC_FORMAT_UNIT:
    if (pc_accept(parser, item->text))
      set_attr(parser, op, item->text, pc_attr_unit());
    break;
  case PC_FORMAT_INTS:
  case PC_FORMAT_MIXED:
  case PC_FORMAT_TUPLE:
    set_attr(parser, op, item->text,
             pc_parse_indices(parser, item->kind == PC_FORMAT_TUPLE ? "()" : "[]", group));
    break;
  case PC_FORMAT_NESTED:
    parse_nested(parser, op, item);
    break;
  case PC_FORMAT_FLAGS:
    parse_flags(parser, op);
    break;
  case PC_FORMAT_KEY:
    parse_key(parser, op, item->text);
    break;
  case PC_FORMAT_REGION:
    pc_parse_block(parser, pc_op_add_region(parser->arena, op));
    break;
  default:
    break;
  }
}

static bool optional_part_is_next(pc_parser *parser, const char *format) {
  pc_format_item first;
  while (pc_format_next(&format, &first) && first.kind == PC_FORMAT_BREAK)
    ;
  return pc_next_is(parser, first.kind == PC_FORMAT_OPERANDS ? "%" : first.text);
}

void pc_parse_format(pc_parser *parser, pc_op *op, const char *format) {
  for (pc_format_item item; pc_format_next(&format, &item);) {
    if (item.kind == PC_FORMAT_OPEN && !optional_part_is_next(parser, format))
      format = strstr(format, "?)");
    else
      parse_item(parser, op, &item);
  }
}
