// What the two processes share: one file that holds the mailbox and then a slot for each view. A
// byte on a socket says whose turn it is.
#ifndef PADCHECK_FUZZ_RUNNER_MAILBOX_H
#define PADCHECK_FUZZ_RUNNER_MAILBOX_H

#include "interp/base/checked.h"
#include "interp/exec/traits.h"

enum { PC_HOST_SOCKET = 3, PC_HOST_MEMORY = 4 };
enum { PC_MAILBOX_BYTES = 1 << 16, PC_SLOT_COUNT = 3, PC_GUARD_BYTES = 64 << 20 };
// Each op runs twice: with its views at the start of their slots, and then at the end.
enum { PC_AT_START, PC_AT_END, PC_ROUNDS };

typedef union pc_any_op {
#define ENTRY(name, letter, descriptor, ...) descriptor name;
  PC_ENTRIES(ENTRY)
#undef ENTRY
} pc_any_op;

typedef struct pc_mailbox {
  // From the host, once.
  char name[128], device[128];
  unsigned entries;
  pc_support support;

  // A request.
  pc_entry entry;
  pc_any_op op;
  size_t slot_bytes, offsets[PC_ROUNDS][PC_SLOT_COUNT];

  // The answer.
  int round;
  pc_status status;
  pc_diag diag;
  int fault_slot;       // Near which a memory fault lay, or -1;
  int64_t fault_offset; // and where from its start.
} pc_mailbox;

typedef struct pc_op_views {
  pc_view *views[PC_SLOT_COUNT]; // The written one first; the last may be null.
  const char *names[PC_SLOT_COUNT];
} pc_op_views;

static inline pc_op_views pc_views_of(pc_entry entry, pc_any_op *op) {
  pc_transfer_desc *transfer = &op->transfer_read;
  switch (entry) {
  case PC_ENTRY_im2col:
    return (pc_op_views){{&op->im2col.output, &op->im2col.input}, {"output", "input"}};
  case PC_ENTRY_pad:
    return (pc_op_views){{&op->pad.result, &op->pad.source}, {"result", "source"}};
  case PC_ENTRY_transfer_read:
    return (pc_op_views){
        {&transfer->vector, &transfer->memory, transfer->has_mask ? &transfer->mask : NULL},
        {"vector", "memory", "mask"}};
  case PC_ENTRY_transfer_write:
    return (pc_op_views){
        {&transfer->memory, &transfer->vector, transfer->has_mask ? &transfer->mask : NULL},
        {"memory", "vector", "mask"}};
  default:
    return (pc_op_views){{&op->conv.output, &op->conv.input, &op->conv.filter},
                         {"output", "input", "filter"}};
  }
}

#endif
