// A campaign's cases one at a time: on a backend's kernels and through padcheck's own rewrites, or
// through a program that runs case folders.
#include "fuzz/campaign/worker.h"

#include <inttypes.h>

enum { SECONDS_A_BATCH = 1 };

static pc_traffic traffic_of(const pc_backend *backend) {
  pc_traffic traffic = {0};
  if (backend && backend->traffic)
    backend->traffic(backend->state, &traffic);
  return traffic;
}

static pc_status run_case(pc_worker *worker, int64_t index, pc_trial *trial) {
  pc_diag refusal;
  refusal.message[0] = '\0';
  pc_traffic before = traffic_of(worker->subject.backend);
  PC_TRY(pc_trial_draw(trial, &worker->subject, &worker->shared->recipe, worker->campaign->seed,
                       index, &refusal, &worker->diag));
  pc_traffic after = traffic_of(worker->subject.backend);
  PC_TRY(pc_note_case(&worker->health, index, trial, &worker->diag));
  PC_TRY(pc_worker_record(worker, index, trial));
  for (int width = 0; width < PC_ACCESS_WIDTHS; width++) {
    worker->tally.counts.loaded[width] += (int64_t)(after.loaded[width] - before.loaded[width]);
    worker->tally.counts.stored[width] += (int64_t)(after.stored[width] - before.stored[width]);
  }
  if (trial->outcome == PC_UNREADABLE)
    refusal = trial->verdict.detail;
  if (!*refusal.message && trial->verdict.report.declined_ops)
    pc_diag_set(&refusal, "%s", trial->verdict.report.declined_reason);
  if (trial->outcome == PC_REFUSED || trial->outcome == PC_UNREADABLE)
    pc_tally_refusal(&worker->tally, index, trial->outcome, &refusal);
  else if (*refusal.message)
    pc_tally_reason(&worker->tally, &refusal);
  return PC_OK;
}

pc_status pc_run_single_batch(pc_worker *worker) {
  double started = pc_seconds_now();
  for (; worker->done < worker->batch.count && !pc_worker_should_stop(worker); worker->done++) {
    int64_t index = pc_case_at(worker->campaign, worker->batch.first + worker->done);
    pc_trial trial;
    pc_worker_show_life(worker);
    pc_status status = run_case(worker, index, &trial);
    pc_trial_release(&trial);
    if (status != PC_OK) {
      pc_diag_prefix(&worker->diag, "case %" PRId64 " of seed %" PRIu64, index,
                     worker->campaign->seed);
      return status;
    }
  }
  // A kill loses the batch, so a slow subject gets short ones.
  worker->batch_size = pc_seconds_now() - started > SECONDS_A_BATCH
                           ? (worker->batch_size + 1) / 2
                           : (int)pc_min(worker->batch_size + 1, 64);
  return PC_OK;
}
