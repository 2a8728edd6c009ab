// padcheck bisect, on logs that no compiler wrote. tests/peers has real ones.
#include "tests/cli/masked_read.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(bisect);

static const char *unknown(void) { return replaced(masked_read, "vector.create_mask", "odd.op"); }

static const char *adder(const char *header, int addend) {
  return text_of("func.func %s(%%x: i32) -> i32 {\n"
                 "  %%c = arith.constant %d : i32\n"
                 "  %%y = arith.addi %%x, %%c : i32\n"
                 "  return %%y : i32\n}\n",
                 header, addend);
}

static const char *dump(const char *banner, const char *text) {
  return text_of("// -----// IR Dump %s //----- //\n%s\n", banner, text);
}

static json_t *bisect_log(int exit_code, const char *log) {
  write_file("log", log);
  return shell_json(exit_code, "padcheck bisect log --json");
}

// The log has the first text before the pass p1, and the others after p1, p2...
#define LOG(...) log_of((const char *[]){__VA_ARGS__, NULL})
static const char *log_of(const char *const *texts) {
  const char *log = dump("Before p1", texts[0]);
  for (int i = 1; texts[i]; i++)
    log = text_of("%s%s", log, dump(text_of("After p%d", i), texts[i]));
  return log;
}

Test(bisect, names_the_first_wrong_pass_even_if_a_later_one_hides_it) {
  const char *poison = replaced(masked_read, "arith.constant -1.0", "ub.poison"),
             *promise = replaced(masked_read, "%mask :", "%mask {in_bounds = [true]} :");
  json_t *object = bisect_log(1, LOG(poison, masked_read, promise, masked_read));
  CHECK_TEXT(json_text_field(object, "pass"), "p2");
  CHECK_EQUAL(json_integer_field(json_object_get(object, "first_wrong"), "line"), 19);
  CHECK_CONTAINS(json_text_field(object, "detail"), "log:24:");
  CHECK_EQUAL(json_integer_field(bisect_log(0, LOG(poison, masked_read)), "judged"), 1);
}

Test(bisect, explains_the_first_wrong_pass) {
  json_t *object = bisect_log(1, LOG(masked_read, masked_read, without_mask()));
  CHECK_CONTAINS(json_dumped_field(object, "explanation"), "mask_ignored");
  CHECK_CONTAINS(shell(1, "padcheck bisect log").out, "masked off in vector.transfer_read");
}

Test(bisect, does_not_pass_a_log_with_a_pass_that_it_cannot_judge) {
  bisect_log(2, "");
  bisect_log(2, LOG(masked_read));
  bisect_log(2, LOG(masked_read, masked_read, unknown()));
  bisect_log(2, LOG(unknown(), masked_read, masked_read));
  CHECK_EQUAL(
      json_integer_field(bisect_log(0, LOG(masked_read, unknown(), masked_read)), "unreadable"), 1);
  bisect_log(0, LOG(unknown(), unknown()));
  const char *whole = LOG(masked_read, masked_read);
  CHECK_CONTAINS(
      json_text_field(bisect_log(2, replaced(whole, "Before p1", "After p0")), "message"),
      "no dump of @main before p0");
  bisect_log(2, text_of("%s%s", whole, dump("Before p2", masked_read)));
  bisect_log(2, text_of("%s%s", whole, dump("After p2", text_of("%.120s", masked_read))));
}

Test(bisect, blames_a_pass_for_invalid_ir_or_a_dropped_function) {
  const char *invalid = replaced(masked_read, "-> vector<4xf32>", "-> vector<5xf32>");
  CHECK_TEXT(json_text_field(bisect_log(1, LOG(masked_read, invalid)), "kind"), "invalid output");
  const char *one = text_of("module {\n  %s}", replaced(adder("@f", 1), "\n}", "\n  }"));
  const char *two = replaced(one, "module {\n",
                             text_of("module {\n  %s", replaced(adder("@g", 2), "\n}", "\n  }")));
  json_t *object = bisect_log(1, LOG(two, two, one));
  CHECK_TEXT(json_text_field(object, "pass"), "p2");
  CHECK_CONTAINS(json_text_field(object, "detail"), "drops the public function @g");
  bisect_log(1, LOG(one, "module {\n}"));
  bisect_log(0, LOG(replaced(two, "@g", "private @g"), one));
}

