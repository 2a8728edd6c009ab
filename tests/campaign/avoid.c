// fuzz --avoid
#include "tests/campaign/support.h"

SCRATCH_SUITE(avoid);

Test(avoid, a_need_of_a_finding_keeps_the_run_off_its_bug_and_not_off_another) {
  json_t *finding =
      json_array_get(findings_of(shell_json(1, fuzz_moody("crop", "--cases=300")), 1), 0);
  CHECK_CONTAINS(json_dumped_field(finding, "needs"), "a negative amount");
  const char *options = "--cases=300 --avoid='a negative amount'";
  CHECK_EQUAL(json_integer_field(shell_json(0, fuzz_moody("crop", options)), "judged"), 300);
  findings_of(shell_json(1, fuzz_moody("crop,zero", options)), 1);
}

Test(avoid, a_command_never_sees_the_feature_even_while_a_case_is_shrunk) {
  const char *command = "padcheck fuzz --ops=transfer,pad --cases=150 --shrink=30 --jobs=1 "
                        "--opt='tee -a seen | sed s/-77/-78/'";
  shell(1, text_of("%s --avoid=vector.mask --avoid='type: f32' --avoid='a memref'", command));
  shell(1, "grep -E 'vector.mask |f32|memref' seen");
  shell(1, command);
  shell(0, "grep -q 'vector.mask ' seen && grep -q f32 seen && grep -q memref seen");
}

Test(avoid, a_backend_never_gets_the_class) {
  static const char *const names[] = {"pad: a view that is not dense", "im2col: a stride above 1",
                                      "transfer_read: a mask", "type: f16"};
  for (int i = 0; i < PC_COUNT_OF(names); i++) {
    json_t *summary = shell_json(
        0, text_of("padcheck fuzz --backend=sim --kernels-only --cases=200 --elements=30 --json "
                   "--avoid='%s'",
                   names[i]));
    CHECK_EQUAL(json_integer_field(json_object_get(summary, "classes"), names[i]), 0);
  }
}

Test(avoid, mistakes_are_errors) {
  CHECK_CONTAINS(shell(2, "padcheck fuzz --avoid=masks").err,
                 "over 64 positions, elements of 1 or 2 bytes, or");
  CHECK_CONTAINS(shell(2, fuzz_moody("", "--jobs=1 --avoid=pad")).err, "leaves no case");
  shell(0, fuzz_moody("", "--cases=9 --shard=0/2 --out=a"));
  shell(0, fuzz_moody("", "--cases=9 --shard=1/2 --out=b --avoid='rank 0'"));
  CHECK_CONTAINS(shell(2, "padcheck report a b").err, "they differ in \"avoid\"");
}
