// What every subcommand shares: help, bad usage, and the choice of backend.
#include "tests/support/shell.h"

SCRATCH_SUITE(usage);

#define EXAMPLE " \"$EXAMPLES/im2col.mlir\" "

Test(usage, help_and_version_go_to_standard_output) {
  static const char *const commands[] = {"verify", "run", "diff", "opt", "bisect", "fuzz"};
  const char *help = shell(0, "padcheck --help").out;
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    CHECK_CONTAINS(help, text_of("\n  %s ", commands[i]));
    CHECK_CONTAINS(shell(0, text_of("padcheck %s --help", commands[i])).out,
                   text_of("usage: padcheck %s ", commands[i]));
  }
  CHECK_CONTAINS(shell(0, "padcheck --version").out, "padcheck ");
  CHECK_CONTAINS(shell(2, "padcheck").err, "usage:");
  CHECK_CONTAINS(shell(2, "padcheck frobnicate").err, "no command 'frobnicate'");
}

Test(usage, bad_usage_is_exit_2_with_the_reason_also_in_json) {
  static const char *const mistakes[][2] = {
      {"verify", "takes FILE"},
      {"verify a b", "2 arguments"},
      {"verify missing.mlir", "cannot open missing.mlir"},
      {"verify .", "directory"},
      {"verify --bogus" EXAMPLE, "no option --bogus"},
      {"diff --backend=metal" EXAMPLE, "unknown backend"},
      {"diff --backend=interp" EXAMPLE, "compared with itself"},
      {"diff --backend=" EXAMPLE, "needs a value"},
      {"diff --function=other" EXAMPLE, "no function 'other'"},
      {"fuzz --backend=interp", "compared with itself"},
      {"fuzz --cases=0", "--cases needs a whole number"},
      {"fuzz --cases=1e3", "not '1e3'"},
      {"fuzz --seed=1 --seed=2", "given twice"},
      {"fuzz --time=nan", "positive number"},
      {"fuzz --jobs=-1", "--jobs"},
      {"fuzz --ops=pad,", "not ''"},
      {"fuzz --ops=relu", "not 'relu'"},
      {"fuzz --opt=cat --backend=sim", "only one of"}};
  for (int i = 0; i < PC_COUNT_OF(mistakes); i++) {
    output printed = shell(2, text_of("padcheck %s", mistakes[i][0]));
    CHECK_CONTAINS(printed.err, mistakes[i][1]);
    CHECK_TEXT(printed.out, "");
    json_t *object = shell_json(2, text_of("padcheck %s --json", mistakes[i][0]));
    CHECK_CONTAINS(json_text_field(object, "message"), mistakes[i][1]);
  }
}

Test(usage, a_gpu_backend_without_a_device_is_an_error_and_never_a_fallback) {
  static const char *const commands[] = {"run --input=1x3x3x1xf32" EXAMPLE, "diff" EXAMPLE,
                                         "fuzz --cases=1"};
  for (int i = 0; i < 2 * PC_COUNT_OF(commands); i++) {
    const char *vendor = i % 2 ? "hip" : "cuda";
    output printed = shell(2, text_of("padcheck %s --backend %s", commands[i / 2], vendor));
    CHECK_CONTAINS(printed.err, vendor);
    CHECK_TEXT(printed.out, "");
  }
}

Test(usage, the_default_backend_without_a_device_says_that_it_is_a_simulation) {
  CHECK_CONTAINS(shell(0, "padcheck diff" EXAMPLE).out, "simulated");
  CHECK_CONTAINS(shell(0, "padcheck fuzz --cases=1").err, "simulated");
}

Test(usage, output_that_cannot_be_written_is_no_pass) {
  CHECK_CONTAINS(shell(2, "padcheck verify" EXAMPLE ">/dev/full").err, "cannot write");
}
