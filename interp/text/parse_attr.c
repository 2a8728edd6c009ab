// Attributes. One that means nothing to padcheck is kept as text.
#include "interp/text/parser.h"

#include <ctype.h>
#include <stdlib.h>

static pc_attr *opaque_since(pc_parser *parser, const char *start) {
  pc_attr *attr = PC_NEW(parser->arena, pc_attr, 1);
  attr->kind = PC_ATTR_OPAQUE;
  attr->text = pc_arena_string(parser->arena, start, (size_t)(parser->at - start));
  attr->needs_aliases = parser->saw_alias;
  return attr;
}

static const pc_attr *typed_opaque_since(pc_parser *parser, const char *start,
                                         const pc_type *type) {
  pc_attr *attr = opaque_since(parser, start);
  attr->type = type;
  return attr;
}

static const char *keep(pc_parser *parser, pc_span span) {
  return pc_arena_string(parser->arena, span.start, span.length);
}

// scalar = literal (":" type)?
static const pc_attr *parse_scalar(pc_parser *parser) {
  pc_span literal = pc_scan_literal(parser);
  pc_dtype dtype = isalpha((unsigned char)*literal.start)       ? PC_I1
                   : memchr(literal.start, '.', literal.length) ? PC_F64
                                                                : PC_I64;
  if (dtype != PC_I1 && pc_accept(parser, ":")) {
    const pc_type *type = pc_parse_type(parser);
    if (type->kind == PC_OPAQUE)
      return typed_opaque_since(parser, literal.start, type);
    if (type->kind != PC_SCALAR)
      pc_parse_fail(parser, PC_INVALID, literal.start, "a shaped constant is written dense<...>");
    dtype = type->dtype;
  }
  return pc_attr_scalar(parser->arena, dtype, pc_literal_bits(parser, literal, dtype));
}

// dense = ("dense" | "dense_resource") "<" ... ">" ":" type
static const pc_attr *parse_dense(pc_parser *parser, const char *start) {
  pc_scan_word(parser);
  pc_skip_item(parser);
  pc_expect(parser, ":");
  const pc_type *type = pc_parse_type(parser);
  const char *end = parser->at;
  parser->at = start;
  const pc_attr *dense = type->kind == PC_OPAQUE ? NULL : pc_parse_elements(parser, type);
  parser->at = end;
  return dense ? dense : typed_opaque_since(parser, start, type);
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
    PC_APPEND(
        parser->arena, ints, count,
        pc_sign_extend(type->dtype, pc_literal_bits(parser, pc_scan_literal(parser), type->dtype)));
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

const char *pc_parse_name_string(pc_parser *parser) {
  pc_span string = pc_scan_string(parser);
  char *name = PC_NEW(parser->arena, char, string.length + 1), *end = name;
  for (const char *at = string.start; at < string.start + string.length;) {
    if (*at == '\\' && strchr("89abcdefABCDEF", at[1]) && isxdigit((unsigned char)at[2])) {
      *end++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
      at += 3;
      continue;
    }
    if (*at == '\\')
      *end++ = *at++;
    *end++ = *at++;
  }
  return name;
}

const char *pc_parse_symbol(pc_parser *parser) {
  if (!pc_accept(parser, "@\""))
    return keep(parser, pc_scan_name(parser, '@'));
  parser->at--;
  return pc_parse_name_string(parser);
}

// string (":" type)?
static const pc_attr *parse_string(pc_parser *parser, const char *start) {
  const char *text = pc_parse_name_string(parser), *end = parser->at;
  if (pc_accept(parser, ":"))
    return typed_opaque_since(parser, start, pc_parse_type(parser));
  parser->at = end;
  return pc_attr_text(parser->arena, PC_ATTR_STRING, text);
}

// A dialect attribute, a type, a dictionary or a location.
static const pc_attr *parse_opaque(pc_parser *parser, const char *start) {
  if (!*start || !(strchr("#!({", *start) || isalpha((unsigned char)*start)))
    pc_parse_expected(parser, "an attribute");
  if (*start == '(') {
    pc_parse_type(parser);
    return opaque_since(parser, start);
  }
  pc_skip_item(parser);
  bool names_dialect = *start == '#' && memchr(start, '.', (size_t)(parser->at - start));
  while (*parser->at == '<' || (*parser->at == '(' && *start != '#') || *parser->at == '[')
    pc_skip_item(parser);
  const char *end = parser->at;
  if ((end[-1] == '>' || names_dialect) && pc_accept(parser, ":"))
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
    return parse_string(parser, start);
  if (*start == '@') {
    const char *name = pc_parse_symbol(parser);
    if (!pc_next_is(parser, "::"))
      return pc_attr_text(parser->arena, PC_ATTR_SYMBOL, name);
    while (pc_accept(parser, "::"))
      pc_parse_symbol(parser);
    return opaque_since(parser, start);
  }
  if (pc_accept(parser, "#util.composite"))
    return pc_parse_composite(parser);
  if (pc_accept(parser, "unit"))
    return pc_attr_unit();
  if (pc_accept(parser, "affine_map"))
    return pc_attr_map(parser->arena, pc_parse_map(parser));
  if (pc_accept(parser, "affine_set"))
    return pc_attr_map(parser->arena, pc_parse_set(parser));
  if (pc_next_is(parser, "dense") || pc_next_is(parser, "dense_resource"))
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
static void parse_dictionary(pc_parser *parser, pc_attrs *attrs) {
  enum { MAX_ATTRIBUTES = 256 };
  if (!pc_accept(parser, "{"))
    return;
  for (int i = 0; pc_list_continues(parser, i, "}"); i++) {
    pc_span span = pc_scan_key(parser);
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

void pc_parse_attr_dict(pc_parser *parser, pc_attrs *attrs) {
  const char *start = pc_peek(parser);
  const char *aliased =
      *start == '#' ? pc_names_get(parser->dictionary_aliases, pc_scan_name(parser, '#')) : NULL;
  const char *end = parser->at;
  parser->at = aliased ? aliased : start;
  parse_dictionary(parser, attrs);
  if (aliased)
    parser->at = end;
}
