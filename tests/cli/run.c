// padcheck verify and padcheck run
#include "tests/support/shell.h"

SCRATCH_SUITE(run);

static const char program[] =
    "func.func @main(%t: tensor<?xi8>, %at: index) -> (i8, tensor<2xi8>) {\n"
    "  %0 = tensor.extract %t[%at] : tensor<?xi8>\n"
    "  %1 = arith.constant dense<3> : tensor<2xi8>\n"
    "  return %0, %1 : i8, tensor<2xi8>\n}\n";

Test(run, verify_counts_functions_and_refuses_any_bad_one) {
  write_file("two.mlir", text_of("%s%s", program, replaced(program, "@main", "@other")));
  CHECK_TEXT(shell(0, "padcheck verify - <two.mlir").out, "2 functions verified\n");
  CHECK_EQUAL(json_integer_field(shell_json(0, "padcheck verify two.mlir --json"), "functions"), 2);
  CHECK_CONTAINS(shell(2, "sed 7s/tensor.extract/a.b/ two.mlir | padcheck verify -").err,
                 "<stdin>:7:8: the op 'a.b' is not supported");
  CHECK_CONTAINS(shell(2, "padcheck verify -").err, "has no function");
  CHECK_CONTAINS(
      json_text_field(shell_json(2, "printf 'a\\377' | padcheck verify - --json"), "message"),
      "expected func.func");
}

Test(run, outputs_are_printed_or_saved_in_order) {
  write_file("p.mlir", program);
  CHECK_TEXT(shell(0, "padcheck run p.mlir --input='3xi8=7 8 9' --input 2").out,
             "i8=9\n2xi8=3 3\n");
  json_t *object =
      shell_json(0, "padcheck run p.mlir --input=3xi8=65 --input=0 --output=@a.bin --json");
  CHECK_TEXT(json_dumped_field(object, "outputs"), "[\"@a.bin\",\"2xi8=3 3\"]");
  CHECK_TEXT(shell(0, "cat a.bin").out, "A");
}

Test(run, a_saved_result_is_the_file_that_numpy_wrote) {
  for (int on_sim = 0; on_sim < 2; on_sim++) {
    json_t *object = shell_json(
        0, text_of("cp \"$CASES\"/im2col-00/* . && padcheck run case.mlir --input=@input0.npy "
                   "--output=@out.npy --json %s",
                   on_sim ? "--backend=sim" : ""));
    CHECK_EQUAL(json_integer_field(object, "backend_ops"), on_sim);
    shell(0, "cmp out.npy expected0.npy && rm out.npy");
  }
}

Test(run, a_large_pad_is_made_while_it_is_written_and_whole_or_not_at_all) {
  write_file("p.mlir", "func.func @main(%x: tensor<900x999xi16>) -> tensor<903x1000xi16> {\n"
                       "  %pad = arith.constant -7 : i16\n"
                       "  %r = tensor.pad %x low[1, 1] high[2, 0] {\n"
                       "  ^bb0(%i: index, %j: index):\n    tensor.yield %pad : i16\n"
                       "  } : tensor<900x999xi16> to tensor<903x1000xi16>\n"
                       "  return %r : tensor<903x1000xi16>\n}");
  const char *run = "padcheck run p.mlir --input=900x999xi16 --output=@r.npy";
  CHECK_CONTAINS(shell(2, text_of("ulimit -f 1000 && %s", run)).err, "cannot write r.npy");
  CHECK_TEXT(shell(0, "find . -name 'r.npy*'").out, "");
  // The limit has no room for both the input and the result.
  shell(0, text_of("%s --limit=memory=3M", run));
  shell(0, "padcheck check p.mlir --input=900x999xi16 --actual=@r.npy");
}

Test(run, inputs_and_outputs_must_fit_the_function) {
  static const char *const mistakes[][2] = {
      {"--input=3xi8", "the next --input must be index"},
      {"--input=3xi8 --input=0 --input=0", "takes 2 inputs, but 3"},
      {"--input=3x1xi8=0 --input=0", "input 0: it is 3x1xi8"},
      {"--input=3xi8 --input=0.5", "input 1: '0.5'"},
      {"--input=3xi8 --input=0 --output=a.npy", "--output takes @PATH"},
      {"--input=3xi8 --input=0 --output=@a --output=@a", "two outputs"},
      {"--input=3xi8 --input=0 --output=@a --output=@b --output=@c", "has 2 outputs"},
      {"--input=3xi8 --input=0 --output=@no/a", "cannot write no/a"},
      {"--input=3xi8 --input=0 --backend=sim", "no op ran on sim"}};
  write_file("p.mlir", program);
  for (int i = 0; i < PC_COUNT_OF(mistakes); i++)
    CHECK_CONTAINS(shell(2, text_of("padcheck run p.mlir %s", mistakes[i][0])).err, mistakes[i][1]);
}

Test(run, undefined_behaviour_is_exit_3_with_its_line) {
  write_file("p.mlir", program);
  output printed = shell(3, "padcheck run p.mlir --input=3xi8 --input=3");
  CHECK_TEXT(printed.out, "");
  CHECK_TEXT(printed.err, "padcheck: p.mlir:2:8: tensor.extract: undefined behaviour: coordinate "
                          "[3] is outside 3xi8\n"
                          "  %0 = tensor.extract %t[%at] : tensor<?xi8>\n"
                          "       ^\n");
  shell_json(3, "padcheck run p.mlir --input=3xi8 --input=3 --json");
}

Test(run, undefined_elements_are_exit_3_and_are_never_saved) {
  write_file("p.mlir", replaced(program, "arith.constant dense<3>", "tensor.empty()"));
  output printed = shell(3, "padcheck run p.mlir --input=3xi8 --input=0 --output=@first.npy");
  CHECK_TEXT(printed.out, "2xi8=? ?\n");
  CHECK_CONTAINS(printed.err, "2 of the 2 elements of output 1 are undefined, the first at [0]");
  CHECK(!file_exists("first.npy"));
}
