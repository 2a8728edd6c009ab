// What the forms of `diff` share.
#ifndef PADCHECK_CLI_DIFF_H
#define PADCHECK_CLI_DIFF_H

#include "check/diff/pairs.h"
#include "check/diff/sweep.h"
#include "cli/diff_table.h"

typedef struct cli_diff_state {
  const cli_arguments *arguments;
  cli_job *job;
  cli_table table;
  pc_sweep sweep; // What is the same for all functions.
  bool has_drawn; // A picture.
} cli_diff_state;

// Adds a row for each of `job->program`'s functions in `pairs`. If there is a `job->other_program`,
// they were paired with that.
pc_status cli_diff_pairs(cli_diff_state *state, const pc_pairs *pairs, pc_diag *diag);
// Adds a row for a failure that no inputs were needed to find.
void cli_add_failure(cli_diff_state *state, cli_row row, const pc_verdict *verdict);

// diff FILE --opt=COMMAND
pc_status cli_diff_chunks(cli_diff_state *state, pc_diag *diag);

#endif
