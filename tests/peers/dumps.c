// bisect on logs that the real tools wrote.
#include "tests/peers/peers.h"

SCRATCH_SUITE(dumps);

#define BOTH_SIDES "--mlir-print-ir-before-all --mlir-print-ir-after-all "

static const char masked_copy[] =
    "func.func @copy(%s: tensor<4xf32>, %t: tensor<4xf32>, %n: index) -> tensor<4xf32> {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %again = arith.constant 0 : index\n"
    "  %p = arith.constant 9.0 : f32\n"
    "  %m = vector.create_mask %n : vector<4xi1>\n"
    "  %v = vector.transfer_read %s[%c0], %p, %m {in_bounds = [true]} : tensor<4xf32>, "
    "vector<4xf32>\n"
    "  %r = vector.transfer_write %v, %t[%again] {in_bounds = [true]} : vector<4xf32>, "
    "tensor<4xf32>\n"
    "  return %r : tensor<4xf32>\n"
    "}\n";

Test(dumps, the_pass_of_mlir_is_named) {
  need_tool("mlir-opt-22");
  write_file("in.mlir", masked_copy);
  shell(0, "mlir-opt-22 in.mlir --symbol-dce --cse --loop-invariant-code-motion --canonicalize "
           "--sccp --mlir-print-ir-after-all >log 2>&1");
  json_t *result = shell_json(1, "padcheck bisect log --json");
  CHECK_CONTAINS(json_text_field(result, "pass"), "canonicalize");
  CHECK_EQUAL(json_integer_field(json_object_get(result, "first_wrong"), "dump"), 4);

  shell(0, "mlir-opt-22 in.mlir --symbol-dce --cse --one-shot-bufferize --sccp " BOTH_SIDES
           "--mlir-print-debuginfo 2>log");
  CHECK_EQUAL(json_integer_field(shell_json(0, "padcheck bisect log --json"), "judged"), 7);
}

static const char *caller_of(const char *callee) {
  return text_of(
      "func.func @f(%%s: tensor<4xf32>, %%t: tensor<4xf32>, %%n: index) -> tensor<4xf32> {\n"
      "  %%r = call @copy(%%s, %%t, %%n) : (tensor<4xf32>, tensor<4xf32>, index) -> "
      "tensor<4xf32>\n  return %%r : tensor<4xf32>\n}\n%s",
      replaced(callee, "@copy", "private @copy"));
}

// The two have functions of the same names, and the canonicalizer breaks only the second's callee.
static void check_namesakes(const char *layout, const char *pipeline) {
  static const char *const forms[] = {
      "2>log", "--mlir-disable-threading --mlir-print-ir-module-scope 2>log",
      "--mlir-disable-threading --mlir-print-op-generic --mlir-print-debuginfo 2>log",
      "--mlir-disable-threading --mlir-print-ir-after-change 2>log"};
  const char *sound = caller_of(replaced(masked_copy, "%p, %m", "%p"));
  for (int i = 0; i < 2 * PC_COUNT_OF(forms); i++) {
    bool is_wrong = i % 2;
    const char *other = is_wrong
                            ? masked_copy
                            : replaced(replaced(masked_copy, "%p, %m", "%p"), "%v, %t", "%v, %s");
    write_file("in.mlir", replaced(replaced(layout, "FIRST", sound), "SECOND", caller_of(other)));
    shell(0,
          text_of("mlir-opt-22 in.mlir --split-input-file --pass-pipeline='%s' " BOTH_SIDES "%s%s",
                  pipeline, i < 2 ? "--mlir-disable-threading " : "", forms[i / 2]));
    json_t *result = shell_json(is_wrong, "padcheck bisect log --json");
    CHECK_TEXT(json_text_field(result, "function"), "f");
    if (is_wrong)
      CHECK_CONTAINS(json_text_field(result, "pass"), "canonicalize");
  }
}

Test(dumps, namesakes_in_chunks_are_told_apart) {
  need_tool("mlir-opt-22");
  check_namesakes("FIRST// -----\nSECOND", "builtin.module(func.func(cse,canonicalize))");
  check_namesakes("FIRST// -----\nSECOND",
                  "builtin.module(func.func(cse),sccp,canonicalize,inline)");
}

