// A compiler command as a subject: it transforms the program, and the interpreter runs the result.
#ifndef PADCHECK_CHECK_DIFF_OPT_H
#define PADCHECK_CHECK_DIFF_OPT_H

#include "check/support/command.h"
#include "padcheck/subject.h"

// Borrows `command`.
pc_subject pc_opt_subject(const pc_command *command);

// Starting a command costs more than transforming a function, so many cases may share one module.
// These are the two halves of such a subject's `run`.

// Answers as `run` does, for the module as a whole. With PC_OK, the caller frees `*output`. Without
// `blames_passes`, which may cost a second run, a verifier's error counts as a refusal.
pc_status pc_transform_module(const pc_command *command, const char *module, bool blames_passes,
                              pc_program **output, pc_response *response, pc_diag *diag);

typedef struct pc_transformed {
  const pc_program *output;
  const char *name, *text; // Of one function, as it went in.
} pc_transformed;
// Borrows `function`.
pc_subject pc_transformed_subject(const pc_transformed *function);

#endif
