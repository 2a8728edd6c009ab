// Runs the checks that are written as comments in programs/*.mlir. A file holds programs between
// "// -----" lines, and each program has lines of this form, which "//:" lines continue:
//
//   //> `OLD`=`NEW`... INPUT | INPUT... => OUTCOME
//
// The program is edited, and run on the inputs. The outcome is one of:
//
//   OUTPUT | OUTPUT...         as `padcheck run` prints them, with ? for an undefined element
//   verifies
//   KIND `PLACE` MESSAGE       KIND is invalid, unsupported, limit or undefined; the caret points
//   at
//                              text that starts with PLACE, and the error contains MESSAGE
//
// A program that runs must do the same by the plain definitions, on `sim`, and after being printed
// in either syntax; but if it has the comment "Cannot be printed", printing must be refused.
#include "interp/exec/run.h"
#include "tests/interp/agreement.h"

#include <criterion/parameterized.h>
#include <glob.h>

SUITE(annotated);

static char *trimmed(char *text) {
  text += strspn(text, " ");
  for (size_t end = strlen(text); end > 0 && text[end - 1] == ' ';)
    text[--end] = '\0';
  return text;
}

// Returns what comes before `separator`, and leaves what comes after it, or null, in `*rest`.
static char *take(char **rest, const char *separator) {
  char *first = *rest;
  CHECK_THAT(first, "the check ends before '%s'", separator);
  *rest = strstr(first, separator);
  if (*rest) {
    **rest = '\0';
    *rest += strlen(separator);
  }
  return first;
}

static pc_status run_function_on(const pc_function *function, const char *values,
                                 const pc_backend *backend, const char **printed) {
  const char *given[16];
  int count = 0;
  for (char *rest = *values ? text_of("%s", values) : NULL; rest && count < PC_COUNT_OF(given);)
    given[count++] = trimmed(take(&rest, "|"));
  CHECK_EQUAL(count, pc_function_input_count(function));
  pc_tensors inputs = parse_inputs(function, given), outputs;
  if (!backend)
    check_plain_run_agrees(function, &inputs);
  pc_status status = pc_run_into(function, backend, &inputs, &outputs, NULL, &diag);
  *printed = "";
  for (int i = 0; i < outputs.count && status == PC_OK; i++)
    *printed = text_of("%s%s%s", *printed, i ? " | " : "", tensor_text(&outputs.items[i]));
  pc_tensors_release(&inputs);
  pc_tensors_release(&outputs);
  return status;
}

// With null `values`, stops after verifying. An error is left in `diag`.
static pc_status attempt(const char *text, const char *values, const pc_backend *backend,
                         const char **printed) {
  pc_program *program;
  const pc_function *function = NULL;
  *printed = "verifies";
  pc_status status = pc_program_parse("test.mlir", text, strlen(text), &program, &diag);
  if (status == PC_OK)
    status = pc_program_function(program, NULL, &function, &diag);
  if (status == PC_OK && values && (*values || !pc_function_input_count(function)))
    status = run_function_on(function, values, backend, printed);
  pc_program_free(program);
  return status;
}

static const char *text_at_error(const char *text) {
  for (int line = 1; line < diag.line; line++)
    text = strchrnul(text, '\n') + 1;
  return diag.line ? text + diag.column - 1 : "";
}

// The outcome, spelled as in a check. `expected` says how much of an error is of interest.
static const char *outcome_of(const char *text, const char *values, const pc_backend *backend,
                              const char *expected) {
  static const char *const kinds[] = {"ok",    "wrong",  "invalid",  "unsupported",
                                      "limit", "system", "undefined"};
  const char *printed;
  pc_status status = attempt(text, values, backend, &printed);
  if (status == PC_OK)
    return printed;
  char *message = text_of("%s", expected);
  const char *kind = take(&message, " `"), *place = message ? take(&message, "` ") : "";
  if (message && !strcmp(kind, kinds[status]) && strstr(diag.message, message) && diag.line &&
      !strncmp(text_at_error(text), place, strlen(place)))
    return expected;
  return text_of("%s %s", kinds[status], diag.message);
}

