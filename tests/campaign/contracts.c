// What a backend declares beyond its ops: math, an over-read and device memory.
#include "padcheck/fuzz.h"
#include "tests/campaign/support.h"

SCRATCH_SUITE(contracts);

// In this process, which has no guard pages.
static pc_status fuzz_table(const char *path, const char *moods, pc_diag *reason) {
  setenv("MOOD", moods, true);
  pc_backend table;
  pc_fuzz_report report;
  CHECK_OK(pc_backend_open(path, &table, &diag));
  pc_status status = pc_fuzz(&table, 1, 40, &report, reason);
  free(report.text);
  return status;
}

Test(contracts, declared_math_is_allowed_and_shown) {
  CHECK_TEXT(json_text_field(first_finding(fuzz_summing("cut", "--cases=300")), "fitting_math"),
             "tf32");
  CHECK_TEXT(json_text_field(shell_json(0, fuzz_summing("cut,tf32", "--cases=300")), "math"),
             "tf32");
  CHECK_CONTAINS(
      shell(0, "MOOD=cut,tf32 padcheck fuzz --backend=" SUMMING " --cases=5 --math=flush").out,
      "allowed    --math=tf32,flush\n");
  CHECK_TEXT(json_text_field(first_finding(fuzz_summing("tf32,second", "--cases=5")), "math"),
             "tf32");
}

Test(contracts, declared_math_holds_in_a_replay) {
  const char *replay = json_text_field(first_finding(fuzz_summing("cut", "--cases=300")), "replay");
  shell(1, text_of("MOOD=cut %s", replay));
  shell(0, text_of("MOOD=cut,tf32 %s", replay));
}

Test(contracts, an_overread_is_allowed_to_its_last_byte) {
  shell(0, fuzz_summing("extra,peek", "--cases=100"));
  CHECK_CONTAINS(first_detail(fuzz_summing("peek", "--cases=5")), "a stray access at byte 19 of");
  CHECK_CONTAINS(first_detail(fuzz_summing("extra,peek,further", "--cases=5")),
                 "a stray access at byte 20 of the filter, a 1x1x1x1x1x1xf32");
}

Test(contracts, what_is_overread_must_not_be_used) {
  CHECK_CONTAINS(first_detail(fuzz_summing("extra,tail", "--cases=5")), "nan");
  CHECK_OK(fuzz_table(LIBRARY_FOLDER "/summing.so", "extra,peek", &diag));
  CHECK_FAILS(fuzz_table(LIBRARY_FOLDER "/summing.so", "extra,tail", &diag), PC_WRONG, "nan");
}

// Under the names of the vendors' libraries, so that padcheck finds the mock loaded.
static const char *const vendors[][2] = {{"hip", "./libamdhip64.so.6"}, {"cuda", "./libcuda.so.1"}};

static const char *fuzz_device(int vendor, const char *moods) {
  shell(0, text_of("cp -n '" LIBRARY_FOLDER "/on_device.so' %s", vendors[vendor][1]));
  return text_of(
      "MOOD=%s,%s padcheck fuzz --backend=%s --elements=100 --cases=60 --shrink=50 --json",
      vendors[vendor][0], moods, vendors[vendor][1]);
}

Test(contracts, a_device_plugin_copies_nothing) {
  for (int i = 0; i < 2; i++) {
    CHECK_EQUAL(json_integer_field(shell_json(0, fuzz_device(i, "")), "judged"), 60);
    CHECK_CONTAINS(shell(2, fuzz_device(i, "full")).out, "cannot allocate device memory: full (2)");
    CHECK_CONTAINS(first_detail(fuzz_device(i, "aligned")),
                   "device faulted: illegal address (700)");
    CHECK_OK(fuzz_table(vendors[i][1], vendors[i][0], &diag));
  }
}

Test(contracts, device_memory_has_strides_and_guards) {
  CHECK_CONTAINS(first_detail(fuzz_device(0, "dense")), "differ");
  CHECK_CONTAINS(first_detail(fuzz_device(0, "overrun")), "a stray write at byte 4 of the result");
  CHECK_CONTAINS(first_detail(fuzz_device(0, "underrun")), "at byte -4 of the result");
  CHECK_CONTAINS(first_detail(fuzz_device(0, "scribble")), "write at byte 0 of the source");
}

Test(contracts, plain_runs_refuse_a_table_that_needs_copies) {
  pc_backend table;
  pc_case *generated;
  pc_tensor outputs[8];
  CHECK_OK(pc_backend_open(LIBRARY_FOLDER "/on_device.so", &table, &diag));
  pc_subject subject = pc_backend_subject(&table, NULL);
  CHECK_OK(pc_generate_case(&subject, &(pc_fuzz_options){.seed = 1}, 0, &generated, &diag));
  pc_request request = pc_case_request(generated);
  CHECK_FAILS(
      pc_run(request.function, &table, request.inputs, request.input_count, outputs, NULL, &diag),
      PC_INVALID, "pc_backend_subject()");
  pc_case_free(generated);
}
