#include "fuzz/runner/backend_thread.h"

#include "check/support/command.h"
#include "fuzz/runner/staging.h"
#include "fuzz/runner/turns.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum { POLL_NANOSECONDS = 20000000, NANOSECONDS = 1000000000 };
// A kernel that is only slow should not be left running.
enum { POLLS_OF_GRACE = 50 };
enum { CALLS_A_DECISION = 32 };

// Enough for a small op in Python, or for making the next case. See turns.h.
static const double seconds_to_spin = 400e-6;

// One op. Its views point into `memory`.
typedef struct call {
  pc_descriptor op;
  pc_status status;
  pc_diag diag;
  bool is_answered;
  pc_staging staging;
  _Alignas(PC_VECTOR_BYTES) char memory[];
} call;

struct pc_backend_thread {
  pc_backend backend;
  double seconds;
  pthread_t thread;
  pthread_mutex_t turn; // Held by the caller whose op runs.

  pthread_mutex_t lock; // Guards the rest.
  pthread_cond_t has_changed;
  call *pending;
  bool is_lost; // A call was left behind. The thread frees that, and at its end all of this.
  bool must_end;
  bool spins, is_asleep; // Whether both sides spin before they sleep; whether the thread sleeps.
  int64_t calls;
  atomic_uint changes; // Read without the lock.
};

typedef struct connection {
  pc_relay relay; // First, so that the table's state is the connection too.
  pc_backend_thread *thread;
  const atomic_bool *abandon;
  call *spare; // The last, so that an op of the same size gets the same addresses. May be null.
} connection;

static void announce_change(pc_backend_thread *self) {
  pthread_cond_broadcast(&self->has_changed);
  self->changes++;
}

// Gives up the lock for a moment. False if nothing has changed, so that the caller must wait.
static bool spin_for_change(pc_backend_thread *self) {
  if (!self->spins)
    return false;
  unsigned seen = self->changes;
  pthread_mutex_unlock(&self->lock);
  for (double end = pc_seconds_now() + seconds_to_spin;
       self->changes == seen && pc_seconds_now() < end;)
    ;
  pthread_mutex_lock(&self->lock);
  return self->changes != seen;
}

static void *serve(void *context) {
  pc_backend_thread *self = context;
  pc_stager stager;
  const pc_backend *kernels = pc_stage_on_device(&stager, &self->backend);
  pthread_mutex_lock(&self->lock);
  while (self->pending || !self->must_end) {
    call *taken = self->pending;
    if (!taken) {
      self->is_asleep = !spin_for_change(self);
      if (self->is_asleep)
        pthread_cond_wait(&self->has_changed, &self->lock);
      self->is_asleep = false;
      continue;
    }
    pthread_mutex_unlock(&self->lock);
    pc_diag_set(&taken->diag, "the kernel gave no reason");
    taken->status = pc_call_backend(kernels, &taken->op, &taken->diag);
    pthread_mutex_lock(&self->lock);
    taken->is_answered = true;
    self->pending = NULL;
    if (self->is_lost)
      free(taken);
    announce_change(self);
  }
  pthread_mutex_unlock(&self->lock);
  pc_backend_close(&self->backend);
  if (self->is_lost)
    free(self);
  return NULL;
}

pc_status pc_start_backend_thread(const pc_backend *backend, double seconds,
                                  pc_backend_thread **thread, pc_diag *diag) {
  pc_backend_thread *self = *thread = malloc(sizeof *self);
  if (self) {
    *self = (pc_backend_thread){*backend, seconds, .turn = PTHREAD_MUTEX_INITIALIZER,
                                .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                .has_changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&self->thread, NULL, serve, self) == 0)
      return PC_OK;
  }
  free(self);
  *thread = NULL;
  pc_backend unused = *backend;
  pc_backend_close(&unused);
  return PC_FAIL(diag, PC_SYSTEM, "cannot start a thread for the kernel");
}

