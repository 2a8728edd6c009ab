#include "check/diff/dump.h"

#include <string.h>

static const char banner[] = "// -----// IR Dump ";

// The IR ends with the last line that closes a top-level op or defines an alias. A second top-level
// op starts something else: the tool's own output, when that went to the same log.
static const char *end_of_ir(const char *line, const char *limit) {
  const char *end = line;
  for (bool has_closed = false; line < limit; line = strchrnul(line, '\n') + 1) {
    const char *line_end = strchrnul(line, '\n');
    bool is_blank = line[strspn(line, " \r")] == '\n', is_location = strncmp(line, "#loc", 4) == 0;
    if (has_closed && !is_blank && !is_location)
      break;
    has_closed |= *line == '}';
    end = is_blank ? end : line_end;
  }
  return end;
}

bool pc_next_dump_section(const char *log, pc_dump_section *section) {
  const char *from = section->number ? section->pass.start : log, *start = strstr(from, banner);
  if (!start)
    return false;
  section->line += section->number++ == 0;
  for (; (from = memchr(from, '\n', (size_t)(start - from))); from++)
    section->line++;

  const char *words = start + strlen(banner), *line_end = strchrnul(words, '\n');
  section->is_before = strncmp(words, "Before ", 7) == 0;
  const char *pass = words + strcspn(words, " \n");
  pass += *pass == ' ';
  const char *pass_end = memmem(pass, (size_t)(line_end - pass), " //-----", 8);
  section->pass = (pc_span){pass, (size_t)((pass_end ? pass_end : line_end) - pass)};

  const char *next = strstr(line_end, banner), *text = line_end + (*line_end != '\0');
  section->text =
      (pc_span){text, (size_t)(end_of_ir(text, next ? next : text + strlen(text)) - text)};
  return true;
}

static bool name_in_header(const char *line, const char *end, pc_span *name) {
  static const char property[] = "sym_name = \"";
  const char *start = memmem(line, (size_t)(end - line), property, strlen(property));
  if (start) {
    start += strlen(property);
  } else if ((start = memchr(line, '@', (size_t)(end - line)))) {
    start += 1 + (start[1] == '"');
  } else {
    return false;
  }
  *name = (pc_span){start, strcspn(start, start[-1] == '"' ? "\"\n" : "(\n")};
  return true;
}

bool pc_next_dumped_function(const char **at, const char *end, pc_span *name) {
  while (*at < end) {
    const char *line = *at + strspn(*at, " \t\""), *line_end = strchrnul(line, '\n');
    *at = line_end + (*line_end != '\0');
    size_t op_length = strcspn(line, " \"\n");
    bool has_body = memchr(line, '{', (size_t)(line_end - line));
    if (op_length > 5 && strncmp(line + op_length - 5, ".func", 5) == 0 && has_body &&
        name_in_header(line, line_end, name))
      return true;
  }
  return false;
}
