#include "interp/base/diag.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { EXCERPT_BEFORE = 100, EXCERPT_AFTER = 60 };

void pc_diag_vset(pc_diag *diag, const char *format, va_list arguments) {
  diag->line = diag->column = 0;
  vsnprintf(diag->message, sizeof diag->message, format, arguments);
}

void pc_diag_set(pc_diag *diag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(diag, format, arguments);
  va_end(arguments);
}

void pc_diag_prefix(pc_diag *diag, const char *format, ...) {
  pc_diag context, original = *diag;
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(&context, format, arguments);
  va_end(arguments);
  pc_diag_set(diag, "%s: %s", context.message, original.message);
  diag->line = original.line;
  diag->column = original.column;
}

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

void pc_diag_locate(pc_diag *diag, const pc_source *source, size_t offset) {
  const char *text = source->text;
  size_t line_start = 0;
  int line = 1;
  for (size_t i = 0; i < offset; i++) {
    if (text[i] == '\n') {
      line++;
      line_start = i + 1;
    }
  }

  line = source->lines ? source->lines[line - 1] : line;

  size_t first = offset - line_start > EXCERPT_BEFORE ? offset - EXCERPT_BEFORE : line_start;
  char excerpt[EXCERPT_BEFORE + EXCERPT_AFTER + 1];
  size_t length = 0;
  int indent = 0;
  for (size_t i = first; i < source->length && i < offset + EXCERPT_AFTER && text[i] != '\n'; i++) {
    // Control characters would move the caret, or drive the user's terminal.
    bool is_control = (unsigned char)text[i] < ' ' || text[i] == 0x7F;
    excerpt[length++] = (char)(is_control ? ' ' : text[i]);
    indent += i < offset && !continues_character(text[i]);
  }
  while (length > 0 && excerpt[length - 1] == ' ')
    length--;
  excerpt[length] = '\0';

  int column = (int)(offset - line_start) + 1;
  pc_diag original = *diag;
  pc_diag_set(diag, "%s:%d:%d: %s\n%s\n%*s^", source->name, line, column, original.message, excerpt,
              indent, "");
  diag->line = line;
  diag->column = column;
}

pc_list_text pc_format_list(const int64_t *values, int count) {
  pc_list_text list = {"["};
  size_t used = 1;
  for (int i = 0; i < count && i < 2 * PC_MAX_RANK; i++)
    used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%" PRId64, i ? ", " : "",
                             values[i]);
  list.text[used] = ']';
  return list;
}
