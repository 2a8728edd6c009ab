// Printing an op by its format.
#include "interp/text/format.h"
#include "interp/text/printer.h"

// Whether the op has anything for the item to show.
static bool holds_something(const pc_op *op, const pc_format_item *item) {
  switch (item->kind) {
  case PC_FORMAT_OPERANDS:
  case PC_FORMAT_TYPES:
    return op->operands[item->group].count > 0;
  case PC_FORMAT_RESULT_TYPES:
  case PC_FORMAT_RESULT_LIST:
    return op->results.count > 0;
  case PC_FORMAT_ATTR:
  case PC_FORMAT_UNIT:
    return pc_op_attr(op, item->text);
  case PC_FORMAT_INTS:
  case PC_FORMAT_MIXED:
    return pc_op_ints(op, item->text)->count > 0;
  default:
    return false;
  }
}

static bool optional_part_is_shown(const pc_op *op, const char *format) {
  for (pc_format_item item; pc_format_next(&format, &item) && item.kind != PC_FORMAT_CLOSE;)
    if (holds_something(op, &item))
      return true;
  return false;
}

static void print_nested(pc_printer *printer, const pc_attr *lists, const pc_values *operands) {
  fputc('[', printer->stream);
  for (int i = 0, used = 0; i < lists->count; i++) {
    fputs(i ? ", " : "", printer->stream);
    used += pc_print_indices(printer, "[]", lists->items[i],
                             operands->count ? operands->items + used : NULL);
  }
  fputc(']', printer->stream);
}

static void print_item(pc_printer *printer, const pc_op *op, const pc_format_item *item) {
  static const pc_values none;
  const pc_values *group = item->group < 0 ? &none : &op->operands[item->group];
  bool in_parentheses = op->results.count != 1 && item->kind == PC_FORMAT_RESULT_TYPES;
  switch (item->kind) {
  case PC_FORMAT_OPERANDS:
    pc_print_values(printer, group);
    break;
  case PC_FORMAT_TYPES:
    pc_print_types(printer, group);
    break;
  case PC_FORMAT_RESULT_TYPES:
  case PC_FORMAT_RESULT_LIST:
    fputs(in_parentheses ? "(" : "", printer->stream);
    pc_print_types(printer, &op->results);
    fputs(in_parentheses ? ")" : "", printer->stream);
    break;
  case PC_FORMAT_ATTR:
    pc_attr_print(pc_op_attr(op, item->text), printer->stream);
    break;
  case PC_FORMAT_INTS:
  case PC_FORMAT_MIXED:
  case PC_FORMAT_TUPLE:
    pc_print_indices(printer, item->kind == PC_FORMAT_TUPLE ? "()" : "[]",
                     pc_op_ints(op, item->text), group->items);
    break;
  case PC_FORMAT_INT:
    fputs(pc_scalar_format(PC_I64, pc_op_attr(op, item->text)->bits).text, printer->stream);
    break;
  case PC_FORMAT_KIND:
    fputs(strchrnul(pc_op_attr(op, item->text)->text, '<'), printer->stream);
    break;
  case PC_FORMAT_NESTED:
    print_nested(printer, pc_op_attr(op, item->text), group);
    break;
  case PC_FORMAT_REGION:
    pc_print_block(printer, op->regions[0], op->kind != PC_OP_IN_PARALLEL);
    break;
  default:
    fputs(item->text, printer->stream);
  }
}

static bool is_silent(const pc_op *op, const pc_format_item *item) {
  switch (item->kind) {
  case PC_FORMAT_INFER:
  case PC_FORMAT_KEY:
  case PC_FORMAT_EXTRA_ATTRS:
  case PC_FORMAT_OPEN:
  case PC_FORMAT_CLOSE:
    return true;
  case PC_FORMAT_OPERANDS:
  case PC_FORMAT_TYPES:
  case PC_FORMAT_UNIT:
    return !holds_something(op, item);
  default:
    return false;
  }
}

static bool is_literal_in(const pc_format_item *item, const char *characters) {
  return item->kind == PC_FORMAT_LITERAL && strchr(characters, item->text[0]);
}

static bool needs_space(const pc_format_item *previous, const pc_format_item *item) {
  if (previous->kind == PC_FORMAT_BREAK || is_literal_in(previous, "([") ||
      is_literal_in(item, ")],"))
    return false;
  if (is_literal_in(item, "("))
    return is_literal_in(previous, ":");
  if (is_literal_in(item, "[") || item->kind == PC_FORMAT_MIXED)
    return previous->kind != PC_FORMAT_OPERANDS && strcmp(previous->text, "low") != 0 &&
           strcmp(previous->text, "high") != 0;
  return true;
}

static void print_flags(pc_printer *printer, const pc_op *op) {
  for (const pc_flag_attr *flag = pc_flag_attrs; flag->keyword; flag++) {
    const pc_attr *attr = pc_op_attr(op, flag->name);
    if (attr)
      fprintf(printer->stream, " %s%s", flag->keyword, flag->type ? strchr(attr->text, '<') : "");
  }
}

bool pc_has_keyed_attr(const pc_op *op) {
  const char *format = pc_syntax_of(op->kind)->format;
  for (pc_format_item item; format && op->attrs.count && pc_format_next(&format, &item);)
    if (item.kind == PC_FORMAT_KEY && pc_op_attr(op, item.text))
      return true;
  return false;
}

void pc_print_format(pc_printer *printer, const pc_op *op, const char *format) {
  pc_format_item previous = {.kind = PC_FORMAT_LITERAL, .text = "name"}, item;
  for (const char *rest = format; pc_format_next(&rest, &item);) {
    if (item.kind == PC_FORMAT_OPEN && !optional_part_is_shown(op, rest)) {
      rest = strstr(rest, "?)");
    } else if (item.kind == PC_FORMAT_DICTIONARY) {
      pc_print_attr_dict(printer, op, format);
    } else if (item.kind == PC_FORMAT_FLAGS) {
      print_flags(printer, op);
    } else if (!is_silent(op, &item)) {
      if (item.kind == PC_FORMAT_BREAK)
        pc_print_newline(printer, 4);
      else if (needs_space(&previous, &item))
        fputc(' ', printer->stream);
      print_item(printer, op, &item);
      previous = item;
    }
  }
}
