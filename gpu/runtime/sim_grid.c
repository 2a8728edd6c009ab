#include "gpu/runtime/sim_grid.h"

#include <inttypes.h>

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

static void give_turn(gpu_thread *thread, uint32_t index) {
  thread->index = index;
  thread->history.turn = thread->history.round + (sim_stamp)(2 * index);
}

static void switch_to(gpu_thread *thread, uint32_t index) {
  sim_seat *seat = seat_of(thread);
  sim_grid *grid = grid_of(thread);
  give_turn(thread, index);
  sim_fiber_switch(&seat->fiber, index == thread->count ? &grid->host : &grid->seats[index].fiber);
}

static _Noreturn void fault_of_divergence(gpu_thread *thread) {
  sim_fault(thread, "the lanes of a warp do not all reach the same matrix instruction");
}

// Ends this thread's turn. The last thread hands over to the host, which ends the round.
void sim_barrier(gpu_thread *thread, int line) {
  if (grid_of(thread)->waiting_lanes)
    fault_of_divergence(thread);
  seat_of(thread)->barrier_line = line;
  switch_to(thread, thread->index + 1);
}

void sim_warp_instruction(gpu_thread *thread, sim_warp_body *body, void *registers) {
  sim_grid *grid = grid_of(thread);
  uint32_t lanes = GPU_MATRIX_WARP(thread->architecture), lane = thread->index & (lanes - 1);
  if (lane != grid->waiting_lanes || (lane && body != grid->warp_body) ||
      thread->index - lane + lanes > thread->count)
    fault_of_divergence(thread);
  grid->warp_body = body;
  grid->registers[grid->waiting_lanes++] = registers;
  if (grid->waiting_lanes == lanes) {
    body(thread, grid->registers);
    grid->waiting_lanes = 0;
  }
  switch_to(thread, thread->index - lane + grid->waiting_lanes);
}

static void stamp_chunk(gpu_thread *thread, uint32_t stage, sim_stamp turn) {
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
    stamp_chunk(thread, seat->fetches[i], thread->history.turn[0]);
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

static void forget_records(sim_history *history, uint32_t begin, uint32_t end) {
  _Static_assert(SIM_NEVER == 0, "memset clears a stamp");
  memset(history->written + begin, 0, (end - begin) * sizeof(sim_stamp));
  memset(history->read + begin, 0, (end - begin) * sizeof(sim_stamp));
}

static void begin_round(gpu_thread *thread) {
  enum { OLD = SIM_NEVER + 2, ROUND = 2 * GPU_MAX_THREADS };
  sim_history *history = &thread->history;
  if (history->round[0] >= SIM_IN_FLIGHT - 2 * ROUND) {
    // Out of stamps. All earlier rounds may as well be one.
    history->round = (sim_stamps){0} + OLD;
    for (uint32_t i = 0; i < thread->shared_bytes; i++) {
      history->read[i] = SIM_NEVER;
      if (history->written[i] != SIM_NEVER && history->written[i] != SIM_IN_FLIGHT)
        history->written[i] = OLD;
    }
  }
  history->round += (sim_stamp)(2 * thread->count);
  give_turn(thread, 0);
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
  forget_records(&thread->history, 0, thread->table_slots);
  forget_records(&thread->history, thread->table_slots * GPU_CHUNK, thread->shared_bytes);
  thread->history.round = (sim_stamps){SIM_NEVER};
  do {
    begin_round(thread);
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
  grid->waiting_lanes = 0;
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
      return status;
    }
  }
  return PC_OK;
}

void sim_free_grid(sim_grid *grid) {
  for (int i = 0; i < GPU_MAX_THREADS; i++)
    sim_fiber_free(&grid->seats[i].fiber);
}
