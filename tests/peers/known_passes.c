// Programs whose fate under a real pass is known: mlir22/ keep their meaning, and those in
// examples/upstream lose it.
#include "tests/peers/peers.h"

#include <glob.h>

SCRATCH_SUITE(known_passes);

// Each file whose command starts with `tool` must give `exit_code`, with its inputs and without.
static int judge_files(const char *pattern, const char *label, const char *prefix, const char *tool,
                       int exit_code) {
  need_tool(tool);
  glob_t files;
  CHECK(glob(pattern, 0, NULL, &files) == 0);
  int judged = 0;
  for (size_t i = 0; i < files.gl_pathc; i++) {
    const char *path = files.gl_pathv[i],
               *command = text_of("%s%s", prefix, header_line(path, label));
    if (strncmp(command, tool, strlen(tool)) != 0)
      continue;
    shell(0, text_of("(%s) <'%s' >after.mlir", command, path));
    shell(exit_code,
          text_of("padcheck diff '%s' after.mlir %s", path, header_line(path, "// INPUTS:")));
    shell(exit_code, text_of("padcheck diff '%s' after.mlir", path));
    judged++;
  }
  globfree(&files);
  return judged;
}

Test(known_passes, sound_passes_are_accepted) {
  CHECK_EQUAL(judge_files(SOURCE_FOLDER "/tests/peers/mlir22/*.mlir", "// PASS: ", "mlir-opt-22 ",
                          "mlir-opt-22", 0),
              16);
}

Test(known_passes, miscompiles_of_mlir_are_caught) {
  CHECK(judge_files(SOURCE_FOLDER "/examples/upstream/*.mlir", "// COMMAND: ", "", "mlir-opt-22",
                    1) >= 4);
}

Test(known_passes, miscompiles_of_iree_are_caught) {
  CHECK(judge_files(SOURCE_FOLDER "/examples/upstream/*.mlir", "// COMMAND: ", "", "iree-opt", 1) >=
        1);
}

Test(known_passes, miscompiles_of_whole_iree_compiles_are_caught_and_traced) {
  need_tool("iree-compile");
  glob_t files;
  CHECK(glob(SOURCE_FOLDER "/examples/upstream/*.mlir", 0, NULL, &files) == 0);
  int judged = 0;
  for (size_t i = 0; i < files.gl_pathc; i++) {
    const char *path = files.gl_pathv[i], *command = header_line(path, "// COMPILE: ");
    if (!*command)
      continue;
    shell(1, text_of("padcheck diff '%s' --compile='%s' %s >report", path, command,
                     header_line(path, "// INPUTS:")));
    shell(0, text_of("grep '^first wrong: .* after %s' report",
                     header_line(path, "// FIRST WRONG: ")));
    judged++;
  }
  globfree(&files);
  CHECK(judged >= 13);
}
