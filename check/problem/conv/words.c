#include "check/problem/conv/words.h"

#include "check/problem/conv/driver_line.h"

#include <string.h>

static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool is_quote(char c) { return c == '\'' || c == '"' || c == '`'; }

static pc_span trim(pc_span text) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  if (text.length >= 3 && !memcmp(text.start, byte_order_mark, 3))
    text = (pc_span){text.start + 3, text.length - 3};
  while (text.length && is_blank(*text.start))
    text.start++, text.length--;
  while (text.length && is_blank(text.start[text.length - 1]))
    text.length--;
  return text;
}

// Quotes around the whole line come from the list or the message that it was copied from.
static pc_span unwrap(pc_span text) {
  bool is_wrapped =
      text.length >= 2 && is_quote(*text.start) &&
      memchr(text.start + 1, *text.start, text.length - 1) == text.start + text.length - 1;
  return is_wrapped ? (pc_span){text.start + 1, text.length - 2} : text;
}

// A backslash before a blank is what is left of a wrapped line.
static bool separates(const char *at, const char *end) {
  return is_blank(*at) || (*at == '\\' && (at + 1 == end || is_blank(at[1])));
}

// Copies one word to `*out`. Gives where it ends, or null if a quote is left open.
static const char *copy_word(const char *at, const char *end, char **out) {
  char quote = 0;
  for (; at < end && (quote || !separates(at, end)); at++) {
    if (quote ? *at == quote : is_quote(*at))
      quote = (char)(quote ? 0 : *at);
    else
      *(*out)++ = *(!quote && *at == '\\' ? ++at : at);
  }
  *(*out)++ = '\0';
  return quote ? NULL : at;
}

pc_status pc_split_words(pc_span text, pc_words *words, pc_diag *diag) {
  text = unwrap(trim(text));
  if (text.length > PC_MAX_LINE_BYTES)
    return PC_FAIL(diag, PC_LIMIT, "the line is longer than %d bytes", PC_MAX_LINE_BYTES);
  if (memchr(text.start, '\0', text.length))
    return PC_FAIL(diag, PC_INVALID, "the line has a NUL byte; it must be ASCII or UTF-8 text");
  char *out = words->storage;
  words->count = 0;
  for (const char *at = text.start, *end = at + text.length; at < end;) {
    if (separates(at, end)) {
      at++;
    } else if (*at == '#') {
      while (at < end && *at != '\n')
        at++;
    } else if (words->count == PC_MAX_WORDS) {
      return PC_FAIL(diag, PC_LIMIT, "the line has more than %d words", PC_MAX_WORDS);
    } else {
      words->items[words->count++] = out;
      at = copy_word(at, end, &out);
      if (!at)
        return PC_FAIL(diag, PC_INVALID, "a quote is not closed");
    }
  }
  return PC_OK;
}

static bool has_text(pc_span text, const char *part) {
  return memmem(text.start, text.length, part, strlen(part));
}

pc_driver_lines pc_driver_lines_of(pc_span text) {
  return (pc_driver_lines){text, .is_log = has_text(text, "MIOpen(HIP): ") ||
                                           has_text(text, "MIOpen(OpenCL): ") ||
                                           has_text(text, "MIOpen: ")};
}

// A log also holds what the program itself printed, which may well start with "conv".
static bool is_command(pc_span line) {
  const char *blank = memchr(line.start, ' ', line.length);
  bool has_flags = blank && blank + 1 < line.start + line.length && blank[1] == '-';
  return has_text(line, "MIOpenDriver ") ||
         (has_flags && line.length > 4 && !memcmp(line.start, "conv", 4) && has_text(line, " -n "));
}

bool pc_next_driver_line(pc_driver_lines *lines, pc_span *line) {
  pc_span *rest = &lines->rest;
  const char *start = NULL;
  while (rest->length) {
    const char *newline = memchr(rest->start, '\n', rest->length);
    size_t length = newline ? (size_t)(newline - rest->start) + 1 : rest->length;
    pc_span part = trim((pc_span){rest->start, length});
    *rest = (pc_span){rest->start + length, rest->length - length};
    lines->number++;
    if (!start && (!part.length || *part.start == '#' || (lines->is_log && !is_command(part))))
      continue;
    start = start ? start : part.start;
    *line = (pc_span){start, (size_t)(part.start + part.length - start)};
    if (!part.length || part.start[part.length - 1] != '\\')
      break;
  }
  return start;
}