void pc_end_backend_thread(pc_backend_thread *self) {
  if (!self)
    return;
  pthread_mutex_lock(&self->lock);
  pthread_t thread = self->thread;
  bool is_lost = self->is_lost;
  self->must_end = true;
  announce_change(self);
  pthread_mutex_unlock(&self->lock);
  if (is_lost) {
    pthread_detach(thread);
  } else {
    pthread_join(thread, NULL);
    free(self);
  }
}

static void wait_a_poll(pc_backend_thread *self) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_sec += (until.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS;
  until.tv_nsec = (until.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS;
  pthread_cond_clockwait(&self->has_changed, &self->lock, CLOCK_MONOTONIC, &until);
}

// With both locks held. Unless it answers PC_OK, the call is the thread's. Time is counted in
// polls, so that a suspended job does not wake up to a hang.
static pc_status await_answer(const connection *caller, call *asked, pc_diag *diag) {
  pc_backend_thread *self = caller->thread;
  if (self->is_lost) {
    free(asked);
    return PC_FAIL(diag, PC_SYSTEM,
                   "a kernel that hangs in this process cannot be ended, so the run stops here; "
                   "isolate it to shrink the case and go on");
  }
  if (self->calls++ % CALLS_A_DECISION == 0)
    self->spins = pc_has_cores_for(self->is_asleep);
  self->pending = asked;
  announce_change(self);
  if (spin_for_change(self) && asked->is_answered)
    return PC_OK;
  for (int64_t polls = 1, late_polls = 0;; polls++) {
    wait_a_poll(self);
    if (asked->is_answered)
      return PC_OK;
    bool is_abandoned =
        caller->abandon && atomic_load(caller->abandon) && ++late_polls > POLLS_OF_GRACE;
    self->is_lost = is_abandoned || (double)polls * POLL_NANOSECONDS >= self->seconds * NANOSECONDS;
    if (self->is_lost)
      return is_abandoned
                 ? PC_FAIL(diag, PC_SYSTEM, "stopped before the kernel answered")
                 : PC_FAIL(diag, PC_HUNG, "the kernel did not answer within %.3g s", self->seconds);
  }
}

static call *copy_call(connection *caller, pc_descriptor *op) {
  pc_staging staging = pc_plan_staging(op, caller->thread->backend.overread);
  call *made = caller->spare;
  caller->spare = NULL;
  if (!made || made->staging.bytes != staging.bytes) {
    free(made);
    made = malloc(sizeof *made + staging.bytes);
  }
  if (!made)
    return NULL;
  made->op = pc_op_in_block(&staging, op, made->memory);
  made->is_answered = false;
  made->staging = staging;
  pc_fill_block(&staging, op, made->memory);
  return made;
}

static pc_status collect(call *answered, pc_descriptor *op, pc_diag *diag) {
  if (answered->status == PC_OK)
    return pc_collect_block(&answered->staging, op, answered->memory, diag);
  *diag = answered->diag;
  return answered->status;
}

static pc_status forward(void *state, pc_descriptor *op, pc_diag *diag) {
  connection *caller = state;
  pc_backend_thread *self = caller->thread;
  call *asked = copy_call(caller, op);
  if (!asked)
    return PC_OUT_OF_MEMORY(diag);
  pthread_mutex_lock(&self->turn);
  pthread_mutex_lock(&self->lock);
  pc_status status = await_answer(caller, asked, diag);
  pthread_mutex_unlock(&self->lock);
  pthread_mutex_unlock(&self->turn);
  if (status != PC_OK)
    return status;
  caller->spare = asked;
  return collect(asked, op, diag);
}

static void disconnect(void *state) {
  free(((connection *)state)->spare);
  free(state);
}

pc_status pc_connect_to_backend_thread(pc_backend_thread *thread, const atomic_bool *abandon,
                                       pc_backend *table, pc_diag *diag) {
  connection *caller = malloc(sizeof *caller);
  if (!caller)
    return PC_OUT_OF_MEMORY(diag);
  *caller = (connection){{forward, caller}, thread, abandon, NULL};
  *table = pc_staging_relay(&caller->relay, &thread->backend);
  table->close = disconnect;
  return PC_OK;
}
