#include "tests/support/shell.h"

#include "check/diff/case_folder.h"
#include "interp/base/file.h"
#include "tests/support/programs.h"

#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static json_t *parsed_objects;

void enter_scratch(void) {
  const char *temporary = getenv("TMPDIR"), *path = getenv("PATH");
  scratch = text_of("%s/padcheck-test-XXXXXX", temporary ? temporary : "/tmp");
  CHECK(mkdtemp(scratch) && chdir(scratch) == 0);
  setenv("PATH", text_of("%s:%s", PROGRAM_FOLDER, path ? path : "/usr/bin:/bin"), true);
  setenv("EXAMPLES", SOURCE_FOLDER "/examples", true);
  setenv("CASES", SOURCE_FOLDER "/tests/cases", true);
  setenv("CUDA_VISIBLE_DEVICES", "-1", true);
  setenv("HIP_VISIBLE_DEVICES", "-1", true);
  parsed_objects = json_array();
}

void leave_scratch(void) {
  json_decref(parsed_objects);
  pc_remove_folder(scratch);
}

void write_bytes(const char *path, const void *bytes, size_t length) {
  CHECK_OK(pc_file_write(path, &(pc_span){bytes, length}, 1, &diag));
}

void write_file(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

output shell(int exit_code, const char *command) {
  setenv("TEST_COMMAND", command, true);
  int status = system("bash --posix -o pipefail -c \"$TEST_COMMAND\" test-shell "
                      "</dev/null >.out 2>.err; exit $?");
  output printed = {file_text(".out"), file_text(".err")};
  test_subject = text_of("$ %s\n%.2000s%.2000s", command, printed.err, printed.out);
  // UBSan exits with 1, as a finding does.
  CHECK(!strstr(printed.err, "Sanitizer") && !strstr(printed.err, "runtime error:"));
  // The shell's own errors, such as bad syntax, have the exit codes that padcheck's verdicts have.
  CHECK(exit_code == 0 || exit_code > 128 || !strstr(printed.err, "test-shell:"));
  CHECK(WIFEXITED(status));
  CHECK_EQUAL(WEXITSTATUS(status), exit_code);
  return printed;
}

json_t *shell_json(int exit_code, const char *command) {
  static const char *const verdicts[] = {"pass", "fail", "error", "undefined"};
  json_error_t error;
  json_t *object = json_loads(shell(exit_code, command).out, JSON_REJECT_DUPLICATES, &error);
  CHECK_THAT(object, "the output is not one JSON object: %s", error.text);
  json_array_append_new(parsed_objects, object);
  CHECK_TEXT(json_text_field(object, "verdict"), verdicts[exit_code]);
  return object;
}

const char *json_text_field(const json_t *object, const char *name) {
  const char *text = json_string_value(json_object_get(object, name));
  CHECK_THAT(text, "there is no string '%s'", name);
  return text;
}

int64_t json_integer_field(const json_t *object, const char *name) {
  const json_t *field = json_object_get(object, name);
  CHECK_THAT(field && json_typeof(field) == JSON_INTEGER, "there is no integer '%s'", name);
  return json_integer_value(field);
}

const char *json_dumped_field(const json_t *object, const char *name) {
  const json_t *field = json_object_get(object, name);
  CHECK_THAT(field, "there is no field '%s'", name);
  return keep(json_dumps(field, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS));
}
