// The harness in a finding's issue.md, run as its reader would.
#include "tests/peers/peers.h"

SCRATCH_SUITE(issue_harness);

// Writes the code block that follows the line to a file.
static void extract(const char *lead, const char *path) {
  shell(0,
        text_of("sed -n '/^%s/,/^````*$/p' out/seed-*/issue.md | sed '1,3d;$d' > %s && test -s %s",
                lead, path, path));
}

Test(issue_harness, prints_the_wrong_value_with_upstream_tools_alone) {
  need_tool("mlir-opt-22");
  need_tool("mlir-runner-22");
  shell(1, "padcheck fuzz --ops=pad --cases=1 --shrink=30 --out=out "
           "--opt='mlir-opt-22 | sed s/-7.7/-7.8/'");
  CHECK_CONTAINS(shell(0, "cat out/seed-*/issue.md").out, "LLVM version 22");
  extract("The program", "case.mlir");
  extract("To run that", "run.mlir");
  extract("This prints", "command");
  CHECK_TEXT(shell(0, "sh command").out, "-78\n");
  CHECK_TEXT(shell(0, "sed 's/| sed [^)]*//' command | sh").out, "-77\n");
}
