// Regions of several blocks: reading, printing, and running them both ways.
#include "interp/ir/edit.h"
#include "interp/verify/verifier.h"
#include "tests/simt/support.h"

SUITE(blocks);

// Euclid's algorithm. The loop passes its own argument back in another place.
static const char gcd[] = "  cf.br ^loop(%a, %b : i32, i32)\n"
                          "^loop(%x: i32, %y: i32):\n"
                          "  %done = arith.cmpi eq, %y, %i0 : i32\n"
                          "  cf.cond_br %done, ^exit(%x : i32), ^step\n"
                          "^step:\n"
                          "  %rest = arith.remui %x, %y : i32\n"
                          "  cf.br ^loop(%y, %rest : i32, i32)\n"
                          "^exit(%gcd: i32):\n";

static const char *gcd_function(void) {
  return text_of("func.func @main(%%a: i32, %%b: i32) -> i32 {\n  %%i0 = arith.constant 0 : i32\n"
                 "%s  return %%gcd : i32\n}",
                 gcd);
}

static void check_result(const pc_function *function, const char *const *values,
                         const char *expected) {
  pc_tensors inputs = parse_inputs(function, values);
  pc_tensors outputs = run_function(function, NULL, &inputs, NULL);
  CHECK_CONTAINS(tensor_text(outputs.items), expected);
  pc_tensors_release(&inputs);
  pc_tensors_release(&outputs);
}

static void clone_and_finish(void *context) {
  pc_program **programs = context;
  pc_function_finish(pc_function_clone(programs[1], main_function(programs[0])));
}

Test(blocks, a_function_survives_printing_and_copying) {
  pc_program *programs[4] = {parse_program(gcd_function())};
  CHECK_OK(pc_program_create(&programs[1], &diag));
  CHECK_OK(pc_arena_guard(&programs[1]->arena, clone_and_finish, (void *)programs, &diag));
  programs[2] = parse_program(program_text(programs[0], PC_CUSTOM_SYNTAX));
  programs[3] = parse_program(program_text(programs[0], PC_GENERIC_SYNTAX));
  for (int i = 3; i >= 0; i--) {
    check_result(main_function(programs[i]), (const char *[]){"i32=84", "i32=60"}, "=12");
    pc_program_free(programs[i]);
  }
}

Test(blocks, threads_leave_a_loop_at_different_times) {
  CHECK_TEXT(run_kernel(GRID(1, 9, 1), 9,
                        text_of("%%a = arith.constant 12 : i32 %%b = arith.addi %%ti, %%i0 : i32\n"
                                "%s gpu.barrier\n memref.store %%gcd, %%out[%%t] : memref<9xi32>",
                                gcd)),
             "[12 1 2 3 4 1 6 1 4]");
}

Test(blocks, a_tensor_from_an_earlier_block_is_not_changed_in_place) {
  pc_program *program =
      parse_program("func.func @main(%n: index) -> tensor<2xindex> {\n"
                    "  %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index\n"
                    "  %start = tensor.from_elements %c0, %c0 : tensor<2xindex>\n"
                    "  cf.br ^loop(%c0 : index)\n"
                    "^loop(%i: index):\n"
                    "  %changed = tensor.insert %n into %start[%i] : tensor<2xindex>\n"
                    "  %again = arith.cmpi eq, %i, %c0 : index\n"
                    "  cf.cond_br %again, ^loop(%c1 : index), ^exit\n"
                    "^exit:\n"
                    "  return %changed : tensor<2xindex>\n}");
  check_result(main_function(program), (const char *[]){"index=7"}, "=0 7");
  pc_program_free(program);
}

Test(blocks, malformed_branches_are_refused) {
  static const struct {
    const char *old_part, *new_part;
    pc_status status;
    const char *message;
  } cases[] = {
      {"return %gcd", "return %rest", PC_INVALID, "not defined on every path"},
      {"^loop(%y, %rest : i32, i32)", "^nowhere", PC_INVALID, "one that this region does not have"},
      {"^exit(%gcd", "^step(%gcd", PC_INVALID, "already defined"},
      {"^exit(%x : i32)", "^exit", PC_INVALID, "0 given, but 1 needed"},
      {"  cf.br ^loop(%y, %rest : i32, i32)\n", "", PC_INVALID, "must end in"},
      {", ^step", ", ^exit(%y : i32)", PC_UNSUPPORTED, "no block before it"},
  };
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    const char *text = replaced(gcd_function(), cases[i].old_part, cases[i].new_part);
    pc_program *program = NULL;
    const pc_function *function;
    pc_status status = pc_program_parse("test.mlir", text, strlen(text), &program, &diag);
    if (status == PC_OK)
      status = pc_program_function(program, NULL, &function, &diag);
    CHECK_EQUAL(status, cases[i].status);
    CHECK_CONTAINS(diag.message, cases[i].message);
    pc_program_free(program);
  }
}
