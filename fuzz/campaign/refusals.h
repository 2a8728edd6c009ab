// The cases that a subject refused, or made unreadable. They are kept as a record and a summary
// have them: in a JSON object from each kind of reason to the fields that docs/fuzzing.md
// describes.
#ifndef PADCHECK_FUZZ_CAMPAIGN_REFUSALS_H
#define PADCHECK_FUZZ_CAMPAIGN_REFUSALS_H

#include "fuzz/campaign/campaign.h"

// A null table is empty.
void pc_add_refusal(json_t **table, int64_t index, pc_outcome outcome, const char *reason);
void pc_merge_refusals(json_t **total, json_t *part);
// Puts the kinds in the order of their first cases, and each kind's cases in order.
pc_status pc_sort_refusals(json_t **table, pc_diag *diag);

// Writes the first case of each kind to the folder STEM-case-I.
pc_status pc_save_refusals(json_t *table, uint64_t seed, const pc_recipe *recipe, const char *stem,
                           pc_diag *diag);
// For a record that has moved, with its folders, to `path`.
void pc_move_refusals(json_t *table, const char *path);

// Prints which cases an entry has, and where one is saved.
void pc_print_refusal(const void *entry, FILE *stream);

#endif
