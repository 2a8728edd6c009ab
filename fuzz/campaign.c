#include "fuzz/worker.h"
#include "interp/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { FIRST_BATCH = 32, PROGRESS_NANOSECONDS = 100000000, MAX_REASONS = 200 };

struct pc_campaign_state {
  const pc_campaign *campaign;
  double started;
  atomic_bool should_stop, has_enough_findings, is_abandoned;
  pthread_mutex_t lock; // Guards the rest.
  pthread_cond_t has_ended;
  int running;
  int64_t next_case;
  pc_summary *summary;
  pc_status status;
  pc_diag *diag;
};

bool pc_worker_has_enough_findings(pc_worker *worker) {
  return atomic_load(&worker->shared->has_enough_findings);
}

bool pc_worker_should_stop(pc_worker *worker) { return atomic_load(&worker->shared->should_stop); }

void pc_worker_note(pc_worker *worker, const char *reason) {
  char line[240];
  size_t length = 0;
  for (; reason[length] && reason[length] != '\n' && length < sizeof line - 1; length++)
    line[length] = (char)(reason[length] >= ' ' && reason[length] <= '~' ? reason[length] : '?');
  line[length] = '\0';
  pthread_mutex_lock(&worker->shared->lock);
  json_t *reasons = worker->shared->summary->reasons;
  const char *key = json_object_get(reasons, line) || json_object_size(reasons) < MAX_REASONS
                        ? line
                        : "other reasons";
  json_object_set_new(reasons, key,
                      json_integer(json_integer_value(json_object_get(reasons, key)) + 1));
  pthread_mutex_unlock(&worker->shared->lock);
}

pc_status pc_worker_save(pc_worker *worker, int64_t index, const pc_trial *trial) {
  const pc_campaign *campaign = worker->campaign;
  json_t *finding = NULL, *findings = worker->shared->summary->findings;
  pc_status status = pc_save_finding(campaign->out, &campaign->subject, campaign->seed, index,
                                     trial, &finding, &worker->diag);
  pthread_mutex_lock(&worker->shared->lock);
  size_t place = json_array_size(findings);
  while (place > 0 &&
         json_integer_value(json_object_get(json_array_get(findings, place - 1), "case")) > index)
    place--;
  if (json_array_insert_new(findings, place, finding) != 0 && status == PC_OK)
    status = PC_OUT_OF_MEMORY(&worker->diag);
  if (json_array_size(findings) >= PC_MAX_FINDINGS) {
    atomic_store(&worker->shared->should_stop, true);
    atomic_store(&worker->shared->has_enough_findings, true);
  }
  pthread_mutex_unlock(&worker->shared->lock);
  return status;
}

pc_status pc_worker_record(pc_worker *worker, int64_t index, const pc_trial *trial) {
  pc_tally *tally = &worker->tally;
  tally->cases++;
  tally->elements += trial->verdict.elements;
  tally->by_family[trial->generated.family]++;
  if (trial->verdict.failure)
    return pc_worker_save(worker, index, trial);
  for (int pass = 0; pass < PC_PASS_COUNT; pass++)
    tally->by_pass[pass] += trial->applied >> pass & 1;
  return PC_OK;
}

// With the lock held.
static void hand_in_tally(pc_worker *worker) {
  int64_t *total = (int64_t *)&worker->shared->summary->tally;
  const int64_t *part = (const int64_t *)&worker->tally;
  for (size_t i = 0; i < sizeof(pc_tally) / sizeof(int64_t); i++)
    total[i] += part[i];
  worker->tally = (pc_tally){0};
}

static int claim_batch(pc_worker *worker, int64_t *first) {
  struct pc_campaign_state *shared = worker->shared;
  pthread_mutex_lock(&shared->lock);
  hand_in_tally(worker);
  *first = shared->next_case;
  int count = pc_worker_should_stop(worker)
                  ? 0
                  : (int)pc_min(worker->batch_size, worker->campaign->cases - *first);
  shared->next_case += count;
  pthread_mutex_unlock(&shared->lock);
  return count;
}

