// What `fuzz`, `reduce` and `report` share.
#ifndef PADCHECK_CLI_SUBJECT_H
#define PADCHECK_CLI_SUBJECT_H

#include "cli/job.h"
#include "fuzz/runner/subjects.h"

#define CLI_HELP_OPT "test a command that reads a module and prints it transformed"
#define CLI_HELP_JUNIT "also write JUnit XML"
#define CLI_HELP_SHRINK                                                                            \
  "how many runs may go into shrinking a finding (default: 3000 for a\nbackend, 150 for --opt, "   \
  "40 for --exec)"

// Reads --backend, --opt, --exec and --timeout. If none of the three is given, the kind is a
// backend and the name is null.
pc_status cli_read_subject(const cli_arguments *arguments, pc_subject_options *subject,
                           pc_diag *diag);

#endif
