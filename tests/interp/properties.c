// The properties in op_list.def are held to what the ops do.
#include "check/compare/monotonicity.h"
#include "interp/ir/structured.h"
#include "tests/support/programs.h"

#include <math.h>

SUITE(properties);

#define FOR_EACH_KIND(kind) for (pc_op_kind kind = 0; (kind) < PC_OP_KIND_COUNT; (kind)++)

enum { RISES = PC_RISES_0 | PC_RISES_1 | PC_RISES_2, FALLS = PC_FALLS_0 | PC_FALLS_1 | PC_FALLS_2 };

// A function of the op alone, with an argument for each operand.
static pc_program *program_of(pc_op_kind kind, const char *from, const char *to) {
  const char *arguments = "", *operands = "", *types = "";
  for (int i = 0; i < pc_signature_of(kind).group_count; i++) {
    const char *comma = i ? ", " : "";
    arguments = text_of("%s%s%%a%d: %s", arguments, comma, i, from);
    operands = text_of("%s%s%%a%d", operands, comma, i);
    types = text_of("%s%s%s", types, comma, from);
  }
  return parse_program(text_of("func.func @main(%s) -> %s {\n"
                               "  %%r = \"%s\"(%s) : (%s) -> %s\n"
                               "  return %%r : %s\n}",
                               arguments, to, pc_op_name(kind), operands, types, to, to));
}

static double apply(const pc_function *function, const char *const *numbers) {
  const char *values[3];
  const char *dtype = pc_dtype_name(pc_function_input_dtype(function, 0));
  for (int i = 0; i < PC_COUNT_OF(values); i++)
    values[i] = text_of("1x%s=%s", dtype, numbers[i]);
  pc_tensors inputs = parse_inputs(function, values);
  pc_tensors outputs = run_function(function, NULL, &inputs, NULL);
  const pc_view *view = &outputs.items[0].view;
  double result = pc_float_decode(view->dtype, pc_view_load(view, (int64_t[PC_MAX_RANK]){0}));
  pc_tensors_release(&inputs);
  pc_tensors_release(&outputs);
  return result;
}

static const char *const ascending[] = {"-inf",  "-3e30", "-7.3", "-1",  "-1e-30", "0",
                                        "1e-30", "0.1",   "1",    "6e4", "3e30",   "inf"};

// PC_RISES_0 and PC_FALLS_0, for the steps that the result takes as one operand goes up.
static unsigned directions(const pc_function *function, int operand, const char *others) {
  const char *values[] = {others, others, others};
  unsigned seen = 0;
  double before = NAN;
  for (int i = 0; i < PC_COUNT_OF(ascending); i++) {
    values[operand] = ascending[i];
    double now = apply(function, values);
    seen |= now > before ? PC_RISES_0 : now < before ? PC_FALLS_0 : 0;
    before = isnan(now) ? before : now;
  }
  return seen;
}

Test(properties, an_op_goes_the_way_that_it_says_and_never_turns_round) {
  int tried = 0;
  FOR_EACH_KIND(kind) {
    if (!pc_op_is(kind, RISES | FALLS))
      continue;
    const char *narrow = "vector<1xf32>", *wide = "vector<1xf64>";
    pc_program *program =
        program_of(kind, kind == PC_OP_TRUNCF ? wide : narrow, kind == PC_OP_EXTF ? wide : narrow);
    for (int operand = 0; operand < pc_signature_of(kind).group_count; operand++) {
      unsigned said = pc_op_properties[kind] >> operand & (PC_RISES_0 | PC_FALLS_0), seen = 0;
      for (int i = 0; said && i < PC_COUNT_OF(ascending); i++) {
        unsigned one = directions(main_function(program), operand, ascending[i]);
        CHECK_THAT(one != (PC_RISES_0 | PC_FALLS_0), "operand %d turns round", operand);
        seen |= one;
        tried++;
      }
      CHECK_EQUAL(seen, said);
    }
    pc_program_free(program);
  }
  CHECK(tried > 0);
}

