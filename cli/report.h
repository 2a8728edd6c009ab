// How `fuzz` and `report` end.
#ifndef PADCHECK_CLI_REPORT_H
#define PADCHECK_CLI_REPORT_H

#include "cli/job.h"
#include "fuzz/campaign/known.h"
#include "fuzz/campaign/record.h"

// Ends the command with the summary of `records`, and frees them. `status` and `diag` tell of an
// earlier error, as they must if there are no records.
pc_status cli_report_campaign(const cli_arguments *arguments, cli_job *job, pc_record *records,
                              bool is_whole, pc_known *known, pc_status status, pc_diag *diag);

#define CLI_HELP_KNOWN "a folder of earlier findings: a failure of the same cause is not exit 1"

#endif
