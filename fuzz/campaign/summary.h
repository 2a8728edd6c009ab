// What one or more shards of a campaign come to: the object that `fuzz` and `report` print.
#ifndef PADCHECK_FUZZ_CAMPAIGN_SUMMARY_H
#define PADCHECK_FUZZ_CAMPAIGN_SUMMARY_H

#include "check/support/json.h"

#include <stdio.h>

// Adds to the array `records` each record under `path`, which may also name one. Their findings'
// folders are taken to lie beside them, wherever they were made.
pc_status pc_gather_records(const char *path, json_t *records, pc_diag *diag);

// The records must be of one campaign. With `is_whole`, shards that are missing are "problems".
pc_status pc_summarize(const json_t *records, bool is_whole, json_t **summary, pc_diag *diag);
// PC_WRONG if it has findings; else an error if it has problems or judged nothing.
pc_status pc_summary_verdict(const json_t *summary, pc_diag *diag);

void pc_print_summary(const json_t *summary, FILE *stream);
pc_status pc_write_summary_junit(const json_t *summary, const char *path, pc_diag *diag);

#endif
