// Wrong and right rewrites, which `diff` must judge with no inputs given. Each file in pairs/ holds
// many, in the form of a patch: a line "@@ exit N: WHY", then lines that start with '-' if only the
// first program has them, with '+' if only the second has, and else with a space.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(pairs);

#define HEADING "@@ exit "

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return *line ? line + 1 : line;
}

static void write_program(const char *path, const char *heading, char left_out) {
  const char *text = "";
  for (const char *line = next_line(heading); *line && *line != '@'; line = next_line(line))
    if (*line != left_out)
      text = text_of("%s%.*s\n", text, (int)strcspn(line + 1, "\n"), line + 1);
  write_file(path, text);
}

static void judge_pairs(const char *name) {
  const char *text = file_text(text_of(SOURCE_FOLDER "/tests/mutation/pairs/%s.diff", name));
  const char *heading = strstr(text, HEADING);
  CHECK(heading);
  for (; heading; heading = strstr(heading + 1, HEADING)) {
    write_program("before.mlir", heading, '+');
    write_program("after.mlir", heading, '-');
    test_subject = text_of("%.*s", (int)strcspn(heading, "\n"), heading);
    // Exit 1 for a program that does not parse would prove nothing.
    shell(0, "padcheck verify before.mlir && padcheck verify after.mlir");
    shell((int)strtol(heading + strlen(HEADING), NULL, 10), "padcheck diff before.mlir after.mlir");
  }
}

Test(pairs, sizes) { judge_pairs("sizes"); }
Test(pairs, scalars) { judge_pairs("scalars"); }
Test(pairs, layouts) { judge_pairs("layouts"); }
Test(pairs, data) { judge_pairs("data"); }
Test(pairs, rounding) { judge_pairs("rounding"); }
Test(pairs, semantics) { judge_pairs("semantics"); }
