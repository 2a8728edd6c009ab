#include "tests/support/check.h"

pc_diag diag;
const char *test_subject = "";

void fail_test(const char *file, int line, const char *format, ...) {
  char message[8000];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  cr_assert_fail("%s:%d: %s\n%.4000s", file, line, message, test_subject);
  abort();
}

void check_failure(const char *file, int line, pc_status status, pc_status expected,
                   const char *part) {
  if (status != expected || !strstr(diag.message, part))
    fail_test(file, line, "status %d with '%s', not %d with '%s'", (int)status, diag.message,
              (int)expected, part);
}

void check_equal(const char *file, int line, const char *what, int64_t actual, int64_t expected) {
  if (actual != expected)
    fail_test(file, line, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
}

void check_text(const char *file, int line, const char *actual, const char *expected,
                bool is_whole) {
  if (!actual || (is_whole ? strcmp(actual, expected) != 0 : !strstr(actual, expected)))
    fail_test(file, line, "'%.3000s' %s '%.3000s'", actual ? actual : "(null)",
              is_whole ? "is not" : "lacks", expected);
}

typedef struct kept {
  void *memory;
  struct kept *next;
} kept;
static kept *all_kept;

__attribute__((destructor)) static void free_kept(void) {
  for (kept *next; all_kept; all_kept = next) {
    next = all_kept->next;
    free(all_kept->memory);
    free(all_kept);
  }
}

void *keep(void *memory) {
  kept *entry = malloc(sizeof *entry);
  CHECK(entry && memory);
  *entry = (kept){memory, all_kept};
  all_kept = entry;
  return memory;
}

char *text_of(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  CHECK(length >= 0);
  return keep(text);
}

char *replaced(const char *text, const char *old_part, const char *new_part) {
  CHECK_THAT(*old_part && strstr(text, old_part), "there is no '%s' to replace", old_part);
  const char *done = "";
  for (const char *found; (found = strstr(text, old_part)); text = found + strlen(old_part))
    done = text_of("%s%.*s%s", done, (int)(found - text), text, new_part);
  return text_of("%s%s", done, text);
}