static const char sum_then_negf[] = "func.func @main(%a: f32) -> f32 {\n"
                                    "  %sum = arith.addf %a, %a : f32\n"
                                    "  %r = arith.negf %sum : f32\n"
                                    "  return %r : f32\n}";

// Each kind of op in turn stands where negf does.
Test(properties, an_op_that_says_nothing_is_not_monotone) {
  pc_program *program = parse_program(sum_then_negf);
  const pc_op *sum = main_function(program)->body->first;
  int silent = 0;
  FOR_EACH_KIND(kind) {
    if (kind == PC_OP_CALL || pc_op_is(kind, PC_STRUCTURED | PC_COMBINES | PC_MOVES))
      continue;
    sum->next->kind = kind;
    pc_monotonicity level, expected = pc_op_is(kind, PC_FALLS_0)   ? PC_MONOTONE
                                      : pc_op_is(kind, PC_RISES_0) ? PC_INCREASING
                                                                   : PC_NOT_MONOTONE;
    CHECK_OK(pc_find_monotonicity(main_function(program), &(pc_op_set){1, &sum}, &level, &diag));
    CHECK_THAT(level == expected, "%s gives level %d", pc_op_name(kind), level);
    silent += expected == PC_NOT_MONOTONE;
  }
  CHECK(silent > 0);
  pc_program_free(program);
}

Test(properties, an_op_is_pure_or_has_effects_and_one_that_says_nothing_has_all) {
  FOR_EACH_KIND(kind)
  CHECK_THAT(pc_op_is(kind, PC_PURE) != pc_op_is(kind, PC_ANY_EFFECT), "%s", pc_op_name(kind));
  CHECK_EQUAL(pc_op_properties[PC_OP_CALL], PC_ANY_EFFECT);
}

Test(properties, just_the_ops_that_divide_are_undefined_for_a_zero) {
  int dividing = 0;
  FOR_EACH_KIND(kind) {
    pc_signature signature = pc_signature_of(kind);
    if (!pc_op_is(kind, PC_ELEMENTWISE) || signature.groups[1].letter != 'I' ||
        signature.groups[0].letter != 'I' || kind == PC_OP_CMPI)
      continue;
    pc_program *program = program_of(kind, "i8", "i8");
    pc_tensors inputs = parse_inputs(main_function(program), (const char *[]){"5", "0"}), outputs;
    CHECK_EQUAL(run_text(program_text(program, PC_CUSTOM_SYNTAX), &inputs, &outputs),
                pc_op_is(kind, PC_DIVIDES) ? PC_UNDEFINED : PC_OK);
    dividing += pc_op_is(kind, PC_DIVIDES);
    pc_tensors_release(&inputs);
    pc_tensors_release(&outputs);
    pc_program_free(program);
  }
  CHECK_EQUAL(dividing, 7);
}

Test(properties, the_rows_agree_with_the_signatures_and_layouts) {
  FOR_EACH_KIND(kind) {
    test_subject = pc_op_name(kind);
    pc_signature signature = pc_signature_of(kind);
    const char *layout = pc_named_op_layout(kind);
    bool has_two_inputs = layout && strchr(layout, ' ') != strrchr(layout, ' ');
    bool contracts = pc_op_is(kind, PC_CONTRACTION);
    CHECK(!contracts || (has_two_inputs && strcmp(pc_named_op_function(kind), "mul") == 0));
    CHECK_EQUAL(pc_op_is(kind, PC_CONVOLUTION), contracts && pc_layout_window_count(layout) > 0);
    CHECK(!pc_op_is(kind, PC_LOOP | PC_BRANCH | PC_STRUCTURED) || signature.region_count > 0 ||
          signature.is_terminator);
    CHECK(!pc_op_is(kind, PC_CAST) || signature.group_count == 1);
    CHECK(!pc_op_is(kind, PC_VIEW) || (pc_op_is(kind, PC_PURE) && pc_op_is(kind, PC_MOVES)));
    CHECK(!pc_op_is(kind, PC_MOVES) || !pc_op_is(kind, PC_ROUNDS | PC_COMBINES | RISES | FALLS));
  }
}
