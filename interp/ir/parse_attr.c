// Attributes. One that means nothing to padcheck is kept as text.
#include "interp/base/checked.h"
#include "interp/ir/parser.h"

#include <ctype.h>
#include <inttypes.h>

static const pc_attr *opaque_since(pc_parser *parser, const char *start) {
  pc_attr *attr = PC_NEW(parser->arena, pc_attr, 1);
  attr->kind = PC_ATTR_OPAQUE;
  attr->text = pc_arena_string(parser->arena, start, (size_t)(parser->at - start));
  attr->needs_aliases = parser->saw_alias;
  return attr;
}

static const char *keep(pc_parser *parser, pc_span span) {
  return pc_arena_string(parser->arena, span.start, span.length);
}

static bool has(pc_span span, char c) { return memchr(span.start, c, span.length); }

static pc_span scan_literal(pc_parser *parser) {
  pc_span literal = pc_next_is(parser, "true") || pc_next_is(parser, "false")
                        ? pc_scan_word(parser)
                        : pc_scan_number(parser);
  if (!literal.length)
    pc_parse_expected(parser, "a number");
  return literal;
}

static uint64_t literal_bits(pc_parser *parser, pc_span literal, pc_dtype dtype) {
  uint64_t bits;
  if (!pc_scalar_parse(literal, dtype, &bits))
    pc_parse_fail(parser, PC_INVALID, literal.start, "'%.*s' is not a valid %s",
                  PC_SPAN_ARGS(literal), pc_dtype_name(dtype));
  if (pc_dtype_is_float(dtype) && !has(literal, '.') && !has(literal, 'x'))
    pc_parse_fail(parser, PC_INVALID, literal.start, "a float needs a point: write %.*s.0",
                  PC_SPAN_ARGS(literal));
  return bits;
}

// scalar = literal (":" type)?
static const pc_attr *parse_scalar(pc_parser *parser) {
  pc_span literal = scan_literal(parser);
  pc_dtype dtype = isalpha((unsigned char)*literal.start) ? PC_I1
                   : has(literal, '.')                    ? PC_F64
                                                          : PC_I64;
  if (dtype != PC_I1 && pc_accept(parser, ":")) {
    const pc_type *type = pc_parse_type(parser);
    if (type->kind == PC_OPAQUE)
      return opaque_since(parser, literal.start);
    if (type->kind != PC_SCALAR)
      pc_parse_fail(parser, PC_INVALID, literal.start, "a shaped constant is written dense<...>");
    dtype = type->dtype;
  }
  return pc_attr_scalar(parser->arena, dtype, literal_bits(parser, literal, dtype));
}

// elements = literal | "[" elements,* "]", nested as the type's shape is.
static void parse_elements(pc_parser *parser, const pc_type *type, int dim, void *data,
                           int *count) {
  if (dim == type->rank) {
    uint64_t bits = literal_bits(parser, scan_literal(parser), type->dtype);
    pc_store_bits(data, pc_dtype_size(type->dtype), (*count)++, bits);
    return;
  }
  const char *start = pc_peek(parser);
  pc_expect(parser, "[");
  int found = 0;
  for (; pc_list_continues(parser, found, "]") && found++ < type->shape[dim];)
    parse_elements(parser, type, dim + 1, data, count);
  if (found != type->shape[dim])
    pc_parse_fail(parser, PC_INVALID, start, "the type wants %" PRId64 " entries in this list",
                  type->shape[dim]);
}

