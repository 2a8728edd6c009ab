// Program text as editors, shells and other printers leave it.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(program_text);

static const char program[] = "// Größe, 大小\n"
                              "func.func @refused() {\n"
                              "  some.op\n"
                              "}\n"
                              "util.global @counter : i32\n"
                              "func.func @\"größe\"() -> tensor<2xi8> {\n"
                              "  %0 = arith.constant {note = \"é \\\" //\"} dense_resource<r> : "
                              "tensor<2xi8>\n"
                              "  return %0 : tensor<2xi8>\n"
                              "}\n"
                              "{-#\n"
                              "  dialect_resources: {builtin: {r: \"0x010000000102\"}}\n"
                              "#-}\n";

static output run(int exit_code, const char *text) {
  write_file("p.mlir", text);
  return shell(exit_code, "padcheck run p.mlir --function=größe");
}

Test(program_text, line_ends_tabs_a_bom_and_escapes_change_nothing) {
  const char *const spellings[] = {program,
                                   replaced(program, "\n", "\r\n"),
                                   replaced(program, "\n", "\r"),
                                   replaced(program, "  ", "\t"),
                                   text_of("\xEF\xBB\xBF%s", program),
                                   replaced(program, "ö", "\\C3\\B6"),
                                   replaced(program, "Größe", "Gr\xF6\xDF")};
  for (int i = 0; i < PC_COUNT_OF(spellings); i++)
    CHECK_TEXT(run(0, spellings[i]).out, "2xi8=1 2\n");
}

Test(program_text, a_resource_belongs_to_its_own_module) {
  const char *other = replaced(replaced(program, "0102", "0304"), "größe", "other");
  CHECK_TEXT(run(0, text_of("%s// -----\n%s", other, program)).out, "2xi8=1 2\n");
  int length = (int)(strstr(program, "{-#") - program);
  CHECK_CONTAINS(run(2, text_of("%.*s// -----\n%s", length, program, other)).err,
                 "is not in this file");
}

Test(program_text, a_call_goes_to_the_function_on_its_own_side_of_a_split) {
  const char *helper =
      "func.func @helper() -> i8 {\n  %0 = arith.constant 1 : i8\n  return %0 : i8\n}\n\n";
  const char *caller =
      "func.func @\"größe\"() -> i8 {\n  %0 = call @helper() : () -> i8\n  return %0 : i8\n}\n";
  CHECK_TEXT(run(0, text_of("%s// -----\n\n// A note.\n%s%s", helper, caller,
                            replaced(helper, "1 :", "2 :")))
                 .out,
             "i8=2\n");
  CHECK_TEXT(run(0, text_of("%s// -----\n%s", helper, caller)).out, "i8=1\n");
  CHECK_CONTAINS(run(2, text_of("%s// -----\n%s// -----\n%s", helper, helper, caller)).err,
                 "there is no function @helper");
}

Test(program_text, other_encodings_are_refused_by_name) {
  write_file("p.mlir", program);
  CHECK_CONTAINS(shell(2, "iconv -f UTF-8 -t UTF-16 p.mlir | padcheck verify -").err, "UTF-16");
  CHECK_CONTAINS(run(2, replaced(program, "return", "\x1B[1mreturn")).err, "colour code");
}

Test(program_text, pretty_locations_are_passed_over) {
  CHECK_TEXT(run(0, "#loc2 = /a/b.mlir:6:14\n"
                    "func.func @\"größe\"() -> i8 {\n"
                    "  %0 = arith.constant {name = \"a b.py:1:2 \"} 1 : i8 <stdin>:2:8\n"
                    "  %1 = arith.addi %0, %0 : i8 [a.py:1:2, \"n\"(c.py:3:4 to 5:6)]\n"
                    " at \"caller\"\n"
                    "  %2 = arith.addi %1, %0 : i8 [unknown]\n"
                    "  %3 = arith.addi %2, %0 : i8 \"name\"\n"
                    "  return %3 : i8 #loc3\n"
                    "} b.mlir:6:1\n"
                    "#loc3 = <\"m\">[#loc2]\n")
                 .out,
             "i8=4\n");
}

Test(program_text, a_function_is_found_among_ops_that_go_on_over_several_lines) {
  write_file(
      "p.mlir",
      "hal.executable.source public @source {\n"
      "  hal.executable.export public @main ordinal(0)\n"
      "      layout(#hal.pipeline.layout<bindings = []>)\n"
      "      count(%device: !hal.device) -> index {\n"
      "    hal.return %device : index\n"
      "  } attributes {targets = [\n"
      "    #some.target<\"a\">]}\n"
      "  some.op\n"
      "    @name,\n"
      "    #some.attribute<1>\n"
      "  builtin.module {\n"
      "    func.func @refused() { some.op } func.func @main(%a: i8) -> i8 { return %a : i8 }\n"
      "  }\n"
      "}\n"
      "func.func private @declared()\n");
  CHECK_TEXT(shell(0, "padcheck run p.mlir --input=3").out, "i8=3\n");
}
