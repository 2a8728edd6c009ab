// The values of constants: literals, lists of them, hex data and resources.
#include "interp/base/checked.h"
#include "interp/text/parser.h"

#include <inttypes.h>

static bool has(pc_span span, char c) { return memchr(span.start, c, span.length); }

pc_span pc_scan_literal(pc_parser *parser) {
  pc_span literal = pc_next_is(parser, "true") || pc_next_is(parser, "false")
                        ? pc_scan_word(parser)
                        : pc_scan_number(parser);
  if (!literal.length)
    pc_parse_expected(parser, "a number");
  return literal;
}

uint64_t pc_literal_bits(pc_parser *parser, pc_span literal, pc_dtype dtype) {
  uint64_t bits;
  if (!pc_scalar_parse(literal, dtype, &bits))
    pc_parse_fail(parser, PC_INVALID, literal.start, "'%.*s' is not a valid %s",
                  PC_SPAN_ARGS(literal), pc_dtype_name(dtype));
  if (pc_dtype_is_float(dtype) && !has(literal, '.') && !has(literal, 'x'))
    pc_parse_fail(parser, PC_INVALID, literal.start, "a float needs a point: write %.*s.0",
                  PC_SPAN_ARGS(literal));
  return bits;
}

// elements = literal | "[" elements,* "]", nested as the type's shape is.
static void parse_nested(pc_parser *parser, const pc_type *type, int dim, void *data, int *count) {
  if (dim == type->rank) {
    uint64_t bits = pc_literal_bits(parser, pc_scan_literal(parser), type->dtype);
    pc_store_bits(data, pc_dtype_size(type->dtype), (*count)++, bits);
    return;
  }
  const char *start = pc_peek(parser);
  pc_expect(parser, "[");
  int found = 0;
  for (; pc_list_continues(parser, found, "]") && found++ < type->shape[dim];)
    parse_nested(parser, type, dim + 1, data, count);
  if (found != type->shape[dim])
    pc_parse_fail(parser, PC_INVALID, start, "the type wants %" PRId64 " entries in this list",
                  type->shape[dim]);
}

static int hex_digit(char c) { return c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10; }

// "0x..." holds `skipped` bytes and then the elements'. MLIR packs i1 eight to a byte, or in later
// versions one.
static const pc_attr *parse_hex(pc_parser *parser, const pc_type *type, int64_t total,
                                size_t skipped) {
  pc_span hex = pc_scan_string(parser);
  size_t prefix = 2 + 2 * skipped;
  if (hex.length < prefix || strncmp(hex.start, "0x", 2) != 0 || hex.length % 2 != 0 ||
      strspn(hex.start + 2, "0123456789abcdefABCDEF") != hex.length - 2)
    pc_parse_fail(parser, PC_INVALID, hex.start, "expected 0x and pairs of hex digits");
  int64_t bytes = (int64_t)(hex.length - prefix) / 2, size = (int64_t)pc_dtype_size(type->dtype);
  bool is_bool = type->dtype == PC_I1, is_packed = is_bool && bytes == pc_ceil_div(total, 8);
  bool is_splat = bytes == size && !skipped;
  if (!is_packed && !is_splat && (bytes % size != 0 || bytes / size != total))
    pc_parse_fail(parser, PC_INVALID, hex.start, "%" PRId64 " bytes do not fit the type", bytes);
  int64_t count = is_packed ? total : bytes / size;
  if (count > INT32_MAX)
    pc_parse_fail(parser, PC_LIMIT, hex.start, "a constant is past the limit of 2^31 elements");
  uint8_t *data = PC_NEW(parser->arena, uint8_t, count * size);
  for (int64_t i = 0; i < bytes; i++) {
    const char *pair = hex.start + prefix + 2 * i;
    data[i] = (uint8_t)(16 * hex_digit(pair[0]) + hex_digit(pair[1]));
  }
  for (int64_t i = count - 1; is_bool && i >= 0; i--)
    data[i] = (data[is_packed ? i / 8 : i] & (is_packed ? 1U << i % 8 : UINT8_MAX)) != 0;
  return pc_attr_dense(parser->arena, type, data, (int)count);
}

