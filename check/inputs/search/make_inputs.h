// Turning a point into inputs.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_MAKE_INPUTS_H
#define PADCHECK_CHECK_INPUTS_SEARCH_MAKE_INPUTS_H

#include "check/inputs/search/solver.h"

// What is put into the data of programs that compare floats. In random data the winner of a long
// row of comparisons comes early, and a constant is never met exactly.
typedef enum pc_planting {
  PC_PLANT_NOTHING,
  PC_PLANT_RAMP,      // Each element is greater than the one before it.
  PC_PLANT_DESCENT,   // Or less.
  PC_PLANT_PEAKS,     // A few are far from all others.
  PC_PLANT_CONSTANTS, // Many are at, or next to, a constant that something is compared with.
  PC_PLANTING_COUNT
} pc_planting;

// One set of inputs to try, at the solver's point.
typedef struct pc_attempt {
  pc_solver *solver;
  int64_t data;       // Which kind of data, and which draw of it: see pc_filler_of_kind().
  int64_t step;       // If not 0, the data is that of pc_filler_of_step() instead.
  int64_t number;     // Counts the attempts.
  const pc_goal *aim; // May be null.
  int aliased[2];     // Two arguments that share a buffer, or the same one twice.
  pc_planting planting;
  bool is_optional; // Its sizes are a choice, so one that meets a limit may be left out.
} pc_attempt;

// Whether the elements of an integer argument come from the choices, and not from the filler.
bool pc_chooses_elements(const pc_attempt *attempt, int argument);

// Release `inputs` whatever the status.
pc_status pc_make_inputs(const pc_attempt *attempt, pc_filler *filler, pc_tensors *inputs,
                         pc_diag *diag);

#endif
