// Open sizes and indices are drawn from the numbers that the programs mention, and their
// neighbours. Choices on which the reference is defined are varied further, since in a program with
// many dynamic sizes few random ones fit together.
#include "check/diff/sweep.h"

#include "check/diff/examine.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  MAX_LANDMARKS = 64,
  LARGEST_LANDMARK = 300,
  ATTEMPTS_A_RUN = 30,
  ROUNDS_FOR_DATA = 4, // Through every kind, when no size is open but data is.
  ELEMENTS_FOR_ROUNDS = 1 << 14,
  ELEMENTS_FOR_ALL = 50 << 20,    // Once this many are made, no more is tried than must be.
  MOST_CHOSEN_ELEMENTS = 4 << 20, // In inputs whose size is chosen.
};

typedef struct sweeper {
  const pc_sweep *sweep;
  pc_case_visitor *visit;
  void *context;
  pc_sweep_result *result;
  pc_random random;
  pc_data_kinds kinds;
  pc_filler filler;
  bool fills_data; // Some input is not given whole.
  int landmark_count;
  int64_t landmarks[MAX_LANDMARKS];
  int choice_count;
  int64_t *choices, *last_defined;
  uint64_t *tried; // Hashes of the choices that ran.
  int64_t work;
} sweeper;

static void add_landmark(sweeper *state, int64_t value) {
  bool is_new = value > 0 && value <= LARGEST_LANDMARK && state->landmark_count < MAX_LANDMARKS;
  for (int i = 0; i < state->landmark_count && is_new; i++)
    is_new = state->landmarks[i] != value;
  if (is_new)
    state->landmarks[state->landmark_count++] = value;
}

static void add_attr_landmarks(sweeper *state, const pc_attr *attr) {
  if (attr->kind == PC_ATTR_SCALAR && attr->type->dtype == PC_INDEX)
    add_landmark(state, (int64_t)attr->bits);
  for (int i = 0; i < attr->count && attr->kind == PC_ATTR_INTS; i++)
    add_landmark(state, attr->ints[i]);
  for (int i = 0; i < attr->count && attr->kind == PC_ATTR_LIST; i++)
    add_attr_landmarks(state, attr->items[i]);
}

static void add_shape_landmarks(sweeper *state, const pc_values *values) {
  for (int i = 0; i < values->count; i++)
    for (int d = 0; d < values->items[i]->type->rank; d++)
      add_landmark(state, values->items[i]->type->shape[d]);
}

static void add_block_landmarks(sweeper *state, const pc_block *block) {
  add_shape_landmarks(state, &block->arguments);
  PC_FOR_EACH_OP (op, block) {
    add_shape_landmarks(state, &op->results);
    for (int i = 0; i < op->attrs.count; i++)
      add_attr_landmarks(state, op->attrs.items[i].attr);
    PC_FOR_EACH_BLOCK (nested, op)
      add_block_landmarks(state, nested);
  }
}

static int64_t draw_choice(sweeper *state) {
  pc_random *random = &state->random;
  if (state->landmark_count == 0 || pc_chance(random, 45))
    return pc_chance(random, 25) ? 0 : pc_between(random, 1, 5);
  int64_t landmark = state->landmarks[pc_below(random, state->landmark_count)];
  landmark *= pc_chance(random, 15) ? 2 : 1;
  return pc_chance(random, 50) ? landmark : landmark + pc_between(random, -1, 2);
}

static void draw_choices(sweeper *state) {
  pc_random *random = &state->random;
  int count = state->choice_count;
  if (count > 0 && state->result->runs > 0 && pc_chance(random, 60)) {
    // Change one choice, or all that equal it: sizes that had to agree still do.
    int changed = pc_below(random, count);
    bool moves_equals = pc_chance(random, 50);
    int64_t old = state->last_defined[changed],
            value = pc_chance(random, 40) ? old + 1 : draw_choice(state);
    for (int i = 0; i < count; i++)
      state->choices[i] = i == changed || (moves_equals && state->last_defined[i] == old)
                              ? value
                              : state->last_defined[i];
    return;
  }
  int64_t pool[4];
  int pool_size = 1 + pc_below(random, PC_COUNT_OF(pool));
  for (int i = 0; i < pool_size; i++)
    pool[i] = draw_choice(state);
  for (int i = 0; i < count; i++)
    state->choices[i] =
        pool_size == PC_COUNT_OF(pool) ? draw_choice(state) : pool[pc_below(random, pool_size)];
}

static bool choices_are_worth_a_run(sweeper *state) {
  uint64_t hash = 0;
  for (int i = 0; i < state->choice_count; i++)
    hash = pc_mix(hash + (uint64_t)state->choices[i] + 1);
  for (int run = 0; run < state->result->runs && state->choice_count > 0; run++)
    if (state->tried[run] == hash)
      return false;
  state->tried[state->result->runs] = hash;

  const pc_given_inputs *given = state->sweep->given;
  const int64_t *choice = state->choices;
  for (int i = 0; i < given->count; i++) {
    int open = pc_count_open_choices(&(pc_given_inputs){1, &given->items[i]});
    int64_t elements;
    if (!pc_checked_product(choice, open, &elements) || elements > MOST_CHOSEN_ELEMENTS)
      return false;
    choice += open;
  }
  return true;
}

