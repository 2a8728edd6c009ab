// The parser's view of characters.
#include "interp/text/parser.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; }
static bool continues_word(char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '$'; }

void pc_parse_fail(pc_parser *parser, pc_status status, const char *place, const char *format,
                   ...) {
  pc_diag *diag = pc_arena_diag(parser->arena);
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(diag, format, arguments);
  va_end(arguments);
  const pc_source *source = &parser->program->source;
  pc_diag_locate(diag, source, (size_t)(place - source->text));
  pc_arena_give_up(parser->arena, status);
}

void pc_parse_expected(pc_parser *parser, const char *what) {
  const char *previous_end = parser->at;
  pc_span found = {pc_peek(parser), 1};
  if (!*found.start)
    pc_parse_fail(parser, PC_INVALID, previous_end, "expected %s, but the text ends", what);
  if (*found.start == '\x1B')
    pc_parse_fail(parser, PC_INVALID, found.start, "expected %s, found a terminal's colour code",
                  what);
  if (*found.start < ' ' || *found.start > '~')
    pc_parse_fail(parser, PC_INVALID, found.start, "expected %s, found the byte 0x%02X", what,
                  (unsigned char)*found.start);
  while (continues_word(found.start[found.length]))
    found.length++;
  pc_parse_fail(parser, PC_INVALID, found.start, "expected %s, found '%.*s'", what,
                PC_SPAN_ARGS(found));
}

const char *pc_peek(pc_parser *parser) {
  for (const char *at = parser->at;; at++) {
    if (at[0] == '/' && at[1] == '/')
      at += strcspn(at, "\r\n");
    if (*at != ' ' && *at != '\n' && *at != '\t' && *at != '\r')
      return parser->at = at;
  }
}

bool pc_accept(pc_parser *parser, const char *token) {
  const char *at = pc_peek(parser);
  if (*at != *token)
    return false;
  size_t length = strlen(token);
  if (strncmp(at, token, length) != 0 || (is_letter(*at) && continues_word(at[length])))
    return false;
  parser->at += length;
  return true;
}

bool pc_next_is(pc_parser *parser, const char *token) {
  const char *start = pc_peek(parser);
  bool found = pc_accept(parser, token);
  parser->at = start;
  return found;
}

void pc_expect(pc_parser *parser, const char *token) {
  if (pc_accept(parser, token))
    return;
  char quoted[64];
  snprintf(quoted, sizeof quoted, "'%s'", token);
  pc_parse_expected(parser, quoted);
}

bool pc_list_continues(pc_parser *parser, int index, const char *closer) {
  if (pc_accept(parser, closer))
    return false;
  if (index > 0 && !pc_accept(parser, ",")) {
    char either[] = {'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', *closer, '\'', '\0'};
    pc_parse_expected(parser, either);
  }
  return true;
}

static pc_span take_until(pc_parser *parser, const char *end) {
  pc_span span = {parser->at, (size_t)(end - parser->at)};
  parser->at = end;
  return span;
}

pc_span pc_scan_word(pc_parser *parser) {
  const char *end = pc_peek(parser);
  if (is_letter(*end))
    while (continues_word(*end))
      end++;
  return take_until(parser, end);
}

// number = "-"? ("0x" hex+ | digit+ ("." digit* ([eE] [+-]? digit+)?)?)
pc_span pc_scan_number(pc_parser *parser) {
  static const char digits[] = "0123456789";
  const char *end = pc_peek(parser);
  end += *end == '-';
  if (!is_digit(*end))
    return take_until(parser, parser->at);
  if (end[0] == '0' && end[1] == 'x')
    return take_until(parser, end + 2 + strspn(end + 2, "0123456789abcdefABCDEF"));
  while (is_digit(*end))
    end++;
  if (*end == '.') {
    end += 1 + strspn(end + 1, digits);
    if (*end == 'e' || *end == 'E') {
      const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
      end = is_digit(*exponent) ? exponent + strspn(exponent, digits) : end;
    }
  }
  return take_until(parser, end);
}

pc_span pc_scan_name(pc_parser *parser, char sigil) {
  const char *end = pc_peek(parser) + 1;
  if (end[-1] != sigil || !(continues_word(*end) || (*end == '-' && end[1] != '>')))
    pc_parse_expected(parser, sigil == '%' ? "a value such as %0" : "a name");
  while (continues_word(*end) || (*end == '-' && end[1] != '>'))
    end++;
  parser->at++;
  return take_until(parser, end);
}

pc_span pc_scan_string(pc_parser *parser) {
  pc_expect(parser, "\"");
  const char *end = parser->at;
  for (; *end != '"'; end++) {
    end += *end == '\\';
    if (!*end || *end == '\n')
      pc_parse_fail(parser, PC_INVALID, parser->at - 1, "this string does not end on its line");
  }
  pc_span contents = take_until(parser, end);
  parser->at++;
  return contents;
}

pc_span pc_scan_key(pc_parser *parser) {
  return pc_next_is(parser, "\"") ? pc_scan_string(parser) : pc_scan_word(parser);
}

int64_t pc_scan_integer(pc_parser *parser) {
  pc_span number = pc_scan_number(parser);
  if (!number.length)
    pc_parse_expected(parser, "an integer");
  uint64_t bits;
  if (!pc_scalar_parse(number, PC_INDEX, &bits))
    pc_parse_fail(parser, PC_INVALID, number.start, "'%.*s' is not a 64-bit integer",
                  PC_SPAN_ARGS(number));
  return (int64_t)bits;
}

void pc_parse_check_limit(pc_parser *parser, pc_limit_kind kind, const char *what, int amount) {
  if (amount <= pc_limit(kind))
    return;
  pc_diag excess;
  pc_describe_excess(&excess, kind, "%s %d", what, amount);
  pc_parse_fail(parser, PC_LIMIT, parser->at, "%s", excess.message);
}

void pc_enter_nesting(pc_parser *parser) {
  pc_parse_check_limit(parser, PC_LIMIT_NESTING, "nesting reaches level", ++parser->depth);
}

static void skip_brackets(pc_parser *parser, char closer) {
  const char *opener = parser->at++;
  pc_enter_nesting(parser);
  for (char next; (next = *pc_peek(parser)) != closer;) {
    if (!next || next == ')' || next == ']' || next == '}')
      pc_parse_fail(parser, PC_INVALID, opener, "this '%c' is never closed", *opener);
    pc_skip_item(parser);
  }
  parser->at++;
  parser->depth--;
}

void pc_skip_item(pc_parser *parser) {
  static const char openers[] = "([{<", closers[] = ")]}>";
  const char *at = pc_peek(parser), *opener = strchr(openers, *at);
  if (!*at)
    pc_parse_expected(parser, "more");
  if (*at == '"') {
    pc_scan_string(parser);
  } else if (pc_accept(parser, "->") || pc_accept(parser, "<=") || pc_accept(parser, ">=")) {
    return;
  } else if (opener) {
    skip_brackets(parser, closers[opener - openers]);
  } else if (strchr("#!%@^", *at) && continues_word(at[1])) {
    pc_span name = pc_scan_name(parser, *at);
    parser->saw_alias |=
        strchr("#!", *at) && !memchr(name.start, '.', name.length) && *parser->at != '<';
  } else {
    do
      parser->at++;
    while (continues_word(*at) && continues_word(*parser->at));
  }
}

void pc_skip_location(pc_parser *parser) {
  if (pc_accept(parser, "loc"))
    pc_skip_item(parser);
}
