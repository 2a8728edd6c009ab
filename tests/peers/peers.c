#include "tests/peers/peers.h"

#include "tests/support/programs.h"

void need_tool(const char *tool) {
  if (system(text_of("command -v %s >/dev/null", tool)) == 0)
    return;
  const char *required = getenv("PADCHECK_REQUIRE_PEERS");
  CHECK_THAT(!required || strcmp(required, "1") != 0, "%s is required, but is not on PATH", tool);
  // Criterion is silent about a skip, and fails the suite for a warning of its own.
  fprintf(stderr, "skipped: %s is not on PATH\n", tool);
  cr_skip_test("%s is not on PATH", tool);
}

const char *header_line(const char *path, const char *label) {
  const char *start = strstr(file_text(path), label);
  if (!start)
    return "";
  start += strlen(label);
  return text_of("%.*s", (int)strcspn(start, "\n"), start);
}
