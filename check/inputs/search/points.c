// Finding points that are valid, small, and meet goals.
#include "check/inputs/search/searcher.h"

enum { BASE_TRIES = 12, CODE_TRIES = 24, SIDE_TRIES = 4, EXTRA_TRIES = 2, MOST_EFFORT = 60000000 };

#define WITHOUT_PREFERENCES (PC_ALL_REQUIREMENTS & ~(1U << PC_PREFERRED))

int64_t *pc_copy_point(pc_searcher *state) {
  int count = state->model->choice_count;
  return memcpy(PC_NEW(&state->model->arena, int64_t, count + 1), state->solver.point,
                (size_t)count * sizeof(int64_t));
}

static void set_choice(pc_searcher *state, int number, pc_wide value) {
  const pc_choice *choice = &state->model->choices[number];
  if (choice->same_as == number)
    state->solver.point[number] = value < choice->low    ? choice->low
                                  : value > choice->high ? choice->high
                                                         : (int64_t)value;
  pc_forget_values(&state->solver);
}

// Neighbouring sizes differ, so that one cannot stand in for another. `most` is the largest.
static void set_small_values(pc_searcher *state, int most, int turn) {
  static const int64_t sizes[] = {3, 2, 5, 4};
  for (int i = 0, extents = turn, integers = turn; i < state->model->choice_count; i++) {
    const pc_choice *choice = &state->model->choices[i];
    int64_t value = 0;
    if (choice->same_as != i)
      continue;
    if (choice->kind == PC_CHOICE_EXTENT)
      value = pc_min(sizes[extents++ % PC_COUNT_OF(sizes)], most);
    else if (choice->kind == PC_CHOICE_SCALAR || choice->kind == PC_CHOICE_ELEMENT)
      value = pc_min(1 + integers++ % 3, most);
    else if (choice->kind == PC_CHOICE_HIGHEST)
      value = 3;
    set_choice(state, i, value);
  }
}

// Data that holds positions should cover all that are valid.
static void widen_data(pc_searcher *state, const pc_condition *const *goals, int count,
                       unsigned kinds) {
  enum { WIDEST = 1 << 16 };
  pc_solver *solver = &state->solver;
  for (int i = 0; i < state->model->choice_count; i++) {
    const pc_choice *choice = &state->model->choices[i];
    if (choice->kind != PC_CHOICE_HIGHEST || !choice->is_position)
      continue;
    double most_work = 2 * pc_estimate_work(solver) + 200;
    int64_t start = solver->point[i], added = 0;
    for (int64_t step = WIDEST; step > 0; step /= 2) {
      set_choice(state, i, (pc_wide)start + added + step);
      bool is_fine = pc_meets_requirements(solver, kinds) && pc_estimate_work(solver) <= most_work;
      for (int g = 0; g < count && is_fine; g++)
        is_fine = pc_holds_somewhere(solver, goals[g]);
      // With no bound in sight the data is a mask's or a clamp's, and large values tell nothing.
      if (is_fine && step == WIDEST)
        break;
      added += is_fine ? step : 0;
    }
    set_choice(state, i, (pc_wide)start + added);
  }
}

static bool solve_base(pc_searcher *state, unsigned kinds) {
  for (int try = 0; try < BASE_TRIES; try++) {
    set_small_values(state, try % 4 == 3 ? 1 : INT32_MAX, try / 2);
    if (pc_solve(&state->solver, NULL, 0, kinds, try))
      return true;
  }
  return false;
}

