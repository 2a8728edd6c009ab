// The order of a search, and how much work goes into each part. Work is counted in estimated steps,
// so that a seed gives the same inputs on every machine.
#include "check/inputs/search/searcher.h"
#include "check/inputs/search/watch.h"

#define WORK_FOR_RICH 4e5 // For one point with many goals at once.
#define WORK_FOR_CODE 4e7 // For one point that code needs.
#define WORK_FOR_SIDE 2e6 // For one point for any other goal.
#define WORK_FOR_ALL_SIDES 1e7
#define WORK_FOR_DATA 4e5 // Beyond one of each kind.
#define WORK_FOR_SERIES 1e6
#define WORK_FOR_RANDOM 3e5
#define WORK_A_RUN 300 // What even the smallest costs.

enum {
  RICH_ROUNDS = 3,
  DATA_ROUNDS = 4,
  RANDOM_RUNS = 100,
  RUNS_FOR_UNKNOWN_CODE = 400,
  MOST_PAIRS = 28
};

static double larger(double a, double b) { return a > b ? a : b; }

static bool goes_on(const pc_searcher *state) {
  return !state->has_ended && state->runs < state->search->most_runs;
}

static void check(pc_searcher *state, pc_status status) {
  if (status != PC_OK)
    pc_arena_give_up(&state->model->arena, status);
}

// The model speaks for a goal only if the data that the goal depends on came from the choices.
static bool is_modelled(const pc_attempt *attempt, const pc_goal *goal) {
  for (int i = 0; i < goal->condition.choice_count; i++) {
    const pc_choice *choice = &attempt->solver->model->choices[goal->condition.choices[i]];
    if (pc_is_about_elements(choice) && !pc_chooses_elements(attempt, choice->argument))
      return false;
  }
  return true;
}

static int count_reached_code(const pc_model *model) {
  int count = 0;
  for (int i = 0; i < model->goal_count; i++)
    count += model->goals[i].kind == PC_GOAL_CODE && model->goals[i].state == PC_GOAL_REACHED;
  return count;
}

// A run that compared nothing is evidence only for the goal that it was made for. Returns whether
// new code ran.
static bool note_goals(pc_searcher *state, const pc_attempt *attempt,
                       const pc_attempt_result *result, double work) {
  pc_model *model = state->model;
  bool watches = false;
  for (int i = 0; i < model->goal_count; i++) {
    pc_goal *goal = &model->goals[i];
    bool is_code = goal->kind == PC_GOAL_CODE;
    state->is_wanted[i] = false;
    if (goal->state == PC_GOAL_REACHED || goal->state == PC_GOAL_INFEASIBLE ||
        (!result->is_telling && goal != attempt->aim))
      continue;
    bool is_sure = is_modelled(attempt, goal);
    bool holds = is_sure && pc_holds_somewhere(&state->solver, &goal->condition);
    const pc_function *entry =
        goal->is_of_subject ? model->request.other : model->request.reference;
    bool is_unseen = is_code && (entry->needs_launch || goal->op->kind == PC_OP_SELECT);
    if (holds && (!is_code || is_unseen))
      goal->state = goal->exact->depends & PC_ON_UNKNOWN ? PC_GOAL_UNSEEN : PC_GOAL_REACHED;
    if (is_unseen)
      continue;
    // The model sees only some trips, so a cheap run is watched in any case.
    state->is_wanted[i] =
        is_code &&
        (holds || !is_sure || (goal->condition.range_count > 0 && work < WORK_FOR_DATA / 8));
    watches |= state->is_wanted[i];
  }
  int before = count_reached_code(model);
  if (watches)
    check(state, pc_watch_runs(model, state->is_wanted, result->inputs, state->diag));
  return count_reached_code(model) > before;
}

static bool moves_elements(pc_searcher *state) {
  for (int i = 0; i < state->model->move_count; i++)
    if (pc_holds_somewhere(&state->solver, &state->model->moves[i]))
      return true;
  return state->model->move_count == 0;
}

// Tries the solver's point.
static pc_visit try_attempt(pc_searcher *state, pc_attempt attempt) {
  pc_attempt_result result = {0};
  pc_visit visit = {.work = pc_estimate_work(&state->solver) + WORK_A_RUN, .aim = attempt.aim};
  attempt.solver = &state->solver;
  attempt.number = state->attempts++;
  attempt.is_optional =
      visit.work > state->base_work + WORK_A_RUN || state->model->has_unknown_sizes;
  if (state->search->cycles_data)
    attempt.data = state->runs;
  check(state, state->search->run(state->search->context, &attempt, moves_elements(state), &result,
                                  state->diag));
  state->spent += visit.work;
  state->has_ended |= result.ends;
  if (!result.is_judged || result.ends)
    return visit;
  state->runs++;
  visit.point = state->solver.point;
  visit.data = attempt.data;
  visit.is_telling = result.is_telling;
  visit.has_new_code = note_goals(state, &attempt, &result, visit.work);
  return visit;
}

