// What is on trial, and one thread's means of running it.
#ifndef PADCHECK_FUZZ_RUNNER_TESTER_H
#define PADCHECK_FUZZ_RUNNER_TESTER_H

#include "check/support/command.h"
#include "fuzz/families/generate.h"

typedef struct pc_subject {
  const char *program; // How to call padcheck in a replay command.
  const char *backend; // One of these three is set.
  const char *opt_command, *exec_command;
  const char *host; // The padcheck program, in which a plugin runs.
  double seconds;   // The limit for one run of a command, or one op of a plugin.
  bool skips_rewrites;
} pc_subject;

typedef struct pc_tester {
  pc_subject subject;
  pc_backend backend;
  pc_command command;
  bool tries_rewrites; // padcheck's own passes go with its own kernels.
} pc_tester;

// `abandon` may be null. A tester that failed to open may be closed too.
pc_status pc_open_tester(const pc_subject *subject, const atomic_bool *abandon, pc_tester *tester,
                         pc_diag *diag);
void pc_close_tester(pc_tester *tester);
// Sets the recipe's audience, and narrows it to what the subject takes.
pc_status pc_suit_recipe(const pc_tester *tester, pc_recipe *recipe, pc_diag *diag);

#endif
