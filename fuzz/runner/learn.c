#include "fuzz/runner/learn.h"

#include "check/problem/text.h"
#include "fuzz/families/coverage.h"
#include "fuzz/families/problem/evidence.h"

#include <pthread.h>
#include <stdlib.h>

enum {
  FIRST_DRAWS = 24,
  MOST_SEARCHES = 3000,
  STEPS = 2500,
  POOL = 32,
  MOST_HANGS = 2,
  SMALL_WORK = 40000,
  MOST_GROWTH = 300
};

struct pc_learning {
  pthread_mutex_t lock;
  bool is_done;
  pc_learned learned;
};

pc_learning *pc_new_learning(void) {
  pc_learning *learning = calloc(1, sizeof *learning);
  if (learning)
    pthread_mutex_init(&learning->lock, NULL);
  return learning;
}

static void forget(pc_learned *learned) {
  free(learned->recipe.space);
  free(learned->text);
  *learned = (pc_learned){0};
}

void pc_free_learning(pc_learning *learning) {
  if (!learning)
    return;
  forget(&learning->learned);
  pthread_mutex_destroy(&learning->lock);
  free(learning);
}

typedef struct learner {
  const pc_subject *subject;
  const pc_recipe *recipe;
  const pc_clause *clause;
  pc_random random;
  pc_evidence evidence;
  pc_problem pool[POOL];
  int pooled, accepted, hangs;
  int64_t least_work; // Of those that were accepted.
  pc_diag *diag;
} learner;

// Nothing is judged. A failure is no refusal, and finding it is left to the campaign.
static pc_status run(learner *state, const pc_case *made, bool *is_taken) {
  pc_classes classes = {0};
  pc_classifier classifier;
  pc_subject observed =
      pc_backend_subject(pc_classify(&classifier, state->subject->backend, &classes), NULL);
  observed.gets_decoys = false; // A neighbour that is taken would pass for this problem.
  pc_tensor output = {0};
  pc_request request = {made->function, made->inputs.items, .input_count = made->inputs.count};
  pc_status status =
      observed.run(&observed, &request, &(pc_response){&output, .output_count = 1}, state->diag);
  pc_tensor_release(&output);
  *is_taken =
      pc_entries_reached(&classes) & (pc_families[made->family]->entries | 1U << PC_ENTRY_solve);
  state->hangs += status == PC_HUNG;
  return status == PC_SYSTEM || status == PC_INVALID ? status : PC_OK;
}

// Steps start from cheap problems.
static void remember(learner *state, const pc_problem *problem) {
  int64_t work = pc_problem_work(problem);
  pc_note_accepted(&state->evidence, problem);
  state->least_work = state->accepted++ ? pc_min(state->least_work, work) : work;
  if (work / 8 <= pc_max(state->least_work, SMALL_WORK))
    state->pool[state->pooled < POOL ? state->pooled++ : pc_below(&state->random, POOL)] = *problem;
}

static pc_status ask(learner *state, const pc_problem *problem, bool *is_taken) {
  pc_case made;
  *is_taken = false;
  pc_status status =
      pc_case_of_problem(&state->random, state->recipe, problem, state->clause, &made, state->diag);
  if (status == PC_OK)
    status = run(state, &made, is_taken);
  pc_case_release(&made);
  if (*is_taken)
    remember(state, problem);
  return status;
}

static pc_status draw(learner *state, bool is_layer, pc_problem *problem) {
  static const int64_t multiples[] = {1, 4, 8, 16, 32, 32, 64, 64, 96, 128, 128, 256, 384};
  pc_problem_request request = {is_layer ? 0 : SMALL_WORK,
                                .layer_multiple =
                                    is_layer ? PC_PICK(&state->random, multiples) : 0};
  if (pc_draw_problem(&state->random, state->clause, &request, problem, state->diag) == PC_OK)
    return PC_OK;
  request = (pc_problem_request){.most_work = SMALL_WORK};
  return pc_draw_problem(&state->random, state->clause, &request, problem, state->diag);
}

static pc_status try_fresh(learner *state, bool is_layer) {
  pc_problem problem;
  bool is_taken;
  PC_TRY(draw(state, is_layer, &problem));
  return ask(state, &problem, &is_taken);
}

static int64_t draw_neighbour(pc_random *random, int64_t value) {
  int64_t power = (int64_t)PC_BIT(pc_below(random, 8));
  const int64_t values[] = {value + 1, value - 1,     value + power, value - power,
                            value * 2, value * power, value / 2,     value + value / 2};
  return PC_PICK(random, values);
}

