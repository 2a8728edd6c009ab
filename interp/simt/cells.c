// Allocating shared and private memory.
#include "interp/simt/batch.h"

#include <inttypes.h>
#include <stdlib.h>

void pc_release_cells(pc_memory *memory) {
  free(memory->cells);
  free(memory->history);
  pc_uncount_memory(memory->counted);
}

// Keeps what the cells hold, for lanes that allocated earlier.
static pc_status grow(pc_thread_batch *batch, pc_memory *memory, int64_t count) {
  bool is_shared = memory->buffer->space == PC_SHARED;
  size_t owners = (size_t)(batch->capacity / (is_shared ? batch->code->thread_count : 1));
  if (count > INT32_MAX)
    return PC_FAIL(batch->diag, PC_LIMIT, "%" PRId64 " elements are past the limit of 2^31", count);
  size_t cells = owners * (size_t)count, old = (size_t)memory->count;
  pc_memory grown = {memory->buffer, .count = count,
                     .counted =
                         cells * (sizeof(pc_scalar) + is_shared * sizeof(pc_access_history))};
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
pc_status pc_do_allocate(pc_thread_batch *batch, const pc_instruction *instruction) {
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