// The same for a point that may have been tried before, and is kept if it is judged.
static void try_point(pc_searcher *state, pc_attempt attempt, bool is_key) {
  uint64_t hash = 0;
  for (int i = 0; i < state->model->choice_count; i++)
    hash = pc_mix(hash + (uint64_t)state->solver.point[i] + 1);
  for (int i = 0; i < state->tried_count && !attempt.aim; i++)
    if (state->tried[i] == hash)
      return;
  PC_APPEND(&state->model->arena, state->tried, state->tried_count, hash);
  pc_visit visit = try_attempt(state, attempt);
  // The data may be what changes nothing, as with a factor of 1.
  if (visit.point && !visit.is_telling && (is_key || attempt.aim) &&
      state->search->data_kinds > 1 && goes_on(state) && moves_elements(state)) {
    attempt.data++;
    pc_visit again = try_attempt(state, attempt);
    visit = again.point ? again : visit;
  }
  if (!visit.point)
    return;
  visit.point = pc_copy_point(state);
  visit.is_key = visit.is_telling && (visit.has_new_code || is_key);
  PC_APPEND(&state->model->arena, state->visits, state->visit_count, visit);
}

static bool is_inside_open_code(const pc_model *model, const pc_goal *goal) {
  return goal->parent >= 0 && model->goals[goal->parent].state != PC_GOAL_REACHED;
}

// The nearest point that meets a goal often leaves the reference nothing to do. That shows a stray
// write, but not a missing or wrong one, so a point with work to do follows it.
static void pursue_goal(pc_searcher *state, pc_goal *goal, double most_work) {
  if (!pc_find_point(state, goal, most_work))
    return;
  const int64_t *idle =
      goal->kind == PC_GOAL_CODE && !moves_elements(state) ? pc_copy_point(state) : NULL;
  try_point(state, (pc_attempt){.aim = goal}, false);
  if (idle && goes_on(state) && pc_find_moving_point(state, goal, idle, most_work))
    try_point(state, (pc_attempt){.aim = goal}, true);
}

// Each goal of these kinds that is still open gets a point of its own.
static void pursue_goals(pc_searcher *state, pc_goal_kind first, pc_goal_kind last) {
  pc_model *model = state->model;
  bool is_code = first == PC_GOAL_CODE;
  double most_work = larger(is_code ? WORK_FOR_CODE : WORK_FOR_SIDE, 2 * state->base_work);
  double end =
      state->spent + larger(is_code ? 2 * WORK_FOR_CODE : WORK_FOR_ALL_SIDES, 2 * state->base_work);
  for (int i = 0; i < model->goal_count && goes_on(state); i++) {
    pc_goal *goal = &model->goals[i];
    if (goal->kind < first || goal->kind > last || goal->state != PC_GOAL_OPEN)
      continue;
    if (is_inside_open_code(model, goal)) {
      if (model->goals[goal->parent].state == PC_GOAL_INFEASIBLE)
        goal->state = PC_GOAL_INFEASIBLE;
      if (goal->state != PC_GOAL_OPEN || goal->condition.choice_count == 0)
        continue;
    }
    double left = larger(end - state->spent, WORK_FOR_DATA / 8);
    if (goal->condition.choice_count > 0)
      pursue_goal(state, goal, most_work < left ? most_work : left);
    if (is_code && goal->state == PC_GOAL_OPEN)
      pc_try_refuting(state, goal);
  }
}

static void try_rich_points(pc_searcher *state) {
  double most_work = larger(WORK_FOR_RICH, 1.5 * state->base_work);
  // A small one first: it will get every kind of data.
  bool has_all = pc_find_rich_point(state, 0, larger(WORK_FOR_RICH / 16, state->base_work));
  try_point(state, (pc_attempt){0}, true);
  for (int round = 0; round < RICH_ROUNDS && !has_all && goes_on(state); round++) {
    has_all = pc_find_rich_point(state, round, most_work);
    try_point(state, (pc_attempt){0}, true);
  }
}

static const pc_visit *first_telling(const pc_searcher *state) {
  for (int i = 0; i < state->visit_count; i++)
    if (state->visits[i].is_telling)
      return &state->visits[i];
  return state->visit_count > 0 ? &state->visits[0] : NULL;
}

