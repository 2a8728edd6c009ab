// Loads, stores and allocations.
#include "interp/fast/vectorized.h"
#include "interp/simt/batch.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- Shared and private memory

void pc_release_cells(pc_memory *memory) {
  free(memory->cells);
  free(memory->history);
  pc_uncount_memory(memory->counted);
}

// Keeps what the cells hold, for lanes that allocated earlier.
static pc_status grow(pc_batch *batch, pc_memory *memory, int64_t count) {
  bool is_shared = memory->buffer->space == PC_SHARED;
  size_t owners = (size_t)(batch->capacity / (is_shared ? batch->code->thread_count : 1));
  if (count > INT32_MAX)
    return PC_FAIL(batch->diag, PC_LIMIT, "%" PRId64 " elements are past the limit of 2^31", count);
  size_t cells = owners * (size_t)count, old = (size_t)memory->count;
  pc_memory grown = {memory->buffer, .count = count,
                     .counted = cells * (sizeof(pc_scalar) + is_shared * sizeof(pc_history))};
  PC_TRY(pc_count_memory(grown.counted, batch->diag));
  grown.cells = calloc(cells, sizeof *grown.cells);
  grown.history = is_shared ? calloc(cells, sizeof *grown.history) : NULL;
  if (!grown.cells || (is_shared && !grown.history)) {
    pc_release_cells(&grown);
    return PC_OUT_OF_MEMORY(batch->diag);
  }
  for (size_t i = 0; i < cells; i++) {
    size_t owner = i / (size_t)count, cell = i % (size_t)count;
    grown.cells[i] = cell < old  ? memory->cells[owner * old + cell]
                     : is_shared ? PC_UNWRITTEN
                                 : (pc_scalar){.is_undefined = true};
    if (is_shared && cell < old)
      grown.history[i] = memory->history[owner * old + cell];
  }
  pc_release_cells(memory);
  *memory = grown;
  return PC_OK;
}

// A workgroup has one copy of a shared buffer, however often its threads come by.
pc_status pc_do_allocate(pc_batch *batch, const pc_instruction *instruction) {
  pc_memory *memory = &batch->memories[pc_input(batch, instruction, 0)->bits[0]];
  PC_FOR_EACH_LANE (lane, batch) {
    pc_scalar count = pc_lane_of(pc_input(batch, instruction, 1), lane);
    if (count.is_undefined)
      return pc_undefined_fault(batch, lane, "the size", count);
    if ((int64_t)count.bits > memory->count)
      PC_TRY(grow(batch, memory, (int64_t)count.bits));
    for (int64_t i = 0; memory->buffer->space == PC_PRIVATE && i < memory->count; i++)
      memory->cells[lane * memory->count + i] = (pc_scalar){.is_undefined = true};
  }
  return PC_OK;
}

// ---- One instruction's accesses

typedef struct transfer {
  pc_batch *batch;
  const pc_instruction *instruction;
  uint32_t who;
  pc_memory *memory;
  int64_t low, high;                // The view's range.
  uint64_t first, span;             // The part of it that lies in the buffer.
  size_t size, flag_size, granules; // Of one element in global memory.
} transfer;

SPECIALIZED pc_stamp access_by(const transfer *work, pc_space space, int lane) {
  const pc_batch *batch = work->batch;
  return (pc_stamp){(uint32_t)batch->first_workgroup + batch->slots[lane] + 1, batch->epochs[space],
                    work->who | batch->threads[lane]};
}

static pc_scalar tainted(const transfer *work, int lane, int64_t address, bool is_stray) {
  pc_taint taint = {0};
  taint.is_set = true;
  taint.is_stray = is_stray;
  taint.instruction = (work->who >> PC_THREAD_BITS) & (PC_MAX_INSTRUCTIONS - 1);
  taint.thread = (unsigned)work->batch->threads[lane] & (PC_MAX_THREADS - 1);
  taint.address = (uint64_t)address & INT32_MAX;
  return (pc_scalar){taint.bits, true};
}