// Waives the preferences that cannot be had together with the rest.
static bool solve_with_some_preferences(pc_searcher *state) {
  const pc_model *model = state->model;
  pc_solver *solver = &state->solver;
  if (!solve_base(state, WITHOUT_PREFERENCES))
    return false;
  for (int i = 0; i < model->requirement_count; i++)
    solver->is_waived[i] = model->requirements[i].kind == PC_PREFERRED;
  for (int i = 0; i < model->requirement_count; i++) {
    if (!solver->is_waived[i])
      continue;
    const int64_t *before = pc_copy_point(state);
    solver->is_waived[i] = false;
    solver->is_waived[i] = !pc_solve(solver, NULL, 0, PC_ALL_REQUIREMENTS, 0);
    if (solver->is_waived[i])
      pc_set_point(solver, before);
  }
  return true;
}

// Adds goals one at a time, and keeps each that can be had with those before it.
static bool add_goals(pc_searcher *state, int round, double most_work, bool only_sizes) {
  pc_model *model = state->model;
  pc_solver *solver = &state->solver;
  const pc_condition **kept = PC_NEW(&model->arena, const pc_condition *, model->goal_count + 1);
  int *order = PC_NEW(&model->arena, int, model->goal_count + 1), count = 0;
  int64_t *best = pc_copy_point(state);
  bool has_all = true;
  pc_shuffled(&solver->random, order, model->goal_count);
  for (int i = 0; i < model->goal_count && solver->effort < MOST_EFFORT; i++) {
    const pc_goal *goal = &model->goals[round == 0 ? i : order[i]];
    if (goal->kind != PC_GOAL_SEVERAL || goal->state == PC_GOAL_INFEASIBLE ||
        (only_sizes && !goal->is_about_size))
      continue;
    kept[count] = &goal->condition;
    bool holds = pc_holds_somewhere(solver, kept[count]);
    bool is_met = holds || pc_solve(solver, kept, count + 1, state->kinds, 0);
    if (holds || (is_met && pc_estimate_work(solver) <= most_work)) {
      memcpy(best, solver->point, (size_t)model->choice_count * sizeof *best);
      count++;
    } else {
      has_all &= !is_met;
      pc_set_point(solver, best);
    }
  }
  widen_data(state, kept, count, state->kinds);
  return has_all;
}

// Sizes beside large static ones need not differ.
static void shrink_base(pc_searcher *state) {
  enum { SMALL_WORK = 100000 };
  pc_solver *solver = &state->solver;
  for (int most = 2; most >= 1; most--) {
    double work = pc_estimate_work(solver);
    if (work <= (most == 2 ? SMALL_WORK : 100.0 * SMALL_WORK))
      return;
    const int64_t *before = pc_copy_point(state);
    set_small_values(state, most, 0);
    if (!pc_solve(solver, NULL, 0, state->kinds, 0) || pc_estimate_work(solver) >= work)
      pc_set_point(solver, before);
  }
}

void pc_find_base(pc_searcher *state) {
  state->kinds = PC_ALL_REQUIREMENTS;
  if (!solve_base(state, state->kinds) && !solve_with_some_preferences(state)) {
    // The model may be too strict, and if it is not then a run will say what is undefined.
    state->kinds = 1U << PC_ASSUMED;
    if (!solve_base(state, state->kinds)) {
      pc_diag_set(state->diag, "no inputs of @%s were found that meet all of its assumptions",
                  state->model->request.reference->name);
      pc_arena_give_up(&state->model->arena, PC_INVALID);
    }
  }
  shrink_base(state);
  add_goals(state, 0, 2 * pc_estimate_work(&state->solver) + 5000, true);
  state->base_work = pc_estimate_work(&state->solver);
  state->base = pc_copy_point(state);
}

bool pc_find_rich_point(pc_searcher *state, int round, double most_work) {
  pc_set_point(&state->solver, state->base);
  return add_goals(state, round, most_work, false);
}