// Changes one parameter of a problem that was taken. A refusal is then for that one's sake.
static pc_status try_step(learner *state) {
  pc_random *random = &state->random;
  pc_problem problem = state->pool[pc_below(random, state->pooled)], donor;
  uint64_t free_parameters = pc_parameters_in_use(&problem) & (PC_BIT(PC_FIRST_DERIVED) - 1) &
                             (~PC_FOLLOWERS | state->clause->named);
  pc_parameter id = (pc_parameter)pc_pick_bit(random, free_parameters);
  int axis = pc_below(random, pc_axis_count(id, problem.spatial_dims));
  PC_TRY(draw(state, pc_chance(random, 30), &donor));
  int64_t value = pc_is_numeric(id) && pc_chance(random, 60)
                      ? draw_neighbour(random, pc_get_parameter(&problem, id, axis))
                      : pc_get_parameter(&donor, id, axis);
  // Other groups divide the same channels, or else the refusal might be for those.
  if (id == PC_PARAM_GROUPS) {
    value = pc_gcd(pc_max(value, 1), pc_gcd(problem.in_channels, problem.out_channels));
    problem.channels_per_group = problem.in_channels / value;
    problem.filters_per_group = problem.out_channels / value;
  }
  bool is_taken;
  if (value == pc_get_parameter(&problem, id, axis) ||
      !pc_edit_problem(&problem, state->clause, id, pc_chance(random, 60) ? -1 : axis, value,
                       id != PC_PARAM_SIZE && pc_chance(random, 50)) ||
      pc_problem_work(&problem) / MOST_GROWTH > pc_max(state->least_work, SMALL_WORK))
    return PC_OK;
  PC_TRY(ask(state, &problem, &is_taken));
  if (!is_taken)
    pc_note_refused(&state->evidence, &problem, id);
  return PC_OK;
}

// `*clause` is narrowed, unless the kernel takes most of it. False in `*is_kept` if it takes none.
static pc_status learn_clause(learner *state, pc_clause *clause, pc_problem_text *text,
                              bool *is_kept) {
  for (int i = 0; i < FIRST_DRAWS && state->hangs < MOST_HANGS; i++)
    PC_TRY(try_fresh(state, false));
  *is_kept = state->accepted > FIRST_DRAWS / 2 || state->hangs >= MOST_HANGS;
  for (int i = 0; i < MOST_SEARCHES && !state->accepted; i++)
    PC_TRY(try_fresh(state, i % 4 != 0));
  if (*is_kept || !state->accepted)
    return PC_OK;
  // Fresh layers find what no single step leads to, such as a larger window with its padding.
  for (int i = 0; i < STEPS && state->hangs < MOST_HANGS; i++)
    PC_TRY(i % 4 ? try_step(state) : try_fresh(state, true));
  *is_kept = true;
  pc_narrow_to_evidence(&state->evidence, clause, text);
  return PC_OK;
}

static pc_status learn_clauses(learner *state, uint64_t seed, pc_space *space,
                               pc_problem_text *text) {
  const learner start = {state->subject, state->recipe, .diag = state->diag};
  const pc_space *whole = start.recipe->space;
  for (int i = 0; i < whole->count; i++) {
    pc_clause *clause = &space->clauses[space->count];
    if (!(start.recipe->families >> pc_family_of_operator(whole->clauses[i].op) & 1))
      continue;
    *state = start;
    *clause = *(state->clause = &whole->clauses[i]);
    state->random = pc_random_for(pc_mix(seed), (uint64_t)i);
    pc_problem_text words = {""};
    bool is_kept = false;
    PC_TRY(learn_clause(state, clause, &words, &is_kept));
    if (is_kept)
      pc_append_words(text, "%s%s%s", space->count++ ? "; " : "",
                      pc_format_operator(clause->op, clause->spatial_dims).text, words.text);
  }
  return PC_OK;
}

static pc_status learn(const pc_subject *subject, const pc_recipe *recipe, uint64_t seed,
                       pc_learned *learned, pc_diag *diag) {
  pc_problem_text text = {""};
  learner *state = calloc(1, sizeof *state);
  pc_space *space = calloc(1, sizeof *space + (size_t)recipe->space->count * sizeof(pc_clause));
  pc_status status = state && space ? PC_OK : PC_OUT_OF_MEMORY(diag);
  if (status == PC_OK) {
    pc_recipe cheap = *recipe;
    cheap.keeps_sums_exact = true;
    *state = (learner){subject, &cheap, .diag = diag};
    status = learn_clauses(state, seed, space, &text);
  }
  free(state);
  *learned = (pc_learned){*recipe, strdup(text.text)};
  learned->recipe.space = space;
  learned->recipe.families &= learned->recipe.problem_families = pc_families_in(space);
  if (status == PC_OK && !learned->text)
    status = PC_OUT_OF_MEMORY(diag);
  if (status != PC_OK || !space->count)
    forget(learned);
  return status;
}

pc_status pc_learn_space(const pc_subject *subject, const pc_recipe *recipe, uint64_t seed,
                         const pc_learned **learned, pc_diag *diag) {
  pc_learning *shared = recipe->learning;
  pthread_mutex_lock(&shared->lock);
  pc_status status = shared->is_done ? PC_OK : learn(subject, recipe, seed, &shared->learned, diag);
  shared->is_done = status == PC_OK;
  pthread_mutex_unlock(&shared->lock);
  *learned = &shared->learned;
  return status;
}
