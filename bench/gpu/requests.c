#include "bench/gpu/requests.h"

#include <stdlib.h>

enum { SECTOR = 32, BANKS = 32, BANK_BYTES = 4 };

typedef struct access {
  uint64_t request, address;
  uint8_t kind, width, lane;
} access;

// Where a thread is: in which iteration of its innermost loop, and a hash of the same for the rest.
typedef struct position {
  uint64_t path, iteration;
  const void *first_frame;
} position;

typedef struct tracer {
  const sim_kernel *traced, *plain;
  uint32_t block_step;
  gpu_thread *thread;
  position positions[GPU_MAX_THREADS];
  // The accesses since the last barrier.
  access *accesses;
  size_t count, capacity;
  sim_stamp round;
  bool is_out_of_memory;
  bench_counts *counts;
} tracer;

static _Thread_local tracer *current;

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
  return hash ^ hash >> 29;
}

static int compare_accesses(const void *one, const void *other) {
  const access *a = one, *b = other;
  if (a->request != b->request)
    return a->request < b->request ? -1 : 1;
  return (a->address > b->address) - (a->address < b->address);
}

// These two take one request's accesses, sorted by address. Each is aligned to its width.
static void count_sectors(const access *lanes, size_t count, bench_tally *tally) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++) {
    bytes += i == 0 || lanes[i].address != lanes[i - 1].address ? lanes[i].width : 0;
    tally->cost += i == 0 || lanes[i].address / SECTOR != lanes[i - 1].address / SECTOR;
  }
  tally->least_cost += gpu_divide_up(bytes, SECTOR);
}

static void count_passes(const access *lanes, size_t count, bench_tally *tally) {
  uint32_t group_size = BANKS * BANK_BYTES / GPU_MAX(lanes->width, (uint32_t)BANK_BYTES);
  for (uint32_t group = 0; group < GPU_WARP / group_size; group++) {
    // A wide access conflicts in all of its banks alike, so its first stands for them.
    uint8_t words[BANKS] = {0}, passes = 0;
    uint64_t last_word = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
      uint64_t word = lanes[i].address / BANK_BYTES;
      if (lanes[i].lane / group_size != group || word == last_word)
        continue;
      last_word = word;
      words[word % BANKS]++;
      passes = GPU_MAX(passes, words[word % BANKS]);
    }
    tally->cost += passes;
    tally->least_cost += passes != 0;
  }
}

static void count_requests(tracer *self) {
  if (self->count == 0)
    return;
  qsort(self->accesses, self->count, sizeof *self->accesses, compare_accesses);
  const access *end = self->accesses + self->count;
  for (const access *first = self->accesses, *next = first; first < end; first = next) {
    while (next < end && next->request == first->request)
      next++;
    bench_tally *tally = &self->counts->of[first->kind];
    tally->requests++;
    (first->kind == BENCH_SHARED ? count_passes : count_sectors)(first, (size_t)(next - first),
                                                                 tally);
  }
  self->count = 0;
}

static position *own_position(void) { return &current->positions[current->thread->index]; }

bench_loop bench_enter_loop(void) {
  position *own = own_position();
  bench_loop loop = {own->path, own->iteration, false};
  own->path = mix(own->path, own->iteration);
  own->iteration = 0;
  return loop;
}

void bench_begin_iteration(void) { own_position()->iteration++; }

void bench_leave_loop(const bench_loop *loop) {
  own_position()->path = loop->outer_path;
  own_position()->iteration = loop->outer_iteration;
}

static bool make_room(tracer *self) {
  if (self->count < self->capacity)
    return true;
  size_t capacity = 2 * self->capacity + 1024;
  access *grown = realloc(self->accesses, capacity * sizeof *grown);
  if (!grown)
    return false;
  self->accesses = grown;
  self->capacity = capacity;
  return true;
}

// What a frame pointer points to, on x86-64 and on AArch64.
typedef struct frame {
  const struct frame *caller;
  uintptr_t return_address;
} frame;

uint64_t bench_trace(bench_access kind, gpu_tensor tensor, uint64_t offset, uint32_t width) {
  tracer *self = current;
  gpu_thread *thread = self->thread;
  if (thread->history.round != self->round)
    count_requests(self);
  self->round = thread->history.round;

  const position *own = own_position();
  uint64_t request = mix(mix(own->path, own->iteration), thread->index / GPU_WARP);
  for (const frame *at = __builtin_frame_address(0); at != own->first_frame; at = at->caller)
    request = mix(request, at->return_address);
  // On a device a tensor starts as far past a sector as it does past a chunk here.
  uint64_t address = offset + (kind == BENCH_SHARED ? 0 : gpu_misalignment(thread, tensor, 0));
  if (make_room(self))
    self->accesses[self->count++] = (access){request, address, (uint8_t)kind, (uint8_t)width,
                                             (uint8_t)(thread->index % GPU_WARP)};
  else
    self->is_out_of_memory = true;
  self->counts->stored_bytes += kind == BENCH_STORE ? width : 0;
  return offset;
}

static void run_thread(gpu_thread *thread, const void *parameters) {
  tracer *self = current;
  gpu_kernel_id kernel = ((const sim_grid *)thread)->launch->kernel;
  if (thread->block % self->block_step != 0) {
    self->plain[kernel].body(thread, parameters);
    return;
  }
  self->thread = thread;
  if (thread->index == 0)
    count_requests(self);
  *own_position() = (position){.first_frame = __builtin_frame_address(0)};
  self->traced[kernel].body(thread, parameters);
}

pc_status bench_count_plan(gpu_executor *sim, const gpu_plan *plan, const sim_kernel *traced,
                           const sim_kernel *plain, uint32_t block_step, bench_counts *counts,
                           pc_diag *diag) {
  tracer self = {traced, plain, block_step, .counts = counts};
  sim_kernel kernels[GPU_KERNEL_COUNT];
  for (int i = 0; i < plan->launch_count; i++) {
    gpu_kernel_id kernel = plan->launches[i].kernel;
    kernels[kernel] = (sim_kernel){traced[kernel].name, run_thread};
  }
  current = &self;
  pc_status status = sim_run_plan(sim, plan, kernels, diag);
  current = NULL;
  count_requests(&self);
  free(self.accesses);
  return status == PC_OK && self.is_out_of_memory ? PC_OUT_OF_MEMORY(diag) : status;
}
