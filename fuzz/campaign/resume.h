// Telling whether a subject is still the one that an interrupted run tested. Its files may be the
// same while its environment or a library is not, so it is asked again what it was asked then.
#ifndef PADCHECK_FUZZ_CAMPAIGN_RESUME_H
#define PADCHECK_FUZZ_CAMPAIGN_RESUME_H

#include "fuzz/campaign/record.h"

// What a backend says of itself; empty for a command.
pc_checksum pc_subject_checksum(const pc_subject *subject);
// Keeps the verdict on the case at this place, which is below PC_SAMPLED_CASES.
void pc_sample_verdict(pc_record *record, int64_t place, const pc_trial *trial);

// `*change` gets how the subject differs from the one that `earlier` tested, or "" if it does not.
pc_status pc_find_change(const pc_campaign *campaign, const pc_subject *subject,
                         const pc_recipe *recipe, const pc_record *earlier, pc_path *change,
                         pc_diag *diag);

#endif
