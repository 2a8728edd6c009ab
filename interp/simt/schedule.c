// Which lanes run which instruction. Lanes that part at a branch meet again because those that are
// furthest back in the code go first. Lanes at a barrier wait until no others can run.
#include "interp/simt/batch.h"

#include <limits.h>

// A lane's place is an instruction; or that and WAITING, at a barrier; or RETURNED.
enum { WAITING = PC_MAX_INSTRUCTIONS, RETURNED = INT_MAX };
enum { WORK_BETWEEN_REPORTS = 1 << 16 };

static void place_active(pc_thread_batch *batch, int place) {
  PC_FOR_EACH_LANE (lane, batch)
    batch->places[lane] = place;
}

static int first_place(const pc_thread_batch *batch) {
  int first = RETURNED;
  for (int lane = 0; lane < batch->lane_count; lane++)
    first = batch->places[lane] < first ? batch->places[lane] : first;
  return first;
}

static void activate(pc_thread_batch *batch, int place) {
  int next = RETURNED, runs = 0, active = 0;
  for (int lane = 0; lane < batch->lane_count; lane++) {
    if (batch->places[lane] != place) {
      next = batch->places[lane] < next ? batch->places[lane] : next;
      continue;
    }
    if (runs == 0 || batch->runs[runs - 1].end != lane)
      batch->runs[runs++].begin = lane;
    batch->runs[runs - 1].end = lane + 1;
    active++;
  }
  batch->run_count = runs;
  batch->active_count = active;
  batch->next_place = next;
  batch->is_converged = next == RETURNED;
}

static void pass_barrier(pc_thread_batch *batch, const pc_instruction *barrier) {
  batch->epoch++;
  for (pc_address_space space = PC_GLOBAL; space <= PC_SHARED; space++)
    if (barrier->fences[space])
      batch->fenced[space] = batch->epoch;
}

static pc_status missed_barrier(const pc_thread_batch *batch, int lane, int other, int *place) {
  int elsewhere = batch->places[other];
  *place = batch->places[lane] - WAITING;
  if (elsewhere == RETURNED)
    return pc_lane_fault(batch, lane, "this barrier waits for %s, which has returned",
                         pc_name_lane(batch, other).text);
  return pc_lane_fault(batch, lane, "this barrier waits for %s, which waits at %s",
                       pc_name_lane(batch, other).text,
                       pc_name_instruction(&batch->code->instructions[elsewhere - WAITING]).text);
}

// For when every lane waits or has returned.
static pc_status release_barriers(pc_thread_batch *batch, int *place) {
  int *places = batch->places, threads = batch->code->thread_count;
  for (int first = 0; first < batch->lane_count; first += threads) {
    for (int lane = first + 1; lane < first + threads; lane++)
      if (places[lane] != places[first])
        return places[first] == RETURNED ? missed_barrier(batch, lane, first, place)
                                         : missed_barrier(batch, first, lane, place);
    if (places[first] == RETURNED)
      continue;
    int barrier = places[first] - WAITING;
    pass_barrier(batch, &batch->code->instructions[barrier]);
    for (int lane = first; lane < first + threads; lane++)
      places[lane] = barrier + 1;
  }
  return PC_OK;
}

// For when `places` has every lane. Gives RETURNED at the end.
static pc_status choose_lanes(pc_thread_batch *batch, int *place) {
  int first = first_place(batch);
  if (first >= WAITING && first != RETURNED) {
    PC_TRY(release_barriers(batch, place));
    first = first_place(batch);
  }
  activate(batch, first);
  *place = first;
  return PC_OK;
}

static pc_status jump(pc_thread_batch *batch, int target, int *place) {
  if (target < batch->next_place && target < WAITING) {
    *place = target;
    return PC_OK;
  }
  place_active(batch, target);
  return choose_lanes(batch, place);
}

static pc_status branch(pc_thread_batch *batch, const pc_instruction *instruction, int *place) {
  const pc_register *condition = pc_input(batch, instruction, 0);
  if (condition->has_undefined)
    PC_FOR_EACH_LANE (lane, batch)
      if (pc_lane_of(condition, lane).is_undefined)
        return pc_undefined_fault(batch, lane, "the condition", pc_lane_of(condition, lane));
  if (condition->is_uniform)
    return jump(batch, instruction->targets[!condition->bits[0]], place);

  uint64_t taken = 0;
  PC_FOR_EACH_LANE (lane, batch)
    taken += condition->bits[lane];
  if (taken == 0 || taken == (uint64_t)batch->active_count)
    return jump(batch, instruction->targets[!taken], place);
  PC_FOR_EACH_LANE (lane, batch)
    batch->places[lane] = instruction->targets[!condition->bits[lane]];
  return choose_lanes(batch, place);
}

