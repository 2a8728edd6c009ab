// Kernels that another program hosts.
#include "padcheck/fuzz.h"
#include "padcheck/host.h"
#include "tests/campaign/support.h"

SCRATCH_SUITE(hosts);

// The report on the first failure.
static const char *fuzz_hosted(const char *mood, const char *manner, double seconds) {
  setenv("MOOD", mood, true);
  const char *command[] = {MOODY_HOST, LIBRARY_FOLDER "/moody.so", manner, NULL};
  pc_subject subject;
  pc_report report;
  pc_diag failure;
  CHECK_OK(pc_host_subject("hosted", command, seconds, &subject, &diag));
  CHECK_EQUAL(pc_fuzz_subject(&subject, &(pc_fuzz_options){.seed = 1}, 50, &report, &failure),
              *mood ? PC_WRONG : PC_OK);
  CHECK(*mood || report.cases == 50);
  pc_close_subject(&subject);
  free(report.json);
  return report.text ? keep(report.text) : "";
}

// S for a start of the host, and o for an opening of the kernels.
static const char *events(void) { return shell(0, "cat events && rm events").out; }

Test(hosts, right_kernels_are_opened_once) {
  static const char *const manners[] = {"plain", "fork", "threads"};
  for (int i = 0; i < 3; i++) {
    CHECK_TEXT(fuzz_hosted("", manners[i], 60), "");
    CHECK_TEXT(events(), "So");
  }
}

Test(hosts, a_fork_server_outlives_its_kernels) {
  static const char *const rows[][2] = {{"abort", "died of SIGABRT: my last words"},
                                        {"exit", "with code 0"},
                                        {"overread", "a stray access at byte 4 of the source"},
                                        {"complain", "I would rather not"},
                                        {"hang", "did not answer"}};
  for (int i = 0; i < 5; i++) {
    CHECK_CONTAINS(fuzz_hosted(rows[i][0], "fork", i == 4 ? 2 : 60), rows[i][1]);
    const char *seen = events();
    CHECK_CONTAINS(seen, "Sooo");
    CHECK(!strchr(seen + 1, 'S'));
  }
}

Test(hosts, kernels_that_survive_errors_stay_open) {
  CHECK_CONTAINS(fuzz_hosted("complain", "sturdy", 60), "I would rather not");
  CHECK_TEXT(events(), "So");
}

Test(hosts, one_with_threads_is_started_anew) {
  CHECK_CONTAINS(fuzz_hosted("abort", "threads", 60), "died of SIGABRT");
  CHECK_CONTAINS(events(), "SoSoSo");
}

Test(hosts, one_that_does_not_serve_is_an_error) {
  pc_subject subject;
  CHECK_FAILS(pc_host_subject("it", (const char *[]){"./none", NULL}, 60, &subject, &diag),
              PC_SYSTEM, "cannot start ./none");
  CHECK_FAILS(pc_host_subject("it", (const char *[]){"sh", "-c", "echo no torch; exit 3", NULL}, 60,
                              &subject, &diag),
              PC_SYSTEM, "with code 3: no torch");
  CHECK_FAILS(pc_host_subject("it", (const char *[]){MOODY_HOST, "none.so", "fork", NULL}, 60,
                              &subject, &diag),
              PC_SYSTEM, "cannot load the plugin");
  CHECK_CONTAINS(shell(2, "'" MOODY_HOST "' none.so plain").err, "not started as a host");
}
