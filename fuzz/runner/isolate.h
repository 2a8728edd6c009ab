// A plugin in a process of its own, so that its crash or hang is a verdict. Its buffers lie against
// pages that fault, and its inputs are read-only.
#ifndef PADCHECK_FUZZ_RUNNER_ISOLATE_H
#define PADCHECK_FUZZ_RUNNER_ISOLATE_H

#include "padcheck/backend.h"

#include <stdatomic.h>

// The argument after which the host program takes a plugin's path, and calls pc_host_plugin().
#define PC_HOST_ARGUMENT "--host-plugin"

typedef struct pc_isolation {
  const char *host;           // The padcheck program.
  double seconds;             // The limit for one small op.
  const atomic_bool *abandon; // May be null. Once it is set, an op that runs is PC_SYSTEM.
  // For many ops in a row: what the plugin prints shows only in a crash's message, and once it has
  // hung it gets a hundredth of the time.
  bool is_campaign;
  const char *const *command; // Null, or a program that calls pc_serve(), with its arguments.
} pc_isolation;

// pc_backend_open(), but a plugin is isolated, and is named by its path. With a command, it opens
// what that serves. Their entry points may also answer PC_CRASHED or PC_HUNG. `name` must outlive
// the backend, and so must each thread that uses it.
pc_status pc_open_isolated(const char *name, const pc_isolation *isolation, pc_backend *backend,
                           pc_diag *diag);
// Gives a plugin that has hung the full time again. Any other backend is left as it is.
void pc_restore_patience(const pc_backend *backend);
// Null for a backend that is not isolated, and so runs each op once.
struct pc_second_run *pc_second_run_of(const pc_backend *backend);

// The host's main function.
int pc_host_plugin(const char *path);

#endif
