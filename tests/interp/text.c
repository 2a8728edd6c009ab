// Program text: printing and reading it back, and how errors in it are shown.
#include "tests/support/programs.h"

SUITE(text);

static void check_round_trip(const pc_case *generated, pc_syntax_form form,
                             const pc_tensors *expected) {
  const char *text = program_text(generated->program, form);
  pc_program *parsed = parse_program(text);
  CHECK_TEXT(program_text(parsed, form), text);
  pc_tensors actual = run_function(main_function(parsed), NULL, &generated->inputs, NULL);
  check_same_tensors(&actual, expected);
  pc_tensors_release(&actual);
  pc_program_free(parsed);
}

Test(text, generated_programs_keep_their_text_and_meaning_in_both_syntaxes) {
  for (int i = 0; i < 600; i++) {
    pc_case generated = generate_case(1, i, PC_ALL_FAMILIES, (pc_audience)(i % 3));
    pc_tensors expected = run_function(generated.function, NULL, &generated.inputs, NULL);
    check_round_trip(&generated, PC_CUSTOM_SYNTAX, &expected);
    check_round_trip(&generated, PC_GENERIC_SYNTAX, &expected);
    pc_tensors_release(&expected);
    pc_case_release(&generated);
  }
}

Test(text, the_generic_syntax_quotes_every_op) {
  pc_program *program = parse_program(file_text(SOURCE_FOLDER "/examples/im2col.mlir"));
  const char *text = program_text(program, PC_GENERIC_SYNTAX);
  CHECK_CONTAINS(text, "\"iree_linalg_ext.im2col\"(");
  CHECK_CONTAINS(text, "operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0, 0, 1>");
  CHECK_CONTAINS(text, "\"func.return\"(");
  pc_program_free(program);
}

// Also looks the function up, so that an unsupported one is an error.
static pc_status parse_bytes(const char *text, size_t length) {
  pc_program *program;
  const pc_function *function;
  pc_status status = pc_program_parse("in.mlir", text, length, &program, &diag);
  CHECK_EQUAL(program != NULL, status == PC_OK);
  if (status == PC_OK)
    status = pc_program_function(program, NULL, &function, &diag);
  pc_program_free(program);
  return status;
}

static pc_status parse(const char *text) { return parse_bytes(text, strlen(text)); }

Test(text, an_error_shows_its_place_its_line_and_a_caret) {
  const char *text = "func.func @main() {\n  %0 = arith.addi %a, %a : i8\n}\n";
  const char *message = "in.mlir:2:19: %a is not defined here\n"
                        "  %0 = arith.addi %a, %a : i8\n"
                        "                  ^";
  const char *const spellings[] = {text, replaced(text, "\n", "\r\n"), replaced(text, "  ", "\t\t"),
                                   text_of("\xEF\xBB\xBF%s", text)};
  for (int i = 0; i < PC_COUNT_OF(spellings); i++) {
    CHECK_EQUAL(parse(spellings[i]), PC_INVALID);
    CHECK_TEXT(diag.message, message);
    CHECK(diag.line == 2 && diag.column == 19);
  }
}

static void check_caret_is_under(const char *word) {
  const char *caret_line = strrchr(diag.message, '\n') + 1;
  const char *source_line = strchr(diag.message, '\n') + 1;
  CHECK_TEXT(caret_line + strspn(caret_line, " "), "^");
  for (size_t column = strspn(caret_line, " "); column > 0; source_line++)
    column -= (source_line[1] & 0xC0) != 0x80;
  CHECK_THAT(!strncmp(source_line, word, strlen(word)), "%s", diag.message);
}

Test(text, the_caret_holds_on_a_long_line_and_after_wide_characters) {
  CHECK_EQUAL(parse(text_of("func.func @main() {%5000s oops %5000s}", "", "")), PC_INVALID);
  check_caret_is_under("oops");
  CHECK_EQUAL(parse("func.func @\"größe\"() { oops }"), PC_INVALID);
  check_caret_is_under("oops");
}

