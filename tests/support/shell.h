// Running the built programs as a user does, in a scratch folder.
#ifndef PADCHECK_TESTS_SUPPORT_SHELL_H
#define PADCHECK_TESTS_SUPPORT_SHELL_H

#include "tests/support/check.h"

#include <jansson.h>

// Each test starts in an empty folder. The built programs are on PATH, $EXAMPLES and $CASES name
// those folders, and GPUs are hidden.
void enter_scratch(void);
void leave_scratch(void);
#define SCRATCH_SUITE(name)                                                                        \
  TestSuite(name, .init = enter_scratch, .fini = leave_scratch, .timeout = 120)

void write_bytes(const char *path, const void *bytes, size_t length);
void write_file(const char *path, const char *text);
bool file_exists(const char *path);

typedef struct output {
  const char *out, *err;
} output;

// The command must end with `exit_code` and without a sanitizer's report. It runs in bash with
// pipefail. Join its steps with &&, so that none fails unseen.
output shell(int exit_code, const char *command);
// The same for a command whose whole standard output is one object. It lives until the test ends.
json_t *shell_json(int exit_code, const char *command);

// These require the field, with that type.
const char *json_text_field(const json_t *object, const char *name);
int64_t json_integer_field(const json_t *object, const char *name);
// Any field, as compact JSON.
const char *json_dumped_field(const json_t *object, const char *name);

#endif
