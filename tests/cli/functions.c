// padcheck diff on files of several functions, and with --opt.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(functions);

static const char *adder(const char *header, int addend) {
  return text_of("func.func %s(%%x: i32) -> i32 {\n"
                 "  %%c = arith.constant %d : i32\n"
                 "  %%y = arith.addi %%x, %%c : i32\n"
                 "  return %%y : i32\n}\n",
                 header, addend);
}

// "main agrees, f wrong"
static const char *rows_of(const json_t *report) {
  const json_t *rows = json_object_get(report, "functions");
  const char *text = "";
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    const char *name = json_string_value(json_object_get(row, "function"));
    text = text_of("%s%s%s %s", text, i ? ", " : "", name ? name : "chunk",
                   json_text_field(row, "result"));
  }
  return text;
}

static json_t *diff(int exit_code, const char *first, const char *second, const char *options) {
  write_file("a.mlir", first);
  write_file("b.mlir", second);
  return shell_json(exit_code, text_of("padcheck diff a.mlir b.mlir --json %s", options));
}

Test(functions, each_public_one_is_compared) {
  const char *both = text_of("%s%s", adder("@main", 1), adder("@f", 2));
  const char *wrong = replaced(both, "constant 2", "constant 3");
  json_t *report = diff(1, both, wrong, "");
  CHECK_TEXT(rows_of(report), "main agrees, f wrong");
  CHECK_TEXT(json_text_field(report, "function"), "f");
  CHECK_TEXT(json_text_field(report, "kind"), "wrong value");
  CHECK_CONTAINS(shell(1, "padcheck diff a.mlir b.mlir").out, "    6  wrong       @f: wrong value");
  CHECK_TEXT(rows_of(diff(0, both, wrong, "--function=main")), "main agrees");
  CHECK_TEXT(rows_of(diff(1, both, wrong, "--input=5")), "main agrees, f wrong");
  CHECK_TEXT(rows_of(diff(2, both, replaced(both, "arith.constant 2", "mystery.op 2"), "")),
             "main agrees, f not judged");
}

Test(functions, a_missing_one_is_a_failure) {
  const char *both = text_of("%s%s", adder("@main", 1), adder("@f", 2));
  CHECK_CONTAINS(json_text_field(diff(1, both, adder("@main", 1), ""), "detail"), "@f is missing");
  diff(1, both, text_of("%sfunc.func private @f(i32) -> i32\n", adder("@main", 1)), "");
  diff(1, adder("@f", 2), "module {\n}\n", "");
  diff(2, adder("@f", 2), "", "");
  diff(2, adder("@f", 2), replaced(adder("@f", 2), "func.func", "llvm.func"), "");
}

Test(functions, a_private_one_is_judged_through_its_callers) {
  static const char caller[] = "func.func @main(%x: i32) -> i32 {\n"
                               "  %one = arith.constant 1 : i32\n"
                               "  %y = call @g(%one) : (i32) -> i32\n"
                               "  return %y : i32\n}\n";
  const char *first = text_of("%s%s", caller, adder("private @g", 4));
  const char *specialized =
      replaced(replaced(first, "addi %x,", "ori %c,"), "constant 4", "constant 5");
  CHECK_TEXT(rows_of(diff(0, first, specialized, "")), "main agrees");
  CHECK_TEXT(rows_of(diff(1, first, specialized, "--function=g")), "g wrong");
  CHECK_TEXT(rows_of(diff(1, first, replaced(first, "constant 4", "constant 5"), "")),
             "main wrong");
  CHECK_TEXT(rows_of(diff(0, text_of("%s%s", first, adder("private @dead", 1)), first, "")),
             "main agrees, dead skipped");
  const char *only_private = text_of("%s%s", adder("private @f", 1), adder("private @g", 2));
  CHECK_TEXT(rows_of(diff(1, only_private, replaced(only_private, "constant 2", "constant 3"), "")),
             "f agrees, g wrong");
}

Test(functions, namesakes_are_told_apart_by_their_modules) {
  const char *a = text_of("module @a {\n%s}\n", adder("@f", 1)),
             *b = text_of("module @b {\n%s}\n", adder("@f", 2));
  diff(0, text_of("%s%s", a, b), text_of("module {\n%s%s}\n", b, a), "");
  json_t *report = diff(1, text_of("%s%s", a, b), b, "");
  CHECK_TEXT(rows_of(report), "f wrong, f agrees");
  CHECK_TEXT(json_text_field(json_array_get(json_object_get(report, "functions"), 0), "symbol"),
             "@a::@f");
  const char *chunks = text_of("%s// -----\n%s", adder("@f", 1), adder("@f", 2));
  CHECK_TEXT(rows_of(diff(1, chunks, replaced(chunks, "constant 2", "constant 1"), "")),
             "f agrees, f wrong");
}

Test(functions, a_command_is_run_on_each_chunk) {
  const char *text = "// RUN: tool %s | FileCheck %s\n";
  for (int i = 0; i < 6; i++)
    text = text_of("%s%s%s", text, i ? "// -----\n" : "", adder("@f", 10 + i));
  write_file("test.mlir",
             text_of("%s// -----\n%s", text, replaced(adder("@g", 9), "i32\n}", "f32\n}")));
  write_file("tool.sh",
             "in=$(cat)\n"
             "case $in in *' 13 '*) exit 1;; *' 14 '*) kill -SEGV $$;; esac\n"
             "echo \"$in\" | sed '/ 10 /,$s/%x, %c/%c, %x/; s/ 11 / 7 /; / 15 /,$s/addi/odd/'\n");
  json_t *report =
      shell_json(1, "padcheck diff test.mlir --opt='sh tool.sh' --json --junit=out.xml");
  CHECK_TEXT(rows_of(report), "f agrees, f wrong, f unchanged, chunk refused, chunk wrong, "
                              "f not judged, chunk not judged");
  const json_t *rows = json_object_get(report, "functions");
  CHECK_EQUAL(json_integer_field(json_array_get(rows, 1), "line"), 8);
  CHECK_CONTAINS(json_text_field(json_array_get(rows, 6), "message"), "test.mlir:41:");
  CHECK_CONTAINS(file_text("out.xml"), "tests=\"7\" failures=\"2\" errors=\"3\"");

  shell(2, "padcheck diff test.mlir --opt=cat --function=absent --junit=out.xml");
  CHECK_CONTAINS(file_text("out.xml"), "errors=\"1\"");
  shell(0, "padcheck diff test.mlir --opt=cat --function=@f");
}
