// What one or more shards of a campaign come to: what `fuzz` and `report` print.
#ifndef PADCHECK_FUZZ_CAMPAIGN_SUMMARY_H
#define PADCHECK_FUZZ_CAMPAIGN_SUMMARY_H

#include "fuzz/campaign/known.h"
#include "fuzz/campaign/record.h"

typedef struct pc_summary {
  pc_counts counts;
  double seconds;
  int64_t seed;
  const char *backend; // Null if a command was tested. It lives as long as the records.
  const char *math;    // What was allowed, or null. So does this.
  pc_finding *representatives;
  int entry_count;
  const pc_known *known; // Null without --known.
  int64_t known_failures;
  json_t *missing_shards, *problems; // Lists of numbers and of messages.
} pc_summary;

// Appends to the list `*records` each record under `path`, which may also name one. Their findings'
// folders are taken to lie beside them, wherever they were made.
pc_status pc_gather_records(const char *path, pc_record **records, pc_diag *diag);

// The records must be of one campaign, and lose their findings to the summary. With `is_whole`,
// shards that are missing are problems. `known` may be null. Release the summary whatever the
// status.
pc_status pc_summarize(pc_record *records, bool is_whole, pc_known *known, pc_summary *summary,
                       pc_diag *diag);
void pc_release_summary(pc_summary *summary);
// An error if no case was judged, or if most were refused.
pc_status pc_require_evidence(const pc_counts *counts, pc_diag *diag);
// PC_WRONG if it has findings that are not known; else an error if it has problems or lacks
// evidence.
pc_status pc_summary_verdict(const pc_summary *summary, pc_diag *diag);

// ---- summary_text.c

void pc_print_summary(const pc_summary *summary, FILE *stream);
// Null if there is no memory.
json_t *pc_summary_json(const pc_summary *summary);
pc_status pc_write_summary_junit(const pc_summary *summary, const char *path, pc_diag *diag);

#endif
