// What holds for every pass, and the passes together.
#include "interp/base/checked.h"
#include "tests/lower/programs.h"

static pc_program *load_example(void) {
  pc_program *program;
  CHECK_OK(pc_program_load(EXAMPLES_DIR "/padded-conv.mlir", &program, &diag));
  return program;
}

Test(passes, bad_arguments_are_invalid_and_change_nothing) {
  const char *cases[][2] = {
      {"", "there is no pass"},
      {"tiles=2", "the passes are fold-pads, tile,"},
      {"fold-pads=1", "no arguments"},
      {"pad-borders=", "no arguments"},
      {"tile", "1 to 12 sizes"},
      {"tile=2,", "1 to 12 sizes"},
      {"tile=-1", "1 to 12 sizes"},
      {"tile=2x2", "1 to 12 sizes"},
      {"tile=2147483648", "1 to 12 sizes"},
      {"tile=99999999999999999999999", "1 to 12 sizes"},
      {"tile=1,1,1,1,1,1,1,1,1,1,1,1,1", "1 to 12 sizes"},
      {"vectorize-pad=1,0,8,4", "from 1 to"},
      {"pad-to-intrinsics", "3 sizes"},
      {"pad-to-intrinsics=4x4", "3 sizes"},
      {"pad-to-intrinsics=4x0x4", "3 sizes"},
      {"conv-to-im2col=flat", "'flatten'"},
  };
  pc_program *program = load_example();
  char *before, *after;
  CHECK_OK(pc_program_print(program, PC_CUSTOM_SYNTAX, &before, &diag));
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    int applied = -1;
    CHECK_THAT(pc_apply_pass(program->functions[0], cases[i][0], NULL, NULL, &applied, &diag) ==
                   PC_INVALID,
               "%s", cases[i][0]);
    CHECK_CONTAINS(diag.message, cases[i][1]);
    CHECK_EQUAL(applied, 0);
  }
  CHECK_OK(pc_program_print(program, PC_CUSTOM_SYNTAX, &after, &diag));
  CHECK_TEXT(before, after);
  free(before);
  free(after);
  pc_program_free(program);
}

Test(passes, a_remark_names_the_place_the_op_and_the_pass) {
  text source = pad_function("2x3", "", "low[0, 0] high[1, 2]", YIELD_PAD, "3x5");
  expect_refusal(source.chars, "vectorize-pad=1,1", "test:3:");
  expect_refusal(source.chars, "vectorize-pad=1,1", "tensor.pad: left alone by vectorize-pad: ");
}

Test(passes, ops_that_were_dead_before_stay) {
  text source = pad_function("2x3", "", "low[0, 0] high[1, 2]",
                             "%v = arith.constant 5 : i32\n tensor.yield %v : i32", "3x5");
  outcome lowered = expect_rewrite(source.chars, "pad-borders", "");
  expect_count(&lowered, "arith.constant -7", 1);
}

Test(passes, the_example_goes_down_to_masked_transfers) {
  pc_program *example = load_example();
  text source = format("%.*s", (int)example->source.length, example->source.text);
  pc_program_free(example);
  const char *steps[] = {"conv-to-im2col=flatten",
                         "pad-to-intrinsics=8x8x8",
                         "fold-pads",
                         "tile=0,8,4",
                         "vectorize-im2col",
                         "vectorize-pad"};
  text sequence = {0};
  outcome lowered;
  for (int i = 0; i < PC_COUNT_OF(steps); i++) {
    sequence = format("%s %s", sequence.chars, steps[i]);
    lowered = expect_rewrite(source.chars, sequence.chars, "");
    CHECK_TEXT(lowered.remarks.chars, "");
  }
  expect_count(&lowered, "iree_linalg_ext", 0);
  expect_count(&lowered, "tensor.pad", 0);
  expect_count(&lowered, "vector.transfer_read", 3);
}
