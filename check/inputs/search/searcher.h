// What the parts of a search share.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_SEARCHER_H
#define PADCHECK_CHECK_INPUTS_SEARCH_SEARCHER_H

#include "check/inputs/search/prover.h"
#include "check/inputs/search/search.h"

// A point that was judged.
typedef struct pc_visit {
  const int64_t *point;
  int64_t data; // As in pc_attempt.
  double work;
  bool is_telling;
  bool has_new_code; // Some ran for the first time.
  bool is_key;       // It is worth every kind of data.
  const pc_goal *aim;
} pc_visit;

// All of it lives in the model's arena, and the search runs under that arena's guard.
typedef struct pc_searcher {
  const pc_input_search *search;
  pc_model *model;
  pc_diag *diag;
  pc_solver solver;
  pc_prover *prover;   // Null until it is needed.
  const int64_t *base; // A small valid point, with every size above 1 if that can be.
  double base_work, spent;
  unsigned kinds; // Of the requirements that the base meets.
  int attempts, runs, visit_count, tried_count;
  pc_visit *visits;
  uint64_t *tried; // Hashes of points.
  bool *is_wanted; // By goal.
  bool has_ended;
} pc_searcher;

// ---- points.c. Each of these leaves its point in the solver.

int64_t *pc_copy_point(pc_searcher *state);
// Sets `base`, `base_work` and `kinds`. Gives up if the assumptions contradict each other.
void pc_find_base(pc_searcher *state);
// A point that meets the goal and takes at most so much work. If there is none, the goal's state
// may say why.
bool pc_find_point(pc_searcher *state, pc_goal *goal, double most_work);
// One near `start` that meets the goal, and on which the reference also moves an element.
bool pc_find_moving_point(pc_searcher *state, const pc_goal *goal, const int64_t *start,
                          double most_work);
// Sets the goal's state if it is shown to be infeasible.
void pc_try_refuting(pc_searcher *state, pc_goal *goal);
// A point that meets as many of the goals for "several" as that much work allows. False if it left
// some out, which another `round` would take first.
bool pc_find_rich_point(pc_searcher *state, int round, double most_work);
// `start` with the scalar positions of `source`, and sizes that have grown to hold them. Without a
// source, the positions are nearly the largest size. False if there is no such position.
bool pc_find_offset_point(pc_searcher *state, const int64_t *start, const int64_t *source,
                          double most_work);
// With `doubts_model`, many are left for the interpreter to find valid or not.
bool pc_find_random_point(pc_searcher *state, bool doubts_model, double most_work);

// ---- pool.c

// Point number `index` of the pool. False if there are not that many.
bool pc_load_pooled_point(pc_searcher *state, int index);
void pc_pool_points(pc_searcher *state);

#endif
