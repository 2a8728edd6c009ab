// The verdict on a compile: of a source file, or of a log that was saved.
#ifndef PADCHECK_CHECK_COMPILE_VERDICT_H
#define PADCHECK_CHECK_COMPILE_VERDICT_H

#include "check/compile/stages.h"
#include "check/support/command.h"

typedef struct pc_compiler {
  const pc_command *command;
  unsigned math;        // What it may do, as pc_math bits.
  const char *log_path; // Where to keep the log that messages refer to; may be null.
  // Called before and after each compile, unless null. The first gives the command's `abandon`.
  const atomic_bool *(*begin)(void);
  void (*end)(void);
} pc_compiler;

// For both, PC_OK means a failure, or agreement as far as `results->last`. Release `results->sweep`
// whatever the status.

// Compiles the text of the reference's program, and judges the last stage before LLVM. Unless that
// agrees it compiles again and searches.
pc_status pc_judge_compiler(const pc_sweep *sweep, const pc_compiler *compiler,
                            pc_stage_results *results, pc_diag *diag);

// Judges each stage against the first, whose function `name` becomes the sweep's reference. A null
// name is the only function, or main. `values` are of its inputs.
pc_status pc_judge_compile_log(pc_sweep sweep, const pc_compile_history *history, const char *name,
                               const char *const *values, int value_count,
                               pc_stage_results *results, pc_diag *diag);

// An error unless the results are wrong, or vouch for the last stage before LLVM.
pc_status pc_require_last_stage(const pc_stage_results *results, pc_diag *diag);

void pc_print_stages(const pc_stage_results *results, const char *const *values, int value_count,
                     FILE *stream);
json_t *pc_stages_json(const pc_stage_results *results, const char *const *values, int value_count);

#endif
