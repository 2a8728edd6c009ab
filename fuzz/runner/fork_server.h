// Restarting a host cheaply: the process that padcheck started only makes copies of itself.
#ifndef PADCHECK_FUZZ_RUNNER_FORK_SERVER_H
#define PADCHECK_FUZZ_RUNNER_FORK_SERVER_H

#include "fuzz/runner/mailbox.h"
#include "padcheck/host.h"

// True in each process that is to run the kernels: a copy, or this one if it cannot be copied.
// False in the server, once no more copies are wanted.
bool pc_run_fork_server(const pc_server *server, pc_mailbox *mailbox);

#endif
