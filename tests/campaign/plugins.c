// Plugins through the command line, and tables through pc_fuzz().
#include "padcheck/fuzz.h"
#include "tests/campaign/support.h"

SCRATCH_SUITE(plugins);

#define EXAMPLE "'" LIBRARY_FOLDER "/im2col_f16.so'"

Test(plugins, one_narrow_kernel_gets_a_full_campaign) {
  json_t *summary = shell_json(
      0, "cp " EXAMPLE " . && padcheck fuzz --backend=im2col_f16.so --cases=1500 --json");
  CHECK_EQUAL(json_integer_field(json_object_get(summary, "ops"), "im2col"), 1500);
  CHECK_EQUAL(json_integer_field(summary, "declined_ops"), 0);
  CHECK_TEXT(json_dumped_field(summary, "never_reached"), "[]");
  const json_t *classes = json_object_get(summary, "classes");
  CHECK(json_integer_field(classes, "im2col: a dilation above 1") > 100);
  CHECK(!json_object_get(classes, "im2col: channels first"));
  CHECK_CONTAINS(shell(2, "padcheck fuzz --backend=im2col_f16.so --ops=pad").err, "has no kernel");
}

Test(plugins, it_never_gets_what_it_lacks) {
  CHECK_CONTAINS(shell(2, "padcheck diff \"$EXAMPLES/im2col.mlir\" --backend=" EXAMPLE).err,
                 "does not take f32");
  CHECK_CONTAINS(
      shell(2, "sed s/f32/f16/g \"$EXAMPLES/im2col.mlir\" | padcheck diff - --backend=" EXAMPLE)
          .err,
      "does not take");
}

static void check_caught(const char *mood, const char *kind, const char *detail) {
  json_t *summary = shell_json(1, fuzz_moody(mood, "--cases=40 --timeout=1"));
  CHECK_EQUAL(json_integer_field(summary, "judged"), 40);
  CHECK(json_integer_field(summary, "failures") > 3);
  const json_t *finding = json_array_get(findings_of(summary, 1), 0);
  CHECK_TEXT(json_text_field(finding, "kind"), kind);
  CHECK_CONTAINS(json_text_field(finding, "detail"), detail);
  CHECK(json_integer_field(finding, "elements") <= 8);
  const char *replay = json_text_field(finding, "replay");
  CHECK_TEXT(json_text_field(shell_json(1, text_of("MOOD=%s %s --json", mood, replay)), "kind"),
             kind);
  shell(0, replay);
}

Test(plugins, a_crash_is_a_finding) {
  check_caught("abort", "crash", "died of SIGABRT: my last words");
}
Test(plugins, a_clean_exit_is_a_crash_too) { check_caught("exit", "crash", "with code 0"); }
Test(plugins, a_hang_is_a_finding) { check_caught("hang", "hang", "did not answer within 1 s"); }
Test(plugins, an_unused_read_past_the_end_is_caught) {
  check_caught("overread", "kernel fault", "a stray access at byte 4 of the source");
}
Test(plugins, an_unused_read_before_the_start_is_caught) {
  check_caught("underread", "kernel fault", "at byte -4 of the source");
}
Test(plugins, a_write_past_the_end_is_caught) {
  check_caught("overwrite", "kernel fault", "at byte 8 of the result");
}
Test(plugins, a_write_to_an_input_is_caught) {
  check_caught("scribble", "kernel fault", "a write at byte 0 of the source");
}
Test(plugins, its_own_complaint_is_a_finding) {
  check_caught("complain", "kernel fault", "I would rather not");
}
Test(plugins, results_that_depend_on_the_address_are_caught) {
  check_caught("restless", "kernel fault", "two runs gave different results");
}

Test(plugins, what_it_declines_is_drawn_again_and_reported) {
  json_t *summary = shell_json(0, fuzz_moody("decline", "--cases=100"));
  CHECK_EQUAL(json_integer_field(summary, "judged"), 100);
  CHECK(json_integer_field(summary, "redraws") > 10);
  CHECK_CONTAINS(json_dumped_field(summary, "reasons"), "I would rather not");
}

Test(plugins, one_that_cannot_be_loaded_is_an_error) {
  CHECK_CONTAINS(shell(2, fuzz_moody("future", "")).err, "has interface version");
  CHECK_CONTAINS(shell(2, fuzz_moody("absent", "")).err, "no device today");
  CHECK_CONTAINS(shell(2, fuzz_moody("stillborn", "")).err, "while loading");
  CHECK_CONTAINS(shell(2, "padcheck fuzz --backend=./none.so").err, "cannot load the plugin");
  CHECK_CONTAINS(shell(2, "padcheck fuzz --backend='" LIBRARY_FOLDER "/libpadcheck.so'").err,
                 "does not export pc_plugin");
}

Test(plugins, one_bug_is_one_entry_and_two_are_two) {
  json_t *summary = shell_json(1, fuzz_moody("zero", "--cases=1500 --out=one"));
  CHECK(json_integer_field(json_array_get(findings_of(summary, 1), 0), "failing_cases") > 500);
  CHECK_TEXT(shell(0, "ls one | grep -c seed").out, "1\n");
  const char *both = json_dumped_field(
      shell_json(1, fuzz_moody("zero,crop", "--cases=1500 --out=two")), "findings");
  CHECK_CONTAINS(both, "\"needs\":[\"pad\",\"input padding\"]");
  CHECK_CONTAINS(both, "\"needs\":[\"pad\",\"a negative amount\"]");
  CHECK_TEXT(shell(0, "ls two | grep -c seed").out, "2\n");
}

Test(plugins, the_c_api_fuzzes_a_table_in_process) {
  pc_backend plugin;
  pc_fuzz_report report;
  CHECK_OK(pc_backend_open(LIBRARY_FOLDER "/moody.so", &plugin, &diag));
  CHECK_OK(pc_fuzz(&plugin, 1, 50, &report, &diag));
  CHECK(report.cases == 50 && report.elements > 50 && !report.text);
  setenv("MOOD", "zero", true);
  CHECK_FAILS(pc_fuzz(&plugin, 1, 50, &report, &diag), PC_WRONG, "1 of 2 elements differ");
  CHECK_CONTAINS(keep(report.text), "tensor.pad");
  CHECK_CONTAINS(report.text, "pad value");
  plugin.support.lacks = UINT64_MAX;
  CHECK_FAILS(pc_fuzz(&plugin, 1, 5, &report, &diag), PC_UNSUPPORTED, "no case could be judged");
}
