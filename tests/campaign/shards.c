// Shards, interruptions and reports.
#include "tests/campaign/support.h"

SCRATCH_SUITE(shards);

// Without what may differ: the time, and where the findings lie.
static json_t *essence(json_t *summary) {
  CHECK(json_object_del(summary, "seconds") == 0);
  const json_t *findings = json_object_get(summary, "findings");
  CHECK((json_array_size(findings) > 0) == (json_integer_field(summary, "failures") > 0));
  for (size_t i = 0; i < json_array_size(findings); i++) {
    json_t *finding = json_array_get(findings, i),
           *places[] = {finding, json_object_get(finding, "original")};
    for (int j = 0; j < 2; j++) {
      CHECK(file_exists(text_of("%s/case.mlir", json_text_field(places[j], "folder"))));
      CHECK(json_object_del(places[j], "folder") == 0 && json_object_del(places[j], "replay") == 0);
    }
  }
  return summary;
}

static void check_same(json_t *actual, const json_t *expected) {
  const char *name;
  json_t *value;
  CHECK_EQUAL(json_object_size(essence(actual)), json_object_size(expected));
  json_object_foreach (actual, name, value)
    CHECK_THAT(json_equal(value, json_object_get(expected, name)), "%s is\n%s\nand not\n%s", name,
               json_dumped_field(actual, name), json_dumped_field(expected, name));
}

static void check_shards(int exit_code, const char *command, int first_shard) {
  json_t *whole = essence(shell_json(exit_code, text_of("%s --out=whole", command)));
  for (int i = first_shard; i < first_shard + 4; i++)
    shell(0, text_of("%s --shard=%d/4 --jobs=%d --out=made/%d; test $? -lt 2", command, i,
                     1 + i % 3, i));
  shell(0, "mv made moved");
  check_same(shell_json(exit_code, "padcheck report moved --json"), whole);
  check_same(shell_json(exit_code, "padcheck report moved/* moved/2 --json"), whole);
}

Test(shards, four_merged_equal_one_run_with_findings) {
  check_shards(1, fuzz_moody("zero,crop", "--cases=1001"), 0);
}
Test(shards, four_merged_equal_one_clean_run) {
  check_shards(0, "padcheck fuzz --backend=sim --cases=203 --elements=100 --json", 1);
}
Test(shards, four_merged_equal_one_run_of_a_command) {
  check_shards(1, "padcheck fuzz --ops=pad --cases=50 --shrink=20 --opt='sed s/-77/-78/' --json",
               1);
}

Test(shards, a_report_names_what_is_missing_and_is_no_pass) {
  shell(0, fuzz_moody("", "--cases=40 --shard=1/3 --out=a"));
  shell(0, fuzz_moody("", "--cases=40 --shard=3/3 --out=a"));
  output printed = shell(2, "padcheck report a never-made --junit=out.xml");
  CHECK_CONTAINS(printed.out, "shard 2/3 is missing");
  CHECK_CONTAINS(printed.err, "no campaign record in never-made");
  CHECK_CONTAINS(shell(0, "cat out.xml").out, "<error message=\"shard 2/3 is missing\">");
  CHECK_TEXT(json_dumped_field(shell_json(2, "padcheck report a --json"), "missing_shards"), "[2]");

  shell(1, fuzz_moody("zero", "--cases=40 --shard=2/3 --out='b <&>'"));
  shell(1, "padcheck report a b* --junit=out.xml");
  CHECK_CONTAINS(shell(0, "cat out.xml").out, "tests=\"1\" failures=\"1\" errors=\"0\"");
  CHECK_CONTAINS(shell(0, "cat out.xml").out, "b &lt;&amp;&gt;/seed-1-case-");
}

Test(shards, a_report_refuses_what_does_not_belong_together) {
  CHECK_CONTAINS(shell(2, "padcheck report . --junit=out.xml").err, "nothing to report");
  CHECK_CONTAINS(shell(0, "cat out.xml").out, "errors=\"1\"");
  shell(0, fuzz_moody("", "--cases=9 --shard=0/2 --out=a"));
  shell(0, fuzz_moody("", "--cases=9 --shard=1/2 --seed=2 --out=b"));
  CHECK_CONTAINS(shell(2, "padcheck report a b").err, "they differ in \"seed\"");
  shell(0, fuzz_moody("", "--cases=9 --shard=2/2 --out=c"));
  CHECK_CONTAINS(shell(2, "padcheck report a c").err, "two runs of the same shard");
  shell(0, fuzz_moody("", "--cases=9 --shard=1/2 --out=d"));
  shell(0, "padcheck report a d");
  CHECK_CONTAINS(shell(2, "sed -i 's/\"build\": \"/&0/' d/* && padcheck report a d").out,
                 "tested another build");
  CHECK_CONTAINS(shell(2, "sed -i 's/\"judged\"/\"x\"/' d/* && padcheck report a d").err,
                 "is damaged");
  CHECK_CONTAINS(shell(2, "sed -i 's/\"format\": 1/\"format\": 9/' d/* && padcheck report a d").err,
                 "has format 9");
  static const char *const wrong[] = {"5/4", "-1/4", "1/0", "1", "1/2/3", "a/b"};
  for (int i = 0; i < PC_COUNT_OF(wrong); i++)
    CHECK_CONTAINS(shell(2, text_of("padcheck fuzz --shard=%s", wrong[i])).err,
                   "--shard takes I/N");
}

