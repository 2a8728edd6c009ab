// A local search. It takes a condition that fails, finds for each choice in it the nearest value
// that mends it, and makes the best of those moves. A choice that has been moved is the last to be
// moved again, so a change spreads through the sizes that are tied to it.
#include "check/inputs/search/solver.h"

enum { MOST_ROUNDS = 24, MOST_SUSPECTS = 32 };

typedef struct pc_memo {
  pc_wide value, shortfall;
  uint64_t value_stamp, shortfall_stamp, visit_stamp;
} memo;

typedef struct pc_choice_history {
  int moves, direction;
} history;

void pc_open_solver(pc_solver *solver, pc_model *model, uint64_t seed) {
  pc_arena *arena = &model->arena;
  *solver = (pc_solver){model, pc_random_for(seed, 1), .stamp = 1};
  solver->point = PC_NEW(arena, int64_t, model->choice_count + 1);
  solver->places = PC_NEW(arena, int64_t, model->terms.range_count + 1);
  solver->is_waived = PC_NEW(arena, bool, model->requirement_count + 1);
  solver->memos = PC_NEW(arena, memo, model->terms.count);
  solver->history = PC_NEW(arena, history, model->choice_count + 1);
}

void pc_set_point(pc_solver *solver, const int64_t *point) {
  memcpy(solver->point, point, (size_t)solver->model->choice_count * sizeof *point);
  pc_forget_values(solver);
}

static pc_wide evaluate_range(pc_solver *solver, const pc_term *range) {
  pc_wide first = pc_evaluate(solver, range->operands[0]);
  int64_t place = solver->places[range->index];
  if (place == 0)
    return first;
  pc_wide span = pc_evaluate(solver, range->operands[1]) - first;
  return first + (span <= 0                     ? 0
                  : place == PC_MIDDLE_OF_RANGE ? span / 2
                  : place < 0 || place > span   ? span
                                                : place);
}

pc_wide pc_evaluate(pc_solver *solver, const pc_term *term) {
  if (term->kind <= PC_TERM_CHOICE)
    return term->kind == PC_TERM_CHOICE ? solver->point[term->index] : term->low;
  memo *known = &solver->memos[term->number];
  if (known->value_stamp == solver->stamp)
    return known->value;
  solver->effort++;
  const pc_term *const *operands = term->operands;
  if (term->kind == PC_TERM_RANGE)
    known->value = evaluate_range(solver, term);
  else if (term->kind == PC_TERM_UNKNOWN)
    known->value = term->low > 1 ? term->low : term->high < 1 ? term->high : 1;
  else if (term->kind == PC_TERM_SELECT)
    known->value = pc_evaluate(solver, operands[pc_evaluate(solver, operands[0]) >= 0 ? 1 : 2]);
  else
    known->value = pc_apply_binary(term->kind, pc_evaluate(solver, operands[0]),
                                   pc_evaluate(solver, operands[1]));
  known->value_stamp = solver->stamp;
  return known->value;
}

double pc_estimate_work(pc_solver *solver) {
  const pc_model *model = solver->model;
  memset(solver->places, 0, (size_t)model->terms.range_count * sizeof *solver->places);
  pc_forget_values(solver);
  double work = (double)pc_evaluate(solver, model->work), hidden = 0;
  // What an unknown size will be is not known, but it may well be one of the integers.
  for (int i = 0; i < model->choice_count && model->has_unknown_sizes; i++)
    if (model->choices[i].kind <= PC_CHOICE_HIGHEST)
      hidden += 16 * __builtin_fabs((double)solver->point[i]);
  return (work < 0 ? -work : work) + hidden;
}

// How far a condition is from holding. All parts of a conjunction count, so progress on one shows.
static pc_wide shortfall(pc_solver *solver, const pc_term *term) {
  pc_wide value = pc_evaluate(solver, term);
  if (value >= 0 || (term->kind != PC_TERM_MIN && term->kind != PC_TERM_MAX))
    return value >= 0 ? 0 : -value;
  memo *known = &solver->memos[term->number];
  if (known->shortfall_stamp != solver->stamp) {
    known->shortfall =
        pc_apply_binary(term->kind == PC_TERM_MIN ? PC_TERM_ADD : PC_TERM_MIN,
                        shortfall(solver, term->operands[0]), shortfall(solver, term->operands[1]));
    known->shortfall_stamp = solver->stamp;
  }
  return known->shortfall;
}

static pc_wide distance(pc_solver *solver, const pc_condition *condition) {
  return pc_evaluate(solver, condition->guard) < 0 ? 0 : shortfall(solver, condition->term);
}

// Each range takes its ends, and for a goal two values between them. The first few ranges take all
// combinations of those, and the others go along with them.
static int corner_count(const pc_condition *condition, bool is_goal) {
  return is_goal ? 1 << 2 * pc_min(condition->range_count, 2)
                 : 1 << pc_min(condition->range_count, 4);
}

