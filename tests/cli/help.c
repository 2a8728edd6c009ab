// The lists of commands and backends.
#include "tests/support/shell.h"

SCRATCH_SUITE(help);

Test(help, the_first_word_of_two_lists_its_commands) {
  const char *const texts[] = {shell(2, "padcheck golden").err,
                               shell(0, "padcheck golden --help").out};
  for (int i = 0; i < PC_COUNT_OF(texts); i++) {
    CHECK_CONTAINS(texts[i], "\n  golden make ");
    CHECK_CONTAINS(texts[i], "\n  golden check ");
    CHECK(!strstr(texts[i], "\n  fuzz "));
    CHECK(!strstr(texts[i], "no command"));
  }
  CHECK_CONTAINS(shell(2, "padcheck golden bake").err, "no command 'golden bake'");
  CHECK_CONTAINS(shell(2, "padcheck gold make").err, "no command 'gold'");
}

Test(help, version_lists_exactly_the_backends_that_were_built) {
  static const char *const vendors[] = {"hip", "cuda"};
  const char *version = shell(0, "padcheck --version").out;
  CHECK_CONTAINS(version, "\nbackends: interp, sim");
  for (int i = 0; i < PC_COUNT_OF(vendors); i++) {
    output tried = shell(2, text_of("padcheck fuzz --cases=1 --backend=%s", vendors[i]));
    CHECK_EQUAL(!strstr(version, vendors[i]), !!strstr(tried.err, "was not built"));
  }
}