static pc_status run_batches(pc_worker *worker) {
  int64_t first;
  for (int count; (count = claim_batch(worker, &first));)
    PC_TRY((worker->campaign->subject.opt_command ? pc_run_opt_batch
                                                  : pc_run_single_batch)(worker, first, count));
  return PC_OK;
}

static pc_status run_on_backend(pc_worker *worker) {
  pc_backend *backend = &worker->backend;
  PC_TRY(worker->campaign->open_backend(worker->campaign->subject.backend, backend, &worker->diag));
  pc_status status = run_batches(worker);
  pc_traffic traffic = {0};
  if (backend->traffic)
    backend->traffic(backend->state, &traffic);
  for (int width = 0; width < PC_ACCESS_WIDTHS; width++) {
    worker->tally.loaded[width] = (int64_t)traffic.loaded[width];
    worker->tally.stored[width] = (int64_t)traffic.stored[width];
  }
  pc_backend_close(backend);
  return status;
}

// With the lock held.
static void fail(struct pc_campaign_state *shared, pc_status status, const pc_diag *diag) {
  if (status != PC_OK && shared->status == PC_OK) {
    shared->status = status;
    *shared->diag = *diag;
    atomic_store(&shared->should_stop, true);
  }
}

static void *work(void *context) {
  struct pc_campaign_state *shared = context;
  pc_parallel_opt_out();
  const pc_subject *subject = &shared->campaign->subject;
  pc_worker worker = {
      shared->campaign, shared,
      .command = {subject->opt_command ? subject->opt_command : subject->exec_command,
                  shared->campaign->command_seconds, &shared->is_abandoned},
      .batch_size = subject->exec_command ? 1 : FIRST_BATCH};
  pc_status status = subject->backend ? run_on_backend(&worker) : run_batches(&worker);
  pthread_mutex_lock(&shared->lock);
  hand_in_tally(&worker);
  fail(shared, status, &worker.diag);
  shared->running--;
  pthread_cond_signal(&shared->has_ended);
  pthread_mutex_unlock(&shared->lock);
  return NULL;
}

// With the lock held.
static void watch(struct pc_campaign_state *shared) {
  const pc_campaign *campaign = shared->campaign;
  while (shared->running > 0) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + PROGRESS_NANOSECONDS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + PROGRESS_NANOSECONDS) % 1000000000;
    pthread_cond_clockwait(&shared->has_ended, &shared->lock, CLOCK_MONOTONIC, &until);
    shared->summary->seconds = pc_seconds_now() - shared->started;
    bool is_abandoned =
        campaign->progress && !campaign->progress(campaign->context, shared->summary);
    if (is_abandoned || (campaign->seconds > 0 && shared->summary->seconds >= campaign->seconds))
      atomic_store(&shared->should_stop, true);
    if (is_abandoned)
      atomic_store(&shared->is_abandoned, true);
  }
}

pc_status pc_run_campaign(const pc_campaign *campaign, pc_summary *summary, pc_diag *diag) {
  *summary = (pc_summary){.findings = json_array(), .reasons = json_object()};
  pthread_t *threads = calloc((size_t)campaign->jobs, sizeof *threads);
  if (!threads || !summary->findings || !summary->reasons) {
    free(threads);
    return PC_OUT_OF_MEMORY(diag);
  }
  struct pc_campaign_state shared = {campaign,
                                     pc_seconds_now(),
                                     .lock = PTHREAD_MUTEX_INITIALIZER,
                                     .has_ended = PTHREAD_COND_INITIALIZER,
                                     .summary = summary,
                                     .diag = diag};
  pthread_mutex_lock(&shared.lock);
  while (shared.running < campaign->jobs &&
         !pthread_create(&threads[shared.running], NULL, work, &shared))
    shared.running++;
  int started = shared.running;
  pc_diag reason;
  if (started < campaign->jobs)
    fail(&shared,
         PC_FAIL(&reason, PC_SYSTEM, "only %d of %d threads could be started", started,
                 campaign->jobs),
         &reason);
  watch(&shared);
  pthread_mutex_unlock(&shared.lock);
  for (int i = 0; i < started; i++)
    pthread_join(threads[i], NULL);
  free(threads);
  return shared.status;
}

void pc_summary_release(pc_summary *summary) {
  json_decref(summary->findings);
  json_decref(summary->reasons);
}
