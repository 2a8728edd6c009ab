#include "fuzz/runner/subjects.h"
#include "padcheck/host.h"

pc_status pc_load_subject(pc_subject_kind kind, const char *name, const char *host, double seconds,
                          pc_subject *subject, pc_diag *diag) {
  *subject = (pc_subject){0};
  pc_subject_options options = {kind, name, .host = host, seconds, .skips_rewrites = true};
  PC_TRY(pc_check_subject_options(&options, diag));
  return pc_open_subject(&options, NULL, subject, diag);
}

pc_status pc_host_subject(const char *name, const char *const *command, double seconds,
                          pc_subject *subject, pc_diag *diag) {
  *subject = (pc_subject){0};
  if (!name || !command || !command[0] || !(seconds > 0))
    return PC_FAIL(diag, PC_INVALID, "give a name, a command, and a time limit above 0");
  pc_subject_options options = {PC_SUBJECT_BACKEND, name, .seconds = seconds,
                                .host_command = command};
  return pc_open_subject(&options, NULL, subject, diag);
}
