// The syntax of host_ops.def. Its formats have these items beside those of format.h:
//
//   %operands, %results   types with their sizes, as in pc_sized_type; the second adds the results
//   %callee               @executable::@export           %name      a string, if one is next
//   %ranges               (%a[%0 to %1 for %2], %n)      %bindings  { ro %a[%0 for %1] : type }
//   %captures             with(%a as %b: type) -> types { ... }
//   %body                 (%a: type) { ... }             %count     count(...) -> ... { ... }
//   %slices               { [0, 1] = %size }             %constants type = value, ...
//   %element              a scalar type                  %hints     <alignment = 64>
//   %attributes           attributes { ... }, which may also end any op
#include "interp/ir/host.h"
#include "interp/text/parser.h"
#include "interp/text/printer.h"

const pc_type *pc_handle_type(pc_parser *parser, pc_span name, const char *start) {
  static const struct {
    const char *name;
    pc_type type;
  } handles[] = {
      {"stream.resource", {PC_MEMREF, PC_I8, 1, .shape = {PC_DYNAMIC}}},
      {"stream.binding", {PC_MEMREF, PC_I8, 1, .shape = {PC_DYNAMIC}}},
      {"stream.file", {PC_MEMREF, PC_I8, 1, .shape = {PC_DYNAMIC}}},
      {"util.buffer", {PC_MEMREF, PC_I8, 1, .shape = {PC_DYNAMIC}}},
      {"hal.buffer_view", {.kind = PC_TENSOR, .dtype = PC_I8}},
      {"stream.timepoint", {.kind = PC_SCALAR, .dtype = PC_I64}},
      {"hal.device", {.kind = PC_SCALAR, .dtype = PC_I64}},
  };
  for (int i = 0; i < PC_COUNT_OF(handles); i++) {
    if (!pc_span_is(name, handles[i].name))
      continue;
    pc_type *type = PC_NEW(parser->arena, pc_type, 1);
    *type = handles[i].type;
    type->text = pc_arena_string(parser->arena, start, (size_t)(parser->at - start));
    return type;
  }
  return NULL;
}

static void set_attr(pc_parser *parser, pc_op *op, const char *name, const pc_attr *attr) {
  pc_attrs_set(parser->arena, &op->attrs, name, attr);
}

static void add_operand(pc_parser *parser, pc_op *op, int group) {
  pc_values_append(parser->arena, &op->operands[group], pc_parse_operand(parser));
}

static pc_values parse_sizes(pc_parser *parser) {
  pc_values sizes = {0};
  const char *start = pc_peek(parser);
  if (!pc_accept(parser, "{%"))
    return sizes;
  parser->at--;
  pc_parse_operands(parser, &sizes);
  pc_expect(parser, "}");
  for (int i = 0; i < sizes.count; i++)
    if (!pc_type_is_scalar_of(sizes.items[i]->type, PC_INDEX))
      pc_parse_fail(parser, PC_INVALID, start, "a size must be an index");
  return sizes;
}

// sized = (tensor sizes? "in")? (type | operand ("as" type)?) sizes?
static const pc_type *parse_sized_type(pc_parser *parser, pc_sized_types *list) {
  pc_sized_type sized = {0};
  const pc_type *type;
  do {
    const char *start = pc_peek(parser);
    sized.tied = *start == '%' ? pc_parse_operand(parser) : NULL;
    type = sized.tied && !pc_accept(parser, "as") ? sized.tied->type : pc_parse_type(parser);
    if (type->kind == PC_OPAQUE)
      pc_refuse_type(parser, start, type);
    pc_values sizes = parse_sizes(parser);
    if (pc_type_is_bytes(type)) {
      sized.size = sizes.count == 1 ? sizes.items[0] : NULL;
    } else if (type->kind == PC_TENSOR && !pc_type_is_handle(type)) {
      sized.tensor = type;
      sized.dims = sizes;
    }
  } while (type == sized.tensor && pc_accept(parser, "in"));
  PC_APPEND(parser->arena, list->items, list->count, sized);
  return type;
}

// The types go to `results` too, unless that is null.
static void parse_sized_types(pc_parser *parser, pc_sized_types *list, pc_op *results) {
  bool is_enclosed = pc_accept(parser, "(");
  if (!pc_next_is(parser, is_enclosed ? ")" : "}")) {
    do {
      const pc_type *type = parse_sized_type(parser, list);
      if (results)
        pc_op_add_result(parser->arena, results, type);
    } while (pc_accept(parser, ","));
  }
  if (is_enclosed)
    pc_expect(parser, ")");
}

static void parse_operand_types(pc_parser *parser, pc_op *op) {
  parse_sized_types(parser, &op->host->operands, NULL);
}

