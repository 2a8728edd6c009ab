// Threads claim batches, and hand in their counts when a batch ends. So at any moment the record
// can say exactly which cases its counts cover, and which are pending.
#include "fuzz/campaign/grouping.h"
#include "fuzz/campaign/worker.h"
#include "interp/base/parallel.h"

#include <stdlib.h>
#include <time.h>

enum { FIRST_BATCH = 32, PROGRESS_NANOSECONDS = 100000000, SECONDS_BETWEEN_CHECKPOINTS = 1 };

static int64_t count_places(const pc_campaign *campaign) {
  return pc_ceil_div(pc_max(campaign->cases - campaign->shard, 0), campaign->shard_count);
}

// With the lock held.
static pc_batch next_batch(pc_campaign_state *shared, int size) {
  int64_t places = count_places(shared->campaign);
  for (json_t *range; (range = json_array_get(shared->pending, 0));) {
    json_t *first = json_array_get(range, 0), *count = json_array_get(range, 1);
    int64_t start = pc_clamp(json_integer_value(first), 0, places);
    pc_batch batch = {start,
                      (int)pc_clamp(json_integer_value(count), 0, pc_min(size, places - start))};
    if (batch.count > 0) {
      json_integer_set(first, start + batch.count);
      json_integer_set(count, json_integer_value(count) - batch.count);
      return batch;
    }
    json_array_remove(shared->pending, 0);
  }
  pc_batch batch = {shared->next, (int)pc_clamp(places - shared->next, 0, size)};
  shared->next += batch.count;
  return batch;
}

// With the lock held.
static void fail(pc_campaign_state *shared, pc_status status, const pc_diag *diag) {
  if (status != PC_OK && shared->status == PC_OK) {
    shared->status = status;
    *shared->diag = *diag;
    atomic_store(&shared->should_stop, true);
  }
}

// Hands in the batch, and claims another. False if there is none to run.
static bool turn_over(pc_worker *worker, pc_status status) {
  pc_campaign_state *shared = worker->shared;
  pthread_mutex_lock(&shared->lock);
  fail(shared, status, &worker->diag);
  pc_tally_move(&shared->tally, &worker->tally);
  worker->batch =
      (pc_batch){worker->batch.first + worker->done, worker->batch.count - worker->done};
  worker->done = 0;
  bool goes_on = !pc_worker_should_stop(worker) &&
                 (worker->batch = next_batch(shared, worker->batch_size)).count > 0;
  if (!goes_on) {
    shared->running--;
    pthread_cond_signal(&shared->has_ended);
  }
  pthread_mutex_unlock(&shared->lock);
  return goes_on;
}

static void *work(void *context) {
  pc_worker *worker = context;
  const pc_subject *subject = &worker->campaign->subject;
  pc_parallel_opt_out();
  // The first worker's tester is open already.
  pc_status status =
      worker == worker->shared->workers
          ? PC_OK
          : pc_open_tester(subject, &worker->shared->is_abandoned, &worker->tester, &worker->diag);
  while (turn_over(worker, status))
    status = (subject->opt_command ? pc_run_opt_batch : pc_run_single_batch)(worker);
  pc_close_tester(&worker->tester);
  return NULL;
}

static json_t *list_pending(const pc_campaign_state *shared) {
  json_t *pending = json_deep_copy(shared->pending);
  for (const pc_worker *worker = shared->workers; worker < shared->workers + shared->campaign->jobs;
       worker++) {
    if (worker->batch.count > 0 &&
        json_array_append_new(pending, json_pack("[I i]", (json_int_t)worker->batch.first,
                                                 worker->batch.count)) != 0) {
      json_decref(pending);
      return NULL;
    }
  }
  return pending;
}

pc_status pc_checkpoint(pc_campaign_state *shared, pc_diag *diag) {
  pc_classes scope = pc_classes_in_scope(&shared->recipe);
  json_t *counts = pc_describe_tally(&shared->tally, &scope);
  pc_add_counts(counts, shared->earlier_counts);
  json_t *news =
      json_pack("{sf sI so so}", "seconds", pc_seconds_now() - shared->started, "next",
                (json_int_t)shared->next, "pending", list_pending(shared), "counts", counts);
  if (json_object_update_new(shared->record, news) != 0)
    return PC_OUT_OF_MEMORY(diag);
  bool is_kept = shared->campaign->keeps_clean_record || json_object_get(shared->record, "build") ||
                 json_array_size(json_object_get(shared->record, "witnesses"));
  return is_kept ? pc_save_record(shared->campaign, shared->record, diag) : PC_OK;
}

