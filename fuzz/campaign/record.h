// The file in which a shard keeps its state, and the folders that go with it. docs/fuzzing.md
// describes the fields.
#ifndef PADCHECK_FUZZ_CAMPAIGN_RECORD_H
#define PADCHECK_FUZZ_CAMPAIGN_RECORD_H

#include "check/support/checksum.h"
#include "check/support/paths.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/finding.h"

#define PC_RECORD_FORMAT 1
#define PC_RECORD_PATTERN "campaign-*.json"

// Places count the shard's own cases.
typedef struct pc_batch {
  int64_t first;
  int count;
} pc_batch;

typedef struct pc_batches {
  pc_batch *items;
  int count;
} pc_batches;

enum { PC_SAMPLED_CASES = 512 };

// What became of the shard's first cases: see resume.c.
typedef struct pc_verdict_sample {
  char letters[PC_SAMPLED_CASES + 1];
} pc_verdict_sample;

typedef enum pc_run_state { PC_RUNNING, PC_COMPLETE, PC_STOPPED } pc_run_state;

struct pc_record {
  int64_t format;
  json_t *options; // All that decides the cases. It is only hashed and compared, as a whole.
  int64_t shard, shard_count;
  const char *run;   // A random name.
  const char *build; // A checksum of what is tested; null until the record is first saved.
  pc_run_state state;
  double seconds;
  int64_t next; // The counts cover the places before it, but for those that are pending.
  pc_batches pending;
  pc_counts counts;
  pc_finding *representatives;
  const char *subject; // pc_subject_checksum(), or null.
  pc_verdict_sample verdicts;
  json_t *replays; // Those of pc_known, borrowed; null without --known.

  json_t *stored; // What it was read from, with the fields that this version lacks.
  pc_checksum own_run, own_build, own_subject; // Where the texts of a new record are.
  char *path;                                  // Where it was loaded from, or null.
  pc_record *later;                            // In a list of records.
};

// ---- record_format.c

// Free `*record` whatever the status.
pc_status pc_load_record(const char *path, pc_record **record, pc_diag *diag);
// Null if there is no memory.
json_t *pc_record_json(const pc_record *record);
// Frees the later ones too. Takes null.
void pc_free_records(pc_record *record);

// ---- record.c

// The record of an interrupted run of this very campaign, or else a new one. Free it whatever the
// status.
pc_status pc_open_record(const pc_campaign *campaign, const pc_subject *subject,
                         const pc_recipe *recipe, pc_record **record, pc_diag *diag);
// Also sets the build, which is too costly to work out for a record that is never written.
pc_status pc_save_record(const pc_campaign *campaign, pc_record *record, pc_diag *diag);

// How the paths of the folders of refused cases start.
pc_path pc_refusal_stem(const pc_campaign *campaign, const pc_record *record);
// The name of the file that marks a finding's folder as made by this run.
pc_path pc_run_mark(const pc_record *record);
// Removes the folders that this run made, but for those of its representatives or of its entries.
void pc_prune_folders(const pc_campaign *campaign, const pc_record *record,
                      bool keeps_only_entries);

#endif
