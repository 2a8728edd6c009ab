// Kernels in a process of their own, which any program can be: the host. They get what a plugin
// gets, so a crash or a hang is a finding. docs/plugins.md lists what else is caught.
#ifndef PADCHECK_HOST_H
#define PADCHECK_HOST_H

#include "padcheck/subject.h"

PC_BEGIN_API

// ---- In the program that tests

// Starts `command`, a program that is looked for in PATH and its arguments, with a null after
// them. It must call pc_serve(), and keep files 3 and 4 open for that. `name` stands in reports,
// and `seconds` is the limit for one op. The texts must outlive the subject, and so must the
// calling thread.
pc_status pc_host_subject(const char *name, const char *const *command, double seconds,
                          pc_subject *subject, pc_diag *diag);

// ---- In the host

typedef struct pc_server {
  // Fills in the table, which pc_serve() closes. An error is passed on to the program that tests.
  pc_status (*open)(void *context, pc_backend *backend, pc_diag *diag);
  // May be null. Else it calls fork(), with what the language's runtime needs around that, and
  // gives its result. The kernels then run in a copy of the host, and after a crash or a hang in a
  // new copy, so what the host did before pc_serve() is done only once. Each copy calls `open`.
  // A host that has other threads or has opened a GPU cannot be copied, and is started anew.
  int (*fork)(void *context);
  void *context;
  // Whether the kernels can be used again after they have answered with an error, as after an
  // exception. Else they are opened anew, in a new process.
  bool survives_errors;
} pc_server;

// Runs the kernels for the program that started this one, until that has no more work. It takes
// over the process's signals and heap settings, so exit when it returns; it returns in each copy
// too. In a process that padcheck did not start as a host, it answers PC_INVALID.
pc_status pc_serve(const pc_server *server, pc_diag *diag);

PC_END_API

#endif
