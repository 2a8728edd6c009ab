// A tool that breaks, refuses most cases or stops working has not passed.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(failing_tools);

// `before` is shell text. It finds the module in $in, and is followed by a sound pass.
static json_t *fuzz_pass(int exit_code, const char *before, const char *options) {
  write_file("tool.sh", text_of("in=$(cat)\n%s\nprintf '%%s\\n' \"$in\" | "
                                "padcheck opt - --pass=pad-borders\n",
                                before));
  return shell_json(exit_code, text_of("padcheck fuzz --ops=pad --jobs=1 --shrink=0 --json "
                                       "--opt='sh tool.sh' --junit=out.xml %s",
                                       options));
}

static const json_t *first_finding(const json_t *summary) {
  return json_array_get(json_object_get(summary, "findings"), 0);
}

Test(failing_tools, a_crash_report_is_a_finding_at_any_exit_code) {
  static const char *const reports[] = {
      "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1",
      "==7==ERROR: LeakSanitizer: detected memory leaks",
      "WARNING: ThreadSanitizer: data race (pid=3)",
      "Pad.cpp:12:3: runtime error: signed integer overflow",
      "LLVM ERROR: out of registers",
      "opt: Pad.cpp:3: void f(): Assertion \\`rank > 0' failed.",
      "in.mlir:1:1: internal compiler error: in fold"};
  for (int i = 0; i < 2 * PC_COUNT_OF(reports); i++) {
    const char *before = text_of("echo \"%s\" >&2; %s", reports[i / 2], i % 2 ? "exit 1" : "true");
    const json_t *finding = first_finding(fuzz_pass(1, before, "--cases=1"));
    CHECK_TEXT(json_text_field(finding, "kind"), "crash");
    shell(1, json_text_field(finding, "replay"));
  }
  json_t *summary = shell_json(1, "padcheck fuzz --ops=pad --cases=1 --shrink=0 --json "
                                  "--exec='echo ==1==ERROR: AddressSanitizer: SEGV >&2; false'");
  CHECK_CONTAINS(json_text_field(first_finding(summary), "detail"), "AddressSanitizer: SEGV");
}

Test(failing_tools, an_error_is_a_finding_only_if_it_is_a_verifiers) {
  static const char *const errors[][2] = {
      {"'tensor.cast' op operand #0 must be tensor of any type values", "invalid output"},
      {"operand #1 does not dominate this use", "invalid output"},
      {"'tensor.pad' op is not supported on this target", NULL},
      {"'tensor.dim' op unexpected; dimensions must have been resolved", NULL},
      {"failed to legalize operation 'tensor.pad'", NULL},
      {"custom op 'tensor.pad' expected ':'", NULL}};
  for (int i = 0; i < PC_COUNT_OF(errors); i++) {
    json_t *summary = fuzz_pass(
        errors[i][1] ? 1 : 2, text_of("echo \"<stdin>:2:3: error: %s\" >&2; exit 1", errors[i][0]),
        "--cases=2");
    CHECK_EQUAL(json_integer_field(summary, "refused"), errors[i][1] ? 0 : 2);
    if (errors[i][1])
      CHECK_TEXT(json_text_field(first_finding(summary), "kind"), errors[i][1]);
  }
}

Test(failing_tools, a_refusal_early_in_a_pipeline_is_no_finding) {
  json_t *summary = shell_json(2, "padcheck fuzz --ops=pad --cases=2 --json "
                                  "--opt='(echo error: not today >&2; exit 1) | cat'");
  CHECK_EQUAL(json_integer_field(summary, "refused"), 2);
}

static const char refuses_two_types[] =
    "case $in in *xi16*) echo \"error: no i16 in ${#in} bytes\" >&2; exit 1;;\n"
    "  *xi64*) echo 'error: too wide' >&2; exit 1;; esac";

Test(failing_tools, refused_cases_are_numbered_and_one_of_each_kind_is_saved) {
  json_t *summary = fuzz_pass(0, refuses_two_types, "--cases=40"), *entry;
  json_t *refusals = json_object_get(summary, "refusals");
  CHECK_EQUAL(json_object_size(refusals), 2);
  const char *kind;
  size_t numbered = 0;
  json_object_foreach (refusals, kind, entry) {
    numbered += json_array_size(json_object_get(entry, "cases"));
    CHECK_CONTAINS(
        shell(1, text_of("sh tool.sh < %s/case.mlir", json_text_field(entry, "folder"))).err,
        json_text_field(entry, "reason") + strlen("exit 1: "));
  }
  CHECK(numbered > 2);
  CHECK_EQUAL(numbered, json_integer_field(summary, "refused"));
  CHECK_CONTAINS(file_text("out.xml"), "skipped=\"2\"");

  fuzz_pass(0, refuses_two_types, "--cases=40 --shard=1/2 --out=shards");
  fuzz_pass(0, refuses_two_types, "--cases=40 --shard=2/2 --out=shards");
  json_t *merged = shell_json(0, "mv shards moved && padcheck report moved --json");
  json_object_foreach (json_object_get(merged, "refusals"), kind, entry) {
    CHECK_TEXT(json_dumped_field(entry, "cases"),
               json_dumped_field(json_object_get(refusals, kind), "cases"));
    CHECK(file_exists(text_of("%s/reason.txt", json_text_field(entry, "folder"))));
  }
}

Test(failing_tools, a_run_that_was_mostly_refused_is_no_pass) {
  json_t *summary =
      fuzz_pass(2, "case $in in *xf*|*xi32*|*xi64*) exit 1;; esac", "--cases=30 --out=run");
  CHECK(json_integer_field(summary, "judged") > 0);
  CHECK_CONTAINS(file_text("out.xml"), "<error message=\"most cases were refused");
  CHECK_CONTAINS(shell(2, "padcheck report run --junit=report.xml").err, "most cases were refused");
  CHECK_CONTAINS(file_text("report.xml"), "errors=\"1\"");
}

Test(failing_tools, a_subject_that_stops_working_is_no_pass) {
  // The first module has 32 cases, so that most are judged.
  for (int cases = 33; cases < 50; cases += 16) {
    shell(0, "rm -rf ran run");
    json_t *summary = fuzz_pass(2, "[ -e ran ] && { echo no licence >&2; exit 1; }; touch ran",
                                text_of("--cases=%d --out=run", cases));
    CHECK(json_integer_field(summary, "judged") > 20);
    CHECK_CONTAINS(json_text_field(summary, "message"), "stopped working");
    CHECK_CONTAINS(file_text("out.xml"), "<error message=\"the subject has stopped working");
    shell(2, "padcheck report run");
  }
}
