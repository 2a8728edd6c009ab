// Loads and stores.
#include "interp/exec/fat_buffer.h"
#include "interp/fast/vectorized.h"
#include "interp/simt/batch.h"

#include <inttypes.h>

SPECIALIZED pc_stamp access_by(const pc_transfer *work, int lane) {
  const pc_thread_batch *batch = work->batch;
  return (pc_stamp){(uint32_t)batch->first_workgroup + batch->slots[lane] + 1, batch->epoch,
                    work->who | batch->threads[lane]};
}

static pc_scalar tainted(const pc_transfer *work, int lane, int64_t address, bool is_stray) {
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

static pc_status access_outside(const pc_transfer *work, int lane, int64_t address,
                                pc_scalar *value) {
  const pc_buffer *buffer = work->memory->buffer;
  bool is_store = work->instruction->opcode == PC_DO_STORE;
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

SPECIALIZED pc_status access_cell(const pc_transfer *work, pc_address_space space, bool is_store,
                                  int lane, int64_t address, pc_scalar *value) {
  const pc_memory *memory = work->memory;
  int64_t index = (space == PC_SHARED ? work->batch->slots[lane] : lane) * memory->count + address;
  pc_scalar *cell = &memory->cells[index];
  if (space == PC_SHARED) {
    pc_stamp now = access_by(work, lane);
    const pc_stamp *rival =
        is_store ? pc_note_write(space, &memory->history[index], now, work->batch->fenced[space],
                                 differ(*cell, *value))
                 : pc_note_read(space, &memory->history[index], now, work->batch->fenced[space]);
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

SPECIALIZED pc_scalar global_element(const pc_transfer *work, int64_t address) {
  const pc_memory *memory = work->memory;
  if (memory->undefined && pc_load_bits(memory->undefined, work->flag_size, address))
    return (pc_scalar){.is_undefined = true};
  return (pc_scalar){.bits = pc_load_bits(memory->data, work->size, address)};
}

static void answer_watch(const pc_transfer *work, int lane, int64_t address) {
  const pc_thread_batch *batch = work->batch;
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
static pc_status access_global(const pc_transfer *work, bool is_store, int lane, int64_t address,
                               pc_scalar *value) {
  pc_thread_batch *batch = work->batch;
  const pc_memory *memory = work->memory;
  pc_stamp now = access_by(work, lane);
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
        is_store ? pc_note_write(PC_GLOBAL, &memory->history[i], now, batch->fenced[PC_GLOBAL],
                                 differ(held, *value))
                 : pc_note_read(PC_GLOBAL, &memory->history[i], now, batch->fenced[PC_GLOBAL]);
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

// One lane, whatever its case. `target` is null for a store.
static pc_status access_lane(const pc_transfer *work, pc_register *target, int lane) {
  const pc_thread_batch *batch = work->batch;
  const pc_instruction *instruction = work->instruction;
  pc_scalar in[PC_ACCESS_INPUT_COUNT];
  for (int i = 0; i < PC_ACCESS_INPUT_COUNT; i++)
    in[i] = pc_lane_of(pc_input(batch, instruction, i), lane);
  if (in[PC_ACCESS_ENABLED].is_undefined)
    return pc_undefined_fault(batch, lane, "the mask", in[PC_ACCESS_ENABLED]);
  // A lane that is not enabled may have any address.
  for (int i = 0; in[PC_ACCESS_ENABLED].bits && i <= PC_ACCESS_ADDRESS; i++)
    if (in[i].is_undefined)
      return pc_undefined_fault(batch, lane, "the address", in[i]);

  const pc_buffer *buffer = work->memory->buffer;
  int64_t address = (int64_t)(in[PC_ACCESS_ADDRESS].bits + (uint64_t)instruction->displacement);
  pc_scalar value = in[PC_ACCESS_VALUE];
  bool touches = in[PC_ACCESS_ENABLED].bits;
  pc_fat_place place = {.is_sure = true};
  if (touches && instruction->is_range_checked) {
    int64_t size = (int64_t)work->size;
    pc_fat_lane at = {(uint64_t)address - (uint64_t)work->low, instruction->run_lane,
                      instruction->run_length};
    place = pc_place_in_fat_buffer(at, size,
                                   (uint32_t)((uint64_t)(work->high - work->low) * work->size));
    address = work->low + place.byte / size;
    touches = place.is_inside;
    if (target || !place.is_sure)
      value = (pc_scalar){.is_undefined = !place.is_sure};
  }
  if (touches) {
    if ((uint64_t)address - work->first >= work->span)
      PC_TRY(access_outside(work, lane, address, &value));
    else if (buffer->space != PC_GLOBAL)
      PC_TRY(access_cell(work, buffer->space, !target, lane, address, &value));
    else if (buffer->is_written)
      PC_TRY(access_global(work, !target, lane, address, &value));
    else if (!target)
      return pc_lane_fault(batch, lane, "%s is constant", pc_name_element(buffer, address).text);
    else
      value = global_element(work, address);
  }
  if (target)
    pc_set_lane(target, lane, place.is_sure ? value : (pc_scalar){.is_undefined = true});
  return PC_OK;
}

// ---- The usual cases, in loops of their own

// Whether the thread has changed this element itself since the last barrier, and it is defined. Any
// other thread's access would race with that store, so this one need not be noted.
SPECIALIZED bool is_own_element(const pc_transfer *work, const pc_memory *memory, pc_stamp now,
                                uint32_t claim, int64_t address) {
  const pc_access_history *history = &memory->history[address];
  return (!memory->claims ||
          atomic_load_explicit(&memory->claims[address], memory_order_relaxed) == claim) &&
         history->write.workgroup == now.workgroup && history->write.epoch == now.epoch &&
         pc_stamp_thread(history->write) == pc_stamp_thread(now) && !history->is_rewritten &&
         !pc_load_bits(memory->undefined, work->flag_size, address);
}

typedef enum route { READ_ONLY, WRITABLE, SHARED_CELLS, PRIVATE_CELLS } route;

// The address and the predicate are spread and defined; so is a value for global memory.
SPECIALIZED pc_status access_run(const pc_transfer *original, route way, size_t size, bool is_store,
                                 pc_register *target, pc_lane_run run) {
  // Copies, which the compiler knows that no store changes.
  const pc_transfer work = *original;
  const pc_memory memory = *work.memory;
  const uint64_t *bases = pc_input(work.batch, work.instruction, PC_ACCESS_ADDRESS)->bits,
                 *enabled = pc_input(work.batch, work.instruction, PC_ACCESS_ENABLED)->bits;
  const pc_register *given = pc_input(work.batch, work.instruction, PC_ACCESS_VALUE);
  uint64_t displacement = (uint64_t)work.instruction->displacement;
  uint64_t *elements = is_store ? given->bits : target->bits;
  uint32_t claim = pc_claim_of_writer((uint32_t)work.batch->first_workgroup + 1);
  for (int lane = run.begin; lane < run.end; lane++) {
    int64_t address = (int64_t)(bases[lane] + displacement);
    bool is_usual = enabled[lane] && (uint64_t)address - work.usual_first < work.usual_span;
    if (is_usual && way == WRITABLE)
      is_usual = is_own_element(&work, &memory, access_by(&work, lane), claim, address);
    else if (is_usual && way == READ_ONLY && memory.undefined)
      is_usual = !pc_load_bits(memory.undefined, work.flag_size, address);
    if (__builtin_expect(!is_usual, 0)) {
      PC_TRY(access_lane(original, target, lane));
    } else if (way == SHARED_CELLS || way == PRIVATE_CELLS) {
      pc_scalar value = is_store ? pc_lane_of(given, lane) : (pc_scalar){0};
      PC_TRY(access_cell(&work, way == SHARED_CELLS ? PC_SHARED : PC_PRIVATE, is_store, lane,
                         address, &value));
      if (!is_store)
        pc_set_lane(target, lane, value);
    } else if (is_store) {
      memory.history[address].write.who = access_by(&work, lane).who;
      pc_store_bits(memory.data, size, address, elements[lane]);
    } else {
      elements[lane] = pc_load_bits(memory.data, size, address);
    }
  }
  return PC_OK;
}

SPECIALIZED pc_status choose_loop(const pc_transfer *work, bool is_store, pc_register *target,
                                  pc_lane_run run) {
  const pc_buffer *buffer = work->memory->buffer;
  if (buffer->space == PC_SHARED)
    return access_run(work, SHARED_CELLS, 0, is_store, target, run);
  if (buffer->space == PC_PRIVATE)
    return access_run(work, PRIVATE_CELLS, 0, is_store, target, run);
  if (is_store || buffer->is_written)
    return work->size == 4 ? access_run(work, WRITABLE, 4, is_store, target, run)
                           : access_run(work, WRITABLE, work->size, is_store, target, run);
  return work->size == 4 ? access_run(work, READ_ONLY, 4, false, target, run)
                         : access_run(work, READ_ONLY, work->size, false, target, run);
}

// Works out the lane's view, unless it is the one that this instruction had last.
static const pc_transfer *prepare(pc_thread_batch *batch, const pc_instruction *instruction,
                                  int lane) {
  pc_transfer *work = &batch->transfers[instruction->access_number];
  if (work->is_constant && work->cell_count == work->memory->count)
    return work;
  uint64_t view[PC_ACCESS_ADDRESS];
  bool is_constant = true;
  for (int i = 0; i < PC_ACCESS_ADDRESS; i++) {
    pc_scalar value = pc_lane_of(pc_input(batch, instruction, i), lane);
    view[i] = value.is_undefined ? 0 : value.bits;
    is_constant &= batch->code->regs[instruction->in.items[i]].is_constant && !value.is_undefined;
  }
  pc_memory *memory = &batch->memories[view[PC_ACCESS_BUFFER]];
  *work = (pc_transfer){batch,
                        instruction,
                        (uint32_t)(instruction - batch->code->instructions) << PC_THREAD_BITS,
                        is_constant,
                        memory,
                        memory->count,
                        (int64_t)view[PC_ACCESS_LOW],
                        (int64_t)view[PC_ACCESS_HIGH],
                        .size = pc_dtype_size(instruction->dtype)};
  const pc_buffer *buffer = memory->buffer;
  int64_t count = memory->count;
  if (buffer->space == PC_GLOBAL) {
    // All of these sizes are powers of two.
    count = memory->bytes >> __builtin_ctzll(work->size);
    work->flag_size = work->size >> __builtin_ctzll(pc_dtype_size(buffer->storage.view.dtype));
    work->granules = buffer->granule ? work->size >> __builtin_ctzll(buffer->granule) : 0;
  }
  work->first = (uint64_t)pc_clamp(work->low, 0, count);
  work->span = (uint64_t)pc_clamp(work->high, (int64_t)work->first, count) - work->first;
  // Near the ends of a checked range, it matters where the rest of a wide access lies.
  uint64_t margin = instruction->is_range_checked ? (uint64_t)instruction->run_length - 1 : 0;
  work->usual_first = work->first + (margin ? (uint64_t)instruction->run_lane : 0);
  work->usual_span = work->span > margin ? work->span - margin : 0;
  return work;
}

static bool is_usual_instruction(const pc_transfer *work, bool is_store) {
  const pc_thread_batch *batch = work->batch;
  const pc_instruction *instruction = work->instruction;
  for (int i = work->is_constant ? PC_ACCESS_ADDRESS : 0; i < PC_ACCESS_VALUE; i++) {
    const pc_register *input = pc_input(batch, instruction, i);
    if (input->has_undefined || (i < PC_ACCESS_ADDRESS && !input->is_uniform))
      return false;
  }
  const pc_buffer *buffer = work->memory->buffer;
  if (!buffer->is_written)
    return !is_store;
  return buffer->space != PC_GLOBAL ||
         (work->granules == 1 && !batch->watch &&
          !(is_store && pc_input(batch, instruction, PC_ACCESS_VALUE)->has_undefined));
}

// A load of one element that nothing changes, for all lanes. False if it is anything else.
static bool load_once(const pc_transfer *work) {
  const pc_instruction *instruction = work->instruction;
  const pc_register *base = pc_input(work->batch, instruction, PC_ACCESS_ADDRESS),
                    *enabled = pc_input(work->batch, instruction, PC_ACCESS_ENABLED);
  uint64_t address = base->bits[0] + (uint64_t)instruction->displacement;
  if (!base->is_uniform || !enabled->is_uniform || !enabled->bits[0] ||
      work->memory->buffer->space != PC_GLOBAL || work->memory->buffer->is_written ||
      address - work->usual_first >= work->usual_span)
    return false;
  pc_write_uniform(work->batch, instruction->out.items[0], global_element(work, (int64_t)address));
  return true;
}

SPECIALIZED pc_status access_all(pc_thread_batch *batch, const pc_instruction *instruction,
                                 bool is_store) {
  const pc_transfer *work = prepare(batch, instruction, batch->runs[0].begin);
  bool is_usual = is_usual_instruction(work, is_store);
  if (is_usual && !is_store && load_once(work))
    return PC_OK;
  pc_register *target = is_store ? NULL : pc_begin_write(batch, instruction->out.items[0]);
  if (!is_usual) {
    PC_FOR_EACH_LANE (lane, batch)
      PC_TRY(access_lane(prepare(batch, instruction, lane), target, lane));
    return PC_OK;
  }
  for (int i = PC_ACCESS_ADDRESS; i < PC_ACCESS_VALUE + is_store; i++)
    pc_spread(batch, pc_input(batch, instruction, i));
  PC_FOR_EACH_RUN (run, batch)
    PC_TRY(choose_loop(work, is_store, target, *run));
  return PC_OK;
}

pc_status pc_do_load(pc_thread_batch *batch, const pc_instruction *instruction) {
  return access_all(batch, instruction, false);
}

pc_status pc_do_store(pc_thread_batch *batch, const pc_instruction *instruction) {
  return access_all(batch, instruction, true);
}
