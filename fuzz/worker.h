// One thread of a campaign, as each kind of subject sees it.
#ifndef PADCHECK_FUZZ_WORKER_H
#define PADCHECK_FUZZ_WORKER_H

#include "fuzz/campaign.h"
#include "fuzz/command.h"

typedef struct pc_worker {
  const pc_campaign *campaign;
  struct pc_campaign_state *shared;
  pc_backend backend;
  pc_command command;
  bool has_split; // A module of this batch had to be taken apart.
  int batch_size; // How many cases to claim next.
  pc_tally tally; // Since it was last added to the summary.
  pc_diag diag;
} pc_worker;

// Counts a judged case, and saves it if it failed.
pc_status pc_worker_record(pc_worker *worker, int64_t index, const pc_trial *trial);
// Saves a failure without counting its case.
pc_status pc_worker_save(pc_worker *worker, int64_t index, const pc_trial *trial);
// Counts the first line of `reason`.
void pc_worker_note(pc_worker *worker, const char *reason);
// True once the campaign has ended, for whatever cause.
bool pc_worker_should_stop(pc_worker *worker);
// Only this is cause to drop a failure that is still being traced.
bool pc_worker_has_enough_findings(pc_worker *worker);

// Each of these runs the cases from `first`, `count` of them.
pc_status pc_run_single_batch(pc_worker *worker, int64_t first, int count);
pc_status pc_run_opt_batch(pc_worker *worker, int64_t first, int count);

#endif
