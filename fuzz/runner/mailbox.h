// What the tester and the host share: one file that holds the mailbox and then a slot for each
// view.
#ifndef PADCHECK_FUZZ_RUNNER_MAILBOX_H
#define PADCHECK_FUZZ_RUNNER_MAILBOX_H

#include "fuzz/runner/turns.h"
#include "interp/base/checked.h"
#include "interp/exec/traits.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PC_HOST_SOCKET = 3, PC_SHARED_FILE = 4 };
enum {
  PC_MAILBOX_BYTES = 1 << 16,
  PC_SPACE_BYTES = 1 << 15,
  PC_SLOT_COUNT = PC_MAX_DESCRIPTOR_VIEWS,
  PC_GUARD_BYTES = 64 << 20
};
// Each op runs twice: with its views at the start of their slots, and then at the end.
enum { PC_AT_START, PC_AT_END, PC_ROUND_COUNT };

typedef struct pc_ending {
  bool is_signal;
  int number; // Of the signal, or else the exit code.
} pc_ending;

typedef struct pc_mailbox {
  uint64_t stamp; // PC_MAILBOX_STAMP
  pc_turns turns;

  pc_ending ending; // From a fork server: of the copy that ran the kernels.

  // From the host, once. Of the table's pointers, it counts only which are null.
  pc_backend table;
  char name[128], device[128], space[PC_SPACE_BYTES];
  bool survives_errors;

  // A request.
  pc_descriptor op;
  int round_count;
  size_t slot_bytes, offsets[PC_ROUND_COUNT][PC_SLOT_COUNT];

  // The answer.
  int round;
  pc_status status;
  pc_diag diag;
  int fault_slot;       // Near which a memory fault lay, or -1;
  int64_t fault_offset; // and where from its start.
} pc_mailbox;
_Static_assert(sizeof(pc_mailbox) <= PC_MAILBOX_BYTES, "the slots come after the mailbox");

// The two programs may have different builds of padcheck.
#define PC_MAILBOX_STAMP (0x7063000000000000 | PC_BACKEND_VERSION << 24 | sizeof(pc_mailbox))

static inline pc_ending pc_await_ending(pid_t child, int flags) {
  siginfo_t info = {.si_code = CLD_EXITED};
  while (waitid(P_PID, (id_t)child, &info, WEXITED | flags) < 0 && errno == EINTR)
    ;
  return (pc_ending){info.si_code != CLD_EXITED, info.si_status};
}

#endif
