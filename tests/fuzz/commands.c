// Campaigns against a compiler command and against a runtime, with shell commands in their place.
#include "tests/support/shell.h"

SCRATCH_SUITE(commands);

static json_t *fuzz(int exit_code, const char *options) {
  return shell_json(exit_code, text_of("padcheck fuzz --ops=pad --jobs=1 --json %s", options));
}

// Returns the replay command.
static const char *check_finding(const char *options, const char *kind) {
  const json_t *finding = json_array_get(json_object_get(fuzz(1, options), "findings"), 0);
  CHECK_TEXT(json_text_field(finding, "kind"), kind);
  return json_text_field(finding, "replay");
}

Test(commands, a_compiler_that_keeps_the_meaning_passes) {
  json_t *summary = fuzz(0, "--cases=40 --opt='padcheck opt - --pass=pad-borders'");
  CHECK(json_integer_field(summary, "judged") > 20 && json_integer_field(summary, "elements") > 0);
}

Test(commands, a_compiler_that_changes_or_accepts_nothing_is_no_pass) {
  CHECK_EQUAL(json_integer_field(fuzz(2, "--cases=8 --opt=cat"), "unchanged"), 8);
  CHECK_EQUAL(json_integer_field(fuzz(2, "--cases=8 --opt='exit 1'"), "refused"), 8);
  json_t *summary = fuzz(2, "--cases=8 --opt='sed s/tensor.pad/mystery.pad/'");
  CHECK_EQUAL(json_integer_field(summary, "unreadable"), 8);
}

Test(commands, a_compiler_that_is_wrong_is_caught) {
  const char *replay = check_finding("--cases=20 --opt='sed s/-77/-76/'", "wrong value");
  CHECK_CONTAINS(shell(1, replay).out, "should be -77");
  shell(0, replaced(replay, "s/-77/-76/", "s/-77/-77/"));
  check_finding("--cases=2 --opt='echo nonsense'", "invalid output");
  check_finding("--cases=2 --opt=true", "invalid output");
  check_finding("--cases=2 --opt='kill -ABRT $$'", "crash");
  check_finding("--cases=2 --opt='exit 245'", "crash");
  check_finding("--cases=1 --opt='sleep 60' --timeout=0.2", "hang");
}

static const char runtime[] =
    "cd \"$1\"\n"
    "set --\n"
    "for i in $(seq 0 99); do\n"
    "  [ -f input$i.npy ] && set -- \"$@\" --input=@input$i.npy\n"
    "  [ $i -lt $PADCHECK_OUTPUTS ] && set -- \"$@\" --output=@actual$i.npy\n"
    "done\n"
    "cat case.mlir | padcheck run - \"$@\"\n";

Test(commands, a_runtime_is_judged_by_the_files_that_it_writes) {
  write_file("right.sh", runtime);
  CHECK_EQUAL(json_integer_field(fuzz(0, "--cases=5 --exec='sh right.sh'"), "judged"), 5);
  write_file("wrong.sh", replaced(runtime, "cat", "sed s/-77/-76/"));
  const char *replay = check_finding("--cases=10 --exec='sh wrong.sh'", "wrong value");
  shell(1, replay);
  shell(0, replaced(replay, "wrong.sh", "right.sh"));
  check_finding("--cases=1 --exec=true", "invalid output");
  CHECK_EQUAL(json_integer_field(fuzz(2, "--cases=3 --exec=false"), "refused"), 3);
}