static pc_wide draw_value(pc_searcher *state, int number) {
  pc_random *random = &state->solver.random;
  const pc_choice *choice = &state->model->choices[number];
  int way = pc_below(random, 100);
  if (choice->kind == PC_CHOICE_STRIDE || choice->kind == PC_CHOICE_OFFSET)
    return way < 30 ? 0 : pc_between(random, 1, 9);
  if (way < 45 && state->visit_count > 0) {
    // A value that some goal needed, or one near it or its double; sometimes another choice's.
    const pc_visit *visit = &state->visits[pc_below(random, state->visit_count)];
    int source = way < 8 ? pc_below(random, state->model->choice_count) : number;
    pc_wide value = visit->point[source];
    if (state->model->choices[source].kind != choice->kind && (value > 1024 || value < 0))
      value = visit->point[number];
    if (value > INT32_MAX || value < INT32_MIN)
      return state->model->choices[source].is_position || !choice->is_position ? value : 0;
    value *= pc_chance(random, 20) ? pc_between(random, 2, 3) : 1;
    return value + (pc_chance(random, 50) ? pc_between(random, -2, 3) : 0);
  }
  if (way < 80)
    return choice->kind == PC_CHOICE_EXTENT ? pc_between(random, 1, 9) : pc_between(random, -3, 12);
  // Code that is not seen has sizes of its own, and those are mostly powers of two.
  int64_t power = (int64_t)1 << pc_between(random, 3, state->search->is_black_box ? 10 : 7);
  return way < 90 ? power + pc_between(random, -1, 1) : pc_between(random, power / 2, power);
}

static void scatter(pc_searcher *state, int percent) {
  for (int i = 0; i < state->model->choice_count; i++)
    if (pc_chance(&state->solver.random, percent))
      set_choice(state, i, draw_value(state, i));
}

// Halves some large value.
static void reduce(pc_searcher *state) {
  int chosen = -1;
  double largest = 0;
  for (int i = 0; i < state->model->choice_count; i++) {
    double size =
        __builtin_fabs((double)state->solver.point[i]) * pc_below(&state->solver.random, 100);
    if (size > largest && (state->model->choices[i].kind == PC_CHOICE_EXTENT ||
                           state->model->choices[i].is_position)) {
      chosen = i;
      largest = size;
    }
  }
  if (chosen >= 0)
    set_choice(state, chosen,
               largest > 1e6 ? state->base[chosen] : (state->solver.point[chosen] + 1) / 2);
}

bool pc_find_random_point(pc_searcher *state, bool doubts_model, double most_work) {
  enum { MOST_REDUCTIONS = 24 };
  pc_solver *solver = &state->solver;
  pc_random *random = &solver->random;
  pc_set_point(solver, state->visit_count > 0 && pc_chance(random, 60)
                           ? state->visits[pc_below(random, state->visit_count)].point
                           : state->base);
  scatter(state, pc_chance(random, 50) ? 40 : 90);
  // Now and then the interpreter alone says what is valid, in case the model is too strict.
  unsigned kinds = pc_chance(random, doubts_model ? 50 : 6)
                       ? state->kinds & ~(1U << PC_FOR_DEFINED_BEHAVIOUR)
                       : state->kinds;
  for (int i = 0; i < MOST_REDUCTIONS; i++) {
    if (pc_estimate_work(solver) <= most_work) {
      if (!pc_solve(solver, NULL, 0, kinds, 1))
        return false;
      if (pc_chance(random, 60))
        widen_data(state, NULL, 0, kinds);
      if (pc_estimate_work(solver) <= most_work)
        return true;
    }
    reduce(state);
  }
  return false;
}

static bool refutes(pc_searcher *state, const pc_goal *goal) {
  if (!state->prover)
    state->prover = pc_open_prover(&state->solver);
  // Code that runs only outside the preferences is still code.
  return pc_refutes(state->prover, goal,
                    state->kinds &
                        (goal->kind == PC_GOAL_CODE ? WITHOUT_PREFERENCES : PC_ALL_REQUIREMENTS));
}

