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

static const char tile_pad[] = "--transform-preload-library=transform-library-paths=\"$EXAMPLES\"/"
                               "schedules/tile-pad.mlir --transform-interpreter";

static void check_verifier_error(const char *tool) {
  need_tool(tool);
  // Tiling gives this pad a more static type than its user has.
  write_file("in.mlir", "func.func @f(%x: tensor<1x9xf32>, %p: f32) -> tensor<?x11xf32> {\n"
                        "  %c0 = arith.constant 0 : index\n"
                        "  %r = tensor.pad %x low[%c0, 2] high[1, 0] {\n"
                        "  ^bb0(%i: index, %j: index):\n"
                        "    tensor.yield %p : f32\n"
                        "  } : tensor<1x9xf32> to tensor<?x11xf32>\n"
                        "  return %r : tensor<?x11xf32>\n}\n");
  const char *diff = text_of("padcheck diff in.mlir --json --opt='%s %s'", tool, tile_pad);
  CHECK_CONTAINS(json_text_field(shell_json(1, diff), "detail"), "does not verify: type of return");
  // The same words about the tool's input are a refusal.
  CHECK_CONTAINS(
      json_text_field(shell_json(2, replaced(diff, "--opt='", "--opt='sed 1s/?x11/2x11/ | ")),
                      "message"),
      "exit 1: error: type of return");
}

Test(campaigns, a_verifier_error_of_mlir_is_a_finding) { check_verifier_error("mlir-opt-22"); }
Test(campaigns, a_verifier_error_of_iree_is_a_finding) { check_verifier_error("iree-opt"); }

Test(campaigns, output_that_only_padcheck_cannot_parse_is_no_finding) {
  need_tool("mlir-opt-22");
  write_file("in.mlir", "func.func @f(%x: i8) -> i8 { return %x : i8 }");
  // MLIR takes a space before a result's number, though it prints none.
  CHECK_CONTAINS(
      shell(2, "padcheck diff in.mlir --opt='mlir-opt-22 | sed \"s/return %arg0/& #0/\"'").out,
      "expected ':'");
  shell(1, "padcheck diff in.mlir --opt='mlir-opt-22 | sed s/return/return,/'");
  shell(2, "padcheck diff in.mlir --opt='mlir-opt-22 --convert-to-llvm'");
  CHECK_EQUAL(json_integer_field(shell_json(2, "padcheck fuzz --ops=pad --cases=1 --json "
                                               "--opt='sed s/func.func/llvm.func/'"),
                                 "unreadable"),
              1);
}

Test(campaigns, unsorted_positions_are_tried_on_a_compiler) {
  json_t *summary = shell_json(0, "padcheck fuzz --ops=im2col --cases=60 --json "
                                  "--opt='padcheck opt - --pass=decompose-im2col'");
  CHECK(json_integer_field(json_object_get(summary, "classes"),
                           "im2col: a position list out of order") > 0);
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