static void try_each_kind(pc_searcher *state, const pc_visit *visit, int round) {
  const pc_model *model = state->model;
  int kinds = state->search->data_kinds;
  int plantings = !model->compares_floats ? 0 : PC_PLANT_PEAKS + (model->compared_count > 0);
  if (visit->work > WORK_FOR_ALL_SIDES)
    plantings = (int)pc_min(plantings, PC_PLANT_RAMP);
  for (int i = round == 0; i < kinds + plantings && kinds > 0 && goes_on(state); i++) {
    pc_set_point(&state->solver, visit->point);
    try_attempt(
        state,
        (pc_attempt){.data = round * kinds + (i < kinds ? i : 0),
                     .planting = (pc_planting)pc_max(i - kinds + 1, 0),
                     .aim = visit->aim && visit->aim->kind == PC_GOAL_CODE ? visit->aim : NULL});
  }
}

// The first telling point has had every kind. Other points on which new code ran get them too.
static void try_more_data(pc_searcher *state, const int64_t *done) {
  double end = state->spent + WORK_FOR_DATA;
  for (int round = 0; round < DATA_ROUNDS; round++) {
    for (int i = 0; i < state->visit_count; i++) {
      const pc_visit *visit = &state->visits[i];
      double room =
          end - state->spent + (round == 0 && visit->has_new_code ? WORK_FOR_ALL_SIDES : 0);
      if (visit->is_key && (round > 0 || visit->point != done) &&
          visit->work * state->search->data_kinds <=
              room / (round == 0 || state->model->compares_floats ? 1 : 8))
        try_each_kind(state, visit, round);
    }
  }
}

// These runs are many and small, so only their work is limited. A black box pays too much for each.
static void try_series(pc_searcher *state, const pc_visit *visit) {
  const pc_input_search *search = state->search;
  double end = state->spent + WORK_FOR_SERIES;
  for (int64_t step = 1; step <= search->data_steps && !search->is_black_box && !state->has_ended &&
                         state->spent + visit->work <= end;
       step++) {
    pc_set_point(&state->solver, visit->point);
    try_attempt(state, (pc_attempt){.step = step});
  }
}

static bool may_share_buffer(const pc_model *model, int a, int b) {
  const pc_argument_model *first = &model->arguments[a], *second = &model->arguments[b];
  const pc_tensor *given = model->request.given->items;
  for (int i = 0; i < model->separate_count; i += 2)
    if (pc_min(model->separate[i], model->separate[i + 1]) == a &&
        pc_max(model->separate[i], model->separate[i + 1]) == b)
      return false;
  return first->may_alias && second->may_alias && (first->is_written || second->is_written) &&
         given[a].view.dtype == given[b].view.dtype && !given[a].storage && !given[b].storage;
}

// Gives argument `b` the open sizes of `a`, so that equal indices meet in one buffer.
static bool match_shapes(pc_searcher *state, int a, int b) {
  const pc_argument_model *arguments = state->model->arguments;
  bool is_moved = false;
  for (int d = 0; d < PC_MAX_RANK && arguments[a].shape[d] && arguments[b].shape[d]; d++) {
    const pc_term *extent = arguments[b].shape[d];
    pc_wide wanted = pc_evaluate(&state->solver, arguments[a].shape[d]);
    if (extent->kind != PC_TERM_CHOICE || wanted < extent->low || wanted > extent->high)
      continue;
    is_moved |= state->solver.point[extent->index] != wanted;
    state->solver.point[extent->index] = (int64_t)wanted;
  }
  pc_forget_values(&state->solver);
  return is_moved;
}

// Each pair shares a buffer on the key points. With open offsets the two also overlap in part, in
// both orders.
static void try_aliasing(pc_searcher *state) {
  const pc_model *model = state->model;
  int count = model->request.given->count, pairs = 0;
  double end = state->spent + larger(WORK_FOR_DATA, state->base_work);
  for (int a = 0; a < count; a++) {
    for (int b = a + 1; b < count && pairs < MOST_PAIRS; b++) {
      bool is_first = may_share_buffer(model, a, b);
      pairs += is_first;
      for (int v = 0; v < state->visit_count && may_share_buffer(model, a, b); v++) {
        if (!state->visits[v].is_key || (!is_first && state->spent + state->visits[v].work > end))
          continue;
        is_first = false;
        for (int shift = 0; shift < 5 && goes_on(state); shift++) {
          pc_set_point(&state->solver, state->visits[v].point);
          bool is_moved = shift == 1 && match_shapes(state, a, b);
          for (int i = 0; i < model->choice_count && shift > 0; i++) {
            const pc_choice *choice = &model->choices[i];
            if (choice->kind == PC_CHOICE_OFFSET && choice->argument == (shift % 2 ? a : b)) {
              state->solver.point[i] =
                  pc_min(state->solver.point[i] + (shift > 2 ? 3 : 1), choice->high);
              is_moved = true;
            }
          }
          if (shift == 0 || (is_moved && pc_solve(&state->solver, NULL, 0, state->kinds, 0)))
            try_attempt(state, (pc_attempt){.data = state->visits[v].data, .aliased = {a, b}});
        }
      }
    }
  }
}

