// The model is built twice. The first time shows which choices must be equal and how far each may
// go, and with that most conditions of the second fold away.
#include "check/inputs/model/model.h"

enum { MOST_PERIODS = 4, MOST_GOALS = 20000 };
enum { IS_REQUIRED = 1, IS_GOAL = 2, IS_POSITION = 4, IS_VISITED = 8 };

static uint8_t *marks_of(pc_model *model, const pc_term *term) {
  if (term->number >= model->marked_count) {
    uint8_t *marks = PC_NEW(&model->arena, uint8_t, 2 * model->terms.count);
    if (model->marks)
      memcpy(marks, model->marks, (size_t)model->marked_count);
    model->marks = marks;
    model->marked_count = 2 * model->terms.count;
  }
  return &model->marks[term->number];
}

// Whether the term had the mark already.
static bool mark(pc_model *model, const pc_term *term, uint8_t bit) {
  uint8_t *marks = marks_of(model, term);
  bool had = *marks & bit;
  *marks |= bit;
  return had;
}

static void clear_visits(pc_model *model, const pc_term *term) {
  uint8_t *marks = marks_of(model, term);
  if (!(*marks & IS_VISITED))
    return;
  *marks ^= IS_VISITED;
  for (int i = 0; i < 3 && term->operands[i]; i++)
    clear_visits(model, term->operands[i]);
}

const pc_term *pc_model_choice(pc_model *model, pc_choice choice) {
  int number = 0;
  for (; number < model->choice_count; number++) {
    const pc_choice *old = &model->choices[number];
    if (old->kind == choice.kind && old->argument == choice.argument && old->index == choice.index)
      break;
  }
  choice.same_as = number;
  if (number == model->choice_count)
    PC_APPEND(&model->arena, model->choices, model->choice_count, choice);
  while (model->choices[number].same_as != number)
    number = model->choices[number].same_as;
  return pc_term_choice(&model->terms, number, model->choices[number].low,
                        model->choices[number].high);
}

static void list_variables(pc_model *model, const pc_term *term, bool is_guard,
                           pc_condition *condition) {
  if (!term->depends || mark(model, term, IS_VISITED))
    return;
  if (term->kind == PC_TERM_CHOICE && !is_guard)
    PC_APPEND(&model->arena, condition->choices, condition->choice_count, term->index);
  if (term->kind == PC_TERM_RANGE)
    PC_APPEND(&model->arena, condition->ranges, condition->range_count, term->index);
  const pc_term *divisor = term->kind == PC_TERM_FLOORDIV ? term->operands[1] : NULL;
  if (divisor && !is_guard && pc_term_is_constant(divisor) && divisor->low > 1 &&
      divisor->low < INT32_MAX && condition->period_count < MOST_PERIODS)
    PC_APPEND(&model->arena, condition->periods, condition->period_count, (int64_t)divisor->low);
  for (int i = 0; i < 3 && term->operands[i]; i++)
    list_variables(model, term->operands[i], is_guard, condition);
}

pc_condition pc_make_condition(pc_model *model, const pc_term *guard, const pc_term *term) {
  pc_condition condition = {guard ? guard : pc_term_constant(&model->terms, 0), .term = term};
  list_variables(model, term, false, &condition);
  list_variables(model, condition.guard, true, &condition);
  clear_visits(model, term);
  clear_visits(model, condition.guard);
  return condition;
}

static const pc_term *known_part(const pc_term *condition, int *visits_left) {
  if (!(condition->depends & PC_ON_UNKNOWN))
    return condition;
  if (condition->kind != PC_TERM_MIN || --*visits_left < 0)
    return pc_term_constant(condition->owner, 0);
  const pc_term *first = known_part(condition->operands[0], visits_left);
  return pc_term_both(first, known_part(condition->operands[1], visits_left));
}

const pc_term *pc_known_part(const pc_term *condition) {
  return known_part(condition, &(int){256});
}

void pc_add_requirement(pc_model *model, pc_requirement_kind kind, const pc_term *guard,
                        const pc_term *term) {
  guard = guard ? guard : pc_term_constant(&model->terms, 0);
  term = pc_known_part(term);
  if (pc_always_holds(term) || pc_never_holds(guard))
    return;
  bool is_new = !mark(model, pc_term_either(pc_term_not(guard), term), IS_REQUIRED);
  // What no choice can mend is left for a run to report.
  if (kind != PC_ASSUMED && (!is_new || !((guard->depends | term->depends) & PC_ON_INPUTS)))
    return;
  pc_requirement requirement = {pc_make_condition(model, pc_known_part(guard), term), kind,
                                !(guard->depends & PC_ON_UNKNOWN)};
  // Then only the guard can be changed.
  if (requirement.condition.choice_count == 0)
    requirement.condition =
        pc_make_condition(model, NULL, pc_term_either(pc_term_not(pc_known_part(guard)), term));
  PC_APPEND(&model->arena, model->requirements, model->requirement_count, requirement);
}

int pc_add_goal(pc_model *model, pc_goal goal) {
  if (!(goal.exact->depends & PC_ON_INPUTS) || pc_never_holds(goal.exact))
    return -1;
  if (goal.kind != PC_GOAL_CODE &&
      (goal.exact->depends & PC_ON_UNKNOWN || model->goal_count > MOST_GOALS ||
       mark(model, goal.exact, IS_GOAL)))
    return -1;
  goal.is_about_size = !strcmp(goal.what, PC_SIZE_ABOVE_ONE);
  goal.condition = pc_make_condition(model, NULL, pc_known_part(goal.exact));
  PC_APPEND(&model->arena, model->goals, model->goal_count, goal);
  return model->goal_count - 1;
}

