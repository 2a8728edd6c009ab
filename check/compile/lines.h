// Reading printed IR by its lines and their indentation.
#ifndef PADCHECK_CHECK_COMPILE_LINES_H
#define PADCHECK_CHECK_COMPILE_LINES_H

#include "interp/base/names.h"

#include <string.h>

static inline const char *pc_span_end(pc_span span) { return span.start + span.length; }

static inline const char *pc_span_find(pc_span span, const char *text) {
  return memmem(span.start, span.length, text, strlen(text));
}

// The line that starts at `start`, without its newline. Its start is null past the end of `text`.
static inline pc_span pc_line_at(const char *start, pc_span text) {
  if (start >= pc_span_end(text))
    return (pc_span){0};
  const char *end = memchr(start, '\n', (size_t)(pc_span_end(text) - start));
  return (pc_span){start, (size_t)((end ? end : pc_span_end(text)) - start)};
}

#define PC_FOR_EACH_LINE(line, text)                                                               \
  for (pc_span line = pc_line_at((text).start, text); (line).start;                                \
       (line) = pc_line_at(pc_span_end(line) + 1, text))

static inline size_t pc_indentation(pc_span line) {
  size_t spaces = 0;
  while (spaces < line.length && line.start[spaces] == ' ')
    spaces++;
  return spaces;
}

bool pc_spans_equal(pc_span a, pc_span b);
pc_span pc_printed_op_name(pc_span line);
// Its symbol, or else its op's name.
pc_span pc_printed_symbol(pc_span line);
// The op that starts on this line. It ends where something else is indented as little.
pc_span pc_printed_op(pc_span first, pc_span text);
bool pc_defines_function(pc_span line);
// The innermost op of this name that is, or holds, the function; or an empty span.
pc_span pc_find_holder(pc_span text, pc_span kind, pc_span function);
int pc_count_lines(pc_span text);

#endif
