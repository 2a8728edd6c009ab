// A backend of this process, on a thread of its own. It works on copies of the views, so a call
// that hangs can be left behind. Nothing can end that call, and the backend is of no more use.
#ifndef PADCHECK_FUZZ_RUNNER_BACKEND_THREAD_H
#define PADCHECK_FUZZ_RUNNER_BACKEND_THREAD_H

#include "padcheck/backend.h"

#include <stdatomic.h>

typedef struct pc_backend_thread pc_backend_thread;

// Takes the backend, whatever the status. `seconds` is the limit for one op.
pc_status pc_start_backend_thread(const pc_backend *backend, double seconds,
                                  pc_backend_thread **thread, pc_diag *diag);
// Closes the backend on its thread, and waits for that unless a call was left behind. Takes null.
void pc_end_backend_thread(pc_backend_thread *self);

// A table for one thread, to be closed before the backend's thread ends. Calls through several of
// them take turns. They may answer PC_HUNG; and PC_SYSTEM after that, or once `abandon` is set.
pc_status pc_connect_to_backend_thread(pc_backend_thread *thread, const atomic_bool *abandon,
                                       pc_backend *table, pc_diag *diag);

#endif
