// The host process, as its parent sees it.
#ifndef PADCHECK_FUZZ_RUNNER_CHILD_H
#define PADCHECK_FUZZ_RUNNER_CHILD_H

#include "fuzz/runner/isolate.h"
#include "fuzz/runner/mailbox.h"

#include <sys/types.h>

typedef struct pc_child {
  pc_isolation isolation;
  const char *path;
  int memory, log; // Files in memory. The log is -1 outside a campaign.
  pc_mailbox *mailbox;
  pid_t pid;  // 0 while there is no process.
  pid_t copy; // That runs the kernels, if the process is a fork server; else 0.
  int socket;
  unsigned requests; // So far.
  bool is_ready; // Whether kernels are loaded: in that process, or in the copy that it has made.
} pc_child;

// Whatever the status, close the child afterwards.
pc_status pc_child_open(pc_child *child, const char *path, const pc_isolation *isolation,
                        pc_diag *diag);
void pc_child_close(pc_child *child);

// Starts the process unless it runs, and waits until the plugin is loaded.
pc_status pc_child_start(pc_child *child, pc_diag *diag);
// Hands it the request in the mailbox, and gives its answer; or PC_CRASHED or PC_HUNG. After
// anything but PC_OK and PC_UNSUPPORTED the kernels' process is ended, since its state cannot be
// trusted, unless it has said that it survives errors.
pc_status pc_child_ask(pc_child *child, double seconds, pc_diag *diag);

#endif