Test(text, what_is_not_a_program_is_refused_with_the_reason) {
  CHECK_FAILS(parse(""), PC_INVALID, "in.mlir has no function");
  CHECK_FAILS(parse("// only a comment"), PC_INVALID, "has no function");
  CHECK_FAILS(parse_bytes("\xFF\xFE"
                          "f\0u\0",
                          6),
              PC_INVALID, "UTF-16");
  CHECK_FAILS(parse("func.func @main() {"), PC_INVALID, "the text ends");
  CHECK_FAILS(parse("func.func @main()"), PC_INVALID, "the text ends");
  CHECK_FAILS(parse("func.func @main(i32)"), PC_UNSUPPORTED, "only declared");
  CHECK_FAILS(parse("func.func @\"main() {\n return\n}"), PC_INVALID, "does not end on its line");
}

Test(text, deep_nesting_meets_a_limit_and_not_the_end_of_the_stack) {
  static const char *const starts[][2] = {{"#a = ", "["},
                                          {"#a = affine_map<(d0) -> (", "("},
                                          {"#a = affine_map<(d0) -> (", "d0 + "},
                                          {"!a = ", "tensor<"},
                                          {"", "module {"},
                                          {"func.func @f(%c: i1) {", "scf.if %c {"}};
  for (int i = 0; i < PC_COUNT_OF(starts); i++) {
    const char *nest = starts[i][1];
    for (int doubling = 0; doubling < 16; doubling++)
      nest = text_of("%s%s", nest, nest);
    test_subject = starts[i][1];
    CHECK_FAILS(parse(text_of("%s%s", starts[i][0], nest)), PC_LIMIT, "past the limit");
  }
}

Test(text, a_program_that_is_cut_short_is_never_accepted) {
  for (int i = 0; i < 8; i++) {
    pc_case generated = generate_case(2, i, 1U << i % (PC_FAMILY_CONV + 1), PC_FOR_PASSES);
    const char *text =
        program_text(generated.program, i < 4 ? PC_CUSTOM_SYNTAX : PC_GENERIC_SYNTAX);
    test_subject = text;
    for (size_t length = 0; text + length <= strrchr(text, '}'); length++)
      CHECK_THAT(parse_bytes(text, length) != PC_OK, "the first %zu bytes are accepted", length);
    pc_case_release(&generated);
  }
}

// The sanitizers judge the parser's own accesses here.
Test(text, a_damaged_program_is_refused_or_prints_as_something_that_parses) {
  static const char bytes[] = "0129-?%#!@^x,:=<>()[]{}\" \n";
  int refused = 0, accepted = 0;
  for (int i = 0; i < 100; i++) {
    pc_case generated = generate_case(3, i, PC_ALL_FAMILIES, PC_FOR_PASSES);
    const char *original = program_text(generated.program, (pc_syntax_form)(i % 2));
    pc_random random = pc_random_for(3, (uint64_t)i);
    for (int attempt = 0; attempt < 60; attempt++) {
      char *text = text_of("%s", original);
      int place = pc_below(&random, (int)strlen(text));
      text[place] = bytes[pc_below(&random, (int)strlen(bytes))];
      if (parse(text) != PC_OK) {
        refused++;
        continue;
      }
      accepted++;
      pc_program *program = parse_program(text);
      CHECK_OK(parse(program_text(program, PC_CUSTOM_SYNTAX)));
      pc_program_free(program);
    }
    pc_case_release(&generated);
  }
  CHECK(refused > 3000 && accepted > 100);
}

Test(text, a_comment_ends_at_a_carriage_return) {
  pc_program *program = parse_program("// Old line ends.\rfunc.func @main() {\r  return\r}\r");
  CHECK_EQUAL(program->function_count, 1);
  pc_program_free(program);
}

Test(text, a_file_may_end_anywhere) {
  pc_program *program = parse_program(file_text(SOURCE_FOLDER "/examples/im2col.mlir"));
  const char *forms[] = {
      text_of("module {\n%s}", program_text(program, PC_CUSTOM_SYNTAX)),
      text_of("\"builtin.module\"() ({\n%s})", program_text(program, PC_GENERIC_SYNTAX))};
  for (int i = 0; i < PC_COUNT_OF(forms); i++)
    for (int length = i ? (int)strlen("\"builtin.module\"() (") : 1; forms[i][length]; length++)
      CHECK_EQUAL(parse(text_of("%.*s", length, forms[i])), PC_INVALID);
  pc_program_free(program);
}
