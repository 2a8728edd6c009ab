// Sharing a grid's workgroups among batches, and batches among the host's threads.
#include "interp/base/parallel.h"
#include "interp/simt/batch.h"

#include <stdlib.h>

enum { LANES_WORTH_AN_INSTRUCTION = 128, COST_OF_A_LANE_INSTRUCTION = 32 };

typedef struct launch {
  const pc_exec *caller;
  pc_code code;
  pc_watch *watch;
  pc_memory *globals;    // By buffer; the others are empty.
  _Atomic uint8_t *sums; // See pc_thread_batch.
  int64_t workgroup_count, batch_count;
  int batch_size; // In workgroups.
} launch;

// What the batches of one attempt add to.
typedef struct attempt {
  const launch *launch;
  _Atomic int64_t steps, computed_nans;
  atomic_bool has_failed, has_stored_taint;
  pc_status status; // These two are of the first failure.
  pc_diag diag;
} attempt;

// ---- A batch

static void close_batch(pc_thread_batch *batch) {
  for (int i = 0; batch->memories && i < batch->code->buffer_count; i++)
    if (batch->code->buffers[i].space != PC_GLOBAL)
      pc_release_cells(&batch->memories[i]);
}

typedef struct opening {
  pc_arena arena;
  attempt *attempt;
  pc_thread_batch *batch;
} opening;

static void open_registers(pc_arena *arena, pc_thread_batch *batch) {
  const pc_code *code = batch->code;
  // The gap keeps registers from falling into the same sets of a cache.
  size_t pitch = (size_t)batch->capacity + (batch->capacity > 1 ? 8 : 0);
  uint64_t *bits = PC_NEW(arena, uint64_t, pitch * (size_t)code->reg_count);
  bool *flags = PC_NEW(arena, bool, pitch *(size_t)code->reg_count);
  batch->registers = PC_NEW(arena, pc_register, code->reg_count);
  batch->is_converged = true;
  for (pc_reg reg = 0; reg < code->reg_count; reg++) {
    batch->registers[reg].bits = bits + (size_t)reg * pitch;
    batch->registers[reg].is_undefined = flags + (size_t)reg * pitch;
    pc_write_uniform(batch, reg, code->regs[reg].value);
  }
  for (int axis = 0; axis < 3; axis++)
    pc_write_uniform(batch, PC_REG_WORKGROUP_COUNT + axis,
                     (pc_scalar){.bits = (uint64_t)code->grid.workgroup_count[axis]});
  batch->registers[PC_REG_THREAD].is_uniform = code->thread_count == 1;
  for (int lane = 0; lane < batch->capacity; lane++) {
    batch->slots[lane] = (uint16_t)(lane / code->thread_count);
    batch->threads[lane] = (uint16_t)(lane % code->thread_count);
    batch->registers[PC_REG_THREAD].bits[lane] = batch->threads[lane];
  }
}

static void open_batch(void *context) {
  opening *state = context;
  const launch *run = state->attempt->launch;
  const pc_code *code = &run->code;
  pc_thread_batch *batch = state->batch = PC_NEW(&state->arena, pc_thread_batch, 1);
  batch->code = code;
  batch->diag = pc_arena_diag(&state->arena);
  batch->watch = run->watch;
  batch->bounds = run->caller->options->bounds;
  batch->sums = run->sums;
  batch->steps = &state->attempt->steps;
  batch->capacity = run->batch_size * code->thread_count;
  batch->options.marks_nans = run->caller->options->marks_nans;
  batch->plain = (pc_exec){.options = &batch->options,
                           .report = &batch->report,
                           .diag = batch->diag,
                           .steps = &batch->plain_steps,
                           .state = &batch->plain_state};
  batch->plain.cells = PC_NEW(&state->arena, pc_cell, code->plain_slot_count);
  batch->transfers = PC_NEW(&state->arena, pc_transfer, code->access_count);
  batch->memories = PC_NEW(&state->arena, pc_memory, code->buffer_count);
  for (int i = 0; i < code->buffer_count; i++)
    batch->memories[i] = run->globals[i];
  open_registers(&state->arena, batch);
}

static void run_batches(const void *context, int64_t begin, int64_t end) {
  attempt *shared = *(attempt *const *)context;
  const launch *run = shared->launch;
  pc_diag diag = {0};
  opening state = {.attempt = shared};
  pc_status status = pc_arena_guard(&state.arena, open_batch, &state, &diag);
  for (int64_t i = begin; i < end && status == PC_OK && !shared->has_failed; i++) {
    int64_t first = i * run->batch_size;
    status = pc_run_batch(state.batch, first,
                          (int)pc_min(run->batch_size, run->workgroup_count - first));
  }
  if (status != PC_OK && !atomic_exchange(&shared->has_failed, true)) {
    shared->status = status;
    shared->diag = diag;
  }
  if (state.batch) {
    shared->computed_nans += state.batch->report.computed_nans;
    if (state.batch->has_stored_taint)
      shared->has_stored_taint = true;
    close_batch(state.batch);
  }
  pc_arena_free(&state.arena);
}

// ---- Global memory

static size_t granule_count(const pc_memory *memory) {
  return (size_t)memory->bytes / memory->buffer->granule;
}