static void parse_result_types(pc_parser *parser, pc_op *op) {
  parse_sized_types(parser, &op->host->results, op);
}

// IREE gives each export a name of its own, so the last symbol is enough.
static void parse_callee(pc_parser *parser, pc_op *op) {
  const char *name;
  do
    name = pc_parse_symbol(parser);
  while (pc_accept(parser, "::"));
  set_attr(parser, op, "name", pc_attr_text(parser->arena, PC_ATTR_SYMBOL, name));
}

static void parse_name(pc_parser *parser, pc_op *op) {
  (void)op;
  if (pc_next_is(parser, "\""))
    pc_scan_string(parser);
}

static void parse_ranges(pc_parser *parser, pc_op *op) {
  pc_expect(parser, "(");
  for (int i = 0; pc_list_continues(parser, i, ")"); i++) {
    add_operand(parser, op, PC_DISPATCH_OPERANDS);
    if (!pc_accept(parser, "["))
      continue;
    add_operand(parser, op, PC_DISPATCH_OFFSETS);
    pc_expect(parser, "to");
    pc_parse_operand(parser);
    pc_expect(parser, "for");
    add_operand(parser, op, PC_DISPATCH_LENGTHS);
    pc_expect(parser, "]");
  }
}

static void parse_bindings(pc_parser *parser, pc_op *op) {
  int64_t *writes = PC_NEW(parser->arena, int64_t, 0);
  int count = 0;
  pc_expect(parser, "{");
  while (pc_list_continues(parser, count, "}")) {
    bool is_writable = pc_accept(parser, "wo") || pc_accept(parser, "rw");
    if (!is_writable)
      pc_expect(parser, "ro");
    PC_APPEND(parser->arena, writes, count, is_writable);
    add_operand(parser, op, PC_DISPATCH_BINDINGS);
    pc_expect(parser, "[");
    add_operand(parser, op, PC_DISPATCH_OFFSETS);
    pc_expect(parser, "for");
    add_operand(parser, op, PC_DISPATCH_LENGTHS);
    pc_parse_format(parser, op, "] :");
    parse_sized_type(parser, &op->host->operands);
  }
  set_attr(parser, op, "writes", pc_attr_ints(parser->arena, writes, count));
}

static void parse_captures(pc_parser *parser, pc_op *op) {
  int scope = parser->scope_size;
  pc_block *body = pc_op_add_region(parser->arena, op);
  pc_parse_format(parser, op, "with (");
  for (int i = 0; pc_list_continues(parser, i, ")"); i++) {
    add_operand(parser, op, 1);
    pc_expect(parser, "as");
    pc_span name = pc_scan_name(parser, '%');
    pc_expect(parser, ":");
    pc_define_argument(parser, body, name, parse_sized_type(parser, &op->host->operands));
  }
  if (pc_accept(parser, "->"))
    parse_result_types(parser, op);
  pc_parse_block(parser, body);
  pc_close_scope(parser, scope);
}

static void parse_body(pc_parser *parser, pc_op *op) {
  int scope = parser->scope_size;
  pc_block *body = pc_op_add_region(parser->arena, op);
  pc_parse_arguments(parser, body);
  pc_parse_block(parser, body);
  pc_close_scope(parser, scope);
}

bool pc_skip_derived_count(pc_parser *parser) {
  static const char derived[] = "dispatch.workgroup_count_from_";
  const char *start = parser->at;
  while (!pc_next_is(parser, "{"))
    pc_skip_item(parser);
  pc_skip_item(parser);
  bool is_derived = memmem(start, (size_t)(parser->at - start), derived, strlen(derived));
  parser->at = is_derived ? parser->at : start;
  return is_derived;
}

static void parse_count(pc_parser *parser, pc_op *op) {
  (void)op;
  if (pc_accept(parser, "count") && !pc_skip_derived_count(parser))
    pc_parse_fail(parser, PC_UNSUPPORTED, parser->at, "a workgroup count of its own");
}

// The lifetimes only say which slices may share memory.
static void parse_slices(pc_parser *parser, pc_op *op) {
  pc_op_add_result(parser->arena, op, pc_scalar_type(PC_INDEX));
  pc_expect(parser, "{");
  for (int i = 0; pc_list_continues(parser, i, "}"); i++) {
    pc_parse_indices(parser, "[]", NULL);
    pc_expect(parser, "=");
    add_operand(parser, op, 1);
    pc_op_add_result(parser->arena, op, pc_scalar_type(PC_INDEX));
  }
}

static void parse_constants(pc_parser *parser, pc_op *op) {
  const pc_attr **values = NULL;
  int count = 0;
  do {
    pc_op_add_result(parser->arena, op, parse_sized_type(parser, &op->host->results));
    pc_expect(parser, "=");
    PC_APPEND(parser->arena, values, count, pc_parse_attr(parser));
  } while (pc_accept(parser, ","));
  set_attr(parser, op, "value", pc_attr_list(parser->arena, values, count));
}

