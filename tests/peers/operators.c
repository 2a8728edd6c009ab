// MLIR takes the text of pooling, col2im and pad, and its loops mean what the interpreter says.
#include "tests/peers/peers.h"

SCRATCH_SUITE(operators);

static void check_all_judged(const char *op, const char *passes, int cases) {
  const char *space = "";
  for (int dims = 1; dims <= 3; dims++)
    space =
        text_of("%s%s%dd dtype=any layout=any padding=0..4 padding_high=0..4;", space, op, dims);
  json_t *summary = shell_json(
      0,
      text_of("padcheck fuzz --space='%s' --opt='mlir-opt-22 %s' --elements=20 --cases=%d --json",
              space, passes, cases));
  CHECK_EQUAL(json_integer_field(summary, "judged"), cases);
}

Test(operators, keep_their_meaning_in_mlir) {
  static const char *const ops[] = {"max_pool", "avg_pool", "col2im", "pad"};
  need_tool("mlir-opt-22");
  for (int i = 0; i < PC_COUNT_OF(ops); i++) {
    check_all_judged(ops[i], "--canonicalize", 100);
    check_all_judged(ops[i],
                     "--convert-elementwise-to-linalg "
                     "--one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops",
                     40);
  }
}
