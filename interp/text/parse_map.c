// Affine maps and sets.
#include "interp/text/parser.h"

typedef struct map_parser {
  pc_parser *parser;
  pc_map *map;
  pc_span names[PC_MAX_MAP_SIZE]; // The dims, then the symbols.
  pc_values *operands;            // In subscripts, which have values in place of names.
} map_parser;

static const pc_expr *parse_sum(map_parser *reader);

static int find_name(const map_parser *reader, pc_span name) {
  for (int i = 0; i < reader->map->dim_count + reader->map->symbol_count; i++)
    if (reader->names[i].length == name.length &&
        memcmp(reader->names[i].start, name.start, name.length) == 0)
      return i;
  return -1;
}

static bool is_zero(const pc_expr *expr) {
  return expr->kind == PC_EXPR_CONSTANT && expr->value == 0;
}

static const pc_expr *combine(map_parser *reader, pc_expr_kind kind, const pc_expr *left,
                              const pc_expr *right) {
  // As MLIR folds it; a permutation_map may spell a broadcast so.
  if (kind == PC_EXPR_MUL && (is_zero(left) || is_zero(right)))
    return is_zero(left) ? left : right;
  const pc_expr *expr = pc_expr_binary(reader->parser->arena, kind, left, right);
  pc_parse_check_limit(reader->parser, PC_LIMIT_NESTING, "an affine expression reaches level",
                       expr->depth);
  return expr;
}

static const pc_expr *negate(map_parser *reader, const pc_expr *expr) {
  return combine(reader, PC_EXPR_MUL, expr, pc_expr_constant(reader->parser->arena, -1));
}

static void check_size(pc_parser *parser, int count) {
  if (count == PC_MAX_MAP_SIZE)
    pc_parse_fail(parser, PC_LIMIT, parser->at, "a map is past the limit of %d inputs or results",
                  PC_MAX_MAP_SIZE);
}

static const pc_expr *parse_value(map_parser *reader) {
  pc_value *value = pc_parse_operand(reader->parser);
  int dim = 0;
  while (dim < reader->operands->count && reader->operands->items[dim] != value)
    dim++;
  check_size(reader->parser, dim);
  if (dim == reader->operands->count)
    pc_values_append(reader->parser->arena, reader->operands, value);
  reader->map->dim_count = reader->operands->count;
  return pc_expr_dim(reader->parser->arena, dim);
}

// factor = "-" factor | "symbol"? "(" sum ")" | name | operand | integer
static const pc_expr *parse_factor(map_parser *reader) {
  pc_parser *parser = reader->parser;
  pc_enter_nesting(parser);
  const pc_expr *expr;
  if (reader->operands)
    pc_accept(parser, "symbol");
  pc_span name = reader->operands ? (pc_span){0} : pc_scan_word(parser);
  if (reader->operands && pc_next_is(parser, "%")) {
    expr = parse_value(reader);
  } else if (name.length) {
    int index = find_name(reader, name), dims = reader->map->dim_count;
    if (index < 0)
      pc_parse_fail(parser, PC_INVALID, name.start, "'%.*s' is not a dim or symbol of this map",
                    PC_SPAN_ARGS(name));
    expr = index < dims ? pc_expr_dim(parser->arena, index)
                        : pc_expr_symbol(parser->arena, index - dims);
  } else if (pc_accept(parser, "-")) {
    expr = negate(reader, parse_factor(reader));
  } else if (pc_accept(parser, "(")) {
    expr = parse_sum(reader);
    pc_expect(parser, ")");
  } else {
    expr = pc_expr_constant(parser->arena, pc_scan_integer(parser));
  }
  parser->depth--;
  return expr;
}

