// Running many cases on several threads. Case i depends only on the seed, the ops and i.
#ifndef PADCHECK_FUZZ_CAMPAIGN_H
#define PADCHECK_FUZZ_CAMPAIGN_H

#include "fuzz/finding.h"

// A campaign stops early once it has this many: one bug would otherwise fill the disk.
#define PC_MAX_FINDINGS 20

// Every field is a count of int64_t, so that tallies can be added field by field.
typedef struct pc_tally {
  int64_t cases, elements; // Judged.
  int64_t by_family[PC_FAMILY_COUNT];
  int64_t backend_ops, declined_ops;
  int64_t by_pass[PC_PASS_COUNT];         // Clean cases in which the pass rewrote something.
  int64_t refused, unchanged, unreadable; // Cases that a command gave nothing to judge for.
  int64_t loaded[PC_ACCESS_WIDTHS], stored[PC_ACCESS_WIDTHS];
} pc_tally;

typedef struct pc_summary {
  pc_tally tally;
  double seconds;
  json_t *findings; // An array, in the order of the cases.
  json_t *reasons;  // How often each reason kept a case or an op from being judged.
} pc_summary;

typedef struct pc_campaign {
  uint64_t seed;
  int64_t cases;
  double seconds; // 0 for no limit.
  unsigned families;
  int jobs;
  const char *out;
  pc_subject subject;
  double command_seconds; // The time limit of one run of a command.
  // Opens the backend, once for each thread.
  pc_status (*open_backend)(const char *name, pc_backend *backend, pc_diag *diag);
  // Called a few times a second on the caller's thread; may be null. False stops the campaign.
  bool (*progress)(void *context, const pc_summary *so_far);
  void *context;
} pc_campaign;

// `summary` is filled, and is to be released, whatever the status.
pc_status pc_run_campaign(const pc_campaign *campaign, pc_summary *summary, pc_diag *diag);
void pc_summary_release(pc_summary *summary);

#endif
