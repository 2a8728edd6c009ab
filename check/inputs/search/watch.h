// Watching a run to see which code it reaches. Only this counts as evidence that code has run.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_WATCH_H
#define PADCHECK_CHECK_INPUTS_SEARCH_WATCH_H

#include "check/inputs/model/model.h"

// Runs the reference, and the subject's function if there is one, as far as it takes to see the
// goals for code that are still open and have `is_wanted` set. Those that it sees become reached.
pc_status pc_watch_runs(pc_model *model, const bool *is_wanted, const pc_tensors *inputs,
                        pc_diag *diag);

#endif
