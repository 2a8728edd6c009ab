// Opening the subject that a command line or a saved finding names.
#ifndef PADCHECK_FUZZ_RUNNER_SUBJECTS_H
#define PADCHECK_FUZZ_RUNNER_SUBJECTS_H

#include "check/compare/subject.h"
#include "check/support/command.h"
#include "fuzz/families/generate.h"

typedef struct pc_subject_options {
  pc_subject_kind kind;
  const char *name;    // The backend or the command. It must outlive the subject.
  const char *program; // How to call padcheck in a replay command.
  const char *host;    // The padcheck program, in which a plugin runs.
  double seconds;      // The limit for one run of a command, or one op of a plugin.
  bool skips_rewrites;
  unsigned math; // Of pc_math.
  // In place of the backend that `name` names: a program that calls pc_serve(), with its arguments.
  const char *const *host_command;
  struct pc_backend_thread *thread; // If the backend runs there; `name` is then only a label.
  const char *replay; // The command that replays a finding, with {} for its folder; or null.
} pc_subject_options;

// The name, or null for a subject of another kind: files have a field for each kind.
static inline const char *pc_name_if(const pc_subject_options *options, pc_subject_kind kind) {
  return options->kind == kind ? options->name : NULL;
}

// For options that a caller of the C API gave.
pc_status pc_check_subject_options(const pc_subject_options *options, pc_diag *diag);
// Each thread opens its own. `abandon` may be null. A subject that failed to open may be closed.
pc_status pc_open_subject(const pc_subject_options *options, const atomic_bool *abandon,
                          pc_subject *subject, pc_diag *diag);
// Whether each case is compiled on its own, which takes far longer than running it.
static inline bool pc_runs_whole_programs(pc_subject_kind kind) {
  return kind == PC_SUBJECT_EXEC || kind == PC_SUBJECT_COMPILE;
}

// Sets the recipe's audience, and narrows it to what the subject takes. Release it afterwards,
// whatever the status.
pc_status pc_suit_recipe(const pc_subject *subject, pc_recipe *recipe, pc_diag *diag);
void pc_release_recipe(pc_recipe *recipe);

#endif
