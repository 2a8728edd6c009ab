// Which failures to shrink, and how they become one entry for each bug.
//
// Failures with one signature and one family form a group. A failure is a *representative* if it is
// the first of its group, or lacks something that all earlier ones have: only such a one can show
// that a second bug hides behind the first. Representatives are shrunk. One becomes an *entry* of
// the summary unless another has the same cause and is simpler. All this depends on the set of
// failures alone, so threads, shards and interruptions do not change it.
//
// Under --known that would let a new bug hide. There every failure is shrunk, and those with one
// likeness (symptoms.h) form a group, whose first is its representative.
#ifndef PADCHECK_FUZZ_CAMPAIGN_GROUPING_H
#define PADCHECK_FUZZ_CAMPAIGN_GROUPING_H

#include "fuzz/campaign/known.h"

// A new finding that has only what a failed case is grouped by. Null if there is no memory.
pc_finding *pc_label_failure(const pc_subject_options *subject, uint64_t seed, int64_t index,
                             const pc_trial *trial);

// The key under which a record counts the group's failures.
typedef struct pc_group_name {
  char text[224];
} pc_group_name;
pc_group_name pc_group_of(const pc_finding *failure);

// `representatives` is a list in the order of the cases.
bool pc_is_representative(const pc_finding *representatives, const pc_finding *failure);
// The list takes the finding, and frees those that are representatives no more.
void pc_add_representative(pc_finding **representatives, pc_finding *finding);

// Sets each one's `known_as`, and counts its group for the known finding. Gives the sum of those.
int64_t pc_mark_known(pc_finding *representatives, const json_t *groups, const pc_known *known);
// Sets each one's `failing_cases`. `groups` counts each group's failures. Gives how many are
// entries, which a known one never is.
int pc_mark_entries(pc_finding *representatives, const json_t *groups);

#endif