// Makes the data smaller for as long as a sum rounds.
static pc_status run_reference(sweeper *state, pc_reference *reference, pc_diag *diag) {
  pc_tensors *inputs = &state->result->inputs;
  for (;;) {
    pc_tensors_release(inputs);
    pc_reference_release(reference);
    state->filler.counted = 0;
    PC_TRY(pc_complete_inputs(state->sweep->given, state->choices, &state->filler, inputs, diag));
    state->work += pc_tensors_count(inputs);
    PC_TRY(pc_run_reference(state->sweep->reference, inputs, reference, diag));
    state->work += pc_tensors_count(&reference->outputs);
    if (!reference->report.inexact_sums || !state->fills_data || !pc_soften_filler(&state->filler))
      return PC_OK;
  }
}

static pc_status judge_choices(sweeper *state, pc_reference *reference, pc_diag *undefined,
                               pc_diag *diag) {
  pc_sweep_result *result = state->result;
  int64_t run = state->choice_count ? result->runs : result->runs + result->dropped;
  state->filler = pc_filler_of_kind(&state->kinds, run, state->sweep->seed);
  reference->is_probe = run % state->kinds.count != 0;
  pc_status status = run_reference(state, reference, diag);
  if (status == PC_UNDEFINED) {
    result->dropped++;
    *undefined = *diag;
    return PC_OK;
  }
  PC_TRY(status);
  PC_TRY(state->visit(state->context, reference, result, diag));
  result->runs++;
  result->elements += result->verdict.elements;
  result->within_bound += result->verdict.within_bound;
  memcpy(state->last_defined, state->choices, (size_t)state->choice_count * sizeof(int64_t));
  return PC_OK;
}

static bool has_time(const sweeper *state) {
  const pc_sweep_result *result = state->result;
  if (state->choice_count || !result->elements)
    return state->work < (result->elements ? 1 : 10) * (int64_t)ELEMENTS_FOR_ALL;
  return result->runs + result->dropped < state->kinds.count || state->work < ELEMENTS_FOR_ROUNDS;
}

static pc_status run_attempts(sweeper *state, int most_runs, int most_attempts, pc_diag *diag) {
  pc_sweep_result *result = state->result;
  pc_diag undefined = {.message = "no sizes could be chosen"};
  for (int attempt = 0; attempt < most_attempts && result->runs < most_runs &&
                        !result->verdict.failure && has_time(state);
       attempt++) {
    draw_choices(state);
    if (!choices_are_worth_a_run(state))
      continue;
    pc_reference reference = {.placement = state->sweep->placement};
    pc_status status = judge_choices(state, &reference, &undefined, diag);
    pc_reference_release(&reference);
    PC_TRY(status);
  }
  if (result->runs == 0) {
    *diag = undefined;
    if (result->dropped > 1)
      pc_diag_prefix(diag, "on all %" PRId64 " inputs tried", result->dropped);
    return PC_UNDEFINED;
  }
  if (!result->verdict.failure && result->elements == 0)
    return PC_FAIL(diag, PC_INVALID,
                   "nothing was compared: no output of @%s has a defined element%s",
                   state->sweep->reference->name, result->runs > 1 ? " on any input tried" : "");
  return PC_OK;
}

void pc_sweep_result_release(pc_sweep_result *result) {
  pc_tensors_release(&result->inputs);
  json_decref(result->explanation.report);
  result->explanation.report = NULL;
}

// `other` may be null. Its constants suggest sizes too.
static pc_status run_sweep(const pc_sweep *sweep, const pc_function *other, pc_case_visitor *visit,
                           void *context, pc_sweep_result *result, pc_diag *diag) {
  *result = (pc_sweep_result){.explanation = {sweep->node_classes, .picture = sweep->picture}};
  sweeper state = {sweep,
                   visit,
                   context,
                   result,
                   pc_random_for(sweep->seed, 1),
                   .choice_count = pc_count_open_choices(sweep->given)};
  pc_plan_data(sweep->reference, 0, &state.kinds);
  add_block_landmarks(&state, sweep->reference->body);
  if (other)
    add_block_landmarks(&state, other->body);

  int most_runs = state.choice_count ? sweep->most_runs : 1;
  for (int i = 0; i < sweep->given->count; i++) {
    if (sweep->given->items[i].storage)
      continue;
    state.fills_data = true;
    most_runs = (int)pc_max(most_runs, (int64_t)ROUNDS_FOR_DATA * state.kinds.count);
  }
  int64_t *memory = calloc(2 * (size_t)state.choice_count + (size_t)most_runs, sizeof *memory);
  if (!memory)
    return PC_OUT_OF_MEMORY(diag);
  state.choices = memory;
  state.last_defined = state.choices + state.choice_count;
  state.tried = (uint64_t *)state.last_defined + state.choice_count;
  pc_status status =
      run_attempts(&state, most_runs, most_runs * (state.choice_count ? ATTEMPTS_A_RUN : 1), diag);
  free(memory);
  return status;
}

pc_status pc_sweep_cases(const pc_sweep *sweep, pc_case_visitor *visit, void *context,
                         pc_sweep_result *result, pc_diag *diag) {
  return run_sweep(sweep, NULL, visit, context, result, diag);
}

static pc_status examine(void *subject, const pc_reference *reference, pc_sweep_result *result,
                         pc_diag *diag) {
  PC_TRY(pc_examine(reference, subject, &result->explanation, NULL, &result->verdict, diag));
  pc_add_run_report(&result->use, &result->verdict.report);
  return PC_OK;
}

pc_status pc_sweep_subject(const pc_sweep *sweep, const pc_subject *subject,
                           pc_sweep_result *result, pc_diag *diag) {
  const pc_function *other = subject->kind == PC_SUBJECT_BACKEND ? subject->state : NULL;
  PC_TRY(run_sweep(sweep, other, examine, (void *)subject, result, diag));
  return result->verdict.failure ? PC_OK
                                 : pc_require_backend_use(subject->backend, &result->use, diag);
}
