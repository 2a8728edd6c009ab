// Every folder of tests/cases, on the interpreter and on the simulated GPU.
#include "tests/support/programs.h"

#include <glob.h>

SUITE(cases);

static void check_case(const char *folder, const pc_backend *backend) {
  pc_program *program = parse_program(file_text(text_of("%s/case.mlir", folder)));
  test_subject = folder;
  const pc_function *function = main_function(program);
  pc_run_report report;
  pc_tensors inputs = load_inputs(folder, function);
  pc_tensors actual = run_function(function, backend, &inputs, &report);
  pc_tensors expected = load_tensors(folder, "expected", &actual);
  CHECK(expected.count > 0);
  check_same_tensors(&actual, &expected);
  CHECK_THAT(report.declined_ops == 0, "declined: %s", report.declined_reason);
  CHECK_EQUAL(report.backend_ops > 0, backend != NULL);
  pc_tensors_release(&inputs);
  pc_tensors_release(&actual);
  pc_tensors_release(&expected);
  pc_program_free(program);
}

static void check_every_case(const pc_backend *backend) {
  glob_t folders;
  CHECK(glob(SOURCE_FOLDER "/tests/cases/*/", 0, NULL, &folders) == 0);
  CHECK(folders.gl_pathc >= 60);
  for (size_t i = 0; i < folders.gl_pathc; i++)
    check_case(folders.gl_pathv[i], backend);
  globfree(&folders);
}

Test(cases, on_the_interpreter) { check_every_case(NULL); }

Test(cases, on_sim) {
  pc_backend sim;
  CHECK_OK(pc_backend_open("sim", &sim, &diag));
  check_every_case(&sim);
  pc_traffic traffic;
  sim.traffic(sim.state, &traffic);
  CHECK(traffic.stored[2] > 0);
  pc_backend_close(&sim);
}
