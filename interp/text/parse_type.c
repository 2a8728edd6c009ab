// Types. One that padcheck cannot hold becomes opaque, and is refused where an op uses it.
#include "interp/base/checked.h"
#include "interp/text/parser.h"

#include <ctype.h>

static const pc_type *opaque_since(pc_parser *parser, const char *start) {
  pc_type *type = PC_NEW(parser->arena, pc_type, 1);
  type->kind = PC_OPAQUE;
  type->text = pc_arena_string(parser->arena, start, (size_t)(parser->at - start));
  return type;
}

static int64_t parse_stride(pc_parser *parser) {
  return pc_accept(parser, "?") ? PC_DYNAMIC : pc_scan_integer(parser);
}

// layout = "strided" "<" "[" stride,* "]" ("," "offset" ":" stride)? ">"
static void parse_layout(pc_parser *parser, pc_type *type) {
  const char *start = parser->at;
  type->has_layout = true;
  pc_expect(parser, "<");
  pc_expect(parser, "[");
  int count = 0;
  for (; pc_list_continues(parser, count, "]"); count++)
    type->strides[count % PC_MAX_RANK] = parse_stride(parser);
  if (count != type->rank)
    pc_parse_fail(parser, PC_INVALID, start, "%d strides for a memref of rank %d", count,
                  type->rank);
  if (pc_accept(parser, ",")) {
    pc_expect(parser, "offset");
    pc_expect(parser, ":");
    type->offset = parse_stride(parser);
  }
  pc_expect(parser, ">");
}

static bool divides(const pc_expr *expr) {
  return expr->left && (expr->kind > PC_EXPR_MUL || divides(expr->left) || divides(expr->right));
}

// The map's value where dim `unit` is 1 and the others 0, less its value at the origin.
static int64_t slope(const pc_map *map, int unit, int64_t symbol_value) {
  int64_t dims[PC_MAX_MAP_SIZE] = {0}, symbols[PC_MAX_MAP_SIZE], origin = 0, value;
  for (int i = 0; i < PC_MAX_MAP_SIZE; i++)
    symbols[i] = symbol_value * (i + 1);
  if (!pc_expr_evaluate(map->results[0], dims, symbols, &origin) || unit < 0)
    return unit < 0 ? origin : PC_DYNAMIC;
  dims[unit] = 1;
  return pc_expr_evaluate(map->results[0], dims, symbols, &value) &&
                 !__builtin_sub_overflow(value, origin, &value)
             ? value
             : PC_DYNAMIC;
}

// A layout map with one result and no division is strides; what a symbol changes is dynamic.
static bool layout_from_map(const pc_map *map, pc_type *type) {
  if (type->holds_vectors || map->dim_count != type->rank || map->result_count != 1 ||
      divides(map->results[0]))
    return false;
  type->has_layout = true;
  for (int d = -1; d < type->rank; d++) {
    int64_t value = slope(map, d, 0);
    *(d < 0 ? &type->offset : &type->strides[d]) =
        value == slope(map, d, 1009) ? value : PC_DYNAMIC;
  }
  return true;
}

// extents = ((digit+ | "?") "x")*
static bool parse_extents(pc_parser *parser, pc_type *type) {
  for (const char *at; *(at = pc_peek(parser)) == '?' || isdigit((unsigned char)*at);) {
    uint64_t extent = (uint64_t)PC_DYNAMIC;
    pc_span digits = {at, *at == '?' ? 1 : strspn(at, "0123456789")};
    if (*at != '?' && (!pc_scalar_parse(digits, PC_INDEX, &extent) || extent >= PC_INDEX_LIMIT))
      pc_parse_fail(parser, PC_LIMIT, at, "an extent is past the limit of 2^60");
    if (type->kind == PC_VECTOR && (int64_t)extent <= 0)
      pc_parse_fail(parser, PC_INVALID, at, "a vector's extents are static and positive");
    if (type->rank == PC_MAX_RANK)
      return false;
    type->shape[type->rank++] = (int64_t)extent;
    parser->at += digits.length;
    if (*pc_peek(parser) != 'x')
      pc_parse_expected(parser, "'x'");
    parser->at++;
  }
  return *parser->at != '*' && *parser->at != '[';
}

// Spelled one way, so that equal types compare equal: space 0 is none, and an i64 has no type.
static const char *space_text(pc_parser *parser, const pc_attr *space, const char *start) {
  if (space->kind == PC_ATTR_OPAQUE)
    return space->text;
  bool is_integer = space->kind == PC_ATTR_SCALAR && !pc_dtype_is_float(space->type->dtype);
  if (is_integer && space->bits == 0)
    return NULL;
  if (!is_integer || space->type->dtype != PC_I64)
    return pc_arena_string(parser->arena, start, (size_t)(parser->at - start));
  pc_scalar_text number = pc_scalar_format(PC_I64, space->bits);
  return pc_arena_string(parser->arena, number.text, strlen(number.text));
}

// False if the type must be opaque.
static bool parse_layout_or_space(pc_parser *parser, pc_type *type) {
  const char *start = pc_peek(parser);
  if (pc_accept(parser, "strided")) {
    if (!type->holds_vectors)
      parse_layout(parser, type);
    return !type->holds_vectors;
  }
  const pc_attr *attr = pc_parse_attr(parser);
  if (attr->kind == PC_ATTR_MAP)
    return (attr->map->dim_count == type->rank - type->vector_rank &&
            pc_map_is_identity(attr->map)) ||
           layout_from_map(attr->map, type);
  type->text = space_text(parser, attr, start);
  // A layout that comes through an alias, or inside another attribute, is no memory space.
  return attr->kind != PC_ATTR_OPAQUE || !strstr(attr->text, "strided<");
}

