// Attributes are decoded word by word when a function is verified.
#include "interp/verify/verifier.h"
#include "tests/support/programs.h"

SUITE(attributes);

static const char *function_with(const char *op) {
  return text_of("func.func @main(%%i: i32, %%f: f32, %%v: vector<2xf32>, %%t: tensor<2xf32>) {\n"
                 "  %%r = %s\n  return\n}",
                 op);
}

Test(attributes, each_word_of_a_flag_sets_its_own_bit) {
  static const struct {
    const char *op;
    unsigned flags;
  } rows[] = {
      {"arith.addi %i, %i overflow<none> : i32", 0},
      {"arith.addi %i, %i overflow< nuw > : i32", PC_FLAG_NUW},
      {"arith.addi %i, %i overflow<nuw, nsw> : i32", PC_FLAG_NSW | PC_FLAG_NUW},
      {"arith.divsi %i, %i exact : i32", PC_FLAG_EXACT},
      {"arith.divsi %i, %i {isExact = false} : i32", 0},
      {"arith.extui %i nneg : i32 to i64", PC_FLAG_NNEG},
      {"arith.addf %f, %f fastmath<nnan,contract> : f32", PC_FLAG_NNAN | PC_FLAG_CONTRACT},
      {"arith.addf %f, %f fastmath<reassoc,ninf> : f32", PC_FLAG_REASSOC | PC_FLAG_NINF},
      {"arith.addf %f, %f fastmath<nsz> : f32", PC_FLAG_NSZ},
      {"arith.addf %f, %f fastmath<arcp,afn> : f32", PC_FLAG_ARCP | PC_FLAG_AFN},
      {"arith.addf %f, %f fastmath<fast> : f32", PC_FLAGS_FASTMATH},
  };
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    pc_program *program = parse_program(function_with(rows[i].op));
    CHECK_EQUAL(main_function(program)->body->first->flags, rows[i].flags);
    pc_program_free(program);
  }
}

static void drop_overflow(void *context) {
  pc_program *program = context;
  pc_attrs_set(&program->arena, &program->functions[0]->body->first->attrs, "overflowFlags", NULL);
  pc_function_finish(program->functions[0]);
}

Test(attributes, what_is_decoded_follows_an_edit) {
  pc_program *program = parse_program(function_with("arith.addi %i, %i overflow<nsw> : i32"));
  CHECK_EQUAL(main_function(program)->body->first->flags, PC_FLAG_NSW);
  CHECK_OK(pc_arena_guard(&program->arena, drop_overflow, program, &diag));
  CHECK_EQUAL(main_function(program)->body->first->flags, 0);
  pc_program_free(program);
}

#define GENERIC(iterator)                                                                          \
  "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [" iterator          \
  "]} outs(%t : tensor<2xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 } -> tensor<2xf32>"

Test(attributes, a_misspelt_word_is_an_error_with_its_place) {
  static const char *const rows[][2] = {
      {"arith.addi %i, %i overflow<answer> : i32", "#arith.overflow has no 'answer'"},
      {"arith.addi %i, %i overflow<nsw nuw> : i32", "expected '>'"},
      {"arith.addi %i, %i overflow<> : i32", "#arith.overflow has no ''"},
      {"arith.addf %f, %f fastmath<nnan,faster> : f32", "#arith.fastmath has no 'faster'"},
      {"vector.reduction <plus>, %v : vector<2xf32> into f32", "#vector.kind has no 'plus'"},
      {"vector.reduction <add, mul>, %v : vector<2xf32> into f32", "expected '>'"},
      {"linalg.copy {cast = #linalg.type_fn<cast_unsigned_>} ins(%t : tensor<2xf32>) "
       "outs(%t : tensor<2xf32>) -> tensor<2xf32>",
       "#linalg.type_fn has no 'cast_unsigned_'"},
      {GENERIC("\"unparallel\""), "an iterator is"},
      {GENERIC("#linalg.iterator_type<no_reduction>"), "has no 'no_reduction'"},
  };
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    const char *text = test_subject = function_with(rows[i][0]);
    pc_program *program;
    CHECK_FAILS(pc_program_parse("in.mlir", text, strlen(text), &program, &diag), PC_INVALID,
                rows[i][1]);
    CHECK(diag.line == 2 && diag.column == 8);
  }
}
