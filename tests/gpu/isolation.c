// A fault on a card must not end a campaign.
#include "tests/support/shell.h"

SCRATCH_SUITE(isolation);

Test(isolation, a_device_fault_that_aborts_the_process_is_a_finding) {
  shell(0, "mkdir bin && cp \"$(command -v padcheck)\" bin && "
           "cp '" ABORTING_MODULE "' bin/libpadcheck_hip.so");
  static const char *const choices[] = {"--backend=hip", ""};
  for (int i = 0; i < PC_COUNT_OF(choices); i++) {
    output run = shell(
        1, text_of("bin/padcheck fuzz %s --ops=pad --cases=6 --shrink=5 --out=o%d", choices[i], i));
    CHECK_CONTAINS(run.err, "fuzzing hip (Mock)");
    CHECK_CONTAINS(run.out, "SIGABRT");
    CHECK_CONTAINS(run.out, "Memory access fault");
  }
}
