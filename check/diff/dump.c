#include "check/diff/dump.h"

#include <string.h>

static const char banner[] = PC_DUMP_BANNER;

// The IR ends with the last line that closes a top-level op or defines an alias. A second top-level
// op starts something else: the tool's own output, when that went to the same log.
static const char *end_of_ir(const char *line, const char *limit) {
  const char *end = line;
  for (bool has_closed = false; line < limit; line = strchrnul(line, '\n') + 1) {
    const char *line_end = strchrnul(line, '\n');
    bool is_blank = line[strspn(line, " \t\r")] == '\n',
         is_location = strncmp(line, "#loc", 4) == 0;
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
  section->is_failed = memmem(pass, section->pass.length, " Failed", 7);
  const char *file =
      memmem(pass, (size_t)(line_end - pass), PC_DUMP_FILE_MARK, strlen(PC_DUMP_FILE_MARK));
  file = file ? file + strlen(PC_DUMP_FILE_MARK) : line_end;
  section->file = (pc_span){file, (size_t)(line_end - file)};

  const char *next = strstr(line_end, banner), *text = line_end + (*line_end != '\0');
  const char *limit = next ? next : text + strlen(text), *end = end_of_ir(text, limit);
  end = end < limit ? end : limit;
  section->text = (pc_span){text, (size_t)(end - text)};
  section->messages = (pc_span){end, (size_t)(limit - end)};
  return true;
}
