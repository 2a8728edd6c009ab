// padcheck fuzz, on kernels that are right. tests/fuzz has the wrong ones.
#include "tests/support/shell.h"

SCRATCH_SUITE(fuzz);

Test(fuzz, a_clean_run_judges_every_case_and_saves_nothing) {
  json_t *summary = shell_json(0, "padcheck fuzz --backend=sim --cases=1000 --json");
  CHECK_EQUAL(json_integer_field(summary, "cases"), 1000);
  CHECK_EQUAL(json_integer_field(summary, "judged"), 1000);
  CHECK_EQUAL(json_integer_field(summary, "declined_ops"), 0);
  CHECK(json_integer_field(summary, "elements") / 1000 >= 1000);
  CHECK(json_real_value(json_object_get(summary, "seconds")) > 0);
  CHECK_TEXT(json_dumped_field(summary, "findings"), "[]");
  CHECK(!file_exists("padcheck-findings"));
  static const char *const counts[] = {"ops", "passes"};
  for (int i = 0; i < PC_COUNT_OF(counts); i++) {
    json_t *by_name = json_object_get(summary, counts[i]), *count;
    const char *name;
    CHECK(json_object_size(by_name) >= 4);
    json_object_foreach (by_name, name, count)
      CHECK_THAT(json_integer_value(count) > 0, "no case had %s", name);
  }
}

Test(fuzz, ops_choose_what_is_generated) {
  json_t *summary = shell_json(0, "padcheck fuzz --backend=sim --ops=transfer --cases=33 --json");
  CHECK_TEXT(json_dumped_field(summary, "ops"),
             "{\"conv\":0,\"im2col\":0,\"pad\":0,\"transfer\":33}");
}

Test(fuzz, a_time_limit_ends_the_run_with_a_summary_and_no_progress_line) {
  output printed = shell(0, "padcheck fuzz --backend=sim --time=1");
  CHECK_CONTAINS(printed.out, "findings   0\n");
  CHECK(!strchr(printed.err, '\r'));
}

Test(fuzz, an_interrupted_run_is_no_pass) {
  // The command signals the padcheck that started it.
  CHECK_CONTAINS(shell(2, "padcheck fuzz --cases=1 --opt='kill -TERM $PPID; sleep 60'").err,
                 "interrupted");
}
