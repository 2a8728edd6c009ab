// The file in which a shard keeps its state, and the folders that go with it. docs/fuzzing.md
// describes the fields.
#ifndef PADCHECK_FUZZ_CAMPAIGN_RECORD_H
#define PADCHECK_FUZZ_CAMPAIGN_RECORD_H

#include "check/diff/case_folder.h"
#include "fuzz/campaign/campaign.h"

#define PC_RECORD_FORMAT 1
#define PC_RECORD_PATTERN "campaign-*.json"

// The record of an interrupted run of this very campaign, or else a new one.
pc_status pc_open_record(const pc_campaign *campaign, json_t **record, pc_diag *diag);
// Also sets "build", which is too costly to work out for a record that is never written.
pc_status pc_save_record(const pc_campaign *campaign, json_t *record, pc_diag *diag);
// Checks that the file has the fields of a record.
pc_status pc_load_record(const char *path, json_t **record, pc_diag *diag);

// The name of the file that marks a finding's folder as made by this run.
pc_path pc_run_mark(const json_t *record);
// Removes the folders that this run made for findings other than those in `kept`.
void pc_prune_folders(const pc_campaign *campaign, const json_t *record, const json_t *kept);

#endif
