// A goal with few values is decided by trying them all. Any other becomes linear inequalities: a
// quotient, a min or a select is a new unknown with inequalities of its own, and each "or" that
// bears on the goal is split into cases.
#include "check/inputs/search/prover.h"

#include "check/inputs/search/inequalities.h"

enum {
  MOST_CASES = 64,
  MOST_CHECKS = 400,
  MOST_VISITS = 20000,
  MOST_TRIED = 1 << 14,
  MOST_VARIABLES = 12
};

typedef struct fact {
  const pc_term *term;
  uint64_t subject; // The variables that it is about, without those of its guard.
  pc_requirement_kind kind;
} fact;

typedef struct counts {
  int rows, atoms, cases;
} counts;

struct pc_prover {
  pc_solver *solver;
  int fact_count;
  fact *facts;
  uint64_t focus;
  int checks_left, visits_left;
  counts used;
  const pc_term *atoms[PC_MOST_UNKNOWNS];
  const pc_term *cases[MOST_CASES];
  pc_inequality rows[PC_MOST_INEQUALITIES], scratch[2 * PC_MOST_INEQUALITIES];
};

// The term with each range at one of its ends. Null if it is too large.
static const pc_term *at_end(const pc_term *term, int end, int *visits_left) {
  if (!(term->depends & PC_ON_RANGE))
    return term;
  const pc_term *parts[3] = {0};
  for (int i = 0; i < 3 && term->operands[i]; i++)
    if (--*visits_left < 0 || !(parts[i] = at_end(term->operands[i], end, visits_left)))
      return NULL;
  if (term->kind == PC_TERM_RANGE)
    return parts[end];
  return term->kind == PC_TERM_SELECT ? pc_term_select(parts[0], parts[1], parts[2])
                                      : pc_term_binary(term->kind, parts[0], parts[1]);
}

// That the ranges in the term have values at all.
static const pc_term *has_values(const pc_term *term, int *visits_left) {
  const pc_term *all = pc_term_constant(term->owner, 0);
  if (term->kind == PC_TERM_RANGE)
    all = pc_term_sub(term->operands[1], term->operands[0]);
  for (int i = 0; i < 3 && term->operands[i] && term->depends & PC_ON_RANGE && --*visits_left > 0;
       i++)
    all = pc_term_both(all, has_values(term->operands[i], visits_left));
  return all;
}

pc_prover *pc_open_prover(pc_solver *solver) {
  pc_model *model = solver->model;
  pc_prover *prover = PC_NEW(&model->arena, pc_prover, 1);
  prover->solver = solver;
  for (int i = 0; i < model->requirement_count; i++) {
    const pc_requirement *requirement = &model->requirements[i];
    const pc_condition *condition = &requirement->condition;
    if (!requirement->is_exact || solver->is_waived[i])
      continue;
    for (int end = 0; end <= (condition->range_count > 0); end++) {
      int visits_left = 1000;
      const pc_term *guard =
          pc_term_both(condition->guard, has_values(condition->term, &visits_left));
      guard = pc_term_both(guard, has_values(condition->guard, &visits_left));
      guard = at_end(guard, end, &visits_left);
      const pc_term *term = at_end(condition->term, end, &visits_left);
      if (guard && term && visits_left > 0 && !pc_always_holds(term))
        PC_APPEND(
            &model->arena, prover->facts, prover->fact_count,
            ((fact){pc_term_either(pc_term_not(guard), term), term->variables, requirement->kind}));
    }
  }
  return prover;
}

static void assume(pc_prover *prover, const pc_term *condition);

static void add_case(pc_prover *prover, const pc_term *condition) {
  if (condition->kind != PC_TERM_MAX)
    assume(prover, condition);
  else if (prover->used.cases < MOST_CASES)
    prover->cases[prover->used.cases++] = condition;
}

// A row that only bounds an atom, which assume() would take to say nothing.
static void add_bound(pc_prover *prover, int atom, int sign, pc_wide bound) {
  if (bound <= -PC_INDEX_LIMIT >> 16 || bound >= PC_INDEX_LIMIT >> 16 ||
      prover->used.rows == PC_MOST_INEQUALITIES)
    return;
  pc_inequality *row = &prover->rows[prover->used.rows++];
  *row = (pc_inequality){.constant = -sign * bound};
  row->factors[atom] = sign;
}

