// Choosing which inputs to try, and in what order. docs/inputs.md describes it for users.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_SEARCH_H
#define PADCHECK_CHECK_INPUTS_SEARCH_SEARCH_H

#include "check/inputs/search/make_inputs.h"
#include "check/inputs/search/pool.h"

typedef struct pc_attempt_result {
  bool is_judged;           // The reference was defined, and the subject agreed.
  bool is_telling;          // Some element could have been wrong.
  bool ends;                // There is no need to go on.
  const pc_tensors *inputs; // Those of a judged attempt. They last until the next.
} pc_attempt_result;

typedef struct pc_input_search {
  pc_model *model;
  uint64_t seed;
  int data_kinds;      // How many there are; 0 if no data is open.
  int64_t data_steps;  // The length of the series of data that follows them.
  int most_runs;       // That are judged.
  bool cycles_data;    // Whether each attempt takes the next kind, for a caller that wants few.
  bool is_black_box;   // The subject has code that the model does not show.
  pc_point_pool *pool; // May be null.
  // `moves` says whether the reference will move any element.
  pc_status (*run)(void *context, const pc_attempt *attempt, bool moves, pc_attempt_result *result,
                   pc_diag *diag);
  void *context;
} pc_input_search;

// Afterwards each of the model's goals has its state.
pc_status pc_search_inputs(const pc_input_search *search, pc_diag *diag);

#endif
