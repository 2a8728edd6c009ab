// What a campaign counts. A record holds it as JSON, in which counts are added field by field.
#ifndef PADCHECK_FUZZ_CAMPAIGN_TALLY_H
#define PADCHECK_FUZZ_CAMPAIGN_TALLY_H

#include "fuzz/runner/trial.h"

// Every field is a count of int64_t, so that tallies can be added field by field.
typedef struct pc_counts {
  int64_t by_outcome[PC_UNREADABLE + 1];
  int64_t elements, failures, redraws;
  int64_t by_family[PC_FAMILY_COUNT];
  int64_t backend_ops, declined_ops;
  int64_t by_pass[PC_PASS_COUNT]; // Clean cases in which the pass rewrote something.
  int64_t loaded[PC_ACCESS_WIDTHS], stored[PC_ACCESS_WIDTHS];
  int64_t by_class[PC_CLASS_LIMIT];
} pc_counts;

// A zeroed tally is empty.
typedef struct pc_tally {
  pc_counts counts;
  json_t *named; // "reasons" why a case or an op was not judged; and failures by "groups".
} pc_tally;

void pc_tally_trial(pc_tally *tally, const pc_trial *trial);
// Counts the first line of the reason, without its place.
void pc_tally_reason(pc_tally *tally, const pc_diag *reason);
void pc_tally_group(pc_tally *tally, const char *group);
// Empties `part`.
void pc_tally_move(pc_tally *total, pc_tally *part);
void pc_tally_clear(pc_tally *tally);

// The classes in `scope` are listed even where no case reached them.
json_t *pc_describe_tally(const pc_tally *tally, const pc_classes *scope);
// Adds every number in `part` to its like in `total`, which gains the fields that it lacks.
void pc_add_counts(json_t *total, const json_t *part);

#endif
