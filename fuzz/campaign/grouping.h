// Which failures to shrink, and how they become one entry a bug.
//
// Failures with one signature and one family form a group. A failure is a *representative* if it is
// the first of its group, or lacks something that all earlier ones have: only such a one can show
// that a second bug hides behind the first. Witnesses are shrunk. An *entry* is a representative
// whose needs, after shrinking, include no other's; for a compiler, no other's of the same form.
// All this depends on the set of failures alone, so threads, shards and interruptions do not change
// it.
#ifndef PADCHECK_FUZZ_CAMPAIGN_GROUPING_H
#define PADCHECK_FUZZ_CAMPAIGN_GROUPING_H

#include "fuzz/campaign/finding.h"

// The fields by which a failed case is grouped: "seed", "case", "ops", "signature" and "had".
json_t *pc_label_failure(const pc_subject *subject, uint64_t seed, int64_t index,
                         const pc_trial *trial);

typedef struct pc_group_name {
  char text[sizeof(pc_class_name) + 128];
} pc_group_name;
pc_group_name pc_group_of(const json_t *failure);

// `representatives` is an array in the order of the cases.
bool pc_is_representative(const json_t *representatives, const json_t *failure);
// Also drops the ones that are representatives no more. False if there is no memory.
bool pc_add_representative(json_t *representatives, json_t *finding);

// Copies of the entries, with "failing_cases" from `groups`, which counts each group's failures.
json_t *pc_list_entries(const json_t *representatives, const json_t *groups);

#endif
