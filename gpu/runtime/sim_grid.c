#include "gpu/runtime/sim_grid.h"

#include <inttypes.h>

static sim_grid *grid_of(gpu_thread *thread) { return (sim_grid *)thread; }

void sim_fault(gpu_thread *thread, const char *format, ...) {
  sim_grid *grid = grid_of(thread);
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(grid->diag, format, arguments);
  va_end(arguments);
  pc_diag_prefix(grid->diag, "kernel %s, block %" PRIu32 ", thread %" PRIu32, grid->kernel.name,
                 thread->block, thread->index);
  grid->has_fault = true;
  sim_fiber_switch(&thread->fibers[thread->index], &thread->host);
  __builtin_unreachable();
}

void sim_fault_divergence(gpu_thread *thread) {
  sim_fault(thread, "the lanes of a warp do not all reach the same matrix instruction");
}

static uint32_t shared_chunks(const gpu_thread *thread) {
  return (thread->shared_bytes + GPU_CHUNK - 1) / GPU_CHUNK;
}

static void stamp_bytes(sim_stamp *first, sim_stamp stamp) {
  for (uint32_t i = 0; i < GPU_CHUNK; i++)
    first[i] = stamp;
}

// From the top down, since the bytes' records overlap the chunks'.
void sim_split_records(gpu_thread *thread) {
  sim_history *history = &thread->history;
  history->is_by_byte = true;
  for (size_t chunk = shared_chunks(thread); chunk-- > thread->table_slots;) {
    stamp_bytes(history->written + chunk * GPU_CHUNK, history->written[chunk]);
    stamp_bytes(history->read + chunk * GPU_CHUNK, history->read[chunk]);
  }
}

static void stamp_chunk(gpu_thread *thread, uint32_t stage, sim_stamp turn) {
  if (thread->history.is_by_byte)
    stamp_bytes(thread->history.written + stage, turn);
  else
    thread->history.written[stage / GPU_CHUNK] = turn;
}

void sim_begin_fetch(gpu_thread *thread, uint32_t stage) {
  sim_fetches *own = &thread->fetches[thread->index];
  if (own->begun - own->landed == SIM_MAX_FETCHES)
    sim_fault(thread, "more than %d fetches are in flight", SIM_MAX_FETCHES);
  own->stage[own->begun++ % SIM_MAX_FETCHES] = stage;
  stamp_chunk(thread, stage, SIM_IN_FLIGHT);
}

// A fetch counts as a write made when its thread waits for it.
void sim_land_fetches(gpu_thread *thread) {
  sim_fetches *own = &thread->fetches[thread->index];
  for (; own->landed != own->batch_ends >> 32; own->landed++)
    stamp_chunk(thread, own->stage[own->landed % SIM_MAX_FETCHES], thread->history.turn);
}

// A fiber serves the same thread number of block after block.
static void serve(void *argument) {
  sim_grid *grid = argument;
  gpu_thread *thread = &grid->thread;
  for (;;) {
    grid->kernel.body(thread, &grid->launch->parameters);
    if (thread->fetches[thread->index].begun != thread->fetches[thread->index].landed)
      sim_fault(thread, "the thread ends with a fetch in flight");
    sim_barrier(thread, 0);
  }
}

static void forget_records(sim_history *history, uint32_t begin, uint32_t end) {
  _Static_assert(SIM_NEVER == 0, "memset clears a stamp");
  memset(history->written + begin, 0, (end - begin) * sizeof(sim_stamp));
  memset(history->read + begin, 0, (end - begin) * sizeof(sim_stamp));
}

static void begin_round(gpu_thread *thread) {
  enum { FENCED = SIM_NEVER + 2, UNFENCED = FENCED + 2, ROUND = 2 * GPU_MAX_THREADS };
  sim_history *history = &thread->history;
  if (history->round >= SIM_IN_FLIGHT - 2 * ROUND) {
    // Out of stamps. All earlier rounds may as well be two.
    history->round = UNFENCED;
    for (uint32_t i = 0; i < thread->shared_bytes; i++) {
      history->read[i] = SIM_NEVER;
      if (history->written[i] != SIM_NEVER && history->written[i] != SIM_IN_FLIGHT)
        history->written[i] = history->written[i] < history->fenced ? FENCED : UNFENCED;
    }
    history->fenced = UNFENCED;
  }
  history->turn = history->round = (sim_stamp)(history->round + 2 * (int)thread->count);
  thread->index = 0;
}