static void expect_outcome(const char *how, const char *text, const char *values,
                           const pc_backend *backend, const char *expected) {
  const char *actual = outcome_of(text, values, backend, expected);
  CHECK_THAT(!strcmp(actual, expected), "%s: %s", how, actual);
}

static void check_printed_forms(const char *text, const char *values, const char *expected) {
  const char *subject = test_subject;
  pc_program *program = parse_program(text);
  test_subject = subject;
  if (strstr(text, "// Cannot be printed")) {
    char *printed;
    CHECK_FAILS(pc_program_print(program, PC_CUSTOM_SYNTAX, &printed, &diag), PC_UNSUPPORTED,
                "cannot print");
  } else {
    // An op may be printed in quotes, or as the ops that it stands for.
    const char *place = strstr(expected, " `");
    if (place)
      expected = text_of("%.*s%s", (int)(place + 2 - expected), expected, strstr(place + 2, "` "));
    expect_outcome("printed", program_text(program, PC_CUSTOM_SYNTAX), values, NULL, expected);
    expect_outcome("printed generically", program_text(program, PC_GENERIC_SYNTAX), values, NULL,
                   expected);
  }
  pc_program_free(program);
}

static void run_check(const char *text, char *check, const pc_backend *sim) {
  while (*(check = trimmed(check)) == '`') {
    check++;
    const char *old_part = take(&check, "`=`"), *new_part = take(&check, "`");
    CHECK(check);
    text = replaced(text, old_part, new_part);
  }
  const char *values = trimmed(take(&check, "=> ")), *expected = check;
  CHECK(expected);
  if (!strcmp(expected, "verifies"))
    values = NULL;
  const char *printed;
  expect_outcome("gives", text, values, NULL, expected);
  if (attempt(text, NULL, NULL, &printed) != PC_OK)
    return;
  expect_outcome("on sim", text, values, sim, expected);
  check_printed_forms(text, values, expected);
}

static void run_checks(const char *name, const char *section, const pc_backend *sim) {
  char *rest = text_of("%s\n", section);
  const char *text = take(&rest, "\n//> ");
  test_subject = text;
  CHECK_THAT(rest, "a program in %s has no check", name);
  while (rest) {
    char *lines = take(&rest, "\n//> "), *check = text_of("%s", take(&lines, "\n"));
    while (lines) {
      const char *line = take(&lines, "\n");
      CHECK_THAT(!*line || !strncmp(line, "// ", 3) || !strncmp(line, "//: ", 4),
                 "'%s' stands among the checks of %s", line, name);
      if (!strncmp(line, "//: ", 4))
        check = text_of("%s %s", check, line + 4);
    }
    test_subject = text_of("%s: %s", name, check);
    run_check(text, check, sim);
  }
}

typedef struct file_name {
  char text[64];
} file_name;

ParameterizedTestParameters(annotated, programs) {
  static file_name names[64];
  glob_t files;
  if (glob(SOURCE_FOLDER "/tests/interp/programs/*.mlir", 0, NULL, &files) != 0 ||
      files.gl_pathc > (size_t)PC_COUNT_OF(names))
    abort();
  size_t count = files.gl_pathc;
  for (size_t i = 0; i < count; i++)
    snprintf(names[i].text, sizeof names[i].text, "%s", basename(files.gl_pathv[i]));
  globfree(&files);
  return cr_make_param_array(file_name, names, count);
}

ParameterizedTest(const file_name *name, annotated, programs) {
  pc_backend sim;
  CHECK_OK(pc_backend_open("sim", &sim, &diag));
  char *rest =
      text_of("%s", file_text(text_of(SOURCE_FOLDER "/tests/interp/programs/%s", name->text)));
  while (rest)
    run_checks(name->text, take(&rest, "// -----\n"), &sim);
  pc_backend_close(&sim);
}
