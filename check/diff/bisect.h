// Finding the first pass in a log of IR dumps that changes a function's meaning.
#ifndef PADCHECK_CHECK_DIFF_BISECT_H
#define PADCHECK_CHECK_DIFF_BISECT_H

#include "check/diff/dump.h"
#include "check/diff/sweep.h"

typedef struct pc_bisect {
  const char *name, *log; // The log is NUL-terminated.
  const char *function;
  const char *const *values; // Of inputs.
  int value_count;
  uint64_t seed;
  pc_node_classes *node_classes;
} pc_bisect;

typedef struct pc_bisect_result {
  const char *function;
  int dumps, judged, unreadable; // Of those that hold the function; the first is not judged.
  pc_dump_section first;         // The reference for the later ones.
  // Where a dispatch function traded its arguments for bindings, and so became the reference.
  // Passes from the last good dump before it up to this one are not judged.
  pc_dump_section restart;
  bool starts_late; // Dumps before `first` could not be read.
  pc_dump_section last_good;
  pc_dump_section culprit; // Its number is 0 if there is none.
  // The first dump that could not be judged; after `last_good`, if any is there.
  pc_dump_section obstacle;
  pc_diag obstacle_reason;
  pc_sweep_result sweep; // The culprit's. To be released, whatever the status.
} pc_bisect_result;

static inline bool pc_bisect_ends_unjudged(const pc_bisect_result *result) {
  return result->obstacle.number > result->last_good.number;
}

// Adds the functions that the log has dumps of to the keys of `names`, in the log's order.
pc_status pc_list_dumped_functions(const pc_bisect *bisect, json_t *names, pc_diag *diag);
// For a result with no culprit: an error if a part of the log that was not judged may hold one.
pc_status pc_require_whole_log(const pc_bisect_result *result, pc_diag *diag);

pc_status pc_run_bisect(const pc_bisect *bisect, pc_bisect_result *result, pc_diag *diag);

#endif
