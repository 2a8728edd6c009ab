// A campaign's cases one at a time: on a backend's kernels and through padcheck's own rewrites, or
// through a program that runs case folders.
#include "fuzz/exec.h"
#include "fuzz/worker.h"

#include <inttypes.h>

static pc_status run_on_backend(pc_worker *worker, int64_t index, pc_random *random,
                                pc_trial *trial) {
  PC_TRY(pc_trial_begin(trial, random,
                        &(pc_recipe){worker->campaign->families, .audience = PC_FOR_KERNELS},
                        &worker->diag));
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
    PC_TRY(pc_trial_rewrites(trial, random, &worker->diag));
  return pc_worker_record(worker, index, trial);
}

static pc_status run_on_command(pc_worker *worker, int64_t index, pc_random *random,
                                pc_trial *trial) {
  PC_TRY(pc_trial_begin(trial, random,
                        &(pc_recipe){worker->campaign->families, .audience = PC_FOR_RUNTIMES},
                        &worker->diag));
  pc_status status =
      pc_judge_exec(&worker->command, &trial->reference, &trial->verdict, &worker->diag);
  if (status != PC_UNSUPPORTED)
    return status == PC_OK ? pc_worker_record(worker, index, trial) : status;
  worker->tally.refused++;
  pc_worker_note(worker, worker->diag.message);
  return PC_OK;
}

pc_status pc_run_single_batch(pc_worker *worker, int64_t first, int count) {
  const pc_campaign *campaign = worker->campaign;
  for (int64_t index = first; index < first + count && !pc_worker_should_stop(worker); index++) {
    pc_trial trial;
    pc_random random = pc_random_for(campaign->seed, (uint64_t)index);
    pc_status status = (campaign->subject.backend ? run_on_backend
                                                  : run_on_command)(worker, index, &random, &trial);
    pc_trial_release(&trial);
    if (status != PC_OK) {
      pc_diag_prefix(&worker->diag, "case %" PRId64 " of seed %" PRIu64, index, campaign->seed);
      return status;
    }
  }
  return PC_OK;
}
