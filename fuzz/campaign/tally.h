// What a campaign counts.
#ifndef PADCHECK_FUZZ_CAMPAIGN_TALLY_H
#define PADCHECK_FUZZ_CAMPAIGN_TALLY_H

#include "check/support/fields.h"
#include "fuzz/families/ranges.h"
#include "fuzz/runner/trial.h"

// As a record and a summary have them. Zeroed, they are empty.
typedef struct pc_counts {
  int64_t cases, by_outcome[PC_UNREADABLE + 1];
  int64_t elements, failures, redraws;
  int64_t backend_ops, declined_ops;
  int64_t loaded[PC_ACCESS_WIDTHS], stored[PC_ACCESS_WIDTHS];
  // Tables from a name to its count, so that they can hold names that this version does not know.
  json_t *families, *passes, *classes;
  json_t *reasons;  // Why a case or an op was not judged.
  json_t *refusals; // See refusals.h.
  json_t *groups;   // Failures, by pc_group_of().
  json_t *learned;  // Cases, by the learned space that they are from.
  json_t *ranges;   // See fuzz/families/ranges.h.
  json_t *others;   // The stored fields that this version does not know.
} pc_counts;

// What is counted too often to be looked up by name.
typedef struct pc_hits {
  int64_t by_family[PC_FAMILY_COUNT];
  int64_t by_pass[PC_PASS_COUNT]; // Clean cases in which the pass rewrote something.
  int64_t by_class[PC_CLASS_LIMIT];
  pc_ranges ranges;
} pc_hits;

// One worker's batch.
typedef struct pc_tally {
  pc_counts counts;
  pc_hits hits;
} pc_tally;

void pc_tally_trial(pc_tally *tally, const pc_trial *trial);
// Counts the first line of the reason, without its place.
void pc_tally_reason(pc_tally *tally, const pc_diag *reason);
// The same for a case that was refused or unreadable, whose number is kept.
void pc_tally_refusal(pc_tally *tally, int64_t index, pc_outcome outcome, const pc_diag *reason);
void pc_tally_group(pc_tally *tally, const char *group);
// Empties `part`.
void pc_tally_move(pc_counts *counts, pc_hits *hits, pc_tally *part);
void pc_tally_clear(pc_tally *tally);

// Empties `hits` into the tables. The recipe's families and classes are listed even if no case
// reached them.
void pc_name_hits(pc_counts *counts, pc_hits *hits, const pc_recipe *recipe);
void pc_add_counts(pc_counts *total, const pc_counts *part);
void pc_release_counts(pc_counts *counts);

// Null if there is no memory.
json_t *pc_counts_json(const pc_counts *counts);
// Reading adds to the counts that are there.
extern const pc_codec pc_counts_codec;

#endif
