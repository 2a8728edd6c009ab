// A case that has only its program and inputs must give back the spec that it was made from.
#include "tests/support/programs.h"

SUITE(lifting);

enum { CASES = 700 };

static void check_round_trip(const pc_case *generated) {
  static pc_case_spec spec;
  const char *text = test_subject = program_text(generated->program, PC_CUSTOM_SYNTAX);
  CHECK_OK(pc_spec_lift(generated->function, &generated->inputs, &spec, &diag));
  spec.filler = generated->spec->filler;
  spec.edge_percent = generated->spec->edge_percent;
  spec.turn = generated->spec->turn;
  pc_case again;
  CHECK_OK(pc_case_from_spec(&spec, &again, &diag));
  CHECK_TEXT(program_text(again.program, PC_CUSTOM_SYNTAX), text);
  CHECK_EQUAL(again.family, generated->family);
  check_same_tensors(&again.inputs, &generated->inputs);
  pc_case_release(&again);
}

static void check_family(pc_family family) {
  for (int index = 0; index < CASES; index++) {
    pc_case generated =
        generate_case(3, index, 1U << family, index % 3 ? PC_FOR_KERNELS : PC_FOR_PASSES);
    check_round_trip(&generated);
    pc_case_release(&generated);
  }
}

Test(lifting, im2col) { check_family(PC_FAMILY_IM2COL); }
Test(lifting, pad) { check_family(PC_FAMILY_PAD); }
Test(lifting, transfers) { check_family(PC_FAMILY_TRANSFER); }
Test(lifting, convolutions) { check_family(PC_FAMILY_CONV); }
