// bisect on logs that the real tools wrote.
#include "tests/peers/peers.h"

SCRATCH_SUITE(dumps);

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

  shell(0, "mlir-opt-22 in.mlir --symbol-dce --cse --one-shot-bufferize --sccp "
           "--mlir-print-ir-after-all --mlir-print-debuginfo 2>log");
  CHECK_EQUAL(json_integer_field(shell_json(0, "padcheck bisect log --json"), "judged"), 3);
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
