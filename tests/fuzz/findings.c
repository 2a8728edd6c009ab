// Campaigns against the backends in faulty/backends.c: what they catch, save and replay.

#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(findings);

enum { ELEMENTS = 300 };

// The original's folder must hold the case that the finding's seed and number stand for, with its
// answer.
static void check_folder(const json_t *finding, unsigned families) {
  const char *folder = json_text_field(finding, "folder");
  json_t *saved = json_load_file(text_of("%s/finding.json", folder), 0, NULL);
  json_object_set(saved, "failing_cases", json_object_get(finding, "failing_cases"));
  CHECK(json_equal(saved, finding));
  json_decref(saved);
  folder = json_text_field(json_object_get(finding, "original"), "folder");

  pc_case generated;
  pc_random random = pc_random_for((uint64_t)json_integer_field(finding, "seed"),
                                   (uint64_t)json_integer_field(finding, "case"));
  pc_backend sim;
  pc_recipe recipe = {.families = families, .elements = ELEMENTS};
  CHECK_OK(pc_backend_open("sim", &sim, &diag));
  CHECK_OK(pc_fit_recipe(&recipe, &sim, &diag));
  CHECK_OK(pc_generate(&random, &recipe, &generated, &diag));
  free(recipe.space);
  pc_backend_close(&sim);
  pc_program *program = parse_program(file_text(text_of("%s/case.mlir", folder)));
  CHECK_TEXT(program_text(program, PC_GENERIC_SYNTAX),
             program_text(generated.program, PC_GENERIC_SYNTAX));
  pc_tensors inputs = load_inputs(folder, main_function(program));
  check_same_tensors(&inputs, &generated.inputs);
  pc_tensors actual = run_function(main_function(program), NULL, &inputs, NULL);
  pc_tensors expected = load_tensors(folder, "expected", &actual);
  check_same_tensors(&actual, &expected);
  pc_tensors_release(&inputs);
  pc_tensors_release(&actual);
  pc_tensors_release(&expected);
  pc_program_free(program);
  pc_case_release(&generated);
}

static void check_fault(const char *entry, pc_family family, const char *fault, const char *kind) {
  const char *backend = text_of("--backend=%s:%s", entry, fault);
  // The folder's name needs quoting in the replay command.
  json_t *summary =
      shell_json(1, text_of("padcheck_faulty fuzz %s --ops=%s --cases=100 --elements=%d --seed=5 "
                            "--out=\"it's here\" --json",
                            backend, pc_family_name(family), ELEMENTS));
  const json_t *finding = json_array_get(json_object_get(summary, "findings"), 0);
  CHECK_TEXT(json_text_field(finding, "kind"), kind);
  check_folder(finding, 1U << family);

  const char *replay = json_text_field(finding, "replay");
  json_t *again = shell_json(1, text_of("%s --json", replay));
  CHECK_TEXT(json_text_field(again, "kind"), kind);
  // A generated program has no text, so only the replay can say where the op is.
  CHECK_CONTAINS(json_text_field(again, "detail"), json_text_field(finding, "detail"));
  shell(0, replaced(replay, backend, "--backend=sim"));
  replay = json_text_field(json_object_get(finding, "original"), "replay");
  shell(1, replay);
  shell(0, replaced(replay, backend, "--backend=sim"));
}

static void check_entry(const char *entry, pc_family family) {
  check_fault(entry, family, "value", "wrong value");
  check_fault(entry, family, "unwritten", "wrong value");
  check_fault(entry, family, "stray", "kernel fault");
}

Test(findings, faults_in_im2col) { check_entry("im2col", PC_FAMILY_IM2COL); }
Test(findings, faults_in_pad) { check_entry("pad", PC_FAMILY_PAD); }
Test(findings, faults_in_transfer_read) { check_entry("transfer_read", PC_FAMILY_TRANSFER); }
Test(findings, faults_in_transfer_write) { check_entry("transfer_write", PC_FAMILY_TRANSFER); }
Test(findings, faults_in_conv) { check_entry("conv", PC_FAMILY_CONV); }

Test(findings, max_failures_stops_a_campaign_and_earlier_findings_are_kept) {
  const char *command =
      "padcheck_faulty fuzz --backend=all:value --ops=pad --jobs=1 --max-failures=1";
  output printed = shell(1, command);
  CHECK_CONTAINS(printed.out, "replay: padcheck_faulty diff padcheck-findings/seed-1-");
  CHECK_CONTAINS(printed.out, "findings   1, from 1 failing cases");
  shell(1, command);
  CHECK_TEXT(shell(0, "ls padcheck-findings | grep seed").out, "seed-1-case-0\n");
  shell(1, text_of("%s --shrink=0", command));
  CHECK_TEXT(shell(0, "ls padcheck-findings | grep seed").out, "seed-1-case-0\nseed-1-case-0.2\n");
}

Test(findings, a_finding_that_cannot_be_saved_is_still_a_failure) {
  write_file("padcheck-findings", "");
  json_t *summary = shell_json(1, "padcheck_faulty fuzz --backend=all:value --json");
  CHECK_CONTAINS(json_text_field(summary, "message"), "padcheck-findings");
  CHECK_TEXT(json_dumped_field(json_array_get(json_object_get(summary, "findings"), 0), "folder"),
             "null");
}

Test(findings, a_backend_that_declines_everything_is_an_error) {
  json_t *summary =
      shell_json(2, "padcheck_faulty fuzz --backend=all:decline --cases=50 --elements=50 --json");
  CHECK_CONTAINS(json_text_field(summary, "message"), "no case could be judged");
  CHECK_EQUAL(json_integer_field(summary, "refused"), 50);
  CHECK_EQUAL(json_integer_field(summary, "elements"), 0);
  CHECK_CONTAINS(json_dumped_field(summary, "reasons"), "declined on purpose");
  const char *const commands[] = {"diff", "run --input=1x3x3x1xf32"};
  for (int i = 0; i < PC_COUNT_OF(commands); i++)
    CHECK_CONTAINS(
        shell(2, text_of("padcheck_faulty %s \"$EXAMPLES/im2col.mlir\" --backend=all:decline",
                         commands[i]))
            .err,
        "no op ran on all:decline");
}

Test(findings, what_a_backend_declines_is_not_counted_as_judged) {
  json_t *summary =
      shell_json(0, "padcheck_faulty fuzz --backend=pad:decline --ops=pad,conv --cases=50 --json");
  const json_t *judged = json_object_get(summary, "ops");
  CHECK_EQUAL(json_integer_field(judged, "pad"), 0);
  CHECK_EQUAL(json_integer_field(judged, "conv"), 50);
  CHECK(json_integer_field(summary, "redraws") > 0);
  CHECK_CONTAINS(json_dumped_field(summary, "never_reached"), "pad: low input padding");
  CHECK(json_integer_field(summary, "declined_ops") > 0);
}

static json_t *summary_of(const char *options) {
  json_t *summary = shell_json(
      1,
      text_of("rm -rf found && padcheck_faulty fuzz --backend=im2col:stray --out=found --json %s",
              options));

  CHECK(json_object_del(summary, "seconds") == 0);
  return summary;
}

Test(findings, a_case_depends_only_on_the_seed_and_its_number) {
  json_t *alone = summary_of("--seed=7 --cases=200 --jobs=1");
  CHECK(json_equal(alone, summary_of("--seed=7 --cases=200 --jobs=5")));
  CHECK(json_integer_field(alone, "elements") !=
        json_integer_field(summary_of("--seed=8 --cases=200"), "elements"));
}
