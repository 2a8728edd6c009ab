// Kernels that read what they never wrote, or that fail in only some runs.
#include "padcheck/fuzz.h"
#include "tests/campaign/support.h"

SCRATCH_SUITE(stale_memory);

Test(stale_memory, the_heap_and_the_stack_are_dirty) {
  static const char *const moods[] = {"heap", "heap,small", "heap,maximum", "stack"};
  // A sanitizer has a heap of its own.
  for (int i = IS_SANITIZED ? 3 : 0; i < PC_COUNT_OF(moods); i++) {
    json_t *summary = shell_json(1, fuzz_summing(moods[i], "--cases=20 --shrink=0"));
    CHECK_THAT(json_integer_field(summary, "failures") >= 18, "%s", moods[i]);
  }
}

Test(stale_memory, the_second_run_is_judged_too) {
  json_t *finding = first_finding(fuzz_summing("second", "--cases=5"));
  CHECK_CONTAINS(json_text_field(finding, "detail"), "in the second of two runs: 1 of 1 elements");
  shell(1, text_of("MOOD=second %s", json_text_field(finding, "replay")));
}

Test(stale_memory, a_failure_in_some_runs_is_shrunk_and_labelled) {
  json_t *finding = first_finding(fuzz_summing("sometimes", "--cases=40 --out=known"));
  int64_t failed = json_integer_field(finding, "failed_runs");
  CHECK_EQUAL(json_integer_field(finding, "runs"), 33);
  CHECK(failed > 2 && failed < 20);
  // It needs two filters.
  CHECK_EQUAL(json_integer_field(finding, "elements"), 2);
  CHECK_CONTAINS(shell(1, "padcheck report known").out, "intermittent: it failed in ");
  CHECK_CONTAINS(shell(0, fuzz_summing("sometimes", "--cases=1 --known=known")).out, "still fails");
  CHECK(!json_object_get(first_finding(fuzz_summing("second", "--cases=5")), "runs"));
}

// With one run for each draft, nearly every case would keep something that the bug does not need.
Test(stale_memory, chance_does_not_end_the_shrinking_early) {
  int minimal = 0;
  for (int seed = 1; seed <= 8; seed++) {
    const char *options = text_of("--max-failures=1 --seed=%d --out=%d", seed, seed);
    json_t *finding = first_finding(fuzz_summing("sometimes", options));
    minimal += strcmp(json_dumped_field(finding, "needs"), "[\"conv\"]") == 0;
  }
  CHECK_THAT(minimal >= 6, "%d of 8", minimal);
}

Test(stale_memory, a_failure_that_never_comes_back_is_still_saved) {
  json_t *finding = first_finding(fuzz_summing("once", "--cases=40"));
  CHECK_EQUAL(json_integer_field(finding, "failed_runs"), 1);
  CHECK_CONTAINS(json_text_field(finding, "note"), "did not fail again");
  CHECK(file_exists(text_of("%s/input0.npy", json_text_field(finding, "folder"))));
}

Test(stale_memory, what_is_kept_from_an_earlier_call_shows_within_one_case) {
  json_t *finding = first_finding(fuzz_summing("cached", "--cases=1"));
  CHECK(json_integer_field(finding, "elements") == 1 && !json_object_get(finding, "runs"));
  shell(1, text_of("MOOD=cached %s", json_text_field(finding, "replay")));

  // In this process: on the calling thread, and on one of its own.
  setenv("MOOD", "cached", true);
  pc_backend table;
  CHECK_OK(pc_backend_open(LIBRARY_FOLDER "/summing.so", &table, &diag));
  pc_subject subject = pc_backend_subject(&table, NULL);
  pc_report report;
  CHECK_EQUAL(pc_fuzz_subject(&subject, &(pc_fuzz_options){.seed = 1}, 20, &report, &diag),
              PC_WRONG);
  CHECK(!strstr(report.text, "intermittent"));
  pc_report_release(&report);
  pc_campaign_options options = {.backend = &table, .cases = 1, .elements = 30};
  CHECK_EQUAL(pc_fuzz_campaign(&options, &report, &diag), PC_WRONG);
  CHECK(!strstr(report.text, "intermittent"));
  pc_report_release(&report);
}

// A draft without the dilation fails too, but only after one that has it.
Test(stale_memory, shrinking_does_not_lean_on_what_an_earlier_draft_left) {
  const char *fault = "TILED_FAULT=CACHED_TAPS TILED_FACE=conv";
  json_t *finding = first_finding(text_of("%s padcheck fuzz --backend='" LIBRARY_FOLDER
                                          "/tiled.so' --max-failures=1 --jobs=1 --json",
                                          fault));
  CHECK_CONTAINS(json_dumped_field(finding, "needs"), "a dilation");
  shell(1, text_of("%s %s", fault, json_text_field(finding, "replay")));
}
