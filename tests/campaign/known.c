// --known
#include "tests/campaign/support.h"

SCRATCH_SUITE(known);

static const char *fuzz(const char *moods, const char *options) {
  return fuzz_moody(moods, text_of("--cases=40 --shrink=400 %s", options));
}

// The findings of the plugin in these moods, in known/.
static void learn(const char *moods) {
  shell(0, "mkdir known");
  shell(1, fuzz(moods, "--known=known --out=first"));
  shell(0, "mv first/seed-* known");
}

static const char *first_replay(const json_t *summary) {
  return json_text_field(json_array_get(json_object_get(summary, "known_findings"), 0), "replay");
}

Test(known, a_known_bug_is_green_and_counted) {
  learn("zero");
  json_t *summary =
      shell_json(0, fuzz("zero", "--seed=2 --known=known --junit=out.xml --max-failures=1"));
  findings_of(summary, 0);
  CHECK(json_integer_field(summary, "known_failures") > 1);
  CHECK_EQUAL(json_integer_field(summary, "known_failures"),
              json_integer_field(summary, "failures"));
  CHECK_TEXT(first_replay(summary), "still fails");
  CHECK_CONTAINS(shell(0, "cat out.xml").out, "failures=\"0\" errors=\"0\"");
  CHECK_CONTAINS(shell(0, "cat out.xml").out, "<skipped message=\"still fails; it accounts for");
  shell(1, "ls padcheck-findings | grep seed-");
}

// Each case that "spill" breaks is broken by "zero" too, and shrinks to that bug.
Test(known, a_bug_that_needs_all_that_a_known_one_does_is_red) {
  learn("zero");
  findings_of(shell_json(1, fuzz("zero,spill", "--out=plain")), 1);
  json_t *summary = shell_json(1, fuzz("zero,spill", "--known=known --out=second"));
  CHECK_TEXT(first_replay(summary), "still fails");
  CHECK(json_integer_field(summary, "known_failures") > 0);
  // What is saved shows the new bug.
  json_t *finding = json_array_get(json_object_get(summary, "findings"), 0);
  shell(1, text_of("MOOD=spill %s", json_text_field(finding, "replay")));
  shell(0, "mv second/seed-* known");
  shell(0, fuzz("zero,spill", "--known=known"));
}

Test(known, a_finding_that_fails_no_more_or_otherwise_says_so) {
  learn("zero");
  CHECK_TEXT(first_replay(shell_json(0, fuzz("", "--known=known"))), "no longer fails");
  CHECK_TEXT(first_replay(shell_json(1, fuzz("restless", "--known=known --max-failures=1"))),
             "fails in another way");
}

Test(known, a_finding_whose_own_case_passes_excuses_nothing) {
  learn("zero");
  shell(0, "sed -i 's/constant .* : f32/constant 0.0 : f32/' known/*/case.mlir");
  json_t *summary = shell_json(1, fuzz("zero", "--known=known"));
  CHECK_TEXT(first_replay(summary), "no longer fails");
  CHECK_EQUAL(json_integer_field(summary, "known_failures"), 0);
}

// A report replays nothing, so it may get findings that the campaign never saw.
Test(known, a_finding_that_was_not_replayed_excuses_its_own_kind_of_subject) {
  learn("zero");
  shell(0, "mkdir none later && mv known later");
  shell(1, fuzz("zero", "--known=none --out=run"));
  CHECK_CONTAINS(shell(0, "padcheck report run --known=later").out, "not replayed; it accounts");
  shell(0, "sed -i 's/\"backend\":/\"exec\":/' later/known/*/finding.json");
  shell(1, "padcheck report run --known=later");
}

Test(known, a_hang_is_never_known) {
  const char *command = fuzz("hang", "--timeout=0.3 --max-failures=1 --jobs=1 --known=known");
  shell(0, "mkdir known");
  shell(1, command);
  shell(0, "mv padcheck-findings/seed-* known");
  CHECK_EQUAL(json_integer_field(shell_json(1, command), "known_failures"), 0);
}

// These go wrong in the same elements as the known bug.
Test(known, another_wrong_pad_value_is_red) {
  learn("zero");
  static const char *const moods[] = {"negate", "clamp", "zero,negate", "zero,clamp"};
  for (int i = 0; i < PC_COUNT_OF(moods); i++) {
    json_t *summary = shell_json(1, fuzz(moods[i], text_of("--known=known --out=%d", i)));
    CHECK_THAT(json_array_size(json_object_get(summary, "findings")) > 0, "%s", moods[i]);
  }
}

Test(known, faults_with_the_same_needs_differ_by_their_messages) {
  learn("scribble");
  shell(0, fuzz("scribble", "--known=known"));
  CHECK_EQUAL(json_integer_field(shell_json(1, fuzz("overwrite", "--known=known --max-failures=2")),
                                 "known_failures"),
              0);
}

Test(known, a_report_excuses_only_cases_that_were_shrunk) {
  learn("zero");
  for (int i = 0; i < 2; i++) {
    shell(0, fuzz("zero", text_of("--known=known --shard=%d/2 --out=shrunk", i)));
    shell(1, fuzz("zero", text_of("--shard=%d/2 --out=grouped", i)));
  }
  CHECK_CONTAINS(shell(0, "padcheck report shrunk --known=known").out, "findings   0 new\n");
  shell(1, "padcheck report shrunk");
  shell(1, "mkdir none && padcheck report shrunk --known=none");
  CHECK_CONTAINS(shell(1, "padcheck report grouped --known=known").out, "not all were shrunk");
}

Test(known, a_released_finding_works_and_its_command_is_not_run) {
  shell(0, "cp -r '" SOURCE_FOLDER "/tests/campaign/format-1/opt' known && "
           "sed -i 's/\"opt\": \"/&touch ran; /' known/seed-*/finding.json");
  const char *command = "padcheck fuzz --ops=pad --cases=1 --known=known --json --opt=";
  json_t *summary = shell_json(0, text_of("%s'sed s/-77/-78/'", command));
  CHECK_EQUAL(json_integer_field(summary, "known_failures"), 1);
  CHECK(!file_exists("ran"));
}

Test(known, a_golden_set_is_green_on_a_known_bug_only) {
  learn("zero");
  write_file("pad.mlir", "func.func @main(%a: tensor<3x4xf32>) -> tensor<5x7xf32> {\n"
                         "  %value = arith.constant 1.5 : f32\n"
                         "  %padded = tensor.pad %a low[1, 2] high[1, 1] {\n"
                         "  ^bb0(%i: index, %j: index):\n"
                         "    tensor.yield %value : f32\n"
                         "  } : tensor<3x4xf32> to tensor<5x7xf32>\n"
                         "  return %padded : tensor<5x7xf32>\n"
                         "}\n");
  shell(0, "padcheck golden make set pad.mlir --cases=1");
  const char *command = "padcheck golden check set --backend=" MOODY;
  shell(1, text_of("MOOD=zero %s", command));
  CHECK_CONTAINS(shell(0, text_of("MOOD=zero %s --known=known", command)).out, "known as seed-1-");
  shell(1, text_of("MOOD=zero,spill %s --known=known", command));
}

Test(known, mistakes_are_errors) {
  CHECK_CONTAINS(shell(2, fuzz("", "--known=missing")).err, "known findings in missing");
  CHECK_CONTAINS(shell(2, fuzz_moody("", "--known=. --shrink=0")).err, "--shrink cannot be 0");
  learn("zero");
  shell(0, "rm known/*/input0.npy");
  CHECK_CONTAINS(shell(2, fuzz("zero", "--known=known")).err, "cannot replay the known finding");
}
