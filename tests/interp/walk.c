#include "tests/support/programs.h"

static const char *walked(const pc_block *block) {
  const char *names = "";
  PC_WALK (op, block)
    names = text_of("%s %s", names, strchr(pc_op_name(op->kind), '.') + 1);
  return names;
}

Test(walk, visits_every_region_in_order_and_stays_in_its_block) {
  pc_program *program = parse_program("func.func @main(%c: i1, %x: i8) {\n"
                                      "  scf.if %c {\n"
                                      "    scf.if %c {\n"
                                      "      %0 = arith.addi %x, %x : i8\n"
                                      "    }\n"
                                      "  } else {\n"
                                      "    %1 = arith.muli %x, %x : i8\n"
                                      "  }\n"
                                      "  return\n"
                                      "}\n");
  const pc_block *body = main_function(program)->body;
  CHECK_TEXT(walked(body), " if if addi yield yield muli yield return");
  CHECK_TEXT(walked(body->first->regions[0]), " if addi yield yield");
  pc_program_free(program);
}