// shaped = "<" extents type ("," layout)? ("," memory-space)? ">"; false if it must be opaque.
static bool parse_shaped(pc_parser *parser, pc_type *type) {
  pc_expect(parser, "<");
  if (!parse_extents(parser, type))
    return false;
  const pc_type *element = pc_parse_type(parser);
  type->holds_vectors = type->kind == PC_MEMREF && element->kind == PC_VECTOR &&
                        type->rank + element->rank <= PC_MAX_RANK;
  if (element->kind != PC_SCALAR && !type->holds_vectors)
    return false;
  for (; type->vector_rank < element->rank; type->vector_rank++)
    type->shape[type->rank++] = element->shape[type->vector_rank];
  pc_parse_check_limit(parser, PC_LIMIT_RANK, "a type has rank", type->rank);
  type->dtype = element->dtype;
  while (pc_accept(parser, ",")) {
    if (type->kind != PC_MEMREF || !parse_layout_or_space(parser, type))
      return false;
  }
  pc_expect(parser, ">");
  return true;
}

// The built-in types that padcheck does not hold: i4, ui8, f128, complex<f32> and the like.
static bool is_other_builtin(pc_span word) {
  const char *width = word.start + strspn(word.start, "sutif");
  return (width > word.start && isdigit((unsigned char)*width)) || pc_span_is(word, "complex") ||
         pc_span_is(word, "tuple") || pc_span_is(word, "none");
}

static const pc_type *parse_named_type(pc_parser *parser, const char *start) {
  pc_span word = pc_scan_word(parser);
  pc_dtype dtype;
  if (pc_dtype_from_name(word, &dtype))
    return pc_scalar_type(dtype);

  pc_type_kind kind = pc_span_is(word, "tensor")   ? PC_TENSOR
                      : pc_span_is(word, "vector") ? PC_VECTOR
                      : pc_span_is(word, "memref") ? PC_MEMREF
                                                   : PC_OPAQUE;
  if (kind != PC_OPAQUE) {
    pc_type *type = PC_NEW(parser->arena, pc_type, 1);
    type->kind = kind;
    if (parse_shaped(parser, type))
      return type;
    parser->at = word.start + word.length;
  } else if (!is_other_builtin(word)) {
    parser->at = start;
    pc_parse_expected(parser, "a type");
  }
  if (kind != PC_OPAQUE || *parser->at == '<')
    pc_skip_item(parser);
  return opaque_since(parser, start);
}

// dispatch-tensor = "<" access ":" type ">"
static const pc_type *parse_dispatch_tensor(pc_parser *parser, const char *start) {
  pc_expect(parser, "<");
  pc_scan_word(parser);
  pc_expect(parser, ":");
  pc_enter_nesting(parser);
  const pc_type *held = pc_parse_type(parser);
  parser->depth--;
  pc_expect(parser, ">");
  if (held->kind == PC_OPAQUE)
    return opaque_since(parser, start);
  return pc_shaped_type(parser->arena, PC_MEMREF, held->dtype, held->rank, held->shape);
}

// function = "(" ... ")" "->" ("(" ... ")" | type)
static const pc_type *parse_function_type(pc_parser *parser, const char *start) {
  pc_skip_item(parser);
  pc_expect(parser, "->");
  if (pc_next_is(parser, "("))
    pc_skip_item(parser);
  else
    pc_parse_type(parser);
  return opaque_since(parser, start);
}

const pc_type *pc_parse_type(pc_parser *parser) {
  const char *start = pc_peek(parser);
  if (*start == '%' && parser->is_util_function)
    pc_parse_fail(parser, PC_UNSUPPORTED, start, "a result tied to an operand is not supported");
  if (*start != '!') {
    pc_enter_nesting(parser);
    const pc_type *type = (*start == '(' ? parse_function_type : parse_named_type)(parser, start);
    parser->depth--;
    return type;
  }
  pc_span name = pc_scan_name(parser, '!');
  if (pc_span_is(name, "iree_tensor_ext.dispatch.tensor"))
    return parse_dispatch_tensor(parser, start);
  if (*parser->at == '<') {
    pc_skip_item(parser);
  } else if (!memchr(name.start, '.', name.length)) {
    const pc_type *type = pc_names_get(parser->type_aliases, name);
    if (!type)
      pc_parse_fail(parser, PC_INVALID, start, "the alias !%.*s is not defined",
                    PC_SPAN_ARGS(name));
    return type;
  }
  const pc_type *handle = pc_handle_type(parser, name, start);
  return handle ? handle : opaque_since(parser, start);
}

void pc_refuse_type(pc_parser *parser, const char *place, const pc_type *opaque) {
  pc_parse_fail(parser, PC_UNSUPPORTED, place, PC_TYPE_REFUSAL(opaque));
}

bool pc_type_is_unranked(const pc_type *type) {
  return type->kind == PC_OPAQUE && (strncmp(type->text, "tensor<*", strlen("tensor<*")) == 0 ||
                                     strncmp(type->text, "memref<*", strlen("memref<*")) == 0);
}

pc_types pc_parse_types(pc_parser *parser) {
  pc_types types = {0};
  if (pc_accept(parser, "(")) {
    while (pc_list_continues(parser, types.count, ")"))
      PC_APPEND(parser->arena, types.items, types.count, pc_parse_type(parser));
    return types;
  }
  do
    PC_APPEND(parser->arena, types.items, types.count, pc_parse_type(parser));
  while (pc_accept(parser, ","));
  return types;
}
