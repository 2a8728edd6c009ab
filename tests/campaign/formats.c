// Findings, campaign records and golden sets of format 1 must open whole, for ever. The samples in
// format-1 are as released versions wrote them, so they are never made again. Each NAME.json there
// is what such a version printed for `padcheck report NAME --json`.
#include "tests/campaign/support.h"

static void copy_samples(void) {
  enter_scratch();
  shell(0, "cp -r '" SOURCE_FOLDER "/tests/campaign/format-1/.' .");
}

TestSuite(formats, .init = copy_samples, .fini = leave_scratch, .timeout = 120);

// Objects may have gained fields.
static void check_holds(const json_t *actual, json_t *expected, const char *path) {
  const char *name;
  json_t *value;
  if (json_is_object(expected)) {
    json_object_foreach (expected, name, value)
      check_holds(json_object_get(actual, name), value, text_of("%s.%s", path, name));
  } else if (json_array_size(expected)) {
    CHECK_THAT(json_array_size(actual) == json_array_size(expected), "%s has another length", path);
    for (size_t i = 0; i < json_array_size(expected); i++)
      check_holds(json_array_get(actual, i), json_array_get(expected, i), path);
  } else {
    CHECK_THAT(json_equal(actual, expected), "%s differs", path);
  }
}

static json_t *check_report(const char *name) {
  json_t *summary = shell_json(1, text_of("padcheck report %s --json", name));
  json_t *released = json_load_file(text_of("%s.json", name), 0, NULL);
  check_holds(summary, released, name);
  json_decref(released);
  return summary;
}

Test(formats, a_record_is_reported_as_it_was) {
  findings_of(check_report("backend"), 1);
  findings_of(check_report("opt"), 1);
  findings_of(check_report("interrupted"), 1);
  CHECK_CONTAINS(shell(1, "padcheck report opt").out, "replay: (sed s/-77/-78/) < opt/seed-1-");
}

Test(formats, what_this_version_does_not_know_is_kept) {
  shell(
      0,
      "sed -i 's/\"kind\": \"wrong value\"/\"kind\": \"new kind\", \"new_field\": [1]/g; "
      "s/\"needs\": \\[/&\"new need\", /; s/\"classes\": {/\"new_count\": 5, &\"new class\": 3, /' "
      "backend/campaign-*.json backend.json");
  json_t *summary = check_report("backend"), *finding = json_array_get(findings_of(summary, 1), 0);
  CHECK_EQUAL(json_integer_field(summary, "new_count"), 5);
  CHECK_EQUAL(json_integer_field(json_object_get(summary, "classes"), "new class"), 3);
  CHECK_TEXT(json_text_field(finding, "kind"), "new kind");
  CHECK_TEXT(json_dumped_field(json_object_get(finding, "original"), "new_field"), "[1]");
  CHECK_CONTAINS(shell(1, "padcheck report backend").out, "still has new need, pad");
}

Test(formats, an_interrupted_run_of_another_build_starts_over) {
  output printed = shell(1, "PAUSE=0 padcheck fuzz --ops=pad --cases=40 --shrink=0 "
                            "--opt='sleep $PAUSE; sed s/-77/-78/' --out=interrupted");
  CHECK_CONTAINS(printed.err, "starting over: the interrupted run was of another build");
  CHECK_CONTAINS(printed.out, "cases      40 in");
}

static json_t *check_reduced(const char *program, const char *folder, const char *subject) {
  json_t *saved = json_load_file(text_of("%s/finding.json", folder), 0, NULL);
  json_t *reduced = shell_json(1, text_of("%s reduce %s --json", program, folder));
  const char *inherited[] = {"seed", "case", "ops", "kind", subject};
  for (int i = 0; i < PC_COUNT_OF(inherited); i++)
    CHECK_TEXT(json_dumped_field(reduced, inherited[i]), json_dumped_field(saved, inherited[i]));
  CHECK_EQUAL(json_integer_field(json_object_get(reduced, "original"), "placement"),
              json_integer_field(saved, "placement"));
  json_decref(saved);
  return reduced;
}

Test(formats, a_finding_still_fails_on_the_subject_that_it_names) {
  check_reduced("padcheck_faulty", "backend/seed-1-case-0", "backend");
  check_reduced("padcheck", "opt/seed-1-case-0", "opt");
  // This one has only the oldest fields, and is not shrunk.
  CHECK(json_integer_field(check_reduced("padcheck_faulty", "finding", "backend"), "elements") <=
        8);
}

Test(formats, a_golden_set_passes_whole_and_catches_a_fault) {
  CHECK_EQUAL(json_integer_field(shell_json(0, "padcheck golden check golden --backend=sim --json"),
                                 "passed"),
              5);
  shell(1, "padcheck_faulty golden check golden --backend=conv:value");
}