static void choose_start(pc_searcher *state, int try, bool must_be_small) {
  pc_set_point(&state->solver, state->base);
  if (must_be_small)
    set_small_values(state, 1 + try % 2, 0);
  else if (try % 2 && state->visit_count > 0)
    pc_set_point(&state->solver,
                 state->visits[pc_below(&state->solver.random, state->visit_count)].point);
  if (try > 1 && (!must_be_small || try > 3))
    scatter(state, 35);
}

bool pc_find_point(pc_searcher *state, pc_goal *goal, double most_work) {
  pc_solver *solver = &state->solver;
  const pc_condition *condition = &goal->condition;
  int tries = goal->kind == PC_GOAL_CODE    ? CODE_TRIES
              : goal->kind == PC_GOAL_EXTRA ? EXTRA_TRIES
                                            : SIDE_TRIES;
  int64_t most_effort = goal->kind == PC_GOAL_CODE ? 3 * (int64_t)MOST_EFFORT : MOST_EFFORT;
  bool was_too_large = false;
  for (int try = 0; try < tries && solver->effort < most_effort; try++) {
    unsigned kinds = goal->kind == PC_GOAL_CODE && try >= tries / 2
                         ? state->kinds & WITHOUT_PREFERENCES
                         : state->kinds;
    choose_start(state, try, was_too_large);
    if (pc_solve(solver, &condition, 1, kinds, try)) {
      widen_data(state, &condition, 1, kinds);
      if (pc_estimate_work(solver) <= most_work)
        return true;
      tries += !was_too_large;
      was_too_large = true;
    } else if (try == 0 && goal->kind != PC_GOAL_EXTRA && refutes(state, goal)) {
      goal->state = PC_GOAL_INFEASIBLE;
      return false;
    }
  }
  if (was_too_large)
    goal->state = PC_GOAL_TOO_LARGE;
  return false;
}

bool pc_find_moving_point(pc_searcher *state, const pc_goal *goal, const int64_t *start,
                          double most_work) {
  enum { MOST_MOVES = 8 };
  pc_solver *solver = &state->solver;
  int count = (int)pc_min(state->model->move_count, MOST_MOVES);
  for (int i = 0; i < SIDE_TRIES * count && solver->effort < MOST_EFFORT; i++) {
    const pc_condition *both[] = {&goal->condition, &state->model->moves[i % count]};
    pc_set_point(solver, start);
    if (pc_solve(solver, both, 2, state->kinds, i / count) && pc_estimate_work(solver) <= most_work)
      return true;
  }
  return false;
}

bool pc_find_offset_point(pc_searcher *state, const int64_t *start, const int64_t *source,
                          double most_work) {
  enum { LEAST_OFFSET = 16 };
  const pc_model *model = state->model;
  pc_solver *solver = &state->solver;
  int64_t longest = 0, offset = 0;
  pc_set_point(solver, start);
  for (int i = 0; i < model->choice_count; i++)
    if (model->choices[i].kind == PC_CHOICE_EXTENT)
      longest = pc_max(longest, start[i]);
  for (int i = 0; i < model->choice_count; i++) {
    if (model->choices[i].kind == PC_CHOICE_SCALAR && model->choices[i].is_position) {
      set_choice(state, i, source ? source[i] : longest - 1);
      offset = pc_max(offset, solver->point[i]);
    }
  }
  if (longest == 0 || offset < LEAST_OFFSET || (double)offset > most_work)
    return false;
  for (int i = 0; i < model->choice_count; i++) {
    if (model->choices[i].kind != PC_CHOICE_EXTENT)
      continue;
    set_choice(state, i, (pc_wide)start[i] + offset);
    if (pc_estimate_work(solver) > most_work)
      set_choice(state, i, start[i]);
  }
  return pc_solve(solver, NULL, 0, state->kinds, 0) && pc_estimate_work(solver) <= most_work;
}

void pc_try_refuting(pc_searcher *state, pc_goal *goal) {
  if (refutes(state, goal))
    goal->state = PC_GOAL_INFEASIBLE;
}
