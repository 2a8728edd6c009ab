// A sweep runs a function on the inputs that a user gave, with many choices of those left open.
// check/inputs/search makes those choices.
#ifndef PADCHECK_CHECK_DIFF_SWEEP_H
#define PADCHECK_CHECK_DIFF_SWEEP_H

#include "check/explain/explain.h"
#include "check/inputs/inputs.h"
#include "check/inputs/search/pool.h"
#include "check/support/paths.h"

enum { PC_SWEEP_RUNS = 200 }; // The usual `most_runs`. The interpreter is given more.

typedef struct pc_sweep {
  const pc_function *reference;
  const pc_given_inputs *given;
  uint64_t seed;
  int most_runs;
  const char *picture; // Where to draw wrong values; may be null.
  uint64_t placement;
  pc_node_classes *node_classes;  // For explaining wrong values, with pc_sweep_subject().
  const char *const *assumptions; // As --assume takes them.
  int assumption_count;
  const pc_function *written; // If `reference` was printed from it: assumptions go by this one.
  const char *out;            // A folder for the inputs of a failure; may be null.
  pc_point_pool *pool;        // Inputs to reuse and to add to; may be null.
} pc_sweep;

// Of the goals that inputs can affect: branches, trip counts, sides of comparisons and bounds.
typedef struct pc_reach {
  int goals, reached, infeasible;
  json_t *missed; // A list with an object for each of the others, those for code first.
} pc_reach;

typedef struct pc_sweep_result {
  int64_t runs, dropped; // Sets of inputs judged; and left out, since the reference is undefined.
  int64_t elements, within_bound;
  int64_t unjudged;   // Elements that differ and have no error bound. They are not in `elements`.
  pc_verdict verdict; // Of the first failure, or else of the last run.
  pc_tensors inputs;  // Those of the failure.
  pc_explanation explanation;
  pc_run_report use; // Of the subject's backend, over all runs.
  int64_t telling;   // The elements that could have been wrong.
  pc_reach reach;
  json_t *layouts;     // Assumptions that give the failure's memrefs their layouts; or null.
  pc_path saved;       // If the failure's inputs were saved: their path, up to "0.npy".
  bool lacks_evidence; // All agreed, but code was not run or nothing telling was compared.
} pc_sweep_result;

void pc_sweep_result_release(pc_sweep_result *result);

// PC_OK means a failure, or agreement with evidence. PC_UNDEFINED means that the reference had
// undefined behaviour on every choice. Release the result whatever the status.
pc_status pc_sweep_subject(const pc_sweep *sweep, const pc_subject *subject,
                           pc_sweep_result *result, pc_diag *diag);

// The same with no subject, and the next kind of data for each case. `visit` gets the cases and
// sets `result->verdict`. Those that would tell nothing are left out.
typedef pc_status pc_case_visitor(void *context, const pc_reference *reference,
                                  pc_sweep_result *result, pc_diag *diag);
pc_status pc_sweep_cases(const pc_sweep *sweep, pc_case_visitor *visit, void *context,
                         pc_sweep_result *result, pc_diag *diag);

#endif