static bool differ(pc_scalar a, pc_scalar b) {
  return a.is_undefined != b.is_undefined || (!a.is_undefined && a.bits != b.bits);
}

static pc_status access_outside(const transfer *work, int lane, int64_t address, pc_scalar *value) {
  const pc_buffer *buffer = work->memory->buffer;
  bool is_store = work->instruction->opcode == PC_DO_STORE;
  if (work->instruction->is_range_checked && (address < work->low || address >= work->high)) {
    *value = (pc_scalar){0};
    return PC_OK;
  }
  // Such a load cannot fault, so it is wrong only if its value is used.
  if (!is_store && buffer->space == PC_SHARED && work->batch->code->is_for_amd) {
    *value = tainted(work, lane, address, true);
    return PC_OK;
  }
  return pc_lane_fault(work->batch, lane,
                       "the %s of %s is out of bounds: only elements %" PRIu64 " to %" PRId64
                       " may be touched",
                       is_store ? "store" : "load", pc_name_element(buffer, address).text,
                       work->first, (int64_t)(work->first + work->span) - 1);
}

SPECIALIZED pc_status access_cell(const transfer *work, pc_space space, bool is_store, int lane,
                                  int64_t address, pc_scalar *value) {
  const pc_memory *memory = work->memory;
  int64_t index = (space == PC_SHARED ? work->batch->slots[lane] : lane) * memory->count + address;
  pc_scalar *cell = &memory->cells[index];
  if (space == PC_SHARED) {
    pc_stamp now = access_by(work, space, lane);
    const pc_stamp *rival =
        is_store ? pc_note_write(space, &memory->history[index], now, differ(*cell, *value))
                 : pc_note_read(space, &memory->history[index], now);
    if (rival)
      return pc_race_fault(work->batch, memory->buffer, address, now, *rival);
  }
  if (is_store)
    *cell = *value;
  else if (cell->is_undefined && cell->bits == PC_UNWRITTEN.bits)
    *value = tainted(work, lane, address, false);
  else
    *value = *cell;
  return PC_OK;
}

SPECIALIZED pc_scalar global_element(const transfer *work, int64_t address) {
  const pc_memory *memory = work->memory;
  if (memory->undefined && pc_load_bits(memory->undefined, work->flag_size, address))
    return (pc_scalar){.is_undefined = true};
  return (pc_scalar){.bits = pc_load_bits(memory->data, work->size, address)};
}

static void answer_watch(const transfer *work, int lane, int64_t address) {
  const pc_batch *batch = work->batch;
  pc_watch *watch = batch->watch;
  if ((uintptr_t)watch->byte - (uintptr_t)(work->memory->data + (size_t)address * work->size) >=
      work->size)
    return;
  watch->function = work->instruction->function;
  watch->store = work->instruction->op;
  pc_workgroup_position(batch->code, batch->first_workgroup + batch->slots[lane], watch->workgroup);
  pc_thread_position(batch->code, batch->threads[lane], watch->thread);
}

