// What a worker does with a failure.
#include "fuzz/campaign/grouping.h"
#include "fuzz/campaign/resume.h"
#include "fuzz/campaign/symptoms.h"
#include "fuzz/campaign/worker.h"
#include "fuzz/runner/isolate.h"
#include "fuzz/shrink/shrink.h"

#include <inttypes.h>

enum { GRACE_SECONDS = 5 };

static bool is_abandoned(const pc_worker *worker) { return atomic_load(&worker->is_abandoned); }

static bool must_stop_shrinking(void *context) {
  pc_worker *worker = context;
  pc_worker_show_life(worker);
  double limit = worker->campaign->seconds;
  // Under --known, a case that is half shrunk would count as new.
  return is_abandoned(worker) ||
         (limit > 0 && !worker->campaign->known &&
          pc_seconds_now() - worker->shared->started > limit + GRACE_SECONDS);
}

static pc_status shrink(pc_worker *worker, const pc_trial *failed, int most_runs,
                        pc_trial **smallest) {
  const pc_campaign *campaign = worker->campaign;
  pc_worker_show_life(worker);
  pc_shrink job = {&worker->subject, most_runs, must_stop_shrinking, worker,
                   .avoided = &campaign->recipe.avoided};
  return campaign->known && most_runs > 0
             ? pc_shrink_past_known(campaign->known, &campaign->subject, job, failed, smallest,
                                    &worker->diag)
             : pc_shrink_trial(&job, failed, smallest, &worker->diag);
}

// A plugin that has hung before is given little time, so the hang that is saved must be seen again
// with all of it. A command always has all of it, which is too long to spend on every draft.
static pc_status shrink_hang(pc_worker *worker, const pc_trial *failed, pc_trial **smallest) {
  pc_trial *hasty = NULL;
  if (!worker->subject.backend)
    return PC_OK;
  pc_status status = shrink(worker, failed, worker->campaign->shrink_runs / 20, &hasty);
  const pc_trial *tries[] = {hasty, failed};
  for (int i = !hasty; i < 2 && status == PC_OK && !*smallest; i++) {
    pc_restore_patience(worker->subject.backend);
    status = shrink(worker, tries[i], 0, smallest);
  }
  pc_trial_free(hasty);
  return status;
}

static void count_new_failure(pc_worker *worker) {
  if (atomic_fetch_add(&worker->shared->failures, 1) + 1 >= worker->campaign->most_failures)
    atomic_store(&worker->shared->should_stop, true);
}

static bool is_representative(pc_worker *worker, const pc_finding *finding) {
  pthread_mutex_lock(&worker->shared->lock);
  bool is_one = pc_is_representative(worker->shared->record->representatives, finding);
  pthread_mutex_unlock(&worker->shared->lock);
  return is_one;
}

// A hang is never known, so it is grouped as in any campaign.
static bool may_be_known(const pc_worker *worker, const pc_trial *trial) {
  return worker->campaign->known && trial->verdict.failure != PC_HANG;
}

