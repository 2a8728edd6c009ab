// A set is written in a hidden folder beside its place, and renamed into it once it is whole.
#ifndef PADCHECK_GOLDEN_STAGING_H
#define PADCHECK_GOLDEN_STAGING_H

#include "check/support/paths.h"

typedef struct pc_set_staging {
  pc_path target;
  pc_path hidden, draft; // The files go in `draft`, which lies in `hidden`.
  bool may_replace;
  int lock;
} pc_set_staging;

// `folder` must be absent or empty; with `may_replace` it may also be a golden set and nothing
// more. What a killed run has left is removed. After PC_OK, call pc_staging_end().
pc_status pc_staging_begin(const char *folder, bool may_replace, pc_set_staging *staging,
                           pc_diag *diag);
pc_status pc_staging_publish(const pc_set_staging *staging, pc_diag *diag);
// Removes the hidden folder, with the draft or the replaced set.
void pc_staging_end(pc_set_staging *staging);

#endif
