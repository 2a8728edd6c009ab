// Assertions, and text that needs no freeing. Criterion runs each test in a process of its own.
#ifndef PADCHECK_TESTS_SUPPORT_CHECK_H
#define PADCHECK_TESTS_SUPPORT_CHECK_H

#include "interp/base/checked.h"
#include "interp/base/diag.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUITE(name) TestSuite(name, .timeout = 120)

extern pc_diag diag;

// Shown with any failure: the generated program or the command in hand.
extern const char *test_subject;

// Unlike cr_assert, these tell analysers that a failure does not return, and they compile quickly.
_Noreturn void fail_test(const char *file, int line, const char *format, ...) PC_PRINTF(3);
#define FAIL(...) fail_test(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("false: %s", #condition))
#define CHECK_THAT(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))

#define CHECK_OK(call) CHECK_THAT((call) == PC_OK, "%s: %s", #call, diag.message)
#define CHECK_FAILS(call, status, part)                                                            \
  (diag = (pc_diag){0}, check_failure(__FILE__, __LINE__, call, status, part))
#define CHECK_EQUAL(actual, expected)                                                              \
  check_equal(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected, true)
#define CHECK_CONTAINS(actual, part) check_text(__FILE__, __LINE__, actual, part, false)

void check_failure(const char *file, int line, pc_status status, pc_status expected,
                   const char *part);
void check_equal(const char *file, int line, const char *what, int64_t actual, int64_t expected);
void check_text(const char *file, int line, const char *actual, const char *expected,
                bool is_whole);

// Frees `memory` when the test ends, and returns it.
void *keep(void *memory) __attribute__((returns_nonnull));
char *text_of(const char *format, ...) PC_PRINTF(1) __attribute__((returns_nonnull));
// With every `old_part` replaced. There must be one.
char *replaced(const char *text, const char *old_part, const char *new_part);

#endif
