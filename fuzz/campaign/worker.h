// One thread of a campaign, and what the threads share.
#ifndef PADCHECK_FUZZ_CAMPAIGN_WORKER_H
#define PADCHECK_FUZZ_CAMPAIGN_WORKER_H

#include "fuzz/campaign/record.h"
#include "fuzz/runner/health.h"

#include <pthread.h>

typedef struct pc_worker {
  const pc_campaign *campaign;
  struct pc_campaign_state *shared;
  pthread_t thread;
  pc_subject subject;
  pc_health health;
  pc_batch batch; // Changed under the lock. What is left of it after a stop is still to be run.
  int done;       // How many of its cases the tally has.
  int batch_size; // How many to claim next.
  bool has_split; // A module of this batch had to be taken apart.
  // In the watcher's ticks: the time since it began a run of the subject, and the longest run.
  atomic_int silence, longest_run;
  atomic_bool is_abandoned; // The run of the subject that is under way is to be cut off.
  pc_tally tally;
  pc_diag diag;
} pc_worker;

typedef struct pc_campaign_state {
  const pc_campaign *campaign;
  pc_recipe recipe;
  pc_worker *workers;
  double started; // Put back by the time of the runs that this one resumes.
  atomic_bool should_stop;
  atomic_llong failures;

  pthread_mutex_t lock; // Guards the rest.
  pthread_cond_t has_ended;
  int running;
  bool is_prepared; // Until then, only the first worker may use the record.
  // Its pending batches are one for each worker, then those of an earlier run that are unclaimed.
  pc_record *record;
  pc_hits hits; // Since the last checkpoint.
  pc_status status;
  pc_diag *diag;
} pc_campaign_state;

static inline bool pc_worker_should_stop(const pc_worker *worker) {
  return atomic_load(&worker->shared->should_stop);
}

// Call it before each case, module or draft, so that the watcher can tell a hang from a lot of
// work.
void pc_worker_show_life(pc_worker *worker);

// Brings the record up to date and writes it, if it is to be kept. With the lock held.
pc_status pc_checkpoint(pc_campaign_state *shared, pc_diag *diag);

// Counts a case. If it failed and is a representative, shrinks and saves it (representative.c).
pc_status pc_worker_record(pc_worker *worker, int64_t index, pc_trial *trial);
// The same for a failure that is no case's own.
pc_status pc_worker_report(pc_worker *worker, int64_t index, pc_trial *trial);

// Each of these runs the worker's batch, and sets `done`.
pc_status pc_run_single_batch(pc_worker *worker);
pc_status pc_run_opt_batch(pc_worker *worker);

#endif
