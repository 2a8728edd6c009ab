// Finding the first pass in a log of IR dumps that changes a function's meaning.
#ifndef PADCHECK_CHECK_DIFF_BISECT_BISECT_H
#define PADCHECK_CHECK_DIFF_BISECT_BISECT_H

#include "check/diff/bisect/history.h"
#include "check/diff/sweep.h"

// Dumps are null where there is none.
typedef struct pc_bisect_result {
  const pc_dumped_symbol *function; // Null if the result is about a pass that failed.
  int judged, unreadable;           // Dumps. The reference is not judged.
  const pc_dump *first;             // The reference for the later ones.
  // Where a later version became the reference, and why. The step to it is not judged.
  const pc_dump *restart;
  const char *restart_reason;
  const pc_dump *last_good, *culprit;
  // The first dump that could not be judged; after `last_good`, if any is there.
  const pc_dump *obstacle;
  pc_diag obstacle_reason;
  pc_sweep_result sweep; // The culprit's, or else the last that was run.
  bool has_given_inputs;
  // With no culprit: an error if a pass that was not judged may be one.
  pc_status status;
  pc_diag gap;
} pc_bisect_result;

static inline bool pc_bisect_ends_unjudged(const pc_bisect_result *result) {
  return result->obstacle && (!result->last_good ||
                              result->obstacle->section.number > result->last_good->section.number);
}

typedef struct pc_bisect {
  const char *name, *log;    // The log is from pc_load_log().
  const char *function;      // Null for all.
  const char *const *values; // Of inputs: for `function`, or the only one, or @main.
  int value_count;
  pc_sweep sweep; // All but its reference and inputs.
  // Called for each function that is followed. The result lasts only for the call.
  void (*report)(void *context, const pc_bisect_result *result);
  void *context;
} pc_bisect;

// PC_OK if there was at least one report.
pc_status pc_run_bisect(const pc_bisect *bisect, pc_diag *diag);

// ---- follow.c

// `marks` counts the marks that have been used on symbols. Release the result's sweep afterwards.
void pc_follow_function(const pc_bisect *bisect, const pc_histories *histories,
                        const pc_history *history, int *marks, pc_bisect_result *result);

#endif