// For global memory that some instruction writes.
SPECIALIZED pc_status access_global(const transfer *work, bool is_store, int lane, int64_t address,
                                    pc_scalar *value) {
  pc_batch *batch = work->batch;
  const pc_memory *memory = work->memory;
  pc_stamp now = access_by(work, PC_GLOBAL, lane);
  size_t first = (size_t)address * work->granules;
  pc_claim_answer claim = PC_OWNED;
  for (size_t i = first; memory->claims && i < first + work->granules; i++) {
    pc_claim_answer answer =
        pc_stake_claim(&memory->claims[i], (uint32_t)batch->first_workgroup + 1, is_store);
    if (answer == PC_CONTESTED)
      return pc_lane_fault(batch, lane, "another workgroup touches this element");
    claim = answer == PC_OWNED ? claim : answer;
  }
  pc_scalar held = global_element(work, address);
  for (size_t i = first; claim == PC_OWNED && i < first + work->granules; i++) {
    const pc_stamp *rival =
        is_store ? pc_note_write(PC_GLOBAL, &memory->history[i], now, differ(held, *value))
                 : pc_note_read(PC_GLOBAL, &memory->history[i], now);
    if (rival)
      return pc_race_fault(batch, memory->buffer, address, now, *rival);
    if (is_store)
      memory->history[i].taint = value->is_undefined ? value->bits : 0;
  }
  if (!is_store) {
    *value = held;
    if (held.is_undefined)
      value->bits = memory->history[first].taint;
    return PC_OK;
  }
  if (value->is_undefined && value->bits) {
    memory->history[first].write = now;
    batch->has_stored_taint = true;
  }
  pc_store_bits(memory->data, work->size, address, value->is_undefined ? 0 : value->bits);
  pc_store_bits(memory->undefined, work->flag_size, address,
                value->is_undefined ? UINT64_MAX / UINT8_MAX : 0);
  if (batch->watch)
    answer_watch(work, lane, address);
  return PC_OK;
}

typedef enum route { READ_ONLY, WRITABLE, SHARED_CELLS, PRIVATE_CELLS } route;

// `target` is null for a store. The address and the predicate are spread and defined.
SPECIALIZED pc_status access_lanes(const transfer *shared_work, route way, pc_register *target,
                                   bool is_store, pc_lane_run run) {
  const transfer work = *shared_work;
  const uint64_t *bases = pc_input(work.batch, work.instruction, PC_ACCESS_ADDRESS)->bits,
                 *enabled = pc_input(work.batch, work.instruction, PC_ACCESS_ENABLED)->bits;
  const pc_register *given = pc_input(work.batch, work.instruction, PC_ACCESS_VALUE);
  uint64_t displacement = (uint64_t)work.instruction->displacement;
  for (int lane = run.begin; lane < run.end; lane++) {
    int64_t address = (int64_t)(bases[lane] + displacement);
    pc_scalar value = is_store || !enabled[lane] ? pc_lane_of(given, lane) : (pc_scalar){0};
    if (!enabled[lane]) {
    } else if (__builtin_expect((uint64_t)address - work.first >= work.span, 0)) {
      pc_scalar outside = {0};
      PC_TRY(access_outside(shared_work, lane, address, &outside));
      value = outside;
    } else if (way == READ_ONLY) {
      value = global_element(&work, address);
    } else if (way == WRITABLE) {
      PC_TRY(access_global(&work, is_store, lane, address, &value));
    } else {
      PC_TRY(access_cell(&work, way == SHARED_CELLS ? PC_SHARED : PC_PRIVATE, is_store, lane,
                         address, &value));
    }
    if (!is_store)
      pc_set_lane(target, lane, value);
  }
  return PC_OK;
}

SPECIALIZED pc_status access_run(const transfer *work, pc_register *target, bool is_store,
                                 pc_lane_run run) {
  const pc_buffer *buffer = work->memory->buffer;
  if (buffer->space == PC_SHARED)
    return access_lanes(work, SHARED_CELLS, target, is_store, run);
  if (buffer->space == PC_PRIVATE)
    return access_lanes(work, PRIVATE_CELLS, target, is_store, run);
  if (is_store || buffer->is_written)
    return access_lanes(work, WRITABLE, target, is_store, run);
  return access_lanes(work, READ_ONLY, target, is_store, run);
}

