#include "tests/inputs/support.h"

SCRATCH_SUITE(replays);

// Gives an element of a tensor that is too large to print.
static const char *element_of(int size, int index) {
  return text_of("func.func @f(%%t: tensor<%dxbf16>, %%k: i8) -> (bf16, i8) {\n"
                 "  %%i = arith.constant %d : index\n"
                 "  %%e = tensor.extract %%t[%%i] : tensor<%dxbf16>\n"
                 "  return %%e, %%k : bf16, i8\n"
                 "}\n",
                 size, index, size);
}

// Saves the report's inputs, and checks that the two programs differ on them.
static const char *replay_of(const char *command, int size) {
  write_file("a.mlir", element_of(size, 70));
  write_file("b.mlir", element_of(size, 71));
  write_log(element_of(size, 70), element_of(size, 71));
  const char *line = strstr(shell(1, text_of("%s --out=saved", command)).out, "\non: ");
  CHECK(line);
  line += strlen("\non: ");
  const char *options = text_of("%.*s", (int)strcspn(line, "\n"), line);
  CHECK_CONTAINS(options, "--input=@saved/f-");
  CHECK(strcmp(shell(0, text_of("padcheck run a.mlir %s", options)).out,
               shell(0, text_of("padcheck run b.mlir %s", options)).out) != 0);
  return options;
}

Test(replays, large_inputs_are_shown_as_options_only_with_their_data) {
  const char *commands[] = {"padcheck diff a.mlir b.mlir", "padcheck bisect log"};
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    const char *replay = text_of("%s %s", commands[i], replay_of(commands[i], 100));
    CHECK_CONTAINS(shell(1, replay).out, "on: --input=@saved/f-");
    CHECK(json_is_true(json_object_get(shell_json(1, text_of("%s --json", replay)), "replays")));

    const char *report = shell(1, commands[i]).out;
    CHECK_CONTAINS(report, "inputs: 100xbf16, i8=");
    CHECK_CONTAINS(report, "--out=DIR");
    CHECK(!strstr(report, "--input"));
    CHECK(json_is_false(
        json_object_get(shell_json(1, text_of("%s --json", commands[i])), "replays")));
  }
}

Test(replays, a_namesake_does_not_replace_saved_inputs) {
  const char *first = replay_of("padcheck bisect log", 100);
  replay_of("padcheck bisect log", 200);
  write_file("a.mlir", element_of(100, 70));
  shell(0, text_of("padcheck run a.mlir %s", first));
}