static void parse_element(pc_parser *parser, pc_op *op) {
  const char *start = pc_peek(parser);
  const pc_type *type = pc_parse_type(parser);
  if (type->kind != PC_SCALAR)
    pc_parse_fail(parser, PC_UNSUPPORTED, start, "this element type");
  set_attr(parser, op, "value", pc_attr_scalar(parser->arena, type->dtype, 0));
}

static void parse_hints(pc_parser *parser, pc_op *op) {
  parse_name(parser, op);
  if (pc_next_is(parser, "<") || pc_next_is(parser, "{"))
    pc_skip_item(parser);
}

static void parse_attributes(pc_parser *parser, pc_op *op) {
  if (pc_accept(parser, "attributes"))
    pc_parse_attr_dict(parser, &op->attrs);
}

typedef struct op_job {
  pc_parser *parser;
  pc_op *op;
} op_job;

static void parse_item(pc_parser *parser, pc_op *op, pc_span name) {
  static const struct {
    const char *name;
    void (*parse)(pc_parser *, pc_op *);
  } items[] = {
      {"%operands", parse_operand_types},
      {"%results", parse_result_types},
      {"%callee", parse_callee},
      {"%name", parse_name},
      {"%ranges", parse_ranges},
      {"%bindings", parse_bindings},
      {"%captures", parse_captures},
      {"%body", parse_body},
      {"%count", parse_count},
      {"%slices", parse_slices},
      {"%constants", parse_constants},
      {"%element", parse_element},
      {"%hints", parse_hints},
      {"%attributes", parse_attributes},
  };
  for (int i = 0; i < PC_COUNT_OF(items); i++)
    if (pc_span_is(name, items[i].name))
      items[i].parse(parser, op);
}

static void parse_by_format(void *context) {
  static const char *const formats[PC_OP_KIND_COUNT] = {
#define HOST(id, name, signature, format, evaluator) [PC_OP_##id] = (format),
#include "interp/ir/host_ops.def"
#undef HOST
  };
  pc_parser *parser = ((op_job *)context)->parser;
  pc_op *op = ((op_job *)context)->op;
  for (const char *format = formats[op->kind]; *format;) {
    size_t length = strcspn(format, *format == '%' ? " " : "%");
    if (*format == '%')
      parse_item(parser, op, (pc_span){format, length});
    else
      pc_parse_format(parser, op, pc_arena_string(parser->arena, format, length));
    format += length;
  }
  parse_attributes(parser, op);
  if (op->regions[0])
    pc_ensure_terminator(parser, op->regions[0], PC_OP_STREAM_YIELD);
}

// These ops have more forms than padcheck knows, so what it cannot read is not called malformed.
void pc_parse_host(pc_parser *parser, pc_op *op) {
  op->host = PC_NEW(parser->arena, pc_host_types, 1);
  pc_diag diag;
  pc_status status = pc_arena_guard(parser->arena, parse_by_format, &(op_job){parser, op}, &diag);
  if (status == PC_OK)
    return;
  if (status != PC_LIMIT && !op->regions[0])
    pc_diag_prefix(&diag, "this form of '%s' is not supported", pc_op_name(op->kind));
  *pc_arena_diag(parser->arena) = diag;
  pc_arena_give_up(parser->arena, status == PC_INVALID ? PC_UNSUPPORTED : status);
}

static void print_sized_types(pc_printer *printer, const pc_sized_types *list) {
  PC_FOR_EACH (sized, list->items, list->count) {
    fprintf(printer->stream, " %s{", sized->tensor ? pc_type_format(sized->tensor).text : "");
    pc_print_values(printer, &sized->dims);
    fputs("} size ", printer->stream);
    pc_print_values(printer, &(pc_values){sized->size != NULL, (pc_value **)&sized->size});
    fputs(" tied ", printer->stream);
    pc_print_values(printer, &(pc_values){sized->tied != NULL, (pc_value **)&sized->tied});
  }
}

// Not for reading back, but two ops that differ print differently.
void pc_print_host(pc_printer *printer, const pc_op *op) {
  for (int group = 0; group < pc_signature_of(op->kind).group_count; group++) {
    fputs(" (", printer->stream);
    pc_print_values(printer, &op->operands[group]);
    fputc(')', printer->stream);
  }
  pc_print_attr_dict(printer, op, "");
  print_sized_types(printer, &op->host->operands);
  fputs(" -> ", printer->stream);
  pc_print_types(printer, &op->results);
  print_sized_types(printer, &op->host->results);
  if (op->regions[0])
    pc_print_block(printer, op->regions[0], true);
}
