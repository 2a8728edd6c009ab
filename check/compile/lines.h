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

#endif