// With the lock held.
static void watch(pc_campaign_state *shared) {
  const pc_campaign *campaign = shared->campaign;
  pc_diag reason;
  for (double saved = pc_seconds_now(); shared->running > 0;) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + PROGRESS_NANOSECONDS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + PROGRESS_NANOSECONDS) % 1000000000;
    pthread_cond_clockwait(&shared->has_ended, &shared->lock, CLOCK_MONOTONIC, &until);
    double now = pc_seconds_now();
    campaign->progress(&shared->tally.counts, now - shared->started);
    if (atomic_load(campaign->interrupt)) {
      fail(shared, PC_FAIL(&reason, PC_SYSTEM, "interrupted before the run was complete"), &reason);
      atomic_store(&shared->is_abandoned, true);
    }
    if (campaign->seconds > 0 && now - shared->started >= campaign->seconds)
      atomic_store(&shared->should_stop, true);
    if (now - saved >= SECONDS_BETWEEN_CHECKPOINTS) {
      fail(shared, pc_checkpoint(shared, &reason), &reason);
      saved = now;
    }
  }
}

static void run_threads(pc_campaign_state *shared, pthread_t *threads) {
  int jobs = shared->campaign->jobs;
  pthread_mutex_lock(&shared->lock);
  while (shared->running < jobs &&
         !pthread_create(&threads[shared->running], NULL, work, &shared->workers[shared->running]))
    shared->running++;
  int started = shared->running;
  pc_diag reason;
  if (started < jobs)
    fail(shared,
         PC_FAIL(&reason, PC_SYSTEM, "only %d of %d threads could be started", started, jobs),
         &reason);
  watch(shared);
  pthread_mutex_unlock(&shared->lock);
  for (int i = 0; i < started; i++)
    pthread_join(threads[i], NULL);
}

// A shard keeps every representative, since which of them are entries shows only in the whole.
static void conclude(pc_campaign_state *shared) {
  const pc_campaign *campaign = shared->campaign;
  pc_diag reason;
  if (shared->status == PC_OK)
    json_object_set_new(shared->record, "state",
                        json_string(atomic_load(&shared->failures) >= campaign->most_failures
                                        ? "stopped"
                                        : "complete"));
  fail(shared, pc_checkpoint(shared, &reason), &reason);
  json_t *representatives = json_object_get(shared->record, "witnesses");
  json_t *kept = campaign->shard_count > 1 ? json_incref(representatives)
                                           : pc_list_entries(representatives, NULL);
  if (shared->status == PC_OK && kept && json_object_get(shared->record, "build"))
    pc_prune_folders(campaign, shared->record, kept);
  json_decref(kept);
}

static pc_status prepare(pc_campaign_state *shared, pc_diag *diag) {
  const pc_campaign *campaign = shared->campaign;
  for (int i = 0; i < campaign->jobs; i++)
    shared->workers[i] = (pc_worker){
        campaign, shared, .batch_size = campaign->subject.exec_command ? 1 : FIRST_BATCH};
  PC_TRY(pc_open_tester(&campaign->subject, &shared->is_abandoned, &shared->workers->tester, diag));
  PC_TRY(pc_suit_recipe(&shared->workers->tester, &shared->recipe, diag));
  PC_TRY(pc_open_record(campaign, &shared->record, diag));
  shared->mark = pc_run_mark(shared->record);
  shared->started =
      pc_seconds_now() - json_number_value(json_object_get(shared->record, "seconds"));
  shared->next = pc_json_get_integer(shared->record, "next");
  shared->pending = json_incref(json_object_get(shared->record, "pending"));
  shared->earlier_counts = json_incref(json_object_get(shared->record, "counts"));
  atomic_store(&shared->failures, pc_json_get_integer(shared->earlier_counts, "failures"));
  return pc_checkpoint(shared, diag);
}

pc_status pc_run_campaign(const pc_campaign *campaign, json_t **record, pc_diag *diag) {
  pthread_t *threads = calloc((size_t)campaign->jobs, sizeof *threads);
  pc_campaign_state shared = {campaign,
                              campaign->recipe,
                              calloc((size_t)campaign->jobs, sizeof(pc_worker)),
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .has_ended = PTHREAD_COND_INITIALIZER,
                              .diag = diag};
  shared.status = threads && shared.workers ? prepare(&shared, diag) : PC_OUT_OF_MEMORY(diag);
  *record = shared.status == PC_OK ? json_incref(shared.record) : NULL;
  if (*record) {
    run_threads(&shared, threads);
    conclude(&shared);
  }
  if (shared.workers)
    pc_close_tester(&shared.workers->tester);
  json_decref(shared.record);
  json_decref(shared.pending);
  json_decref(shared.earlier_counts);
  pc_tally_clear(&shared.tally);
  free(shared.workers);
  free(threads);
  return shared.status;
}