// term = factor (("*" | "floordiv" | "ceildiv" | "mod") factor)*
static const pc_expr *parse_term(map_parser *reader) {
  for (const pc_expr *expr = parse_factor(reader);;) {
    pc_expr_kind kind = pc_accept(reader->parser, "*")          ? PC_EXPR_MUL
                        : pc_accept(reader->parser, "floordiv") ? PC_EXPR_FLOORDIV
                        : pc_accept(reader->parser, "ceildiv")  ? PC_EXPR_CEILDIV
                        : pc_accept(reader->parser, "mod")      ? PC_EXPR_MOD
                                                                : PC_EXPR_CONSTANT;
    if (kind == PC_EXPR_CONSTANT)
      return expr;
    expr = combine(reader, kind, expr, parse_factor(reader));
  }
}

// sum = term (("+" | "-") term)*
static const pc_expr *parse_sum(map_parser *reader) {
  for (const pc_expr *expr = parse_term(reader);;) {
    if (pc_accept(reader->parser, "+"))
      expr = combine(reader, PC_EXPR_ADD, expr, parse_term(reader));
    else if (pc_accept(reader->parser, "-"))
      expr = combine(reader, PC_EXPR_ADD, expr, negate(reader, parse_term(reader)));
    else
      return expr;
  }
}

static void parse_names(map_parser *reader, const char *closer, int *count) {
  for (; pc_list_continues(reader->parser, *count, closer); ++*count) {
    int index = reader->map->dim_count + reader->map->symbol_count;
    check_size(reader->parser, index);
    pc_span name = pc_scan_word(reader->parser);
    if (!name.length || find_name(reader, name) >= 0) {
      reader->parser->at = name.start;
      pc_parse_expected(reader->parser, "a new name");
    }
    reader->names[index] = name;
  }
}

// inputs = "<" "(" name,* ")" ("[" name,* "]")?
static map_parser parse_inputs(pc_parser *parser) {
  map_parser reader = {.parser = parser, .map = PC_NEW(parser->arena, pc_map, 1)};
  pc_expect(parser, "<");
  pc_expect(parser, "(");
  parse_names(&reader, ")", &reader.map->dim_count);
  if (pc_accept(parser, "["))
    parse_names(&reader, "]", &reader.map->symbol_count);
  return reader;
}

static void add_result(map_parser *reader, const pc_expr *expr) {
  check_size(reader->parser, reader->map->result_count);
  reader->map->results[reader->map->result_count++] = expr;
}

static const pc_map *parse_results(map_parser *reader, const char *opener, const char *closer) {
  pc_expect(reader->parser, opener);
  while (pc_list_continues(reader->parser, reader->map->result_count, closer))
    add_result(reader, parse_sum(reader));
  return reader->map;
}

// map = inputs "->" "(" sum,* ")" ">"
const pc_map *pc_parse_map(pc_parser *parser) {
  map_parser reader = parse_inputs(parser);
  pc_expect(parser, "->");
  parse_results(&reader, "(", ")");
  pc_expect(parser, ">");
  return reader.map;
}

// set = inputs ":" "(" (sum (">=" | "<=" | "==") sum),* ")" ">"
const pc_map *pc_parse_set(pc_parser *parser) {
  map_parser reader = parse_inputs(parser);
  pc_expect(parser, ":");
  pc_expect(parser, "(");
  while (pc_list_continues(parser, reader.map->result_count, ")")) {
    const pc_expr *left = parse_sum(&reader);
    bool is_at_least = pc_accept(parser, ">="),
         is_at_most = !is_at_least && pc_accept(parser, "<=");
    if (!is_at_least && !is_at_most)
      pc_expect(parser, "==");
    const pc_expr *excess =
        combine(&reader, PC_EXPR_ADD, left, negate(&reader, parse_sum(&reader)));
    if (!is_at_most)
      add_result(&reader, excess);
    if (!is_at_least)
      add_result(&reader, negate(&reader, excess));
  }
  pc_expect(parser, ">");
  return reader.map;
}

const pc_map *pc_parse_subscripts(pc_parser *parser, pc_values *operands) {
  map_parser reader = {parser, PC_NEW(parser->arena, pc_map, 1), .operands = operands};
  return parse_results(&reader, "[", "]");
}
