// Showing that no valid input reaches a goal.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_PROVER_H
#define PADCHECK_CHECK_INPUTS_SEARCH_PROVER_H

#include "check/inputs/search/solver.h"

typedef struct pc_prover pc_prover;

// These two run under the guard of the model's arena.
pc_prover *pc_open_prover(pc_solver *solver);
// Whether the goal cannot hold together with the requirements of these kinds. False also means that
// no proof was found. The solver's point is lost.
bool pc_refutes(pc_prover *prover, const pc_goal *goal, unsigned kinds);

#endif
