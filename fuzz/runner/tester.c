#include "fuzz/runner/tester.h"

#include "fuzz/runner/isolate.h"
#include "gpu/runtime/plugin.h"

pc_status pc_open_tester(const pc_subject *subject, const atomic_bool *abandon, pc_tester *tester,
                         pc_diag *diag) {
  *tester =
      (pc_tester){*subject,
                  .command = {subject->opt_command ? subject->opt_command : subject->exec_command,
                              subject->seconds, abandon},
                  .tries_rewrites = subject->backend && !subject->skips_rewrites &&
                                    !gpu_names_plugin(subject->backend)};
  if (!subject->backend)
    return PC_OK;
  return pc_open_isolated(subject->backend,
                          &(pc_isolation){subject->host, subject->seconds, abandon, true},
                          &tester->backend, diag);
}

void pc_close_tester(pc_tester *tester) { pc_backend_close(&tester->backend); }

pc_status pc_suit_recipe(const pc_tester *tester, pc_recipe *recipe, pc_diag *diag) {
  recipe->audience = tester->subject.backend       ? PC_FOR_KERNELS
                     : tester->subject.opt_command ? PC_FOR_PASSES
                                                   : PC_FOR_RUNTIMES;
  return tester->subject.backend ? pc_fit_recipe(recipe, &tester->backend, diag) : PC_OK;
}
