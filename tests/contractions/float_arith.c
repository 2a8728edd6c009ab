// The fast way for large f32 tensors against each op's plain definition.
#include "check/inputs/fill.h"
#include "interp/exec/run.h"
#include "tests/support/programs.h"

SUITE(float_arith);

Test(float_arith, agrees_with_the_plain_way_on_special_and_extreme_values) {
  static const char *const names[] = {"addf", "subf", "maximumf", "minimumf"};
  for (int i = 0; i < 2 * PC_COUNT_OF(names); i++) {
    pc_program *program =
        parse_program(text_of("func.func @main(%%a: tensor<5000xf32>, %%b: tensor<5000xf32>)\n"
                              "    -> tensor<5000xf32> {\n"
                              "  %%r = arith.%s %%a, %%b : tensor<5000xf32>\n"
                              "  return %%r : tensor<5000xf32>\n}",
                              names[i / 2]));
    pc_filler filler = {i % 2 ? PC_FILL_SPECIAL : PC_FILL_EXTREMES, 3, .singled = 3};
    pc_tensor inputs[2], results[2];
    pc_run_report reports[2];
    for (int k = 0; k < 2; k++) {
      CHECK_OK(pc_tensor_create(PC_F32, 1, (int64_t[]){5000}, &inputs[k], &diag));
      pc_fill(&filler, &inputs[k].view);
    }
    for (int k = 0; k < 2; k++)
      CHECK_OK(pc_run_with(main_function(program), NULL, inputs, 2, &(pc_run_options){.plain = k},
                           &results[k], &reports[k], &diag));
    check_same_tensors(&(pc_tensors){1, &results[0]}, &(pc_tensors){1, &results[1]});
    CHECK_EQUAL(reports[0].computed_nans, reports[1].computed_nans);
    for (int k = 0; k < 2; k++) {
      pc_tensor_release(&inputs[k]);
      pc_tensor_release(&results[k]);
    }
    pc_program_free(program);
  }
}
