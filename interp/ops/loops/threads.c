#include "interp/ops/loops/threads.h"

#include <stdlib.h>

typedef struct search {
  pc_kept_values *kept;
  int turn;   // Counts from 1, in the order of the text.
  int *turns; // By slot: the one that defines the value; 0 if that is outside the forall.
} search;

static void keep(search *state, const pc_value *value) {
  pc_kept_values *kept = state->kept;
  if (kept->places[value->slot] < 0) {
    kept->places[value->slot] = kept->count;
    kept->values[kept->count++] = value;
  }
}

static void keep_all(search *state, const pc_values *values) {
  for (int i = 0; i < values->count; i++)
    keep(state, values->items[i]);
}

static void visit_block(search *state, const pc_block *block) {
  PC_FOR_EACH_OP (op, block) {
    state->turn += op->is_lockstep;
    for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
      for (int i = 0; i < op->operands[group].count; i++) {
        const pc_value *value = op->operands[group].items[i];
        if (state->turns[value->slot] && state->turns[value->slot] != state->turn)
          keep(state, value);
      }
    }
    PC_FOR_EACH_BLOCK (nested, op) {
      if (op->is_lockstep)
        keep_all(state, &nested->arguments);
      visit_block(state, nested);
      state->turn += op->is_lockstep;
    }
    if (op->is_lockstep)
      keep_all(state, &op->results);
    state->turn += op->is_lockstep;
    for (int i = 0; i < op->results.count; i++)
      state->turns[op->results.items[i]->slot] = state->turn;
  }
}

pc_status pc_find_kept_values(const pc_exec *exec, const pc_op *forall, pc_kept_values *kept) {
  size_t slots = (size_t)exec->function->slot_count + 1;
  *kept = (pc_kept_values){0, (const pc_value **)calloc(slots, sizeof(pc_value *)),
                           calloc(2 * slots, sizeof *kept->places)};
  if (!kept->values || !kept->places)
    return PC_OUT_OF_MEMORY(exec->diag);
  memset(kept->places, -1, slots * sizeof *kept->places);
  search state = {kept, 1, kept->places + slots};
  keep_all(&state, &forall->regions[0]->arguments);
  visit_block(&state, forall->regions[0]);
  return PC_OK;
}

void pc_kept_values_release(pc_kept_values *kept) {
  free((void *)kept->values);
  free(kept->places);
}

static pc_cell *cells_of(const pc_threads *threads, int thread) {
  return threads->cells + (ptrdiff_t)thread * threads->kept->count;
}

pc_status pc_threads_fork(const pc_threads *parent, int each, pc_threads *threads) {
  *threads = *parent;
  threads->count *= each;
  threads->cells =
      calloc((size_t)threads->count * (size_t)parent->kept->count + 1, sizeof *threads->cells);
  if (!threads->cells)
    return PC_OUT_OF_MEMORY(parent->exec->diag);
  for (int thread = 0; parent->cells && thread < threads->count; thread++) {
    const pc_cell *from = cells_of(parent, thread / each);
    for (int i = 0; i < parent->kept->count; i++) {
      cells_of(threads, thread)[i] = from[i];
      pc_tensor_share(&from[i].tensor);
    }
  }
  return PC_OK;
}

void pc_threads_release(pc_threads *threads) {
  for (int thread = 0; threads->cells && thread < threads->count; thread++)
    for (int i = 0; i < threads->kept->count; i++)
      pc_tensor_drop(&cells_of(threads, thread)[i].tensor);
  free(threads->cells);
}

static void move_cell(const pc_value *value, pc_cell *from, pc_cell *to) {
  to->fault = from->fault;
  if (value->type->kind == PC_SCALAR) {
    to->scalar = from->scalar;
    return;
  }
  if (to->tensor.storage)
    pc_tensor_drop(&to->tensor);
  to->tensor = from->tensor;
  to->base = from->base;
  from->tensor.storage = NULL;
}

void pc_begin_turn(const pc_threads *threads, int thread) {
  for (int i = 0; threads->cells && i < threads->kept->count; i++) {
    const pc_value *value = threads->kept->values[i];
    move_cell(value, &cells_of(threads, thread)[i], pc_cell_of(threads->exec, value));
  }
}

void pc_end_turn(const pc_threads *threads, int thread) {
  for (int i = 0; threads->cells && i < threads->kept->count; i++) {
    const pc_value *value = threads->kept->values[i];
    move_cell(value, pc_cell_of(threads->exec, value), &cells_of(threads, thread)[i]);
  }
}

pc_cell *pc_thread_cell(const pc_threads *threads, int thread, const pc_value *value) {
  int place = threads->kept->places[value->slot];
  return place < 0 ? pc_cell_of(threads->exec, value) : &cells_of(threads, thread)[place];
}