// Notes the blobs that the text from here on may name: those of the next section, unless a
// "// -----" line starts another module first.
// section = "{-#" "dialect_resources" ":" "{" (dialect ":" "{" (key ":" string),* "}"),* "}" ...
static void find_resources(pc_parser *parser) {
  parser->resources = NULL;
  const char *at = parser->at;
  while (*at && strncmp(at, "{-#", 3) != 0 && strncmp(at, "// -----", 8) != 0) {
    at += strcspn(at, "\r\n");
    at += strspn(at, "\r\n \t");
  }
  parser->at = parser->resources_end = at;
  if (*at != '{' || !pc_accept(parser, "{-#") || !pc_accept(parser, "dialect_resources"))
    return;
  pc_expect(parser, ":");
  pc_expect(parser, "{");
  for (int i = 0; pc_list_continues(parser, i, "}"); i++) {
    bool is_builtin = pc_span_is(pc_scan_key(parser), "builtin");
    pc_expect(parser, ":");
    pc_expect(parser, "{");
    for (int j = 0; pc_list_continues(parser, j, "}"); j++) {
      pc_span key = pc_scan_key(parser);
      pc_expect(parser, ":");
      if (is_builtin)
        pc_names_set(parser->arena, &parser->resources, key, pc_peek(parser));
      pc_skip_item(parser);
    }
  }
}

// resource = "<" key ">". Its blob starts with four bytes that give an alignment.
static const pc_attr *parse_resource(pc_parser *parser, const pc_type *type, int64_t total) {
  pc_expect(parser, "<");
  pc_span key = pc_scan_key(parser);
  pc_expect(parser, ">");
  const char *end = parser->at;
  if (!parser->resources_end || end > parser->resources_end)
    find_resources(parser);
  parser->at = pc_names_get(parser->resources, key);
  const pc_attr *dense = parser->at ? parse_hex(parser, type, total, 4) : NULL;
  parser->at = end;
  return dense;
}

// dense = "<" (elements | string)? ">"
static const pc_attr *parse_dense(pc_parser *parser, const pc_type *type, int64_t total) {
  const char *start = pc_peek(parser);
  pc_skip_item(parser);
  size_t length = (size_t)(parser->at - start);
  parser->at = start;
  pc_expect(parser, "<");
  if (pc_next_is(parser, "\"")) {
    const pc_attr *dense = parse_hex(parser, type, total, 0);
    pc_expect(parser, ">");
    return dense;
  }
  // The text bounds the elements, whatever the type says.
  void *data = pc_arena_allocate(parser->arena, length / 2, pc_dtype_size(type->dtype));
  int count = 0;
  if (total > 0 || !pc_next_is(parser, ">"))
    parse_nested(parser, type, pc_next_is(parser, "[") ? 0 : type->rank, data, &count);
  pc_expect(parser, ">");
  return pc_attr_dense(parser->arena, type, data, count);
}

const pc_attr *pc_parse_elements(pc_parser *parser, const pc_type *type) {
  bool is_resource = pc_span_is(pc_scan_word(parser), "dense_resource");
  int64_t total;
  if (type->kind == PC_SCALAR || pc_count_dynamic(type->shape, type->rank) ||
      !pc_checked_product(type->shape, type->rank, &total))
    pc_parse_fail(parser, PC_INVALID, pc_peek(parser), "dense elements need a static shape");
  return (is_resource ? parse_resource : parse_dense)(parser, type, total);
}

void pc_require_readable_constant(pc_parser *parser, const pc_op *op, const pc_attr *value) {
  if (value->kind == PC_ATTR_SCALAR || value->kind == PC_ATTR_DENSE)
    return;
  const char *place = parser->program->source.text + op->location;
  if (value->kind != PC_ATTR_OPAQUE)
    pc_parse_fail(parser, PC_UNSUPPORTED, place, "a constant that is no number is not supported");
  if (strstr(value->text, "__elided__"))
    pc_parse_fail(parser, PC_UNSUPPORTED, place,
                  "this constant's data was elided; print the IR without --mlir-elide-* flags");
  if (value->type && value->type->kind == PC_OPAQUE)
    pc_refuse_type(parser, place, value->type);
  if (!strncmp(value->text, "dense_resource", strlen("dense_resource")))
    pc_parse_fail(parser, PC_UNSUPPORTED, place,
                  "the data of %.100s is not in this file; print the whole module, and without "
                  "--mlir-elide-* flags",
                  value->text);
  pc_parse_fail(parser, PC_UNSUPPORTED, place, "the constant %.100s is not supported", value->text);
}
