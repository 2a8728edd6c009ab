// What --mlir-pretty-debuginfo prints, which MLIR itself cannot read back. Such a location has no
// keyword, so it is found by its form and its place, and overwritten with spaces.
#include "interp/text/parser.h"

#include <ctype.h>

static const char *skip_digits(const char *at) { return at + strspn(at, "0123456789"); }

// file = path ":" line ":" column (" to " line? ":" column)?; null if that is not at `at`.
static const char *end_of_file_location(const char *at) {
  if (*at == '<' && strncmp(at, "<stdin>", strlen("<stdin>")) == 0)
    at += strlen("<stdin>") - 1;
  else if (!*at || strchr(" %:[(<\"", *at))
    return NULL;
  at += 1 + strcspn(at + 1, ": \n\r\",()[]{}<>");
  for (int i = 0; i < 2; i++) {
    if (*at != ':' || !isdigit((unsigned char)at[1]))
      return NULL;
    at = skip_digits(at + 1);
  }
  const char *range = strncmp(at, " to ", 4) == 0 ? skip_digits(at + 4) : at;
  return range != at && *range == ':' ? skip_digits(range + 1) : at;
}

// Past the bracket that closes the one at `at`; null if none does in the text of one location.
static const char *end_of_brackets(const char *at) {
  for (int depth = 0; *at && (*at != '\n' || strncmp(at, "\n at ", 5) == 0); at++) {
    depth += (strchr("[(<", *at) != NULL) - (strchr("])>", *at) != NULL);
    if (depth == 0)
      return at + 1;
  }
  return NULL;
}

static bool is_alias(const char *at) {
  return strncmp(at, "#loc", 4) == 0 && !isalpha((unsigned char)*skip_digits(at + 4)) &&
         *skip_digits(at + 4) != '_';
}

// location = file | "#loc" digit* | "[unknown]" | string ("(" location ")")?
//          | ("<" ... ">")? "[" location,+ "]"
static const char *end_of_location(const char *at, int depth) {
  const char *end = end_of_file_location(at);
  if (end || depth > 100)
    return end;
  if (is_alias(at))
    return skip_digits(at + 4);
  if (*at == '"') {
    end = at + 1 + strcspn(at + 1, "\"\n");
    return *end != '"' ? NULL : end[1] == '(' ? end_of_brackets(end + 1) : end + 1;
  }
  if (*at == '<')
    at = end_of_brackets(at);
  bool is_location =
      at && *at == '[' && (strncmp(at, "[unknown]", 9) == 0 || end_of_location(at + 1, depth + 1));
  return is_location ? end_of_brackets(at) : NULL;
}

static void blank(char *at, const char *end) {
  for (; at < end; at++)
    *at = *at == '\n' ? '\n' : ' ';
}

// A string is an attribute or an op's name unless it follows the end of a type or of an op.
static bool may_start_location(const char *line, const char *at) {
  const char *before = at;
  while (before > line && before[-1] == ' ')
    before--;
  if (before == at || before == line || strchr("=,:([{", before[-1]))
    return false;
  bool follows_keyword = (before - line >= 4 && strncmp(before - 4, " str", 4) == 0) ||
                         (before - line >= 7 && strncmp(before - 7, ".global", 7) == 0);
  return !follows_keyword;
}

// Returns whether one of them is of a form that valid MLIR cannot have.
static bool visit_locations(char *text, bool blanks) {
  bool is_sure = false;
  for (char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
    if ((is_alias(line) && strncmp(skip_digits(line + 4), " = loc(", 7) != 0) ||
        strncmp(line, " at ", 4) == 0) {
      is_sure |= is_alias(line) && strncmp(skip_digits(line + 4), " = ", 3) == 0 &&
                 end_of_file_location(skip_digits(line + 4) + 3);
      if (blanks)
        blank(line, line + strcspn(line, "\n"));
    }
    bool is_quoted = false;
    for (char *at = line; *at && *at != '\n' && (is_quoted || strncmp(at, "//", 2) != 0); at++) {
      const char *end =
          !is_quoted && *at != ' ' && may_start_location(line, at) ? end_of_location(at, 0) : NULL;
      if (end && strchr(",) \r\n", *end)) {
        is_sure |= end_of_file_location(at) || strncmp(at, "[unknown]", 9) == 0;
        if (blanks)
          blank(at, end);
      }
      is_quoted ^= *at == '"' && (at == line || at[-1] != '\\');
    }
  }
  return is_sure;
}

// A quick test, which most text fails.
static bool may_have_locations(const char *text) {
  for (const char *at = text; (at = strchr(at, ':')); at++)
    if (at > text && at[-1] != '"' && isdigit((unsigned char)at[1]) && *skip_digits(at + 1) == ':')
      return true;
  return strstr(text, "[unknown]");
}

void pc_blank_pretty_locations(char *text) {
  if (may_have_locations(text) && visit_locations(text, false))
    visit_locations(text, true);
}
