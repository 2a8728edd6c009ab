// Running many cases on several threads. Case i depends only on the seed, the recipe and i.
#ifndef PADCHECK_FUZZ_CAMPAIGN_CAMPAIGN_H
#define PADCHECK_FUZZ_CAMPAIGN_CAMPAIGN_H

#include "fuzz/campaign/tally.h"

#define PC_NO_LIMIT INT64_MAX
#define PC_MAX_SHARDS 100000

enum { PC_DEFAULT_CASES = 30000, PC_MAX_JOBS = 1024, PC_MAX_CASE_ELEMENTS = 1 << 20 };

typedef struct pc_campaign {
  uint64_t seed;
  int64_t cases, most_failures;
  double seconds;   // 0 for no limit.
  pc_recipe recipe; // Its families, elements and what is avoided; the subject decides the rest.
  pc_subject_options subject;
  int shrink_runs;
  struct pc_known *known; // Null without --known. It must outlive the record.
  int shard, shard_count; // It has the cases whose number leaves the remainder `shard`.

  int jobs;
  const char *out;         // With null, nothing is written.
  bool keeps_clean_record; // Else nothing is written before there is a finding.
  bool is_fresh;           // An interrupted run in `out` is not resumed.

  const atomic_bool *interrupt; // Once it is set, the campaign ends and can be resumed.
  // Called a few times a second on the caller's thread, with the counts so far.
  void (*progress)(const pc_counts *so_far, double seconds);
  void (*notice)(const char *message); // May be called on any thread.
} pc_campaign;

static inline int64_t pc_case_at(const pc_campaign *campaign, int64_t place) {
  return place * campaign->shard_count + campaign->shard;
}

typedef struct pc_record pc_record; // See record.h.

// Whatever the status, `*record` gets the shard's record to free, or null if it never started.
pc_status pc_run_campaign(const pc_campaign *campaign, pc_record **record, pc_diag *diag);

#endif
