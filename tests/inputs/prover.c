// The prover never refutes what some point satisfies, and the solver's points hold.
#include "check/inputs/search/prover.h"
#include "tests/support/check.h"

enum { CHOICES = 3, REACH = 7, TRIALS = 400 };

typedef struct trial {
  pc_model model;
  pc_random random;
  bool is_feasible, is_refuted, is_solved;
} trial;

static const pc_term *draw_term(trial *state, int depth) {
  pc_random *random = &state->random;
  if (depth == 0)
    return pc_chance(random, 70)
               ? pc_model_choice(&state->model, state->model.choices[pc_below(random, CHOICES)])
               : pc_term_constant(&state->model.terms, pc_between(random, -6, 6));
  const pc_term *a = draw_term(state, depth - 1), *b = draw_term(state, pc_below(random, depth));
  const pc_term *divisor = pc_term_constant(&state->model.terms, pc_between(random, 2, 5));
  switch (pc_below(random, 6)) {
  case 0:
    return pc_term_mod(a, pc_chance(random, 80) ? divisor : b);
  case 1:
    return pc_term_floordiv(a, divisor);
  case 2:
    return pc_term_select(pc_term_not(draw_term(state, 1)), a, b);
  case 3:
    return pc_term_sub(a, b);
  default:
    return pc_term_binary((pc_term_kind)(PC_TERM_ADD + pc_below(random, 5)), a, b);
  }
}

static void run_trial(void *context) {
  trial *state = context;
  pc_model *model = &state->model;
  model->terms.arena = &model->arena;
  for (int i = 0; i < CHOICES; i++)
    pc_model_choice(model, (pc_choice){PC_CHOICE_SCALAR, i, 0, i ? -1000 : 0, .high = 1000});
  const pc_term *all = pc_term_is(draw_term(state, 2), 1);
  all = pc_term_both(all, draw_term(state, 3));
  pc_goal goal = {PC_GOAL_CODE, .exact = all, .condition = pc_make_condition(model, NULL, all)};
  pc_solver solver;
  pc_open_solver(&solver, model, 1);
  const int64_t sizes[CHOICES] = {REACH + 1, 2 * REACH + 1, 2 * REACH + 1};
  int64_t at[CHOICES] = {0};
  do {
    pc_set_point(&solver, (int64_t[]){at[0], at[1] - REACH, at[2] - REACH});
    pc_wide value = pc_evaluate(&solver, all);
    CHECK(value >= all->low && value <= all->high);
    state->is_feasible |= value >= 0;
  } while (pc_next_position(at, sizes, CHOICES));
  state->is_solved = pc_solve(&solver, &(const pc_condition *){&goal.condition}, 1, 0, 0);
  CHECK(!state->is_solved || pc_evaluate(&solver, all) >= 0);
  state->is_refuted = pc_refutes(pc_open_prover(&solver), &goal, 0);
}

Test(prover, is_sound_on_random_conditions) {
  int refuted = 0, solved = 0;
  for (int i = 0; i < TRIALS; i++) {
    trial state = {.random = pc_random_for(1, (uint64_t)i)};
    CHECK_OK(pc_arena_guard(&state.model.arena, run_trial, &state, &diag));
    CHECK(!state.is_refuted || !(state.is_feasible || state.is_solved));
    refuted += state.is_refuted;
    solved += state.is_solved;
    pc_model_release(&state.model);
  }
  CHECK(refuted > TRIALS / 20 && solved > TRIALS / 4);
}
