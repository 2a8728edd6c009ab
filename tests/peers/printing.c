// What padcheck prints is MLIR that the real tools accept, and means the same when it comes back.
#include "check/compare/judge.h"
#include "fuzz/runner/draw_pass.h"
#include "interp/text/printer.h"
#include "tests/peers/peers.h"
#include "tests/support/programs.h"

SCRATCH_SUITE(printing);

enum { CASES = 150, SEED = 5 };

// Rewritten by `pass_count` random passes; `*applied` gets a bit for each that did something.
static pc_case rewritten_case(int index, unsigned families, int pass_count, unsigned *applied) {
  pc_case generated = generate_case(SEED, index, families, PC_FOR_PASSES);
  pc_random random = pc_random_for(SEED, (uint64_t)index);
  pc_pass_use drawn;
  for (int i = 0, count; i < pass_count && pc_draw_pass(&random, generated.function, &drawn); i++) {
    CHECK_OK(
        pc_apply_pass(generated.function, pc_format_pass(&drawn).text, NULL, NULL, &count, &diag));
    *applied |= (unsigned)(count > 0) << drawn.pass;
  }
  return generated;
}

static bool needs_iree(const pc_case *generated) {
  return strstr(program_text(generated->program, PC_CUSTOM_SYNTAX), "iree_");
}

static unsigned check_round_trip(const char *tool, bool has_iree_ops, pc_syntax_form form,
                                 const char *flags) {
  need_tool(tool);
  unsigned applied = 0;
  pc_case cases[CASES];
  FILE *module = fopen("in.mlir", "w");
  CHECK(module);
  for (int i = 0, index = 0; i < CASES; index++) {
    cases[i] = rewritten_case(index, PC_ALL_FAMILIES, index % 3, &applied);
    if (needs_iree(&cases[i]) != has_iree_ops) {
      pc_case_release(&cases[i]);
      continue;
    }
    cases[i].function->name = text_of("f%d", i);
    pc_function_print(cases[i++].function, form, module);
  }
  CHECK(fclose(module) == 0);

  pc_program *returned = parse_program(shell(0, text_of("%s %s in.mlir", tool, flags)).out);
  for (int i = 0; i < CASES; i++) {
    const pc_function *function;
    pc_reference reference = {0};
    pc_verdict verdict;
    CHECK_OK(pc_program_function(returned, cases[i].function->name, &function, &diag));
    CHECK_OK(pc_run_reference(cases[i].function, &cases[i].inputs, &reference, &diag));
    pc_subject subject = pc_function_subject(function);
    CHECK_OK(pc_judge(&reference, &subject, NULL, &verdict, &diag));
    CHECK_THAT(!verdict.failure, "f%d: %s", i, verdict.detail.message);
    pc_reference_release(&reference);
    pc_case_release(&cases[i]);
  }
  pc_program_free(returned);
  return applied;
}

Test(printing, mlir_reads_the_custom_syntax) {
  check_round_trip("mlir-opt-22", false, PC_CUSTOM_SYNTAX, "--mlir-print-op-generic");
}

Test(printing, mlir_reads_the_generic_syntax) {
  check_round_trip("mlir-opt-22", false, PC_GENERIC_SYNTAX, "--mlir-print-debuginfo");
}

Test(printing, iree_reads_the_custom_syntax) {
  CHECK_EQUAL(check_round_trip("iree-opt", true, PC_CUSTOM_SYNTAX, "--mlir-print-op-generic"),
              (1 << PC_PASS_COUNT) - 1);
}

Test(printing, iree_reads_the_generic_syntax) {
  check_round_trip("iree-opt", true, PC_GENERIC_SYNTAX, "--mlir-print-debuginfo");
}
