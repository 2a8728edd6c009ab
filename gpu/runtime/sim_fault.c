// Says what was wrong with an access that the simulator refused.
#include "gpu/runtime/sim_grid.h"
#include "gpu/runtime/sim_tensor.h"

#include <inttypes.h>

void sim_fault_global(gpu_thread *thread, gpu_tensor which, uint64_t offset, uint32_t width,
                      bool writes) {
  static const char *const names[] = {"source", "target", "mask or filter"};
  const sim_tensor *tensor = &thread->tensors[which];
  pc_diag problem;
  if (offset >= tensor->span || offset + width > tensor->span) {
    pc_diag_set(&problem, "is outside its %" PRIu64 " bytes", tensor->span);
  } else if (gpu_misalignment(thread, which, offset) % width != 0) {
    pc_diag_set(&problem, "is misaligned by %" PRIu32,
                gpu_misalignment(thread, which, offset) % width);
  } else {
    uint64_t at = offset;
    while (tensor->bytes[at] == SIM_OPEN)
      at++;
    if (tensor->bytes[at] == SIM_GAP)
      pc_diag_set(&problem, "is outside the view: byte %" PRIu64 " lies between its elements", at);
    else
      pc_diag_set(&problem, "touches element %s, which %s", sim_element_at(tensor->view, at).text,
                  tensor->bytes[at] == SIM_WRITTEN ? "was already written"
                                                   : "no active lane writes");
  }
  sim_fault(thread, "the %" PRIu32 "-byte %s at byte %" PRId64 " of the %s %s", width,
            writes ? "store" : "load", (int64_t)offset, names[which], problem.message);
}

void sim_fault_shared(gpu_thread *thread, uint32_t offset, uint32_t width, bool writes,
                      const char *problem) {
  sim_fault(thread, "the %" PRIu32 "-byte %s at byte %" PRIu32 " of shared memory %s", width,
            writes ? "store" : "load", offset, problem);
}

void sim_fault_history(gpu_thread *thread, uint32_t offset, uint32_t width, uint32_t first,
                       bool writes) {
  uint32_t record = first;
  while (sim_try_access(&thread->history, record, 1, writes))
    record++;
  sim_stamp written = thread->history.written[record], read = thread->history.read[record];
  sim_stamp round = thread->history.round;
  bool follows_write = written >= round && written != thread->history.turn;
  int other = ((follows_write ? written : read) - round) / 2;
  pc_diag problem;
  if (written == SIM_IN_FLIGHT)
    pc_diag_set(&problem, "races with a fetch that no thread has waited for");
  else if (writes && other == (int)thread->index)
    pc_diag_set(&problem, "races with a load by another thread: a barrier is missing");
  else if (follows_write || writes)
    pc_diag_set(&problem, "races with a %s by thread %d: a barrier is missing",
                follows_write ? "store" : "load", other);
  else
    pc_diag_set(&problem, "reads what no thread has written before a barrier");
  sim_fault_shared(thread, offset, width, writes, problem.message);
}
