// A campaign's cases on a backend's kernels, and through padcheck's own rewrites.
#include "fuzz/worker.h"

#include <inttypes.h>

static pc_status run_trial(pc_worker *worker, int64_t index, pc_trial *trial) {
  pc_random random = pc_random_for(worker->campaign->seed, (uint64_t)index);
  pc_recipe recipe = {worker->campaign->families, PC_FOR_KERNELS};
  PC_TRY(pc_trial_begin(trial, &random, &recipe, &worker->diag));
  PC_TRY(pc_trial_kernels(trial, &worker->backend, &worker->diag));
  const pc_run_report *report = &trial->verdict.report;
  worker->tally.backend_ops += report->backend_ops;
  worker->tally.declined_ops += report->declined_ops;
  if (report->declined_ops)
    pc_worker_note(worker, report->declined_reason);
  if (!report->backend_ops && !trial->verdict.failure) {
    worker->tally.refused++;
    return PC_OK;
  }
  if (!trial->verdict.failure)
    PC_TRY(pc_trial_rewrites(trial, &random, &worker->diag));
  return pc_worker_record(worker, index, trial);
}

pc_status pc_run_kernel_batch(pc_worker *worker, int64_t first, int count) {
  for (int64_t index = first; index < first + count && !pc_worker_should_stop(worker); index++) {
    pc_trial trial;
    pc_status status = run_trial(worker, index, &trial);
    pc_trial_release(&trial);
    if (status != PC_OK) {
      pc_diag_prefix(&worker->diag, "case %" PRId64 " of seed %" PRIu64, index,
                     worker->campaign->seed);
      return status;
    }
  }
  return PC_OK;
}
