// What `fuzz`, `reduce` and `report` share.
#ifndef PADCHECK_CLI_SUBJECT_H
#define PADCHECK_CLI_SUBJECT_H

#include "cli/job.h"
#include "fuzz/runner/tester.h"

#define CLI_HELP_OPT "test a command that reads a module and prints it transformed"
#define CLI_HELP_JUNIT "also write JUnit XML"
#define CLI_HELP_SHRINK                                                                            \
  "how many runs may go into shrinking a finding (default: 3000 for a\nbackend, 150 for --opt, "   \
  "40 for --exec)"

// Reads --backend, --opt, --exec and --timeout. None of the three need be given.
pc_status cli_read_subject(const cli_arguments *arguments, pc_subject *subject, pc_diag *diag);

#endif
