// Tests against MLIR's and IREE's own tools.
#ifndef PADCHECK_TESTS_PEERS_PEERS_H
#define PADCHECK_TESTS_PEERS_PEERS_H

#include "tests/support/shell.h"

// Skips the test if the tool is not on PATH; under PADCHECK_REQUIRE_PEERS=1, fails it.
void need_tool(const char *tool);

// The rest of the line that starts with `label` in a file, or "".
const char *header_line(const char *path, const char *label);

#endif
