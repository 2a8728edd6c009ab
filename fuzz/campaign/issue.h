// A finding's issue.md: a bug report that needs nothing of padcheck.
#ifndef PADCHECK_FUZZ_CAMPAIGN_ISSUE_H
#define PADCHECK_FUZZ_CAMPAIGN_ISSUE_H

#include "fuzz/campaign/finding.h"

// If the subject is a compiler, this runs it with --version.
pc_status pc_write_issue(const char *folder, const pc_finding *finding, const pc_trial *trial,
                         pc_diag *diag);

// ---- harness.c

// Whether the trial has a wrong value that a harness can show.
bool pc_has_harness(const pc_trial *trial);
// A function @run for mlir-runner, which calls @main on the inputs and prints the first wrong
// element. Takes a pc_trial.
void pc_print_harness(const void *context, FILE *stream);

#endif
