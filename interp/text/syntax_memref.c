// Constant globals. A use takes the global's value as an attribute, so a function stands alone.
#include "interp/text/parser.h"

static void define_global(pc_parser *parser, const char *name, const pc_attr *value) {
  pc_names_set(parser->arena, &parser->globals, (pc_span){name, strlen(name)}, value);
}

// global = string? "constant"? symbol ":" type ("=" elements)?
void pc_parse_global(pc_parser *parser, bool is_generic) {
  if (is_generic) {
    pc_op holder = {0};
    pc_skip_item(parser);
    pc_parse_properties(parser, &holder);
    const pc_attr *name = pc_op_attr(&holder, "sym_name");
    if (name && name->kind == PC_ATTR_STRING)
      define_global(parser, name->text,
                    pc_op_attr(&holder, "constant") ? pc_op_attr(&holder, "initial_value") : NULL);
    return;
  }
  if (pc_next_is(parser, "\""))
    pc_scan_string(parser);
  bool is_constant = pc_accept(parser, "constant");
  const char *name = pc_parse_symbol(parser);
  pc_expect(parser, ":");
  const pc_type *type = pc_parse_type(parser);
  const pc_attr *value = NULL;
  if (is_constant && type->kind == PC_MEMREF && !pc_count_dynamic(type->shape, type->rank) &&
      pc_accept(parser, "=") &&
      (pc_next_is(parser, "dense") || pc_next_is(parser, "dense_resource"))) {
    const char *start = parser->at;
    value = pc_parse_elements(parser, type);
    if (!value)
      value = pc_attr_text(parser->arena, PC_ATTR_OPAQUE,
                           pc_arena_string(parser->arena, start, (size_t)(parser->at - start)));
  }
  define_global(parser, name, value);
}

void pc_resolve_global(pc_parser *parser, pc_op *op) {
  const pc_attr *name = pc_op_attr(op, "name");
  const pc_attr *value =
      name && name->kind == PC_ATTR_SYMBOL
          ? pc_names_get(parser->globals, (pc_span){name->text, strlen(name->text)})
          : NULL;
  if (!value || value->kind == PC_ATTR_SCALAR)
    pc_parse_fail(
        parser, PC_UNSUPPORTED, parser->program->source.text + op->location,
        "memref.get_global is supported only for a constant that stands earlier in the text");
  pc_require_readable_constant(parser, op, value);
  pc_attrs_set(parser->arena, &op->attrs, "value", value);
}