static transfer prepare(pc_batch *batch, const pc_instruction *instruction, int lane) {
  uint64_t view[PC_ACCESS_ADDRESS];
  for (int i = 0; i < PC_ACCESS_ADDRESS; i++)
    view[i] = pc_lane_of(pc_input(batch, instruction, i), lane).bits;
  transfer work = {batch,
                   instruction,
                   (uint32_t)(instruction - batch->code->instructions) << PC_THREAD_BITS,
                   &batch->memories[view[PC_ACCESS_BUFFER]],
                   (int64_t)view[PC_ACCESS_LOW],
                   (int64_t)view[PC_ACCESS_HIGH],
                   .size = pc_dtype_size(instruction->dtype)};
  const pc_buffer *buffer = work.memory->buffer;
  int64_t count = work.memory->count;
  if (buffer->space == PC_GLOBAL) {
    // All of these sizes are powers of two.
    count = work.memory->bytes >> __builtin_ctzll(work.size);
    work.flag_size = work.size >> __builtin_ctzll(pc_dtype_size(buffer->storage.view.dtype));
    work.granules = work.size >> __builtin_ctzll(buffer->granule);
  }
  work.first = (uint64_t)pc_clamp(work.low, 0, count);
  work.span = (uint64_t)pc_clamp(work.high, (int64_t)work.first, count) - work.first;
  return work;
}

// A lane that is not enabled may have any address.
static pc_status check_defined(const pc_batch *batch, const pc_instruction *instruction) {
  const pc_register *enabled = pc_input(batch, instruction, PC_ACCESS_ENABLED);
  for (int i = PC_ACCESS_ENABLED; i >= 0; i--) {
    const pc_register *input = pc_input(batch, instruction, i);
    if (input->has_undefined)
      PC_FOR_EACH_LANE (lane, batch)
        if (pc_lane_of(input, lane).is_undefined &&
            (i != PC_ACCESS_ADDRESS || pc_lane_of(enabled, lane).bits))
          return pc_undefined_fault(batch, lane, input == enabled ? "the mask" : "the address",
                                    pc_lane_of(input, lane));
  }
  return PC_OK;
}

static bool are_uniform(const pc_batch *batch, const pc_instruction *instruction, int count) {
  for (int i = 0; i < count; i++)
    if (!pc_input(batch, instruction, i)->is_uniform)
      return false;
  return true;
}

SPECIALIZED pc_status access_all(pc_batch *batch, const pc_instruction *instruction,
                                 bool is_store) {
  PC_TRY(check_defined(batch, instruction));
  bool has_one_view = are_uniform(batch, instruction, PC_ACCESS_ADDRESS);
  transfer work = prepare(batch, instruction, batch->runs[0].begin);
  const pc_buffer *buffer = work.memory->buffer;
  if (!is_store && buffer->space == PC_GLOBAL && !buffer->is_written &&
      are_uniform(batch, instruction, PC_ACCESS_VALUE) &&
      pc_input(batch, instruction, PC_ACCESS_ENABLED)->bits[0]) {
    uint64_t address = pc_input(batch, instruction, PC_ACCESS_ADDRESS)->bits[0] +
                       (uint64_t)instruction->displacement;
    if (address - work.first < work.span) {
      pc_write_uniform(batch, instruction->out.items[0], global_element(&work, (int64_t)address));
      return PC_OK;
    }
  }

  pc_spread(batch, pc_input(batch, instruction, PC_ACCESS_ADDRESS));
  pc_spread(batch, pc_input(batch, instruction, PC_ACCESS_ENABLED));
  pc_register *target = is_store ? NULL : pc_begin_write(batch, instruction->out.items[0]);
  PC_FOR_EACH_RUN (run, batch) {
    for (pc_lane_run part = {0, run->begin}; part.end < run->end;) {
      part = (pc_lane_run){part.end, has_one_view ? run->end : part.end + 1};
      if (!has_one_view)
        work = prepare(batch, instruction, part.begin);
      PC_TRY(access_run(&work, target, is_store, part));
    }
  }
  return PC_OK;
}

pc_status pc_do_load(pc_batch *batch, const pc_instruction *instruction) {
  return access_all(batch, instruction, false);
}

pc_status pc_do_store(pc_batch *batch, const pc_instruction *instruction) {
  return access_all(batch, instruction, true);
}
