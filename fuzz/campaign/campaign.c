// Threads claim batches, and hand in their counts when a batch ends. So at any moment the record
// can say exactly which cases its counts cover, and which are pending.
#include "fuzz/campaign/grouping.h"
#include "fuzz/campaign/refusals.h"
#include "fuzz/campaign/worker.h"
#include "interp/base/parallel.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum {
  FIRST_BATCH = 32,
  TICKS_A_SECOND = 10,
  // Past its time, a campaign waits this long for an answer, or a multiple of the slowest so far.
  LEAST_TICKS_OF_GRACE = 5 * TICKS_A_SECOND,
  GRACE_FACTOR = 4,
  SECONDS_BETWEEN_CHECKPOINTS = 1,
  CHECKPOINT_TIME_FACTOR = 10
};

static int64_t count_places(const pc_campaign *campaign) {
  return pc_ceil_div(pc_max(campaign->cases - campaign->shard, 0), campaign->shard_count);
}

// With the lock held.
static pc_batch next_batch(pc_campaign_state *shared, int size) {
  int64_t places = count_places(shared->campaign);
  pc_record *record = shared->record;
  for (int i = shared->campaign->jobs; i < record->pending.count; i++) {
    pc_batch *range = &record->pending.items[i];
    pc_batch batch = {range->first,
                      (int)pc_clamp(places - range->first, 0, pc_min(size, range->count))};
    range->first += batch.count;
    range->count = batch.count > 0 ? range->count - batch.count : 0;
    if (batch.count > 0)
      return batch;
  }
  pc_batch batch = {record->next, (int)pc_clamp(places - record->next, 0, size)};
  record->next += batch.count;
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

// With the lock held. It follows any other reason for which the campaign ends.
static void report_cut_off(pc_worker *worker) {
  pc_campaign_state *shared = worker->shared;
  pc_diag reason;
  fail(shared, PC_FAIL(&reason, PC_SYSTEM, "the time was up"), &reason);
  reason = *shared->diag;
  pc_diag_set(shared->diag, "%.900s; %s %" PRId64 " was cut off, %.1f s into a run", reason.message,
              worker->campaign->subject.kind == PC_SUBJECT_OPT ? "the batch from case" : "case",
              pc_case_at(worker->campaign, worker->batch.first + worker->done),
              (double)atomic_load(&worker->silence) / TICKS_A_SECOND);
}

// Hands in the batch, and claims another. False if there is none to run.
static bool turn_over(pc_worker *worker, pc_status status) {
  pc_campaign_state *shared = worker->shared;
  pthread_mutex_lock(&shared->lock);
  if (status != PC_OK && worker->batch.count > 0 && atomic_load(&worker->is_abandoned))
    report_cut_off(worker);
  fail(shared, status, &worker->diag);
  pc_tally_move(&shared->record->counts, &shared->hits, &worker->tally);
  worker->batch =
      (pc_batch){worker->batch.first + worker->done, worker->batch.count - worker->done};
  worker->done = 0;
  bool goes_on = !pc_worker_should_stop(worker) &&
                 (worker->batch = next_batch(shared, worker->batch_size)).count > 0;
  pthread_mutex_unlock(&shared->lock);
  return goes_on;
}

static void leave(pc_worker *worker) {
  pc_campaign_state *shared = worker->shared;
  pthread_mutex_lock(&shared->lock);
  bool has_failed = shared->status != PC_OK;
  pthread_mutex_unlock(&shared->lock);
  pc_worker_show_life(worker);
  pc_status status = has_failed ? PC_OK : pc_check_health(&worker->health, &worker->diag);
  pc_release_health(&worker->health);
  pthread_mutex_lock(&shared->lock);
  fail(shared, status, &worker->diag);
  shared->running--;
  pthread_cond_signal(&shared->has_ended);
  pthread_mutex_unlock(&shared->lock);
}

static void *work(void *context) {
  pc_worker *worker = context;
  const pc_subject_options *subject = &worker->campaign->subject;
  pc_parallel_opt_out();
  // The first worker's subject is open already.
  pc_status status =
      worker == worker->shared->workers
          ? PC_OK
          : pc_open_subject(subject, &worker->is_abandoned, &worker->subject, &worker->diag);
  worker->health =
      (pc_health){&worker->subject, &worker->shared->recipe, .seed = worker->campaign->seed};
  while (turn_over(worker, status))
    status = (subject->kind == PC_SUBJECT_OPT ? pc_run_opt_batch : pc_run_single_batch)(worker);
  leave(worker);
  pc_close_subject(&worker->subject);
  return NULL;
}

pc_status pc_checkpoint(pc_campaign_state *shared, pc_diag *diag) {
  pc_record *record = shared->record;
  pc_name_hits(&record->counts, &shared->hits, &shared->recipe);
  record->seconds = pc_seconds_now() - shared->started;
  for (int i = 0; i < shared->campaign->jobs; i++)
    record->pending.items[i] = shared->workers[i].batch;
  bool is_kept = shared->campaign->keeps_clean_record || record->build || record->representatives;
  return is_kept && shared->campaign->out ? pc_save_record(shared->campaign, record, diag) : PC_OK;
}

void pc_worker_show_life(pc_worker *worker) {
  int ticks = atomic_exchange(&worker->silence, 0);
  // A run that took about the whole timeout was a hang.
  if (ticks > atomic_load(&worker->longest_run) &&
      ticks + 2 < 0.9 * worker->campaign->subject.seconds * TICKS_A_SECOND)
    atomic_store(&worker->longest_run, ticks);
}

// Time is counted in ticks, so that a suspended job does not wake up to a hang.
static void watch_workers(pc_campaign_state *shared, bool is_interrupted, bool is_late) {
  int grace = LEAST_TICKS_OF_GRACE;
  PC_FOR_EACH (worker, shared->workers, shared->campaign->jobs)
    grace = (int)pc_max(grace, (int64_t)GRACE_FACTOR * atomic_load(&worker->longest_run));
  PC_FOR_EACH (worker, shared->workers, shared->campaign->jobs) {
    int silence = atomic_fetch_add(&worker->silence, 1) + 1;
    if (is_interrupted || (is_late && silence >= grace))
      atomic_store(&worker->is_abandoned, true);
  }
}

// With the lock held. False if a worker ended before it.
static bool await_tick(pc_campaign_state *shared) {
  enum { NANOSECONDS = 1000000000, TICK = NANOSECONDS / TICKS_A_SECOND };
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_sec += (until.tv_nsec + TICK) / NANOSECONDS;
  until.tv_nsec = (until.tv_nsec + TICK) % NANOSECONDS;
  return pthread_cond_clockwait(&shared->has_ended, &shared->lock, CLOCK_MONOTONIC, &until) ==
         ETIMEDOUT;
}

// With the lock held.
static void watch(pc_campaign_state *shared) {
  const pc_campaign *campaign = shared->campaign;
  pc_diag reason;
  for (double saved = pc_seconds_now(); shared->running > 0;) {
    bool has_ticked = await_tick(shared), is_interrupted = atomic_load(campaign->interrupt);
    double now = pc_seconds_now();
    bool is_late =
        shared->is_prepared && campaign->seconds > 0 && now - shared->started >= campaign->seconds;
    if (is_interrupted)
      fail(shared, PC_FAIL(&reason, PC_SYSTEM, "interrupted before the run was complete"), &reason);
    if (is_late)
      atomic_store(&shared->should_stop, true);
    if (has_ticked)
      watch_workers(shared, is_interrupted, is_late);
    if (!shared->is_prepared)
      continue;
    campaign->progress(&shared->record->counts, now - shared->started);
    if (now - saved >= SECONDS_BETWEEN_CHECKPOINTS) {
      fail(shared, pc_checkpoint(shared, &reason), &reason);
      // A record with very many refusals is written less often.
      saved = now + CHECKPOINT_TIME_FACTOR * (pc_seconds_now() - now);
    }
  }
}

// A shard keeps every representative, since which of them are entries shows only in the whole.
static void conclude(pc_campaign_state *shared) {
  const pc_campaign *campaign = shared->campaign;
  pc_record *record = shared->record;
  pc_diag reason;
  if (shared->status == PC_OK)
    record->state =
        atomic_load(&shared->failures) >= campaign->most_failures ? PC_STOPPED : PC_COMPLETE;
  if (campaign->out && pc_save_refusals(record->counts.refusals, campaign->seed, &shared->recipe,
                                        pc_refusal_stem(campaign, record).text, &reason) != PC_OK)
    campaign->notice(pc_path_format("a refused case is not saved: %s", reason.message).text);
  fail(shared, pc_checkpoint(shared, &reason), &reason);
  pc_mark_entries(record->representatives, record->counts.groups);
  if (shared->status == PC_OK && record->build)
    pc_prune_folders(campaign, record, campaign->shard_count == 1);
}

// Puts an empty batch for each worker before the others.
static pc_status make_room(pc_batches *pending, int jobs, pc_diag *diag) {
  pc_batch *items = calloc((size_t)jobs + (size_t)pending->count, sizeof *items);
  if (!items)
    return PC_OUT_OF_MEMORY(diag);
  for (int i = 0; i < pending->count; i++)
    items[jobs + i] = pending->items[i];
  free(pending->items);
  *pending = (pc_batches){items, jobs + pending->count};
  return PC_OK;
}

static pc_status prepare(pc_campaign_state *shared, pc_diag *diag) {
  const pc_campaign *campaign = shared->campaign;
  PC_TRY(pc_open_subject(&campaign->subject, &shared->workers->is_abandoned,
                         &shared->workers->subject, diag));
  pc_worker_show_life(shared->workers);
  PC_TRY(pc_suit_recipe(&shared->workers->subject, &shared->recipe, diag));
  PC_TRY(
      pc_open_record(campaign, &shared->workers->subject, &shared->recipe, &shared->record, diag));
  shared->started = pc_seconds_now() - shared->record->seconds;
  pc_record *record = shared->record;
  int64_t failures = record->counts.failures;
  if (campaign->known) {
    PC_TRY(pc_replay_known(campaign->known, &campaign->subject, &shared->workers->subject, diag));
    record->replays = campaign->known->replays;
    failures -= pc_mark_known(record->representatives, record->counts.groups, campaign->known);
  }
  atomic_store(&shared->failures, failures);
  PC_TRY(make_room(&shared->record->pending, campaign->jobs, diag));
  return pc_checkpoint(shared, diag);
}

// The first worker's thread. It prepares the campaign, since that runs the subject too and so must
// be watched, and then starts the others.
static void *lead(void *context) {
  pc_campaign_state *shared = context;
  pc_worker *first = shared->workers;
  int jobs = shared->campaign->jobs, started = 1;
  pc_status status = prepare(shared, &first->diag);
  pthread_mutex_lock(&shared->lock);
  shared->is_prepared = status == PC_OK;
  for (; status == PC_OK && started < jobs; started++) {
    atomic_store(&first[started].silence, 0);
    if (pthread_create(&first[started].thread, NULL, work, &first[started]) != 0) {
      status =
          PC_FAIL(&first->diag, PC_SYSTEM, "only %d of %d threads could be started", started, jobs);
      break;
    }
  }
  shared->running = started;
  fail(shared, status, &first->diag);
  pthread_mutex_unlock(&shared->lock);
  if (shared->is_prepared) {
    work(first);
  } else {
    pc_close_subject(&first->subject);
    leave(first);
  }
  for (int i = 1; i < started; i++)
    pthread_join(first[i].thread, NULL);
  return NULL;
}

static void run_threads(pc_campaign_state *shared) {
  const pc_campaign *campaign = shared->campaign;
  PC_FOR_EACH (worker, shared->workers, campaign->jobs)
    *worker =
        (pc_worker){campaign, shared,
                    .batch_size = pc_runs_whole_programs(campaign->subject.kind) ? 1 : FIRST_BATCH};
  pthread_t first;
  shared->running = 1;
  if (pthread_create(&first, NULL, lead, shared) != 0) {
    shared->status =
        PC_FAIL(shared->diag, PC_SYSTEM, "only 0 of %d threads could be started", campaign->jobs);
    return;
  }
  pthread_mutex_lock(&shared->lock);
  watch(shared);
  pthread_mutex_unlock(&shared->lock);
  pthread_join(first, NULL);
}

pc_status pc_run_campaign(const pc_campaign *campaign, pc_record **record, pc_diag *diag) {
  pc_campaign_state shared = {campaign,
                              campaign->recipe,
                              calloc((size_t)campaign->jobs, sizeof(pc_worker)),
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .has_ended = PTHREAD_COND_INITIALIZER,
                              .diag = diag};
  *record = NULL;
  if (!shared.workers)
    return PC_OUT_OF_MEMORY(diag);
  run_threads(&shared);
  if (shared.is_prepared)
    conclude(&shared);
  if (shared.is_prepared ||
      (atomic_load(campaign->interrupt) && shared.record && shared.record->options))
    *record = shared.record;
  else
    pc_free_records(shared.record);
  free(shared.workers);
  pc_release_recipe(&shared.recipe);
  return shared.status;
}