// "0x..." holds the elements' bytes. MLIR packs i1 eight to a byte, or in later versions one.
static int parse_hex_elements(pc_parser *parser, pc_dtype dtype, int64_t total, uint8_t *data) {
  pc_span hex = pc_scan_string(parser);
  if (strncmp(hex.start, "0x", 2) != 0 || hex.length % 2 != 0 ||
      strspn(hex.start + 2, "0123456789abcdefABCDEF") != hex.length - 2)
    pc_parse_fail(parser, PC_INVALID, hex.start, "expected 0x and pairs of hex digits");
  int64_t bytes = (int64_t)hex.length / 2 - 1, size = (int64_t)pc_dtype_size(dtype);
  for (int64_t i = 0; i < bytes; i++) {
    char pair[] = {'0', 'x', hex.start[2 + 2 * i], hex.start[3 + 2 * i]};
    data[i] = (uint8_t)literal_bits(parser, (pc_span){pair, sizeof pair}, PC_I8);
  }
  bool is_packed = dtype == PC_I1 && bytes == pc_ceil_div(total, 8);
  if (!is_packed && bytes != total * size && bytes != size)
    pc_parse_fail(parser, PC_INVALID, hex.start, "%" PRId64 " bytes do not fit the type", bytes);
  int64_t count = is_packed ? total : bytes / size;
  for (int64_t i = count - 1; dtype == PC_I1 && i >= 0; i--)
    data[i] = (data[is_packed ? i / 8 : i] & (is_packed ? 1U << i % 8 : UINT8_MAX)) != 0;
  return (int)count;
}

const pc_attr *pc_parse_dense_elements(pc_parser *parser, const pc_type *type) {
  const char *contents = pc_peek(parser);
  int64_t total;
  if (type->kind == PC_SCALAR || pc_count_dynamic(type->shape, type->rank) ||
      !pc_checked_product(type->shape, type->rank, &total))
    pc_parse_fail(parser, PC_INVALID, contents, "dense elements need a static shape");
  // The text bounds the elements, whatever the type claims.
  pc_skip_item(parser);
  void *data = pc_arena_allocate(parser->arena, (size_t)(parser->at - contents), 4);
  parser->at = contents;
  pc_expect(parser, "<");
  int count = 0;
  if (pc_next_is(parser, "\""))
    count = parse_hex_elements(parser, type->dtype, total, data);
  else if (total > 0 || !pc_next_is(parser, ">"))
    parse_elements(parser, type, pc_next_is(parser, "[") ? 0 : type->rank, data, &count);
  pc_expect(parser, ">");
  return pc_attr_dense(parser->arena, type, data, count);
}

// dense = "dense" "<" (elements | string)? ">" ":" type
static const pc_attr *parse_dense(pc_parser *parser, const char *start) {
  const char *contents = pc_peek(parser);
  pc_skip_item(parser);
  pc_expect(parser, ":");
  const pc_type *type = pc_parse_type(parser);
  if (type->kind == PC_OPAQUE)
    return opaque_since(parser, start);
  const char *end = parser->at;
  parser->at = contents;
  const pc_attr *dense = pc_parse_dense_elements(parser, type);
  parser->at = end;
  return dense;
}

// array = "array" "<" type (":" literal,+)? ">"
static const pc_attr *parse_array(pc_parser *parser, const char *start) {
  const char *contents = parser->at;
  pc_expect(parser, "<");
  const pc_type *type = pc_parse_type(parser);
  if (type->kind != PC_SCALAR || pc_dtype_is_float(type->dtype)) {
    parser->at = contents;
    pc_skip_item(parser);
    return opaque_since(parser, start);
  }
  int64_t *ints = PC_NEW(parser->arena, int64_t, 0);
  int count = 0;
  pc_accept(parser, ":");
  while (pc_list_continues(parser, count, ">"))
    PC_APPEND(parser->arena, ints, count,
              pc_sign_extend(type->dtype, literal_bits(parser, scan_literal(parser), type->dtype)));
  pc_attr *attr = PC_NEW(parser->arena, pc_attr, 1);
  *attr = (pc_attr){PC_ATTR_INTS, .count = count, .type = type, .ints = ints};
  return attr;
}

static const pc_attr *parse_list(pc_parser *parser) {
  const pc_attr **items = NULL;
  int count = 0;
  pc_enter_nesting(parser);
  while (pc_list_continues(parser, count, "]")) {
    const char *start = pc_peek(parser);
    const pc_attr *item = pc_parse_attr(parser);
    // Lists that name each other could otherwise print without bound.
    if (item->kind == PC_ATTR_LIST && *start == '#') {
      parser->saw_alias = true;
      item = opaque_since(parser, start);
    }
    PC_APPEND(parser->arena, items, count, item);
  }
  parser->depth--;
  return pc_attr_list(parser->arena, items, count);
}