static void define_product(pc_prover *prover, const pc_term *product) {
  for (int i = 0; i < 2; i++) {
    const pc_term *a = product->operands[i], *b = product->operands[1 - i];
    const pc_term *grows = pc_term_both(a, pc_term_plus(b, -1));
    add_case(prover, pc_term_either(pc_term_not(grows), pc_term_sub(product, a)));
    add_case(prover, pc_term_either(pc_term_not(pc_term_is(b, 0)), pc_term_is(product, 0)));
  }
}

static void define_quotient(pc_prover *prover, const pc_term *quotient) {
  const pc_term *a = quotient->operands[0], *b = quotient->operands[1];
  const pc_term *rest = pc_term_sub(a, pc_term_mul(quotient, b));
  const pc_term *holds = pc_term_both(rest, pc_term_less(rest, b));
  add_case(prover, pc_term_either(pc_term_times(b, -1), holds));
}

static void define_atom(pc_prover *prover, const pc_term *atom) {
  const pc_term *a = atom->operands[0], *b = atom->operands[1];
  int sign = atom->kind == PC_TERM_MAX ? 1 : -1;
  switch (atom->kind) {
  case PC_TERM_RANGE:
    // An empty range, in code that does not run, stands at its first value.
    assume(prover, pc_term_sub(atom, a));
    add_case(prover, pc_term_either(pc_term_sub(b, atom), pc_term_less(b, a)));
    break;
  case PC_TERM_MUL:
    define_product(prover, atom);
    break;
  case PC_TERM_FLOORDIV:
    define_quotient(prover, atom);
    break;
  case PC_TERM_MIN:
  case PC_TERM_MAX:
    assume(prover, pc_term_times(pc_term_sub(atom, a), sign));
    assume(prover, pc_term_times(pc_term_sub(atom, b), sign));
    add_case(prover, pc_term_either(pc_term_times(pc_term_sub(a, atom), sign),
                                    pc_term_times(pc_term_sub(b, atom), sign)));
    break;
  case PC_TERM_SELECT:
    add_case(prover,
             pc_term_either(pc_term_both(a, pc_term_equal(atom, b)),
                            pc_term_both(pc_term_not(a), pc_term_equal(atom, atom->operands[2]))));
    break;
  default:
    break;
  }
}

static bool linearize(pc_prover *prover, const pc_term *term, pc_wide factor, pc_inequality *row) {
  if (--prover->visits_left < 0 || factor >= PC_INDEX_LIMIT >> 16 ||
      factor <= -PC_INDEX_LIMIT >> 16)
    return false;
  if (pc_term_is_constant(term)) {
    row->constant += pc_apply_binary(PC_TERM_MUL, factor, term->low);
    return __builtin_fabs((double)row->constant) < 0x1p98;
  }
  if (term->kind == PC_TERM_ADD)
    return linearize(prover, term->operands[0], factor, row) &&
           linearize(prover, term->operands[1], factor, row);
  if (term->kind == PC_TERM_MUL && pc_term_is_constant(term->operands[1]))
    return linearize(prover, term->operands[0],
                     pc_apply_binary(PC_TERM_MUL, factor, term->operands[1]->low), row);
  int atom = 0;
  while (atom < prover->used.atoms && prover->atoms[atom] != term)
    atom++;
  if (atom == PC_MOST_UNKNOWNS)
    return false;
  if (atom == prover->used.atoms) {
    prover->atoms[prover->used.atoms++] = term;
    add_bound(prover, atom, 1, term->low);
    add_bound(prover, atom, -1, term->high);
    define_atom(prover, term);
  }
  row->factors[atom] += (int64_t)factor;
  return true;
}

static void assume(pc_prover *prover, const pc_term *condition) {
  if (pc_always_holds(condition) || --prover->visits_left < 0)
    return;
  pc_inequality row = {.constant = pc_never_holds(condition) ? -1 : 0};
  if (row.constant == 0 && condition->kind == PC_TERM_MIN) {
    assume(prover, condition->operands[0]);
    assume(prover, condition->operands[1]);
  } else if (row.constant == 0 && condition->kind == PC_TERM_MAX) {
    add_case(prover, condition);
  } else if ((row.constant < 0 || linearize(prover, condition, 1, &row)) &&
             prover->used.rows < PC_MOST_INEQUALITIES) {
    prover->rows[prover->used.rows++] = row;
  }
}

static bool has_no_case(pc_prover *prover, int next);

