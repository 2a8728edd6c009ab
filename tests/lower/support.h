// Rewriting a program given as text, and holding the result against it on the interpreter.
#ifndef PADCHECK_TESTS_LOWER_SUPPORT_H
#define PADCHECK_TESTS_LOWER_SUPPORT_H

#include "gpu/lower/passes.h"
#include "tests/support/check.h"

typedef struct text {
  char chars[1 << 14];
} text;

text format(const char *pattern, ...) PC_PRINTF(1);

// A function of `arguments` whose body defines %r, of `type`, and returns it. %pad is -7 : i32.
text function_of(const char *arguments, const char *body, const char *type);

typedef struct outcome {
  text program, remarks;
  int applied; // By the last pass.
} outcome;

// `passes` are separated by spaces.
outcome apply_passes(const char *source, const char *passes);

// The same, and asserts that the last pass rewrote something, and that the printed result gives
// the source's bits on each set of inputs. Sets are separated by "|". A set has one word for each
// argument that needs it: a scalar's value, or a dynamic tensor's shape ("2x3"). Tensors hold
// 1, 2, 3 and so on.
outcome expect_rewrite(const char *source, const char *passes, const char *inputs);

// Asserts that the pass changes nothing, and gives a remark that holds `reason`.
void expect_refusal(const char *source, const char *pass, const char *reason);

// Asserts that `part` stands `count` times in the rewritten program.
void expect_count(const outcome *rewritten, const char *part, int count);

#endif