static void set_corner(pc_solver *solver, const pc_condition *condition, bool is_goal, int corner) {
  static const int64_t places[] = {PC_LAST_IN_RANGE, 0, 1, PC_MIDDLE_OF_RANGE};
  for (int i = 0; i < condition->range_count; i++)
    solver->places[condition->ranges[i]] =
        places[is_goal ? corner >> 2 * (i % 2) & 3 : corner >> i % 4 & 1];
  if (condition->range_count > 0)
    pc_forget_values(solver);
}

// The corner at which a goal is nearest; or -1 if it holds at one.
static int nearest_corner(pc_solver *solver, const pc_condition *goal) {
  int best = 0;
  pc_wide least = 0;
  for (int corner = 0; corner < corner_count(goal, true); corner++) {
    set_corner(solver, goal, true, corner);
    pc_wide here = distance(solver, goal);
    if (here == 0)
      return -1;
    if (corner == 0 || here < least) {
      best = corner;
      least = here;
    }
  }
  return best;
}

bool pc_holds_somewhere(pc_solver *solver, const pc_condition *condition) {
  return nearest_corner(solver, condition) < 0;
}

// Leaves the ranges where it fails. Null if none does.
static const pc_condition *failing_requirement(pc_solver *solver, unsigned kinds) {
  for (int i = 0; i < solver->model->requirement_count; i++) {
    const pc_requirement *requirement = &solver->model->requirements[i];
    if (!(kinds >> requirement->kind & 1) || solver->is_waived[i])
      continue;
    for (int corner = 0; corner < corner_count(&requirement->condition, false); corner++) {
      set_corner(solver, &requirement->condition, false, corner);
      if (distance(solver, &requirement->condition) > 0)
        return &requirement->condition;
    }
  }
  return NULL;
}

bool pc_meets_requirements(pc_solver *solver, unsigned kinds) {
  return !failing_requirement(solver, kinds);
}

// ---- Moving one choice

typedef struct line {
  pc_solver *solver;
  const pc_condition *condition;
  int choice;
  pc_wide at, distance; // The best value so far.
} line;

static pc_wide confine(const line *search, pc_wide value) {
  const pc_choice *choice = &search->solver->model->choices[search->choice];
  return value < choice->low ? choice->low : value > choice->high ? choice->high : value;
}

static pc_wide distance_at(const line *search, pc_wide value) {
  search->solver->point[search->choice] = (int64_t)value;
  pc_forget_values(search->solver);
  return distance(search->solver, search->condition);
}

// The distance is `level` at one of the two values but not at the other. Closes in on the change.
static void bisect(const line *search, pc_wide level, pc_wide *same, pc_wide *other) {
  while (*same - *other > 1 || *other - *same > 1) {
    pc_wide middle = *same + (*other - *same) / 2;
    *(distance_at(search, middle) == level ? same : other) = middle;
  }
}

// Goes to the first value with another distance. If that is smaller, it follows the slope.
static bool descend(line *search, int direction) {
  pc_wide same = search->at, probe = same, found = search->distance;
  for (pc_wide step = 1; found == search->distance; step *= step < 4 ? 2 : 8) {
    same = probe;
    probe = confine(search, search->at + direction * step);
    if (probe == same)
      return false;
    found = distance_at(search, probe);
  }
  bisect(search, search->distance, &same, &probe);
  found = distance_at(search, probe);
  if (found >= search->distance)
    return false;
  pc_wide leap =
      pc_apply_binary(PC_TERM_MUL, probe - search->at, found / (search->distance - found));
  search->at = probe;
  search->distance = found;
  for (; leap != 0 && search->distance > 0; leap /= 2) {
    probe = confine(search, search->at + leap);
    leap = probe - search->at;
    found = distance_at(search, probe);
    if (found >= search->distance)
      continue;
    pc_wide before = search->at;
    if (found == 0 && distance_at(search, probe - direction) == 0)
      bisect(search, 0, &probe, &before);
    search->at = probe;
    search->distance = found;
    break;
  }
  return true;
}

static line search_line(line search, int direction) {
  if (search.distance == 0 || !descend(&search, direction))
    return search;
  for (int round = 0; round < MOST_ROUNDS && search.distance > 0; round++)
    if (!descend(&search, direction) && !descend(&search, direction = -direction))
      break;
  return search;
}

typedef struct move {
  int choice;
  int64_t value;
  double cost;
} move;