static pc_status open_global(const pc_buffer *buffer, pc_memory *memory, pc_diag *diag) {
  const pc_tensor *storage = &buffer->storage;
  if (buffer->is_written || pc_tensor_may_be_undefined(storage)) {
    PC_TRY(pc_tensor_track_undefined(storage, diag));
    memory->undefined = pc_tensor_undefined_view(storage).data;
  }
  memory->data = storage->view.data;
  memory->bytes = storage->view.shape[0] * (int64_t)pc_dtype_size(storage->view.dtype);
  if (!buffer->is_written) {
    // Loads are faster without flags.
    if (pc_tensor_count_undefined(storage, NULL) == 0)
      memory->undefined = NULL;
    return PC_OK;
  }
  size_t bytes = granule_count(memory) * (sizeof(pc_access_history) + sizeof(pc_claim));
  PC_TRY(pc_count_memory(bytes, diag));
  memory->counted = bytes;
  memory->history = calloc(1, bytes + 1);
  return memory->history ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

static pc_status find_stored_taint(const launch *run) {
  for (int i = 0; i < run->code.buffer_count; i++) {
    const pc_memory *memory = &run->globals[i];
    for (size_t j = 0; memory->history && j < granule_count(memory); j++)
      if (memory->history[j].taint)
        return pc_taint_fault(&run->code, memory->buffer, (int64_t)(j * memory->buffer->granule),
                              &memory->history[j], run->caller->diag);
  }
  return PC_OK;
}

// ---- The grid

// A cost of 0 keeps the batches in order, on this thread.
static pc_status run_all(const launch *run, int64_t cost) {
  const pc_exec *caller = run->caller;
  attempt shared = {run, .steps = caller->steps->spent}, *context = &shared;
  pc_parallel_for(run->batch_count, cost, run_batches, (const void *)&context);
  if (shared.has_failed) {
    *caller->diag = shared.diag;
    return shared.status;
  }
  if (shared.has_stored_taint)
    PC_TRY(find_stored_taint(run));
  caller->report->computed_nans += shared.computed_nans;
  for (int i = 0; i < run->code.instruction_count; i++)
    if (run->sums[i])
      PC_TRY(pc_note_sum(caller, run->code.instructions[i].op, !(run->sums[i] & PC_INEXACT_SUM),
                         &(bool){false}));
  return pc_spend(caller->steps, shared.steps - caller->steps->spent, caller->diag);
}

// Which fault shows first depends on timing, so after one the launch is run again in order.
static pc_status run_at_once(const launch *run, int64_t cost, pc_tensor *saved) {
  pc_diag *diag = run->caller->diag;
  for (int i = 0; i < run->code.buffer_count; i++) {
    pc_memory *memory = &run->globals[i];
    if (memory->history) {
      PC_TRY(pc_tensor_clone(&memory->buffer->storage, &saved[i], diag));
      memory->claims = (pc_claim *)(memory->history + granule_count(memory));
    }
  }
  pc_status status = run_all(run, cost);
  if (status != PC_UNDEFINED)
    return status;
  for (int i = 0; i < run->code.buffer_count; i++) {
    pc_memory *memory = &run->globals[i];
    const pc_buffer *buffer = memory->buffer;
    if (memory->history) {
      pc_release_cells(memory);
      *memory = (pc_memory){.buffer = buffer};
      PC_TRY(pc_tensor_copy(&buffer->storage, &saved[i], NULL, diag));
      PC_TRY(open_global(buffer, memory, diag));
    }
  }
  return run_all(run, 0);
}

static pc_status run_code(launch *run, pc_tensor *saved) {
  const pc_code *code = &run->code;
  for (int i = 0; i < code->buffer_count; i++) {
    run->globals[i].buffer = &code->buffers[i];
    if (code->buffers[i].space == PC_GLOBAL)
      PC_TRY(open_global(&code->buffers[i], &run->globals[i], run->caller->diag));
  }
  run->workgroup_count = pc_shape_count(code->grid.workgroup_count, 3);
  if (run->workgroup_count == 0)
    return PC_OK;
  run->batch_size =
      (int)pc_clamp(LANES_WORTH_AN_INSTRUCTION / code->thread_count, 1, run->workgroup_count);
  run->batch_count = pc_ceil_div(run->workgroup_count, run->batch_size);
  int64_t cost = pc_min(run->workgroup_count * code->thread_count, INT32_MAX) *
                 code->instruction_count * COST_OF_A_LANE_INSTRUCTION;
  return run->watch || run->batch_count == 1 || cost < 2 * (int64_t)PC_COST_WORTH_A_THREAD
             ? run_all(run, 0)
             : run_at_once(run, cost, saved);
}

pc_status pc_launch(const pc_exec *caller, const pc_function *function, const pc_launch_grid *grid,
                    const pc_cell *arguments, pc_watch *watch) {
  pc_arena arena = {0};
  launch run = {caller, .watch = watch};
  pc_status status = pc_lower_function(&arena, function, grid, arguments, &run.code, caller->diag);
  size_t count = (size_t)run.code.buffer_count;
  pc_tensor *saved = calloc(count + 1, sizeof *saved);
  run.globals = calloc(count + 1, sizeof *run.globals);
  run.sums = calloc((size_t)run.code.instruction_count + 1, sizeof *run.sums);
  if (status == PC_OK)
    status =
        saved && run.globals && run.sums ? run_code(&run, saved) : PC_OUT_OF_MEMORY(caller->diag);
  for (size_t i = 0; saved && run.globals && i < count; i++) {
    pc_tensor_release(&saved[i]);
    pc_release_cells(&run.globals[i]);
  }
  free(saved);
  free((void *)run.sums);
  free(run.globals);
  pc_arena_free(&arena);
  return status;
}

pc_status pc_launch_frame(const pc_exec *frame) {
  if (frame->backend)
    return PC_FAIL(frame->diag, PC_UNSUPPORTED, "@%s is a kernel itself, so no backend can run it",
                   frame->function->name);
  // A function's arguments have its first slots.
  return pc_launch(frame, frame->function, &(pc_launch_grid){0}, frame->cells, NULL);
}