Test(bisect, does_not_take_two_functions_for_one_without_dumps_before_the_passes) {
  const char *log = "";
  for (int i = 0; i < 4; i++)
    log = text_of("%s%s", log, dump(i % 2 ? "After sccp" : "After cse", adder("@f", i / 2)));
  bisect_log(2, log);
  CHECK_CONTAINS(shell(2, "padcheck bisect log").out, "may be a namesake");
}

Test(bisect, does_not_guess_when_threads_mix_namesakes) {
  const char *before =
      text_of("%s%s", dump("Before cse", adder("@f", 1)), dump("Before cse", adder("@f", 2)));
  const char *log = text_of("%s%s%s", before, dump("After cse", adder("@f", 1)),
                            dump("After cse", adder("@f", 2)));
  bisect_log(0, log);
  log = text_of("%s%s", before, replaced(log + strlen(before), "%x, %c", "%c, %x"));
  CHECK_CONTAINS(json_text_field(bisect_log(2, log), "message"), "--mlir-disable-threading");
}

Test(bisect, finds_the_wrong_one_among_many_callees) {
  enum { COUNT = 100, WRONG = 71 };
  const char *caller = "func.func @main(%v0: i32) -> i32 {\n", *log = "";
  for (int i = 0; i < COUNT; i++) {
    caller = text_of("%s  %%v%d = call @g%d(%%v%d) : (i32) -> i32\n", caller, i + 1, i, i);
    const char *header = text_of("private @g%d", i);
    log = text_of("%s%s%s", log, dump("Before cse", adder(header, i)),
                  dump("After cse", replaced(adder(header, i + (i == WRONG)), "%x, %c", "%c, %x")));
  }
  caller = text_of("%s  return %%v%d : i32\n}\n", caller, COUNT);
  log = text_of("%s%s%s", dump("Before cse", caller), dump("After cse", caller), log);
  json_t *object = bisect_log(1, log);
  CHECK_TEXT(json_text_field(object, "function"), "main");
  CHECK_EQUAL(json_integer_field(json_object_get(object, "first_wrong"), "dump"), 2 * WRONG + 4);
  CHECK(json_integer_field(object, "judged") < 20);
  object = bisect_log(1, replaced(log, "private ", ""));
  CHECK_EQUAL(json_array_size(json_object_get(object, "functions")), COUNT + 1);
}

Test(bisect, reads_a_log_as_a_ci_system_saves_it) {
  static const char *const filters[] = {
      "sed 's/^/2027-01-02T10:11:12.1234567Z /; s/ $//; s/$/\\r/'",
      "awk '{ printf \"build\\tRun it\\t2027-01-02T10:11:%02d.1Z %s\\n\", NR, $0 }'",
      "awk '{ printf \"[%4d.25] %s\\n\", NR * 9, $0 }'",
      "awk '{ print (NR < 12 ? \"Jan 31\" : \"Feb  1\") \" 23:59:59 \" $0 }'",
      "sed 's/^/#12 3.456 /'",
      "sed 's/^/\\x1b_bk;t=17\\a\\x1b[1;31m/; s/$/\\x1b[0m\\x1b[K/'",
      "sed '1s/^/\\xef\\xbb\\xbf/'",
      "tr '\\n' '\\r'"};
  const char *log = LOG(masked_read, masked_read, without_mask());
  bisect_log(1, log);
  const char *plain = shell(1, "padcheck bisect - < log").out;
  for (int i = 0; i < PC_COUNT_OF(filters); i++)
    CHECK_TEXT(shell(1, text_of("%s < log | padcheck bisect -", filters[i])).out, plain);
}
