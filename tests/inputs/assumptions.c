#include "padcheck/check.h"
#include "tests/inputs/support.h"

SCRATCH_SUITE(assumptions);

Test(assumptions, rule_out_inputs_and_no_others) {
  const char *lines = all_hold("n mod 8 - 1");
  const char *reference = with_branch(lines, 0), *other = with_branch(lines, 1);
  diff_texts(0, reference, other, "--assume='dim(%t, 1) % 16 == 0'");
  diff_texts(1, reference, other, "--assume='dim(%t, 1) % 4 == 0'");
  diff_texts(0, reference, other, "--assume='dim(%arg0, 1) == 8 * %a, 1 <= %a < 9'");
  diff_texts(1, reference, other, "--assume='@g: dim(%t, 1) == 8'");
  diff_texts(0, text_of("// padcheck: assume dim(%%t, 1) mod 8 == 0\n%s", reference), other, "");
}

Test(assumptions, bisect_keeps_to_them) {
  const char *lines = all_hold("n mod 8 - 1");
  write_log(with_branch(lines, 0), with_branch(lines, 1));
  shell(0, "padcheck bisect log --assume='dim(%t, 1) % 16 == 0'");
  shell(1, "padcheck bisect log --assume='dim(%arg0, 1) % 4 == 0'");
  CHECK_CONTAINS(shell(2, "padcheck bisect log --assume='%q > 0'").err, "@f has no argument %q");
}

static pc_status diff_in_c(const char *assumption, pc_diag *reason) {
  const char *lines = all_hold("n mod 8 - 1");
  pc_program *programs[2];
  const pc_function *functions[2];
  for (int i = 0; i < 2; i++) {
    const char *text = with_branch(lines, i);
    CHECK_OK(pc_program_parse("a.mlir", text, strlen(text), &programs[i], &diag));
    CHECK_OK(pc_program_function(programs[i], NULL, &functions[i], &diag));
  }
  pc_subject subject = pc_function_subject(functions[1]);
  pc_diff_options options = {.assumptions = &assumption, .assumption_count = 1};
  pc_report report;
  pc_status status = pc_diff(functions[0], &subject, &options, &report, reason);
  pc_report_release(&report);
  pc_program_free(programs[0]);
  pc_program_free(programs[1]);
  return status;
}

Test(assumptions, the_c_api_keeps_to_them) {
  CHECK_OK(diff_in_c("dim(%t, 1) % 16 == 0", &diag));
  CHECK(diff_in_c("dim(%t, 1) % 4 == 0", &diag) == PC_WRONG);
  CHECK_FAILS(diff_in_c("%q > 0", &diag), PC_INVALID, "@f has no argument %q");
}

Test(assumptions, a_comment_is_about_one_function) {
  const char *lines = all_hold("a - 100");
  const char *pair = "%s// padcheck: assume %%a < 100\n%s";
  write_file("a.mlir",
             text_of(pair, with_branch(lines, 0), replaced(with_branch(lines, 0), "@f", "@g")));
  write_file("b.mlir",
             text_of(pair, with_branch(lines, 1), replaced(with_branch(lines, 1), "@f", "@g")));
  shell(1, "padcheck diff a.mlir b.mlir --function=f");
  shell(0, "padcheck diff a.mlir b.mlir --function=g");
}

Test(assumptions, a_bad_one_is_an_error_with_its_place) {
  const char *cases[][2] = {
      {"%q > 0", "--assume:1:1: @f has no argument %q"},
      {"dim(%t, 2) > 0", "--assume:1:5: tensor<?x?xi8> has no such dim"},
      {"%a", "--assume:1:3: expected ==, !="},
      {"%a > 1 1", "--assume:1:8: expected the end"},
      {"%a % 0 == 0", "--assume:1:4: the divisor must be positive"},
      {"dim(%t, 0) < 0", "cannot hold"},
      {"%a > 5, %a < 3", "cannot hold"},
      {"%a > %b, %b > %a", "meet all of its assumptions"},
      {"noalias(%t)", "only memrefs alias"},
  };
  write_file("a.mlir", with_branch(all_hold("a"), 0));
  for (int i = 0; i < PC_COUNT_OF(cases); i++)
    CHECK_CONTAINS(shell(2, text_of("padcheck diff a.mlir a.mlir --assume='%s'", cases[i][0])).err,
                   cases[i][1]);
  write_file("a.mlir", text_of("\n// padcheck: assume %%q > 0\n%s", with_branch(all_hold("a"), 0)));
  CHECK_CONTAINS(shell(2, "padcheck diff a.mlir a.mlir").err, "a.mlir:2:21: @f has no argument %q");
}

Test(assumptions, a_golden_set_keeps_to_them) {
  write_file("a.mlir",
             "// padcheck: assume dim(%x, 0) % 7 == 0\n"
             "func.func @f(%x: tensor<?xi8>) -> tensor<?xi8> { return %x : tensor<?xi8> }");
  shell(0, "padcheck golden make set a.mlir --assume='dim(%x, 0) < 14'");
  CHECK_TEXT(shell(0, "grep -aho \"'shape': ([0-9]*\" set/*/input0.npy | sort -u").out,
             "'shape': (7\n");
}
