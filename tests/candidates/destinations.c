// pc_run_to(): outputs in the caller's memory.
#include "tests/support/programs.h"

SUITE(destinations);

static const char three_outputs[] =
    "func.func @main(%x: tensor<2xi8>, %m: memref<2xi8>) -> (tensor<3xi8>, tensor<3xi8>, i8) {\n"
    "  %nine = arith.constant 9 : i8\n"
    "  %padded = tensor.pad %x low[1] high[0] {\n"
    "  ^bb0(%i: index):\n"
    "    tensor.yield %nine : i8\n"
    "  } : tensor<2xi8> to tensor<3xi8>\n"
    "  return %padded, %padded, %nine : tensor<3xi8>, tensor<3xi8>, i8\n}";

static int8_t memory[16] = {1, 2};
static pc_view views[] = {{memory + 2, PC_I8, 1, {3}, {1}},
                          {memory + 5, PC_I8, 1, {3}, {2}},
                          {memory + 10, PC_I8, 0, {0}, {0}},
                          {memory + 11, PC_I8, 1, {2}, {1}}};

static pc_status run_to(const char *text, int count) {
  pc_program *program = parse_program(text);
  pc_tensor input = {.view = {memory, PC_I8, 1, {2}, {1}}};
  pc_status status = pc_run_to(main_function(program), NULL, (pc_tensor[]){input, input}, 2, views,
                               count, NULL, &diag);
  pc_program_free(program);
  return status;
}

Test(destinations, every_kind_of_output_arrives_and_nothing_else_is_written) {
  CHECK_OK(run_to(three_outputs, 4));
  CHECK(memcmp(memory, (int8_t[16]){1, 2, 9, 1, 2, 9, 0, 1, 0, 2, 9, 1, 2}, 16) == 0);
}

Test(destinations, the_first_may_be_strided) {
  pc_view dense = views[0];
  views[0] = views[1];
  views[1] = dense;
  CHECK_OK(run_to(three_outputs, 4));
  CHECK(memcmp(memory, (int8_t[16]){1, 2, 9, 1, 2, 9, 0, 1, 0, 2, 9, 1, 2}, 16) == 0);
}

Test(destinations, views_that_do_not_fit_are_refused) {
  CHECK_FAILS(run_to(three_outputs, 3), PC_INVALID, "has 4 outputs, but 3 views are given");
  const struct {
    pc_view view;
    const char *message;
  } misfits[] = {
      {{memory + 2, PC_I8, 1, {2}, {1}}, "output 0: it is 3xi8, but the view for it is 2xi8"},
      {{memory + 2, PC_I8, 2, {1, 3}, {3, 1}}, "the view for it is 1x3xi8"},
      {{memory + 2, PC_I1, 1, {3}, {1}}, "the view for it is 3xi1"},
      {{NULL, PC_I8, 1, {3}, {1}}, "output 0: its data is null"},
      {{memory + 2, PC_I8, 1, {3}, {0}}, "its elements overlap"},
      {{memory + 2, PC_I8, 1, {3}, {-1}}, "its elements overlap"},
      {{memory + 1, PC_I8, 1, {3}, {1}}, "output 0: it overlaps input 0"},
      {{memory + 3, PC_I8, 1, {3}, {1}}, "output 1: it overlaps output 0"},
  };
  for (int i = 0; i < PC_COUNT_OF(misfits); i++) {
    views[0] = misfits[i].view;
    CHECK_FAILS(run_to(three_outputs, 4), PC_INVALID, misfits[i].message);
  }
}

Test(destinations, an_undefined_element_is_not_passed_off_as_a_value) {
  CHECK_FAILS(run_to(replaced(three_outputs, "arith.constant 9", "ub.poison"), 4), PC_UNDEFINED,
              "output 0: 1 elements are undefined, the first at [0]");
}
