// Whether two shrunk failures have the same cause, strictly enough to let one excuse the other.
//
// A failure's *symptoms* are a JSON object with two lists. "causes" has the mutations that
// reproduce its output. "regions" has where its wrong elements lie, or the words of its message. A
// finding's *lasting* symptoms are those that it had both before and after shrinking. A second bug
// in the same case spoils them, even if shrinking then loses that bug.
#ifndef PADCHECK_FUZZ_CAMPAIGN_SYMPTOMS_H
#define PADCHECK_FUZZ_CAMPAIGN_SYMPTOMS_H

#include "check/support/checksum.h"
#include "fuzz/campaign/finding.h"

// These four are null if there is no memory.
json_t *pc_trial_symptoms(const pc_trial *trial);
json_t *pc_lasting_symptoms(const pc_trial *trial, const pc_trial *original);
// The same, as far as a finding that did not store them tells.
json_t *pc_recall_lasting_symptoms(const pc_finding *finding);
// The ops that a compiler took out and put in: "-vector.transfer_read +vector.broadcast".
json_t *pc_op_changes(const char *before, const char *after);

// Whether the trial has all these lasting symptoms, or is too small to tell.
bool pc_may_show(const pc_trial *trial, const json_t *lasting);
// These two look at the shrunk cases alone: at how the saved ones fail; and at how the smallest
// ones do, and what they are.
bool pc_fail_alike(const pc_finding *finding, const pc_finding *known);
bool pc_shrink_alike(const pc_finding *finding, const pc_finding *known);
bool pc_has_same_cause(const pc_finding *finding, const pc_finding *known);
// Of all that pc_has_same_cause() reads of a campaign's finding. Empty if there is no memory.
pc_checksum pc_likeness(const pc_finding *finding);

#endif
