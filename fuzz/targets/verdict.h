// How the targets that run generated cases end.
#ifndef PADCHECK_FUZZ_TARGETS_VERDICT_H
#define PADCHECK_FUZZ_TARGETS_VERDICT_H

#include "fuzz/runner/scripted.h"
#include "interp/text/printer.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline int conclude(pc_trial *trial, pc_status status, const pc_diag *diag) {
  if (status == PC_OK && !trial->verdict.failure) {
    pc_trial_release(trial);
    return 0;
  }
  if (status == PC_OK)
    pc_function_print(trial->generated.function, PC_CUSTOM_SYNTAX, stderr);
  fprintf(stderr,
          "%s\n%s\n'padcheck reduce CRASH-FILE' makes a case folder of this, and shrinks it\n",
          pc_format_passes(&trial->passes).text,
          status == PC_OK ? trial->verdict.detail.message : diag->message);
  abort();
}

#endif
