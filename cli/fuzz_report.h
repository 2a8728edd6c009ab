// Showing the summary of a campaign.
#ifndef PADCHECK_CLI_FUZZ_REPORT_H
#define PADCHECK_CLI_FUZZ_REPORT_H

#include "fuzz/campaign.h"

void cli_print_summary(const pc_campaign *campaign, const pc_summary *summary);
json_t *cli_describe_summary(const pc_campaign *campaign, const pc_summary *summary);

#endif
