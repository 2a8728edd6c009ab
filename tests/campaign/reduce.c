// padcheck reduce
#include "tests/campaign/support.h"

SCRATCH_SUITE(reduce);

static json_t *check_reduced(const char *command, const char *folder) {
  const char *listing = text_of("find '%s' -type f | sort | xargs -d '\\n' cat | cksum", folder),
             *before = shell(0, listing).out;
  json_t *finding = shell_json(1, text_of("%s '%s' --json", command, folder));
  // One that shows its cause needs a dozen wrong elements, and some right ones.
  int64_t most = json_object_get(finding, "smallest") ? 32 : 8;
  CHECK(json_integer_field(finding, "elements") <= most);
  CHECK(json_integer_field(json_object_get(finding, "original"), "elements") > most);
  CHECK_TEXT(json_text_field(finding, "folder"), text_of("%s-reduced", folder));
  CHECK_TEXT(shell(0, listing).out, before);
  return finding;
}

Test(reduce, a_finding_that_was_saved_whole_is_shrunk_beside_itself) {
  json_t *summary = shell_json(
      1, fuzz_moody("zero", "--max-failures=1 --jobs=1 --shrink=0 --out=\"my findings\""));
  const char *folder = json_text_field(json_array_get(findings_of(summary, 1), 0), "folder");
  json_t *finding = check_reduced("MOOD=zero padcheck reduce", folder);
  shell(1, text_of("MOOD=zero %s", json_text_field(finding, "replay")));
  CHECK_TEXT(shell(0, text_of("padcheck reduce '%s/finding.json'", folder)).out,
             "the case does not fail\n");
}

Test(reduce, any_case_folder_will_do_if_the_subject_is_named) {
  shell(0, "cp -r \"$CASES\"/conv-04 mine");
  CHECK_CONTAINS(shell(2, "padcheck reduce mine").err, "does not say what failed");
  check_reduced("padcheck_faulty reduce --backend=conv:value", "mine");
  shell(1,
        "rm -r mine-reduced && cd mine || exit 9; padcheck_faulty reduce . --backend=conv:value");
  CHECK(file_exists("mine-reduced/case.mlir"));
  CHECK_CONTAINS(shell(2, "padcheck reduce --backend=" MOODY " mine").err, "could not be judged");
  CHECK_CONTAINS(shell(2, "padcheck reduce mine/input0.npy").err, "is no finding");
  CHECK_CONTAINS(shell(2, "rm mine/input1.npy && padcheck reduce mine --backend=sim").err,
                 "input1.npy");
}

Test(reduce, a_libfuzzer_input_becomes_a_case_folder) {
  write_file("crash-1234", "some bytes that libFuzzer chose");
  CHECK_CONTAINS(shell(0, "padcheck reduce crash-1234").err, "crash-1234-case");
  shell(0, "padcheck diff crash-1234-case/case.mlir --backend=sim $(for f in "
           "crash-1234-case/input*; do echo --input=@$f; done)");
  shell(1, "padcheck_faulty reduce crash-1234 --backend=all:value");
  CHECK(file_exists("crash-1234-reduced/case.mlir"));
}

Test(reduce, an_interruption_ends_the_command_and_removes_its_folder) {
  shell(0, "cp -r \"$CASES\"/conv-04 mine && mkdir temporary");
  shell(2, "TMPDIR=$PWD/temporary padcheck reduce mine --exec='echo $$ >child; kill -TERM $PPID; "
           "sleep 60; true'");
  shell(0, "test -s child && ! kill -0 $(cat child) && rmdir temporary && test ! -e mine-reduced");
}

Test(reduce, a_command_gets_the_functions_that_the_case_calls) {
  shell(0, "mkdir calls");
  write_file(
      "calls/case.mlir",
      "func.func @main() -> i8 {\n  %0 = func.call @seven() : () -> i8\n  return %0 : i8\n}\n"
      "func.func @seven() -> i8 {\n  %0 = arith.constant 7 : i8\n  return %0 : i8\n}\n");
  CHECK_TEXT(shell(0, "padcheck reduce calls --opt=cat").out, "the case does not fail\n");
  json_t *finding = shell_json(1, "padcheck reduce calls --json --opt='sed s/7/8/'");
  CHECK_TEXT(json_text_field(finding, "kind"), "wrong value");
  CHECK_CONTAINS(json_text_field(finding, "text"), "func.func @seven");
}
