// Evaluating a model at a point, and moving a point until conditions hold.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_SOLVER_H
#define PADCHECK_CHECK_INPUTS_SEARCH_SOLVER_H

#include "check/inputs/model/model.h"

// Which value a range takes: so many after its first, or one of these.
enum { PC_LAST_IN_RANGE = -1, PC_MIDDLE_OF_RANGE = -2 };

typedef struct pc_solver {
  pc_model *model;
  pc_random random;
  int64_t *point, *places; // The second by range.
  int64_t effort;          // Terms evaluated so far.
  bool *is_waived;         // By requirement.
  // What is known of each term, if its stamp is the current one.
  struct pc_memo *memos;
  uint64_t stamp;
  struct pc_choice_history *history;
} pc_solver;

// Under the guard of the model's arena, in which it lives.
void pc_open_solver(pc_solver *solver, pc_model *model, uint64_t seed);

// After a change to `point` or `places`.
static inline void pc_forget_values(pc_solver *solver) { solver->stamp++; }
void pc_set_point(pc_solver *solver, const int64_t *point);
// An unknown is taken to be 1.
pc_wide pc_evaluate(pc_solver *solver, const pc_term *term);
// About how many steps a run at the point takes.
double pc_estimate_work(pc_solver *solver);

// Whether it holds for the first, second, middle or last values of its ranges.
bool pc_holds_somewhere(pc_solver *solver, const pc_condition *condition);

// Which requirements count: a set of bits, by pc_requirement_kind.
#define PC_ALL_REQUIREMENTS 7U
bool pc_meets_requirements(pc_solver *solver, unsigned kinds);

// Moves the point, as little as it can, until the goals and the requirements hold. Tries after the
// first take more chances. False if it gave up; the point is then of no use.
bool pc_solve(pc_solver *solver, const pc_condition *const *goals, int count, unsigned kinds,
              int try_number);

#endif