static bool refutes_each(pc_prover *prover, const pc_term *alternatives, int next) {
  if (alternatives->kind == PC_TERM_MAX)
    return refutes_each(prover, alternatives->operands[0], next) &&
           refutes_each(prover, alternatives->operands[1], next);
  counts before = prover->used;
  prover->visits_left = MOST_VISITS;
  assume(prover, alternatives);
  bool is_refuted = has_no_case(prover, next);
  prover->used = before;
  return is_refuted;
}

static bool has_no_case(pc_prover *prover, int next) {
  if (--prover->checks_left < 0)
    return false;
  prover->solver->effort += (int64_t)prover->used.rows * prover->used.atoms * 4;
  if (pc_is_contradiction(prover->rows, prover->used.rows, prover->used.atoms, prover->scratch))
    return true;
  while (next < prover->used.cases && !(prover->cases[next]->variables & prover->focus))
    next++;
  return next < prover->used.cases && refutes_each(prover, prover->cases[next], next + 1);
}

// ---- Trying every value

typedef struct variables {
  int count;
  const pc_term *items[MOST_VARIABLES];
  double combinations;
} variables;

static bool list_variables(const pc_term *term, variables *list, int *visits_left) {
  if (term->kind == PC_TERM_CHOICE || term->kind == PC_TERM_RANGE) {
    for (int i = 0; i < list->count; i++)
      if (list->items[i] == term)
        return true;
    list->combinations *= (double)(term->high - term->low + 1);
    if (list->count == MOST_VARIABLES || list->combinations > MOST_TRIED)
      return false;
    list->items[list->count++] = term;
  }
  for (int i = 0; i < 3 && term->operands[i]; i++)
    if (--*visits_left < 0 || !list_variables(term->operands[i], list, visits_left))
      return false;
  return term->kind != PC_TERM_UNKNOWN;
}

static bool fails_for_every_value(pc_solver *solver, const pc_term *condition) {
  variables list = {.combinations = 1};
  if (!list_variables(condition, &list, &(int){MOST_VISITS}))
    return false;
  int64_t sizes[MOST_VARIABLES], at[MOST_VARIABLES] = {0};
  for (int i = 0; i < list.count; i++)
    sizes[i] = (int64_t)(list.items[i]->high - list.items[i]->low + 1);
  do {
    for (int i = 0; i < list.count; i++) {
      const pc_term *variable = list.items[i];
      if (variable->kind == PC_TERM_CHOICE)
        solver->point[variable->index] = (int64_t)variable->low + at[i];
      else
        solver->places[variable->index] = at[i];
    }
    pc_forget_values(solver);
    if (pc_evaluate(solver, condition) >= 0)
      return false;
  } while (pc_next_position(at, sizes, list.count));
  return true;
}

static bool has_failing_part(pc_solver *solver, const pc_term *condition, int levels) {
  return fails_for_every_value(solver, condition) ||
         (condition->kind == PC_TERM_MIN && levels > 0 &&
          (has_failing_part(solver, condition->operands[0], levels - 1) ||
           has_failing_part(solver, condition->operands[1], levels - 1)));
}

static bool refutes_with_facts(pc_prover *prover, const pc_goal *goal, unsigned kinds, int hops) {
  prover->used = (counts){0};
  prover->checks_left = goal->kind == PC_GOAL_CODE ? 8 * MOST_CHECKS : MOST_CHECKS / 4;
  prover->visits_left = MOST_VISITS;
  prover->focus = goal->focus ? goal->focus : goal->exact->variables;
  assume(prover, goal->exact);
  for (uint64_t earlier = 0; hops-- > 0;) {
    uint64_t focus = prover->focus;
    PC_FOR_EACH (each, prover->facts, prover->fact_count) {
      if (kinds >> each->kind & 1 && each->subject & focus && !(each->subject & earlier)) {
        assume(prover, each->term);
        prover->focus |= each->subject;
      }
    }
    earlier = focus;
  }
  return has_no_case(prover, 0);
}

bool pc_refutes(pc_prover *prover, const pc_goal *goal, unsigned kinds) {
  if (prover->solver->model->is_approximate)
    return false;
  for (int hops = 0; hops <= 2; hops++)
    if ((hops == 0 || prover->fact_count > 0) && refutes_with_facts(prover, goal, kinds, hops))
      return true;
  return has_failing_part(prover->solver, goal->exact, 3);
}