void pc_mark_position(pc_model *model, const pc_term *term) {
  if (!(term->depends & PC_ON_INPUTS) || mark(model, term, IS_POSITION))
    return;
  if (term->kind == PC_TERM_CHOICE)
    model->choices[term->index].is_position = true;
  // A comparison that picks a position is no position.
  for (int i = term->kind == PC_TERM_SELECT; i < 3 && term->operands[i]; i++)
    pc_mark_position(model, term->operands[i]);
}

// ---- What the first model shows

// factors[0] * choices[0] + factors[1] * choices[1] + constant
typedef struct short_sum {
  int count, choices[2];
  pc_wide factors[2], constant;
} short_sum;

static bool add_to_sum(const pc_term *term, pc_wide factor, short_sum *sum) {
  if (term->depth > 8 || factor != (int32_t)factor)
    return false;
  if (pc_term_is_constant(term)) {
    sum->constant += pc_apply_binary(PC_TERM_MUL, factor, term->low);
    return true;
  }
  if (term->kind == PC_TERM_CHOICE && sum->count < 2) {
    sum->choices[sum->count] = term->index;
    sum->factors[sum->count++] = factor;
    return true;
  }
  if (term->kind == PC_TERM_ADD)
    return add_to_sum(term->operands[0], factor, sum) && add_to_sum(term->operands[1], factor, sum);
  return term->kind == PC_TERM_MUL && pc_term_is_constant(term->operands[1]) &&
         add_to_sum(term->operands[0], pc_apply_binary(PC_TERM_MUL, factor, term->operands[1]->low),
                    sum);
}

static pc_choice *representative(const pc_model *model, int number) {
  while (model->choices[number].same_as != number)
    number = model->choices[number].same_as;
  return &model->choices[number];
}

// Bounds that would leave nothing are not taken, so the conflict stays for the solver to report.
static bool narrow(pc_choice *choice, pc_wide low, pc_wide high) {
  low = low > choice->low ? low : choice->low;
  high = high < choice->high ? high : choice->high;
  if (low > high)
    return false;
  choice->low = (int64_t)low;
  choice->high = (int64_t)high;
  return true;
}

static void unite(const pc_model *model, int a, int b) {
  pc_choice *first = representative(model, a), *second = representative(model, b);
  pc_choice *kept = first < second ? first : second, *merged = first < second ? second : first;
  if (kept->kind == merged->kind && narrow(kept, merged->low, merged->high))
    merged->same_as = kept->same_as;
}

static void learn_from(const pc_model *model, const pc_term *fact) {
  short_sum sum = {0};
  if (fact->kind == PC_TERM_MIN && fact->depth < 16) {
    if (fact == pc_term_is(fact->operands[0], 0) && add_to_sum(fact->operands[0], 1, &sum) &&
        sum.count == 2 && sum.constant == 0 && sum.factors[0] == -sum.factors[1])
      unite(model, sum.choices[0], sum.choices[1]);
    learn_from(model, fact->operands[0]);
    learn_from(model, fact->operands[1]);
  } else if (add_to_sum(fact, 1, &sum) && sum.count == 1) {
    pc_wide factor = sum.factors[0];
    pc_wide bound = pc_apply_binary(PC_TERM_FLOORDIV, sum.constant, factor < 0 ? -factor : factor);
    narrow(representative(model, sum.choices[0]), factor > 0 ? -bound : INT64_MIN,
           factor > 0 ? INT64_MAX : bound);
  }
}

static void trace_all(pc_model *model) {
  model->terms = (pc_terms){.arena = &model->arena};
  model->requirement_count = model->goal_count = model->move_count = model->marked_count = 0;
  model->requirements = NULL;
  model->goals = NULL;
  model->moves = NULL;
  model->marks = NULL;
  model->is_approximate = model->has_unknown_sizes = false;
  model->separate = NULL;
  model->compared = NULL;
  model->separate_count = model->compared_count = 0;
  pc_model_arguments(model);
  pc_read_assumptions(model);
  pc_trace_function(model, model->request.reference, false);
  if (model->request.other)
    pc_trace_function(model, model->request.other, true);
}

static void build(void *context) {
  pc_model *model = context;
  model->arguments = PC_NEW(&model->arena, pc_argument_model, model->request.given->count + 1);
  trace_all(model);
  for (int i = 0; i < model->requirement_count && !model->is_approximate; i++) {
    const pc_requirement *requirement = &model->requirements[i];
    if (requirement->kind != PC_PREFERRED && requirement->is_exact &&
        pc_always_holds(requirement->condition.guard))
      learn_from(model, requirement->condition.term);
  }
  if (model->choice_count > 0)
    trace_all(model);
  pc_add_argument_goals(model);
}

pc_status pc_build_model(const pc_model_request *request, pc_model *model, pc_diag *diag) {
  *model = (pc_model){.request = *request};
  if (request->other == request->reference)
    model->request.other = NULL;
  return pc_arena_guard(&model->arena, build, model, diag);
}

void pc_model_release(pc_model *model) { pc_arena_free(&model->arena); }
