// The findings that --known names, and telling a failure of theirs from a new one.
#ifndef PADCHECK_FUZZ_CAMPAIGN_KNOWN_H
#define PADCHECK_FUZZ_CAMPAIGN_KNOWN_H

#include "check/support/junit.h"
#include "fuzz/campaign/finding.h"
#include "fuzz/shrink/shrink.h"

typedef struct pc_known {
  // Each one's `known_as` is its path in the folder, and `failing_cases` counts what it excused.
  pc_finding *findings;
  json_t *replays; // From that path to what became of its own case, in words.
} pc_known;

// The folder may be empty. Release `known` whatever the status; a zeroed one may be released.
pc_status pc_load_known(const char *folder, pc_known *known, pc_diag *diag);
void pc_release_known(pc_known *known);

// Runs each one's case on this subject, and never on the one that it names.
pc_status pc_replay_known(pc_known *known, const pc_subject_options *options,
                          const pc_subject *subject, pc_diag *diag);
// Takes in the replays of a shard.
void pc_merge_replays(pc_known *known, json_t *replays);

// The one that has the same cause, or null. One whose own case fails no more excuses nothing.
pc_finding *pc_find_known(const pc_known *known, const pc_finding *finding);
// As pc_shrink_trial(), but it does not end on a known bug unless that accounts for `failed`, which
// must have its explanation.
pc_status pc_shrink_past_known(const pc_known *known, const pc_subject_options *options,
                               pc_shrink shrink, const pc_trial *failed, pc_trial **smallest,
                               pc_diag *diag);
// For a case folder that has failed with this verdict. Counts it, if `*match` is not null.
pc_status pc_match_saved_case(const pc_known *known, const pc_subject_options *options,
                              const pc_subject *subject, const char *folder, uint64_t placement,
                              const pc_verdict *verdict, pc_finding **match, pc_diag *diag);

// Whether the case of any now fails in another way, which is a new failure.
bool pc_has_changed_known(const pc_known *known);
void pc_print_known(const pc_known *known, FILE *stream);
// Null if there is no memory.
json_t *pc_known_json(const pc_known *known);
void pc_add_known_to_junit(const pc_known *known, pc_junit *suite);

#endif