Test(dumps, namesakes_in_modules_are_told_apart) {
  need_tool("mlir-opt-22");
  check_namesakes("module @a {\nFIRST}\nmodule @b {\nSECOND}",
                  "builtin.module(cse,builtin.module(func.func(cse,canonicalize),sccp),inline)");
  check_namesakes("module {\nFIRST}\nmodule {\nSECOND}",
                  "builtin.module(builtin.module(func.func(cse),canonicalize),symbol-dce)");
}

Test(dumps, a_folder_is_read_in_the_order_of_the_passes) {
  need_tool("mlir-opt-22");
  write_file("in.mlir", caller_of(masked_copy));
  shell(0, "mlir-opt-22 in.mlir --mlir-print-ir-tree-dir=dumps " BOTH_SIDES
           "--pass-pipeline='builtin.module(func.func(cse),sccp,"
           "func.func(cse,cse,cse,cse,cse,canonicalize),symbol-dce)'");
  json_t *result = shell_json(1, "padcheck bisect dumps --json");
  CHECK_CONTAINS(json_text_field(json_object_get(result, "first_wrong"), "file"),
                 "func_func_copy/2_13_canonicalize.mlir");
}

Test(dumps, a_pass_that_fails_or_crashes_is_named) {
  need_tool("mlir-opt-22");
  write_file("in.mlir", masked_copy);
  static const struct {
    const char *pass, *said;
    int exit_code;
  } passes[] = {
      {"func.func(test-pass-create-invalid-ir{emit-invalid-ir=true})", "does not verify", 1},
      {"test-pass-crash", "in this pass, the compiler reported", 1},
      {"test-pass-failure", "gave up", 2}};
  for (int i = 0; i < PC_COUNT_OF(passes); i++) {
    shell(0, text_of("! LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt-22 in.mlir "
                     "--pass-pipeline='builtin.module(cse,%s)' " BOTH_SIDES "2>log",
                     passes[i].pass));
    CHECK_CONTAINS(shell(passes[i].exit_code, "padcheck bisect log --json").out, passes[i].said);
  }
}

Test(dumps, the_pass_of_iree_is_named) {
  need_tool("iree-opt");
  write_file(
      "in.mlir",
      "func.func @f(%x: tensor<4x2xf32>) -> tensor<4x4xf32> {\n"
      "  %p = arith.constant 9.0 : f32\n"
      "  %e = tensor.empty() : tensor<3x4xf32>\n"
      "  %c = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [2]\n"
      "      offsets = [0, 0] output_sizes = [[3], [2, 2]] batch_pos = [] m_pos = [0] k_pos = [1]\n"
      "      input_k_perm = [0, 1] output_perm = [0, 1]\n"
      "      ins(%x : tensor<4x2xf32>) outs(%e : tensor<3x4xf32>) -> tensor<3x4xf32>\n"
      "  %r = tensor.pad %c low[1, 0] high[0, 0] {\n"
      "  ^bb0(%i: index, %j: index):\n"
      "    tensor.yield %p : f32\n"
      "  } : tensor<3x4xf32> to tensor<4x4xf32>\n"
      "  return %r : tensor<4x4xf32>\n"
      "}\n");
  shell(0, "iree-opt in.mlir --mlir-print-ir-after-all "
           "--pass-pipeline='builtin.module(symbol-dce,func.func(cse,canonicalize,"
           "iree-linalg-ext-decompose-im2col{unroll=false}))' 2>log");
  CHECK_CONTAINS(json_text_field(shell_json(1, "padcheck bisect log --json"), "pass"),
                 "canonicalize");
}

Test(dumps, a_dispatch_is_followed_through_code_generation) {
  need_tool("iree-compile");
  shell(0,
        "iree-compile \"$EXAMPLES\"/padded-conv.mlir -o module.vmfb --iree-hal-target-device=local "
        "--iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic "
        "--mlir-disable-threading --mlir-print-ir-after-all 2>log");
  // It cannot be followed into LLVM's dialect, so this is no pass; but it must get past
  // bufferization.
  json_t *result = shell_json(2, "padcheck bisect log --json --function=$(grep -o "
                                 "'main_dispatch_._conv[a-z0-9_]*' log | head -n 1)");
  CHECK(json_is_null(json_object_get(result, "first_wrong")));
  int64_t line = json_integer_field(json_object_get(result, "last_good"), "line");
  CHECK_CONTAINS(shell(0, text_of("sed -n %" PRId64 ",+59p log", line)).out, ": memref<");
}