// Sends the signal once the record has counted some cases.
static void interrupt(const char *command, const char *signal) {
  shell(0, text_of("%s >/dev/null & until grep -qs '\"judged\": [1-9]' broken/campaign-*.json; do "
                   "sleep 0.01; done; kill -%s $!; wait $!; "
                   "grep -q '\"state\": \"running\"' broken/campaign-*.json",
                   command, signal));
}

static void check_resumed(const char *command, const json_t *unbroken) {
  output printed = shell(1, command);
  CHECK_CONTAINS(printed.err, "resuming after");
  json_t *summary = json_loads(printed.out, 0, NULL);
  check_same(summary, unbroken);
  json_decref(summary);
  CHECK_TEXT(shell(0, "ls -A broken").out, shell(0, "ls -A unbroken").out);
  shell(0, "rm -r broken");
}

Test(shards, a_killed_run_resumes_and_equals_an_unbroken_one) {
  json_t *unbroken = essence(shell_json(1, fuzz_moody("zero,crop", "--cases=3000 --out=unbroken")));
  const char *slow = fuzz_moody("zero,crop,slow", "--cases=3000 --jobs=2 --out=broken");
  const char *quick = fuzz_moody("zero,crop", "--cases=3000 --jobs=3 --out=broken");
  interrupt(slow, "KILL");
  CHECK_CONTAINS(shell(1, "padcheck report broken").out, "the run has not finished");
  check_resumed(quick, unbroken);
  interrupt(slow, "TERM");
  check_resumed(quick, unbroken);

  // Files may hold 8 KiB: enough for the record at first, but not once it has findings. The memory
  // that a plugin shares counts as a file, so this one runs on a backend in the process.
  const char *command =
      "padcheck_faulty fuzz --backend=pad:value --ops=pad --elements=30 --cases=500 --json";
  unbroken = essence(shell_json(1, text_of("rm -r unbroken; %s --out=unbroken", command)));
  // Through a pipe, which the limit does not touch.
  output printed =
      shell(0, text_of("(ulimit -f 16; %s --out=broken; echo exit $?) | cat", command));
  CHECK_CONTAINS(printed.err, "File too large");
  CHECK_CONTAINS(printed.out, "\nexit 1\n");
  check_resumed(text_of("%s --out=broken", command), unbroken);
}

Test(shards, a_run_is_resumed_only_on_the_same_build_and_never_once_it_is_complete) {
  const char *command =
      "padcheck fuzz --backend=./moody.so --elements=100 --cases=3000 --jobs=2 --out=broken";
  shell(0, "cp " MOODY " .");
  interrupt(text_of("MOOD=slow %s", command), "KILL");
  CHECK(!strstr(shell(0, text_of("cp -r broken kept && %s --fresh", command)).err, "resuming"));
  CHECK(!strstr(shell(1, text_of("MOOD=zero %s", command)).err, "resuming"));
  CHECK_CONTAINS(shell(0, text_of("cp kept/* broken && echo >>moody.so && %s", command)).err,
                 "of another build");
}

Test(shards, a_plugin_that_its_environment_has_changed_starts_over) {
  static const char *const moods[][2] = {
      {"slow", "zero"}, {"zero,slow", ""}, {"zero,slow", "zero,crop"}, {"slow", "decline"}};
  const char *options = "--cases=3000 --jobs=2 --shrink=20 --out=broken";
  for (int i = 0; i < PC_COUNT_OF(moods); i++) {
    interrupt(fuzz_moody(moods[i][0], options), "KILL");
    output printed = shell(strstr(moods[i][1], "zero") != NULL, fuzz_moody(moods[i][1], options));
    CHECK_CONTAINS(printed.err, "starting over: case ");
    shell(0, "rm -r broken");
  }
}