static pc_status match_known(pc_worker *worker, pc_finding *finding, pc_diag *diag) {
  const pc_finding *entry = pc_find_known(worker->campaign->known, finding);
  if (entry)
    finding->known_as = entry->known_as;
  else
    count_new_failure(worker);
  finding->likeness = pc_hold_text(finding, pc_likeness(finding).text);
  return finding->likeness && *finding->likeness ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

// Takes the finding.
static pc_status keep(pc_worker *worker, pc_finding *finding, const pc_trial *trial,
                      const pc_trial *original, pc_status shrinking, pc_group_name *group) {
  pc_campaign_state *shared = worker->shared;
  const pc_campaign *campaign = worker->campaign;
  pc_diag later;
  pc_diag *diag = shrinking == PC_OK ? &worker->diag : &later;
  pc_status status = pc_describe_finding(finding, &campaign->subject, trial, original, diag);
  if (status == PC_OK && may_be_known(worker, trial))
    status = match_known(worker, finding, diag);
  *group = pc_group_of(finding);
  if (status == PC_OK && finding->likeness && !is_representative(worker, finding)) {
    pc_free_findings(finding);
    return shrinking;
  }
  if (status == PC_OK && !finding->known_as && campaign->out) {
    pc_path stem = pc_path_format("%s/seed-%" PRIu64 "-case-%" PRId64, campaign->out,
                                  campaign->seed, finding->index);
    status = pc_save_finding(finding, trial, original, stem.text, pc_run_mark(shared->record).text,
                             diag);
  }
  finding->is_unfinished = status != PC_OK || shrinking != PC_OK;

  pthread_mutex_lock(&shared->lock);
  if (!shared->record->representatives)
    campaign->notice(pc_path_format("case %" PRId64 " fails (%s%s); going on", finding->index,
                                    pc_failure_name(trial->verdict.failure),
                                    finding->known_as ? ", known" : "")
                         .text);
  pc_add_representative(&shared->record->representatives, finding);
  if (status == PC_OK)
    status = pc_checkpoint(shared, diag);
  pthread_mutex_unlock(&shared->lock);
  return shrinking == PC_OK ? status : shrinking;
}

static pc_status investigate(pc_worker *worker, pc_finding *finding, const pc_trial *trial,
                             pc_group_name *group) {
  pc_trial *smallest = NULL, *explained = NULL;
  int runs = worker->campaign->shrink_runs;
  bool is_hang = trial->verdict.failure == PC_HANG;
  pc_status status = PC_OK;
  // The lasting symptoms need a report on the case as it was generated.
  if (trial->verdict.failure == PC_WRONG_VALUE && runs > 0)
    status = shrink(worker, trial, 0, &explained);
  if (explained)
    trial = explained;
  if (status == PC_OK)
    status =
        is_hang ? shrink_hang(worker, trial, &smallest) : shrink(worker, trial, runs, &smallest);
  if (status == PC_OK && is_abandoned(worker))
    status = PC_FAIL(&worker->diag, PC_SYSTEM, "interrupted");
  if (is_abandoned(worker))
    finding->note = "shrinking it was cut off";
  if (status == PC_OK && !smallest && (!is_hang || worker->subject.backend))
    pc_note_lone_failure(finding, &worker->subject);
  bool is_shrunk = smallest && runs > 0;
  status =
      keep(worker, finding, smallest ? smallest : trial, is_shrunk ? trial : NULL, status, group);
  pc_trial_free(smallest);
  pc_trial_free(explained);
  return status;
}

pc_status pc_worker_report(pc_worker *worker, int64_t index, pc_trial *trial) {
  const pc_campaign *campaign = worker->campaign;
  pc_finding *finding = pc_label_failure(&campaign->subject, campaign->seed, index, trial);
  if (!finding)
    return PC_OUT_OF_MEMORY(&worker->diag);
  if (!may_be_known(worker, trial))
    count_new_failure(worker);
  pc_group_name group = pc_group_of(finding);
  if (may_be_known(worker, trial) || is_representative(worker, finding))
    PC_TRY(investigate(worker, finding, trial, &group));
  else
    pc_free_findings(finding);
  pc_tally_group(&worker->tally, group.text);
  return PC_OK;
}

pc_status pc_worker_record(pc_worker *worker, int64_t index, pc_trial *trial) {
  if (trial->verdict.failure)
    PC_TRY(pc_worker_report(worker, index, trial));
  pc_tally_trial(&worker->tally, trial);
  int64_t place = index / worker->campaign->shard_count;
  if (place < PC_SAMPLED_CASES) {
    pthread_mutex_lock(&worker->shared->lock);
    pc_sample_verdict(worker->shared->record, place, trial);
    pthread_mutex_unlock(&worker->shared->lock);
  }
  return PC_OK;
}