static pc_status check_same_barrier(const sim_grid *grid, pc_diag *diag) {
  const int *lines = grid->thread.barrier_lines;
  if (memcmp(lines, lines + 1, (grid->thread.count - 1) * sizeof *lines) == 0)
    return PC_OK;
  uint32_t other = 1;
  while (lines[other] == lines[0])
    other++;
  uint32_t waiting = lines[0] != 0 ? 0 : other;
  return PC_FAIL(diag, PC_WRONG,
                 "kernel %s, block %" PRIu32 ": thread %" PRIu32
                 " waits at the barrier on line %d, which thread %" PRIu32 " does not reach",
                 grid->kernel.name, grid->thread.block, waiting, lines[waiting], other - waiting);
}

// A card allows one at a barrier, but races with it are found only within a round.
static pc_status check_no_wgmma(const sim_grid *grid, pc_diag *diag) {
  const gpu_thread *thread = &grid->thread;
  if (thread->threads_with_wgmmas == 0)
    return PC_OK;
  uint32_t index = 0;
  while (thread->wgmmas[index].count == 0)
    index++;
  return PC_FAIL(diag, PC_WRONG,
                 "kernel %s, block %" PRIu32 ", thread %" PRIu32
                 ": a wgmma is in flight at a barrier or at the end",
                 grid->kernel.name, thread->block, index);
}

static pc_status run_block(sim_grid *grid, pc_diag *diag) {
  gpu_thread *thread = &grid->thread;
  forget_records(&thread->history, 0, shared_chunks(thread));
  if (thread->history.is_by_byte)
    forget_records(&thread->history, thread->table_slots * GPU_CHUNK, thread->shared_bytes);
  thread->history.round = thread->history.fenced = SIM_NEVER;
  do {
    begin_round(thread);
    sim_fiber_switch(&thread->host, &thread->fibers[0]);
    PC_TRY(grid->has_fault ? PC_WRONG : check_same_barrier(grid, diag));
    PC_TRY(check_no_wgmma(grid, diag));
  } while (thread->barrier_lines[0] != 0);
  return PC_OK;
}

static pc_status check_limit(const sim_grid *grid, const char *what, uint64_t value, uint64_t least,
                             uint64_t most) {
  if (value >= least && value <= most)
    return PC_OK;
  return PC_FAIL(grid->diag, PC_WRONG,
                 "kernel %s is launched with %" PRIu64 " %s; a GPU takes %" PRIu64 " to %" PRIu64,
                 grid->kernel.name, value, what, least, most);
}

pc_status sim_run_grid(sim_grid *grid, sim_kernel kernel, const gpu_launch *launch, pc_diag *diag) {
  gpu_thread *thread = &grid->thread;
  grid->kernel = kernel;
  grid->launch = launch;
  grid->diag = diag;
  grid->has_fault = false;
  thread->lanes = GPU_MATRIX_WARP(thread->architecture);
  thread->waiting_lanes = thread->threads_with_wgmmas = 0;
  PC_TRY(check_limit(grid, "blocks along x", launch->grid_x, 1, GPU_MAX_GRID_X));
  PC_TRY(check_limit(grid, "blocks along y", launch->grid_y, 1, GPU_MAX_GRID_Y));
  PC_TRY(check_limit(grid, "threads a block", launch->threads, 1, GPU_MAX_THREADS));
  PC_TRY(check_limit(grid, "shared bytes", gpu_shared_bytes(launch), 0, GPU_MAX_SHARED_BYTES));

  for (; grid->ready_fibers < launch->threads; grid->ready_fibers++) {
    thread->fetches[grid->ready_fibers] = (sim_fetches){0};
    thread->wgmmas[grid->ready_fibers].count = 0;
    if (!sim_fiber_reset(&thread->fibers[grid->ready_fibers], grid->ready_fibers, serve, grid))
      return PC_OUT_OF_MEMORY(diag);
  }
  thread->history.is_by_byte = false;
  thread->count = launch->threads;
  thread->table_slots = launch->table_slots;
  thread->shared_bytes = (uint32_t)gpu_shared_bytes(launch);
  for (uint64_t block = 0; block < (uint64_t)launch->grid_x * launch->grid_y; block++) {
    thread->block = (uint32_t)block;
    pc_status status = run_block(grid, diag);
    if (status != PC_OK) { // Threads have stopped in the middle of the kernel.
      grid->ready_fibers = 0;
      return status;
    }
  }
  return PC_OK;
}

void sim_free_grid(sim_grid *grid) {
  for (int i = 0; i < GPU_MAX_THREADS; i++)
    sim_fiber_free(&grid->thread.fibers[i]);
}