const char *pc_parse_symbol(pc_parser *parser) {
  if (!pc_accept(parser, "@\""))
    return keep(parser, pc_scan_name(parser, '@'));
  parser->at--;
  return keep(parser, pc_scan_string(parser));
}

// A dialect attribute, a type, a dictionary or a location.
static const pc_attr *parse_opaque(pc_parser *parser, const char *start) {
  if (!*start || !(strchr("#!({", *start) || isalpha((unsigned char)*start)))
    pc_parse_expected(parser, "an attribute");
  pc_skip_item(parser);
  while (*parser->at == '<' || (*parser->at == '(' && *start != '#') || *parser->at == '[')
    pc_skip_item(parser);
  const char *end = parser->at;
  if (*start == '(' && pc_accept(parser, "->"))
    pc_next_is(parser, "(") ? (void)pc_parse_types(parser) : (void)pc_parse_type(parser);
  else if (end[-1] == '>' && pc_accept(parser, ":"))
    pc_parse_type(parser);
  else
    parser->at = end;
  return opaque_since(parser, start);
}

const pc_attr *pc_parse_attr(pc_parser *parser) {
  const char *start = pc_peek(parser);
  parser->saw_alias = false;
  if (pc_accept(parser, "["))
    return parse_list(parser);
  if (*start == '-' || isdigit((unsigned char)*start) || pc_next_is(parser, "true") ||
      pc_next_is(parser, "false"))
    return parse_scalar(parser);
  if (*start == '"')
    return pc_attr_text(parser->arena, PC_ATTR_STRING, keep(parser, pc_scan_string(parser)));
  if (*start == '@') {
    const char *name = pc_parse_symbol(parser);
    if (!pc_next_is(parser, "::"))
      return pc_attr_text(parser->arena, PC_ATTR_SYMBOL, name);
    while (pc_accept(parser, "::"))
      pc_parse_symbol(parser);
    return opaque_since(parser, start);
  }
  if (pc_accept(parser, "unit"))
    return pc_attr_unit();
  if (pc_accept(parser, "affine_map"))
    return pc_attr_map(parser->arena, pc_parse_map(parser));
  if (pc_accept(parser, "dense"))
    return parse_dense(parser, start);
  if (pc_accept(parser, "array"))
    return parse_array(parser, start);

  // An alias that is not defined stays text: dumps of single functions leave such ones behind.
  const pc_attr *opaque = parse_opaque(parser, start);
  const pc_attr *aliased =
      *start == '#'
          ? pc_names_get(parser->attr_aliases, (pc_span){start + 1, strlen(opaque->text) - 1})
          : NULL;
  return aliased ? aliased : opaque;
}

// dictionary = "{" ((word | string) ("=" attribute)?),* "}"
void pc_parse_attr_dict(pc_parser *parser, pc_attrs *attrs) {
  enum { MAX_ATTRIBUTES = 256 };
  if (!pc_accept(parser, "{"))
    return;
  for (int i = 0; pc_list_continues(parser, i, "}"); i++) {
    pc_span span = pc_next_is(parser, "\"") ? pc_scan_string(parser) : pc_scan_word(parser);
    if (!span.length)
      pc_parse_expected(parser, "an attribute name");
    const char *name = keep(parser, span);
    if (pc_attrs_get(attrs, name))
      pc_parse_fail(parser, PC_INVALID, span.start, "'%.*s' is given twice", PC_SPAN_ARGS(span));
    if (i == MAX_ATTRIBUTES)
      pc_parse_fail(parser, PC_LIMIT, span.start, "past the limit of %d attributes",
                    MAX_ATTRIBUTES);
    pc_attrs_set(parser->arena, attrs, name,
                 pc_accept(parser, "=") ? pc_parse_attr(parser) : pc_attr_unit());
  }
}