// Mending the condition comes first, then leaving earlier moves alone, then keeping sizes above 1.
static void consider(const line *start, const line *end, int try_number, move *best) {
  pc_solver *solver = start->solver;
  if (end->distance >= start->distance)
    return;
  const history *past = &solver->history[start->choice];
  const pc_choice *choice = &solver->model->choices[start->choice];
  double step = (double)(end->at - start->at);
  bool shrinks = choice->kind == PC_CHOICE_EXTENT && step < 0;
  double cost =
      end->distance > 0 ? 1000 + 100 * (double)end->distance / (double)start->distance : 0;
  cost += 100 * past->moves + (past->direction * step < 0 ? 50 : 0);
  cost += shrinks && end->at < 2 ? 60 - 30 * (double)end->at : 0;
  cost += end->at < 0 && start->at >= 0 ? 20 : 0;
  cost += __builtin_log2(__builtin_fabs(step)) / 4;
  cost += pc_below(&solver->random, try_number == 0 ? 2 : 40 * (int)pc_min(try_number, 8));
  if (best->choice < 0 || cost < best->cost)
    *best = (move){start->choice, (int64_t)end->at, cost};
}

static void consider_choice(line start, int try_number, move *best) {
  for (int direction = -1; direction <= 1; direction += 2) {
    line end = search_line(start, direction);
    consider(&start, &end, try_number, best);
  }
  // A remainder falls only toward the multiple on one side, so the next ones are tried too.
  for (int i = 0; i < start.condition->period_count; i++) {
    line hop = start;
    hop.at = confine(&start, start.at + start.condition->periods[i]);
    hop.distance = distance_at(&start, hop.at);
    for (int direction = -1; direction <= 1; direction += 2) {
      line end = search_line(hop, direction);
      consider(&start, &end, try_number, best);
    }
  }
  distance_at(&start, start.at);
}

// The choices in the parts of a condition that fail.
static void list_suspects(pc_solver *solver, const pc_term *term, bool is_part, int *suspects,
                          int *count) {
  if (!(term->depends & PC_ON_INPUTS) || (is_part && pc_evaluate(solver, term) >= 0) ||
      solver->memos[term->number].visit_stamp == solver->stamp)
    return;
  solver->memos[term->number].visit_stamp = solver->stamp;
  if (term->kind == PC_TERM_CHOICE && *count < MOST_SUSPECTS)
    suspects[(*count)++] = term->index;
  for (int i = 0; i < 3 && term->operands[i]; i++)
    list_suspects(solver, term->operands[i], is_part && term->kind == PC_TERM_MIN, suspects, count);
}

static bool mend(pc_solver *solver, const pc_condition *condition, int try_number) {
  int suspects[MOST_SUSPECTS], count = 0;
  pc_forget_values(solver);
  pc_wide from = distance(solver, condition);
  list_suspects(solver, condition->term, true, suspects, &count);
  move best = {.choice = -1};
  for (int i = 0; i < count; i++)
    consider_choice((line){solver, condition, suspects[i], solver->point[suspects[i]], from},
                    try_number, &best);
  if (best.choice < 0)
    return false;
  history *past = &solver->history[best.choice];
  past->moves++;
  past->direction = best.value > solver->point[best.choice] ? 1 : -1;
  solver->point[best.choice] = best.value;
  pc_forget_values(solver);
  return true;
}

// Where no move brings the whole of a conjunction nearer, one of its parts is mended alone.
static bool mend_part(pc_solver *solver, const pc_condition *condition, int try_number) {
  pc_condition part = *condition;
  while (part.term->kind == PC_TERM_MIN || part.term->kind == PC_TERM_MAX) {
    int side = pc_below(&solver->random, 2);
    if (pc_evaluate(solver, part.term->operands[side]) >= 0)
      side = !side;
    part.term = part.term->operands[side];
  }
  return part.term != condition->term && mend(solver, &part, try_number);
}

static const pc_condition *failing_goal(pc_solver *solver, const pc_condition *const *goals,
                                        int count, int try_number) {
  for (int i = count - 1; i >= 0; i--) {
    int corner = nearest_corner(solver, goals[i]);
    if (corner < 0)
      continue;
    if (try_number > 0 && pc_chance(&solver->random, 50))
      corner = pc_below(&solver->random, corner_count(goals[i], true));
    set_corner(solver, goals[i], true, corner);
    return goals[i];
  }
  return NULL;
}

bool pc_solve(pc_solver *solver, const pc_condition *const *goals, int count, unsigned kinds,
              int try_number) {
  int choices = solver->model->choice_count, most_moves = 3 + 2 * (int)pc_min(try_number, 8);
  memset(solver->history, 0, (size_t)choices * sizeof *solver->history);
  for (;;) {
    const pc_condition *failing = failing_goal(solver, goals, count, try_number);
    if (!failing)
      failing = failing_requirement(solver, kinds);
    if (!failing)
      return true;
    if (!mend(solver, failing, try_number) && !mend_part(solver, failing, try_number))
      return false;
    for (int i = 0; i < failing->choice_count; i++)
      if (solver->history[failing->choices[i]].moves > most_moves + failing->period_count * 4)
        return false;
  }
}
