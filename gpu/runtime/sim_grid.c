#include "gpu/runtime/sim_grid.h"

#include <inttypes.h>

_Static_assert(sizeof((gpu_thread *)0)->shared == GPU_MAX_SHARED_BYTES, "the largest launch fits");

// Far more turns than one block takes are left above this.
#define LAST_BLOCK_START (UINT32_MAX / 4)

static sim_grid *grid_of(gpu_thread *thread) { return (sim_grid *)thread; }
static sim_seat *seat_of(gpu_thread *thread) { return &grid_of(thread)->seats[thread->index]; }

void sim_fault(gpu_thread *thread, const char *format, ...) {
  sim_grid *grid = grid_of(thread);
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(grid->diag, format, arguments);
  va_end(arguments);
  pc_diag_prefix(grid->diag, "kernel %s, block %" PRIu32 ", thread %" PRIu32, grid->kernel.name,
                 thread->block, thread->index);
  grid->has_fault = true;
  sim_fiber_switch(&seat_of(thread)->fiber, &grid->host);
  __builtin_unreachable();
}

// Ends this thread's turn. The last thread hands over to the host, which ends the round.
void sim_barrier(gpu_thread *thread, int line) {
  sim_seat *seat = seat_of(thread);
  seat->barrier_line = line;
  thread->turn++;
  bool is_last = ++thread->index == thread->count;
  sim_fiber_switch(&seat->fiber, is_last ? &grid_of(thread)->host : &seat[1].fiber);
}

static void stamp_chunk(gpu_thread *thread, uint32_t stage, sim_turn turn) {
  for (uint32_t i = 0; i < GPU_CHUNK; i++)
    thread->history.written[stage + i] = turn;
}

void sim_begin_fetch(gpu_thread *thread, uint32_t stage) {
  sim_seat *seat = seat_of(thread);
  if (seat->fetch_count == SIM_MAX_FETCHES)
    sim_fault(thread, "more than %d fetches are in flight", SIM_MAX_FETCHES);
  seat->fetches[seat->fetch_count++] = stage;
  stamp_chunk(thread, stage, SIM_IN_FLIGHT);
}

void gpu_end_fetch_batch(gpu_thread *thread) {
  sim_seat *seat = seat_of(thread);
  seat->older_end = seat->latest_end;
  seat->latest_end = seat->fetch_count;
}

// A fetch counts as a write made when its thread waits for it.
void gpu_await_older_fetches(gpu_thread *thread) {
  sim_seat *seat = seat_of(thread);
  uint32_t landed = seat->older_end;
  for (uint32_t i = 0; i < landed; i++)
    stamp_chunk(thread, seat->fetches[i], thread->turn);
  seat->fetch_count -= landed;
  seat->latest_end -= landed;
  seat->older_end = 0;
  memmove(seat->fetches, seat->fetches + landed, seat->fetch_count * sizeof *seat->fetches);
}

// A fiber serves the same thread number of block after block.
static void serve(void *argument) {
  sim_grid *grid = argument;
  gpu_thread *thread = &grid->thread;
  for (;;) {
    grid->kernel.body(thread, &grid->launch->parameters);
    if (seat_of(thread)->fetch_count != 0)
      sim_fault(thread, "the thread ends with a fetch in flight");
    sim_barrier(thread, 0);
  }
}

static void forget_history(gpu_thread *thread) {
  memset(&thread->history, 0, sizeof thread->history);
  thread->turn = 0;
}

static pc_status check_same_barrier(const sim_grid *grid, pc_diag *diag) {
  for (uint32_t other = 1; other < grid->thread.count; other++) {
    if (grid->seats[other].barrier_line == grid->seats[0].barrier_line)
      continue;
    uint32_t waiting = grid->seats[0].barrier_line != 0 ? 0 : other;
    return PC_FAIL(diag, PC_WRONG,
                   "kernel %s, block %" PRIu32 ": thread %" PRIu32
                   " waits at the barrier on line %d, which thread %" PRIu32 " does not reach",
                   grid->kernel.name, grid->thread.block, waiting,
                   grid->seats[waiting].barrier_line, other - waiting);
  }
  return PC_OK;
}

static pc_status run_block(sim_grid *grid, pc_diag *diag) {
  gpu_thread *thread = &grid->thread;
  if (thread->turn > LAST_BLOCK_START)
    forget_history(thread);
  thread->block_start = ++thread->turn;
  do {
    if (thread->turn > SIM_IN_FLIGHT - 2 * GPU_MAX_THREADS)
      return PC_FAIL(diag, PC_LIMIT, "a block passes too many barriers to simulate");
    thread->index = 0;
    thread->round_start = thread->turn;
    sim_fiber_switch(&grid->host, &grid->seats[0].fiber);
    PC_TRY(grid->has_fault ? PC_WRONG : check_same_barrier(grid, diag));
  } while (grid->seats[0].barrier_line != 0);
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
  PC_TRY(check_limit(grid, "blocks along x", launch->grid_x, 1, GPU_MAX_GRID_X));
  PC_TRY(check_limit(grid, "blocks along y", launch->grid_y, 1, GPU_MAX_GRID_Y));
  PC_TRY(check_limit(grid, "threads a block", launch->threads, 1, GPU_MAX_THREADS));
  PC_TRY(check_limit(grid, "shared bytes", gpu_shared_bytes(launch), 0, GPU_MAX_SHARED_BYTES));

  for (; grid->ready_fibers < launch->threads; grid->ready_fibers++) {
    sim_seat *seat = &grid->seats[grid->ready_fibers];
    seat->fetch_count = seat->older_end = seat->latest_end = 0;
    if (!sim_fiber_reset(&seat->fiber, grid->ready_fibers, serve, grid))
      return PC_OUT_OF_MEMORY(diag);
  }
  thread->count = launch->threads;
  thread->table_slots = launch->table_slots;
  thread->shared_bytes = (uint32_t)gpu_shared_bytes(launch);
  for (uint64_t block = 0; block < (uint64_t)launch->grid_x * launch->grid_y; block++) {
    thread->block = (uint32_t)block;
    pc_status status = run_block(grid, diag);
    if (status != PC_OK) { // Threads have stopped in the middle of the kernel.
      grid->ready_fibers = 0;
      forget_history(thread);
      return status;
    }
  }
  return PC_OK;
}

void sim_free_grid(sim_grid *grid) {
  for (int i = 0; i < GPU_MAX_THREADS; i++)
    sim_fiber_free(&grid->seats[i].fiber);
}