static pc_status end_block(pc_thread_batch *batch, const pc_instruction *instruction, int *place) {
  switch (instruction->opcode) {
  case PC_DO_JUMP:
    return jump(batch, instruction->targets[0], place);
  case PC_DO_BRANCH:
    return branch(batch, instruction, place);
  case PC_DO_BARRIER:
    if (batch->active_count < batch->lane_count)
      return jump(batch, *place + WAITING, place);
    pass_barrier(batch, instruction);
    ++*place;
    return PC_OK;
  default:
    return jump(batch, RETURNED, place);
  }
}

static pc_status report_work(pc_thread_batch *batch) {
  int64_t steps = batch->unreported_work / PC_LANES_A_STEP;
  batch->unreported_work = 0;
  if (atomic_fetch_add(batch->steps, steps) + steps > pc_limit(PC_LIMIT_STEPS))
    return PC_PAST_LIMIT(batch->diag, PC_LIMIT_STEPS, "the threads of @%s take more steps",
                         batch->code->function->name);
  return PC_OK;
}

// After a failure `*place` is the instruction at fault.
static pc_status run_block(pc_thread_batch *batch, int *place) {
  static pc_handler *const handlers[] = {
      [PC_DO_MOVE] = pc_do_move,       [PC_DO_ARITH] = pc_do_arith,
      [PC_DO_SELECT] = pc_do_select,   [PC_DO_LINEAR] = pc_do_linear,
      [PC_DO_PICK] = pc_do_pick,       [PC_DO_CHECK] = pc_do_check,
      [PC_DO_PLAIN] = pc_do_plain,     [PC_DO_ALLOCATE] = pc_do_allocate,
      [PC_DO_LOAD] = pc_do_load,       [PC_DO_STORE] = pc_do_store,
      [PC_DO_SHUFFLE] = pc_do_shuffle, [PC_DO_REDUCE] = pc_do_reduce,
      [PC_DO_MATRIX] = pc_do_matrix,   [PC_DO_FMA] = pc_do_fma};
  const pc_instruction *first = &batch->code->instructions[*place], *instruction = first;
  pc_status status = PC_OK;
  while (instruction->opcode < PC_DO_JUMP &&
         (status = handlers[instruction->opcode](batch, instruction)) == PC_OK)
    instruction++;
  *place += (int)(instruction - first);
  PC_TRY(status);
  batch->unreported_work += (instruction - first + 1) * (batch->active_count + PC_LANES_A_STEP - 1);
  return end_block(batch, instruction, place);
}

static void start(pc_thread_batch *batch, int64_t first, int count) {
  const pc_code *code = batch->code;
  batch->first_workgroup = first;
  batch->lane_count = count * code->thread_count;
  memset(batch->places, 0, (size_t)batch->lane_count * sizeof *batch->places);
  activate(batch, 0);

  for (int axis = 0; axis < 3; axis++) {
    int64_t position[3];
    pc_workgroup_position(code, first, position);
    if (count == 1 || code->grid.workgroup_count[axis] == 1) {
      pc_write_uniform(batch, PC_REG_WORKGROUP_ID + axis,
                       (pc_scalar){.bits = (uint64_t)position[axis]});
      continue;
    }
    pc_register *ids = pc_begin_write(batch, PC_REG_WORKGROUP_ID + axis);
    for (int lane = 0; lane < batch->lane_count; lane++) {
      if (batch->threads[lane] == 0)
        pc_workgroup_position(code, first + batch->slots[lane], position);
      ids->bits[lane] = (uint64_t)position[axis];
    }
  }
  for (int i = 0; i < code->buffer_count; i++) {
    const pc_memory *memory = &batch->memories[i];
    for (int64_t j = 0; memory->buffer->space == PC_SHARED && j < memory->count * count; j++)
      memory->cells[j] = PC_UNWRITTEN;
  }
}

pc_status pc_run_batch(pc_thread_batch *batch, int64_t first, int count) {
  start(batch, first, count);
  for (int place = 0; place != RETURNED;) {
    pc_status status = run_block(batch, &place);
    if (status != PC_OK) {
      const pc_instruction *culprit = &batch->code->instructions[place];
      if (batch->diag->line == 0)
        pc_diag_blame(batch->diag, culprit->function->program, culprit->op);
      return status;
    }
    if (batch->unreported_work > WORK_BETWEEN_REPORTS)
      PC_TRY(report_work(batch));
  }
  return report_work(batch);
}