static bool has_open_code(const pc_model *model) {
  for (int i = 0; i < model->goal_count; i++)
    if (model->goals[i].kind == PC_GOAL_CODE && model->goals[i].state == PC_GOAL_OPEN)
      return true;
  return false;
}

// Random points mix what the goals have found. They go on for longer while code has not run or
// nothing has been judged.
static void try_random_points(pc_searcher *state) {
  const pc_input_search *search = state->search;
  double budget = WORK_FOR_RANDOM * (search->is_black_box ? 16 : 1), start = state->spent;
  for (int i = 0; i < RUNS_FOR_UNKNOWN_CODE && goes_on(state); i++) {
    const pc_visit *telling = first_telling(state);
    bool is_lacking = !telling || !telling->is_telling || has_open_code(state->model);
    if (is_lacking ? state->spent - start > 16 * budget
                   : i >= RANDOM_RUNS || state->spent - start > budget)
      return;
    // Every other one has the first kind, which shows a misplaced element best.
    pc_attempt attempt = {.data = i % 2 ? i / 2 : (int64_t)i * search->data_kinds};
    if (state->model->compares_floats && i % 4 == 2)
      attempt.planting = (pc_planting)(i / 4 % PC_PLANTING_COUNT);
    if (state->model->choice_count == 0) {
      if (!is_lacking || search->data_kinds == 0)
        return;
      try_attempt(state, attempt);
    } else if (pc_find_random_point(state, is_lacking,
                                    larger(budget / (i % 8 == 7 ? 6 : 40), state->base_work))) {
      if (is_lacking && search->data_kinds > 0 && i >= RANDOM_RUNS)
        try_attempt(state, attempt);
      else
        try_point(state, attempt, !telling || !telling->is_telling);
    }
  }
}

// A large offset mostly lands in padding, where a wrong index reads the same as the right one. So
// the largest key point is tried with such offsets, and with sizes that hold them.
static void try_offsets(pc_searcher *state) {
  const int64_t *start = NULL;
  double work = 0, end = state->spent + WORK_FOR_ALL_SIDES;
  int count = state->visit_count;
  for (int i = 0; i < count; i++) {
    const pc_visit *visit = &state->visits[i];
    if (visit->is_key && visit->work > work && visit->work <= WORK_FOR_RICH) {
      start = visit->point;
      work = visit->work;
    }
  }
  for (int i = -1; i < count && start && goes_on(state) && state->spent < end; i++) {
    const pc_visit *source = i < 0 ? NULL : &state->visits[i];
    if (source && !source->aim && !source->is_key)
      continue;
    if (pc_find_offset_point(state, start, source ? source->point : NULL, WORK_FOR_SIDE))
      try_point(state, (pc_attempt){0}, false);
  }
}

static void run(void *context) {
  pc_searcher *state = context;
  pc_open_solver(&state->solver, state->model, state->search->seed);
  state->is_wanted = PC_NEW(&state->model->arena, bool, state->model->goal_count + 1);
  pc_find_base(state);
  try_point(state, (pc_attempt){0}, true);
  if (goes_on(state))
    try_rich_points(state);
  pursue_goals(state, PC_GOAL_CODE, PC_GOAL_CODE);
  const pc_visit *telling = first_telling(state);
  const int64_t *done = telling ? telling->point : NULL;
  if (telling && !state->search->cycles_data)
    try_each_kind(state, telling, 0);
  for (int i = 0; goes_on(state) && pc_load_pooled_point(state, i); i++)
    if (pc_meets_requirements(&state->solver, state->kinds) &&
        pc_estimate_work(&state->solver) < WORK_FOR_RICH)
      try_point(state, (pc_attempt){0}, false);
  pursue_goals(state, PC_GOAL_SEVERAL, PC_GOAL_SIDE);
  pursue_goals(state, PC_GOAL_EXTRA, PC_GOAL_EXTRA);
  try_aliasing(state);
  if (!state->search->cycles_data)
    try_more_data(state, done);
  try_random_points(state);
  try_offsets(state);
  telling = first_telling(state);
  if (telling && telling->point != done)
    try_each_kind(state, telling, 0);
  if (telling)
    try_series(state, telling);
  // A caller that wants many sets of inputs gets other data for the same sizes.
  for (int i = 0; state->search->cycles_data && telling && state->search->data_kinds > 0 &&
                  goes_on(state) && i < 4 * state->search->most_runs;
       i++) {
    pc_set_point(&state->solver, state->visits[i % state->visit_count].point);
    try_attempt(state, (pc_attempt){0});
  }
  pc_pool_points(state);
}

pc_status pc_search_inputs(const pc_input_search *search, pc_diag *diag) {
  pc_searcher state = {search, search->model, .diag = diag};
  return pc_arena_guard(&search->model->arena, run, &state, diag);
}
