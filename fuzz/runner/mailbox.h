// What the two processes share: one file that holds the mailbox and then a slot for each view. A
// byte on a socket says whose turn it is.
#ifndef PADCHECK_FUZZ_RUNNER_MAILBOX_H
#define PADCHECK_FUZZ_RUNNER_MAILBOX_H

#include "interp/base/checked.h"
#include "interp/exec/traits.h"

enum { PC_HOST_SOCKET = 3, PC_HOST_MEMORY = 4 };
enum {
  PC_MAILBOX_BYTES = 1 << 16,
  PC_SLOT_COUNT = PC_MAX_DESCRIPTOR_VIEWS,
  PC_GUARD_BYTES = 64 << 20
};
// Each op runs twice: with its views at the start of their slots, and then at the end.
enum { PC_AT_START, PC_AT_END, PC_ROUND_COUNT };

typedef struct pc_mailbox {
  // From the host, once.
  char name[128], device[128];
  unsigned entries;
  pc_support support;

  // A request.
  pc_descriptor op;
  size_t slot_bytes, offsets[PC_ROUND_COUNT][PC_SLOT_COUNT];

  // The answer.
  int round;
  pc_status status;
  pc_diag diag;
  int fault_slot;       // Near which a memory fault lay, or -1;
  int64_t fault_offset; // and where from its start.
} pc_mailbox;

#endif
