// What a command gets that does not read MLIR.
#include "check/problem/program.h"
#include "tests/campaign/support.h"

SCRATCH_SUITE(exec_json);

// A pad, and then a convolution that takes it in.
static const char program[] =
    "func.func @main(%x: tensor<1x2x1xf32>, %w: tensor<2x1x1xf32>, %c: tensor<1x2x1xf32>)\n"
    "    -> tensor<1x2x1xf32> {\n"
    "  %value = arith.constant 5.0 : f32\n"
    "  %padded = tensor.pad %x low[0, 1, 0] high[0, 2, 0] {\n"
    "  ^bb0(%i: index, %j: index, %k: index):\n"
    "    tensor.yield %value : f32\n"
    "  } : tensor<1x2x1xf32> to tensor<1x5x1xf32>\n"
    "  %y = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}\n"
    "      ins(%padded, %w : tensor<1x5x1xf32>, tensor<2x1x1xf32>)\n"
    "      outs(%c : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>\n"
    "  return %y : tensor<1x2x1xf32>\n"
    "}\n";

static void write_tensor(const char *path, const char *text) {
  pc_tensor tensor;
  CHECK_OK(pc_tensor_parse(text, PC_F32, &tensor, &diag));
  CHECK_OK(pc_tensor_save(&tensor, path, &diag));
  pc_tensor_release(&tensor);
}

// The command keeps a copy of its folder, and answers with these two results.
static output answer(int code, const char *padded, const char *convolved) {
  write_file("case.mlir", program);
  shell(0, "rm -rf answers seen && mkdir answers");
  write_tensor("answers/op0-actual.npy", padded);
  if (convolved)
    write_tensor("answers/op1-actual.npy", convolved);
  return shell(code,
               "padcheck diff case.mlir --exec='cp -r \"$1\" seen; cp answers/*' "
               "--input='1x2x1xf32=1 2' --input='2x1x1xf32=10 1' --input='1x2x1xf32=100 200'");
}

#define PADDED "1x5x1xf32=5 1 2 5 5"
#define CONVOLVED "1x1x1x1x1x2xf32=151 225"

Test(exec_json, each_op_is_listed_with_its_operands) {
  answer(0, PADDED, CONVOLVED);
  json_t *ops = json_load_file("seen/ops.json", 0, NULL);
  const json_t *pad = json_array_get(ops, 0), *conv = json_array_get(ops, 1);
  CHECK_TEXT(json_text_field(pad, "op"), "pad");
  CHECK_TEXT(json_dumped_field(pad, "high"), "[0,2,0]");
  CHECK_TEXT(json_dumped_field(pad, "result"), "{\"dtype\":\"f32\",\"shape\":[1,5,1]}");
  CHECK_TEXT(json_text_field(conv, "actual"), "op1-actual.npy");
  CHECK_TEXT(json_dumped_field(conv, "strides"), "[1,1,2]");
  CHECK_TEXT(json_dumped_field(conv, "pad_low"), "[0,0,1]");
  CHECK_TEXT(json_dumped_field(conv, "pad_high"), "[0,0,2]");
  static const char *const operands[][2] = {{"input", "1x1x1x1x1x2xf32=1 2"},
                                            {"filter", "1x1x1x1x1x2xf32=10 1"},
                                            {"output", "1x1x1x1x1x2xf32=100 200"},
                                            {"pad_value", "f32=5"}};
  for (int i = 0; i < PC_COUNT_OF(operands); i++) {
    write_tensor("wanted.npy", operands[i][1]);
    shell(0, text_of("cmp wanted.npy seen/%s",
                     json_text_field(json_object_get(conv, operands[i][0]), "file")));
  }
  json_decref(ops);
}

Test(exec_json, the_result_of_each_op_is_judged) {
  CHECK_CONTAINS(answer(1, PADDED, "1x1x1x1x1x2xf32=151 226").out, "but is 226");
  // The right convolution must not hide the wrong pad before it.
  answer(1, "1x5x1xf32=5 1 3 5 5", CONVOLVED);
  CHECK_CONTAINS(answer(1, PADDED, "2xf32=151 225").out, "the result of op 1 is a 2xf32");
  CHECK_CONTAINS(answer(1, PADDED, NULL).out, "op1-actual.npy");
}

Test(exec_json, a_problem_comes_with_its_parameters) {
  pc_problem problem;
  CHECK_OK(pc_problem_parse("conv2d in_channels=3 size=4x5 window=2 stride=1x2", &problem, &diag));
  FILE *file = fopen("case.mlir", "w");
  pc_write_problem(&problem, "main", file);
  CHECK_EQUAL(fclose(file), 0);
  shell(2, "padcheck diff case.mlir --exec='cp -r \"$1\" seen; false'");
  json_t *object = json_load_file("seen/problem.json", 0, NULL);
  CHECK_TEXT(json_dumped_field(object, "stride"), "[1,2]");
  json_decref(object);
  CHECK(!file_exists("seen/ops.json"));
}
