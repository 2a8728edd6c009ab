// Globals and fat raw buffers. A use of a global takes its value as an attribute, so that a
// function stands alone.
#include "interp/text/parser.h"
#include "interp/text/printer.h"

typedef struct global {
  const pc_attr *value; // Null if it has none.
  bool is_constant;
} global;

static void define_global(pc_parser *parser, const char *name, const pc_attr *value,
                          bool is_constant) {
  global *defined = PC_NEW(parser->arena, global, 1);
  *defined = (global){value, is_constant};
  pc_names_set(parser->arena, &parser->globals, (pc_span){name, strlen(name)}, defined);
}

// global = string? "constant"? symbol ":" type ("=" elements)?
void pc_parse_global(pc_parser *parser, bool is_generic) {
  if (is_generic) {
    pc_op holder = {0};
    pc_skip_item(parser);
    pc_parse_properties(parser, &holder);
    const pc_attr *name = pc_op_attr(&holder, "sym_name");
    if (name && name->kind == PC_ATTR_STRING)
      define_global(parser, name->text, pc_op_attr(&holder, "initial_value"),
                    pc_op_attr(&holder, "constant"));
    return;
  }
  if (pc_next_is(parser, "\""))
    pc_scan_string(parser);
  bool is_constant = pc_accept(parser, "constant");
  const char *name = pc_parse_symbol(parser);
  pc_expect(parser, ":");
  const pc_type *type = pc_parse_type(parser);
  const pc_attr *value = NULL;
  if (type->kind == PC_MEMREF && !pc_count_dynamic(type->shape, type->rank) &&
      pc_accept(parser, "=") &&
      (pc_next_is(parser, "dense") || pc_next_is(parser, "dense_resource"))) {
    const char *start = parser->at;
    value = pc_parse_elements(parser, type);
    if (!value)
      value = pc_attr_text(parser->arena, PC_ATTR_OPAQUE,
                           pc_arena_string(parser->arena, start, (size_t)(parser->at - start)));
  }
  define_global(parser, name, value, is_constant);
}

void pc_resolve_global(pc_parser *parser, pc_op *op) {
  const pc_attr *name = pc_op_attr(op, "name");
  const global *found =
      name && name->kind == PC_ATTR_SYMBOL
          ? pc_names_get(parser->globals, (pc_span){name->text, strlen(name->text)})
          : NULL;
  const pc_attr *value = found ? found->value : NULL;
  if (!value || value->kind == PC_ATTR_SCALAR || value->kind == PC_ATTR_UNIT)
    pc_parse_fail(parser, PC_UNSUPPORTED, parser->program->source.text + op->location,
                  "memref.get_global is supported only for a global that is given a value earlier "
                  "in the text");
  pc_require_readable_constant(parser, op, value);
  pc_attrs_set(parser->arena, &op->attrs, "value", value);
  pc_attrs_set(parser->arena, &op->attrs, "read_only", found->is_constant ? pc_attr_unit() : NULL);
}

// The clauses may stand in any order.
void pc_parse_fat_buffer_cast(pc_parser *parser, pc_op *op) {
  pc_parse_format(parser, op, "$0");
  for (const char *start = NULL; start != pc_peek(parser);) {
    start = parser->at;
    pc_parse_format(parser, op,
                    "(? validBytes ( $1 ) ?) (? cacheSwizzleStride ( $2 ) ?) key:boundsCheck "
                    "unit:resetOffset");
  }
  pc_parse_format(parser, op, "@ : !0 to !r");
}

void pc_print_fat_buffer_cast(pc_printer *printer, const pc_op *op) {
  pc_print_format(printer, op, "$0 (? validBytes ( $1 ) ?) (? cacheSwizzleStride ( $2 ) ?)");
  if (op->flags & PC_FLAG_NO_BOUNDS_CHECK)
    fputs(" boundsCheck(false)", printer->stream);
  if (op->flags & PC_FLAG_RESET_OFFSET)
    fputs(" resetOffset", printer->stream);
  pc_print_attr_dict(printer, op, ":boundsCheck :resetOffset");
  pc_print_format(printer, op, ": !0 to !r");
}
