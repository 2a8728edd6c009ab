// Holding the stages of a compile against its source.
#ifndef PADCHECK_CHECK_COMPILE_STAGES_H
#define PADCHECK_CHECK_COMPILE_STAGES_H

#include "check/compile/history.h"
#include "check/diff/sweep.h"

// A dump, in a form that outlives its log.
typedef struct pc_dump_label {
  int number, line; // The number is 0 if there is no such dump.
  bool is_before;
  char pass[200];
  char part[100]; // The function or executable that it changed, if it changed only one.
} pc_dump_label;

// A dump that fails or cannot be judged, and why.
typedef struct pc_dump_fault {
  pc_dump_label dump;
  pc_failure failure;
  pc_diag detail;
} pc_dump_fault;

// The thread that wrote the first wrong element.
typedef struct pc_wrong_writer {
  char description[600]; // Empty if nothing is known.
  bool has_thread;
  int64_t workgroup[3], thread[3];
} pc_wrong_writer;

typedef struct pc_stage_results {
  pc_sweep_result sweep;  // Of `last`, or a failure of the compiler itself.
  pc_dump_label last;     // The last stage that could be judged.
  pc_diag gap;            // Why that is not the last one before LLVM; or empty.
  pc_wrong_writer writer; // In `last`.
  int judged, unjudged;   // Of the stages that were tried.
  pc_dump_label last_good;
  pc_dump_fault culprit;  // From here on every stage fails.
  pc_dump_fault changed;  // From here on they fail as `last` does, if the culprit fails otherwise.
  pc_dump_fault repaired; // The first failure that a later pass removes; a wrong result if any is.
  pc_dump_fault obstacle; // The first stage not judged; after `last_good`, if any is there.
} pc_stage_results;

typedef enum pc_search {
  PC_ONLY_THE_LAST, // The last stage, or none.
  PC_TO_THE_CAUSE,  // Back to one that can be judged, and from a failure back to its start.
  PC_EVERY_STAGE,
} pc_search;

// Judges the function of the reference's name in the stages from `first` on. The last that can be
// judged gets the whole sweep, and the others one set of inputs. `math` is what the compiler may
// do, as pc_math bits. Release `results->sweep` whatever the status.
pc_status pc_judge_stages(const pc_sweep *sweep, const pc_compile_history *history, int first,
                          pc_search how, unsigned math, pc_stage_results *results, pc_diag *diag);

pc_dump_label pc_label_dump(const pc_dump_section *dump);

// Whether the compile has a fault, if the status was PC_OK.
static inline bool pc_stages_are_wrong(const pc_stage_results *results) {
  return results->sweep.verdict.failure || results->repaired.failure == PC_WRONG_VALUE ||
         results->repaired.failure == PC_WRONG_SHAPE;
}

#endif
