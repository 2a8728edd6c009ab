// fuzz --opt and --exec on the real tools.
#include "tests/peers/peers.h"

SCRATCH_SUITE(campaigns);

Test(campaigns, the_canonicalizer_is_caught_and_the_finding_replays) {
  need_tool("mlir-opt-22");
  json_t *summary = shell_json(1, "padcheck fuzz --ops=pad,transfer --opt='mlir-opt-22 "
                                  "--canonicalize' --cases=600 --max-failures=1 --jobs=1 --json");
  const json_t *finding = json_array_get(json_object_get(summary, "findings"), 0);
  CHECK(json_integer_field(finding, "elements") <= 32);
  CHECK_CONTAINS(shell(1, json_text_field(finding, "replay")).out,
                 json_text_field(finding, "kind"));
}

static void check_clean(const char *options, int cases) {
  json_t *summary = shell_json(0, text_of("padcheck fuzz %s --cases=%d --json", options, cases));
  CHECK_EQUAL(json_integer_field(summary, "cases"), cases);
  CHECK_EQUAL(json_integer_field(summary, "unreadable"), 0);
  CHECK(json_integer_field(summary, "judged") > cases / 4);
}

Test(campaigns, sound_passes_of_mlir_raise_no_alarm) {
  need_tool("mlir-opt-22");
  check_clean("--ops=pad,conv --opt='mlir-opt-22 --cse --canonicalize'", 1000);
  check_clean("--ops=transfer --opt='mlir-opt-22 --sccp'", 1000);
  check_clean("--ops=pad,conv --opt='mlir-opt-22 --one-shot-bufferize'", 300);
  check_clean(
      "--ops=pad,conv --opt='mlir-opt-22 --one-shot-bufferize=bufferize-function-boundaries "
      "--expand-strided-metadata --convert-linalg-to-loops --mlir-print-op-generic'",
      200);
}

Test(campaigns, iree_runs_case_folders) {
  need_tool("iree-compile");
  check_clean("--ops=pad --exec='\"$EXAMPLES\"/iree-exec.sh' --timeout=100", 3);
}

Test(campaigns, a_tool_without_im2col_is_judged_on_the_rest_in_few_runs) {
  need_tool("mlir-opt-22");
  json_t *summary = shell_json(
      0, "padcheck fuzz --cases=1000 --jobs=1 --opt='echo >>runs; mlir-opt-22 --sccp' --json");
  CHECK(json_integer_field(summary, "refused") > 300 &&
        json_integer_field(summary, "judged") > 200);
  CHECK_EQUAL(json_integer_field(summary, "cases"), 1000);
  size_t runs = strlen(shell(0, "cat runs").out);
  CHECK(runs > 0 && runs < 30);
}
