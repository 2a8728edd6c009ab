#include "check/inputs/model/term.h"

#include "check/support/random.h"

#include <string.h>

// Terms are evaluated by recursion, so a deeper one becomes an unknown.
enum { BUCKETS = 4096, MOST_DEPTH = 300 };

static pc_wide least(pc_wide a, pc_wide b) { return a < b ? a : b; }
static pc_wide greatest(pc_wide a, pc_wide b) { return a > b ? a : b; }
static pc_wide saturate(pc_wide a) {
  return greatest(-PC_UNBOUNDED_VALUE, least(a, PC_UNBOUNDED_VALUE));
}

static pc_wide floor_divide(pc_wide a, pc_wide b) {
  if (b > 0 && a == (int64_t)a && b == (int64_t)b)
    return pc_floor_div((int64_t)a, (int64_t)b);
  return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0));
}

pc_wide pc_apply_binary(pc_term_kind kind, pc_wide a, pc_wide b) {
  switch (kind) {
  case PC_TERM_ADD:
    return saturate(a + b);
  case PC_TERM_MUL:
    if ((a == (int32_t)a && b == (int32_t)b) || __builtin_fabs((double)a * (double)b) < 0x1p100)
      return a * b;
    return (a < 0) == (b < 0) ? PC_UNBOUNDED_VALUE : -PC_UNBOUNDED_VALUE;
  case PC_TERM_FLOORDIV:
    return floor_divide(a, b);
  case PC_TERM_MIN:
    return least(a, b);
  case PC_TERM_MAX:
    return greatest(a, b);
  case PC_TERM_AND:
    return a & b;
  case PC_TERM_OR:
    return a | b;
  default:
    return a ^ b;
  }
}

static const pc_term *intern(pc_terms *terms, pc_term term) {
  uint64_t hash = pc_mix((uint64_t)term.low + term.kind) + (uint64_t)term.index;
  for (int i = 0; i < 3 && term.operands[i]; i++) {
    hash = pc_mix(hash + (uint64_t)term.operands[i]->number);
    term.depends |= term.operands[i]->depends;
    term.variables |= term.operands[i]->variables;
    term.depth = (int)pc_max(term.depth, term.operands[i]->depth + 1);
  }
  if (term.kind >= PC_TERM_CHOICE && term.kind <= PC_TERM_UNKNOWN)
    term.variables |=
        (uint64_t)1 << (term.kind == PC_TERM_CHOICE ? term.index % 48 : 48 + term.index % 16);
  if (term.low == term.high && term.kind != PC_TERM_CONSTANT)
    return pc_term_constant(terms, term.low);
  if (term.depth > MOST_DEPTH)
    return pc_term_unknown(terms, term.low, term.high, term.depends & PC_ON_INPUTS);
  if (!terms->buckets)
    terms->buckets = PC_NEW(terms->arena, const pc_term *, BUCKETS);
  const pc_term **bucket = &terms->buckets[hash % BUCKETS];
  for (const pc_term *old = *bucket; old; old = old->next_in_bucket)
    if (old->kind == term.kind && old->low == term.low && old->index == term.index &&
        !memcmp((const void *)old->operands, (const void *)term.operands, sizeof term.operands))
      return old;
  term.number = terms->count++;
  term.owner = terms;
  term.next_in_bucket = *bucket;
  pc_term *made = PC_NEW(terms->arena, pc_term, 1);
  *made = term;
  return *bucket = made;
}

const pc_term *pc_term_constant(pc_terms *terms, pc_wide value) {
  return intern(terms, (pc_term){value, value, .kind = PC_TERM_CONSTANT});
}

const pc_term *pc_term_choice(pc_terms *terms, int index, pc_wide low, pc_wide high) {
  return intern(terms,
                (pc_term){low, high, PC_TERM_CHOICE, .index = index, .depends = PC_ON_INPUTS});
}

const pc_term *pc_term_range(const pc_term *first, const pc_term *last) {
  return intern(first->owner, (pc_term){first->low, greatest(first->low, last->high), PC_TERM_RANGE,
                                        .index = first->owner->range_count++,
                                        .depends = PC_ON_RANGE, .operands = {first, last}});
}

const pc_term *pc_term_unknown(pc_terms *terms, pc_wide low, pc_wide high, bool is_on_inputs) {
  return intern(terms, (pc_term){low, high, PC_TERM_UNKNOWN, .index = terms->unknown_count++,
                                 .depends = PC_ON_UNKNOWN | (is_on_inputs ? PC_ON_INPUTS : 0U)});
}

static pc_wide magnitude(const pc_term *a) { return greatest(-a->low, a->high); }

static void bound_bitwise(pc_term *term, const pc_term *a, const pc_term *b) {
  pc_wide power = 1;
  while (power <= greatest(magnitude(a), magnitude(b)))
    power *= 2;
  term->low = a->low >= 0 && b->low >= 0 ? 0 : -power;
  term->high = power - 1;
  for (int i = 0; i < 2 && term->kind == PC_TERM_AND; i++) {
    if (term->operands[i]->low >= 0) {
      term->low = 0;
      term->high = least(term->high, term->operands[i]->high);
    }
  }
}

// The other kinds are monotone in each operand, so their extremes lie at the corners.
static void bound(pc_term *term) {
  const pc_term *a = term->operands[0], *b = term->operands[1];
  if (term->kind >= PC_TERM_AND) {
    bound_bitwise(term, a, b);
  } else if (term->kind == PC_TERM_FLOORDIV && b->low <= 0) {
    term->low = a->low >= 0 && b->low == 0 ? 0 : -magnitude(a);
    term->high = magnitude(a);
  } else {
    term->low = PC_UNBOUNDED_VALUE;
    term->high = -PC_UNBOUNDED_VALUE;
    for (int corner = 0; corner < 4; corner++) {
      pc_wide value =
          pc_apply_binary(term->kind, corner & 1 ? a->high : a->low, corner & 2 ? b->high : b->low);
      term->low = least(term->low, value);
      term->high = greatest(term->high, value);
    }
  }
}

// Null unless an operation with a constant on its right has a simpler form.
static const pc_term *simplify(pc_term_kind kind, const pc_term *a, pc_wide b) {
  if (b == (kind == PC_TERM_MUL || kind == PC_TERM_FLOORDIV) && kind != PC_TERM_MIN &&
      kind != PC_TERM_MAX && kind != PC_TERM_AND)
    return a;
  if ((kind == PC_TERM_ADD || kind == PC_TERM_MUL) && a->kind == kind &&
      pc_term_is_constant(a->operands[1]))
    return pc_term_binary(
        kind, a->operands[0],
        pc_term_constant(a->owner, pc_apply_binary(kind, a->operands[1]->low, b)));
  if (kind == PC_TERM_XOR && b == -1)
    return pc_term_plus(pc_term_times(a, -1), -1);
  if (kind == PC_TERM_AND && b > 0 && (b & (b + 1)) == 0)
    return pc_term_mod(a, pc_term_constant(a->owner, b + 1));
  if (kind == PC_TERM_AND && b < 0 && (-b & (-b - 1)) == 0)
    return pc_term_times(pc_term_floordiv(a, pc_term_constant(a->owner, -b)), -b);
  return NULL;
}

// Whether `a | b` is `a + b`, as when two halves of a 64-bit number are joined.
static bool lies_above(const pc_term *a, const pc_term *b) {
  if (a->kind != PC_TERM_MUL || !pc_term_is_constant(a->operands[1]))
    return false;
  pc_wide factor = a->operands[1]->low;
  return b->low >= 0 && b->high < (factor & -factor);
}

const pc_term *pc_term_binary(pc_term_kind kind, const pc_term *a, const pc_term *b) {
  if (pc_term_is_constant(a) && pc_term_is_constant(b))
    return pc_term_constant(a->owner, pc_apply_binary(kind, a->low, b->low));
  if (kind != PC_TERM_FLOORDIV && !pc_term_is_constant(b) &&
      (pc_term_is_constant(a) || a->number > b->number))
    return pc_term_binary(kind, b, a);
  if ((kind == PC_TERM_MIN || kind == PC_TERM_MAX) &&
      (a == b || a->high <= b->low || b->high <= a->low))
    return (a->high <= b->low) == (kind == PC_TERM_MIN) ? a : b;
  if (kind == PC_TERM_OR && (lies_above(a, b) || lies_above(b, a)))
    return pc_term_add(a, b);
  const pc_term *simpler = pc_term_is_constant(b) ? simplify(kind, a, b->low) : NULL;
  if (simpler)
    return simpler;
  pc_term term = {.kind = kind, .operands = {a, b}};
  bound(&term);
  return intern(a->owner, term);
}

const pc_term *pc_term_plus(const pc_term *a, pc_wide amount) {
  return pc_term_add(a, pc_term_constant(a->owner, amount));
}

const pc_term *pc_term_times(const pc_term *a, pc_wide factor) {
  return pc_term_mul(a, pc_term_constant(a->owner, factor));
}

const pc_term *pc_term_sub(const pc_term *a, const pc_term *b) {
  return a == b ? pc_term_constant(a->owner, 0) : pc_term_add(a, pc_term_times(b, -1));
}

const pc_term *pc_term_equal(const pc_term *a, const pc_term *b) {
  return a->number > b->number ? pc_term_is(pc_term_sub(b, a), 0)
                               : pc_term_is(pc_term_sub(a, b), 0);
}

const pc_term *pc_term_mod(const pc_term *a, const pc_term *b) {
  const pc_term *rest = pc_term_sub(a, pc_term_mul(pc_term_floordiv(a, b), b));
  if (b->low <= 0 || (rest->low >= 0 && rest->high < b->high))
    return rest;
  // The same sum, with the bounds that its operands do not show.
  pc_term term = {0, b->high - 1, PC_TERM_ADD, .operands = {rest, pc_term_constant(a->owner, 0)}};
  term.index = 1;
  return intern(a->owner, term);
}

const pc_term *pc_term_select(const pc_term *condition, const pc_term *a, const pc_term *b) {
  if (a == b || pc_always_holds(condition) || pc_never_holds(condition))
    return pc_never_holds(condition) ? b : a;
  return intern(a->owner, (pc_term){least(a->low, b->low), greatest(a->high, b->high),
                                    PC_TERM_SELECT, .operands = {condition, a, b}});
}

const pc_term *pc_term_both(const pc_term *a, const pc_term *b) {
  if (pc_never_holds(a) || pc_never_holds(b))
    return pc_term_constant(a->owner, -1);
  return pc_always_holds(a)   ? pc_always_holds(b) ? pc_term_constant(a->owner, 0) : b
         : pc_always_holds(b) ? a
                              : pc_term_min(a, b);
}

const pc_term *pc_term_either(const pc_term *a, const pc_term *b) {
  if (pc_always_holds(a) || pc_always_holds(b))
    return pc_term_constant(a->owner, 0);
  return pc_never_holds(a) ? b : pc_never_holds(b) ? a : pc_term_max(a, b);
}

// Negation goes through "and" and "or", which the solver and the prover then see. The depth of that
// is limited, since operands may be shared.
static const pc_term *negate(const pc_term *condition, int levels) {
  if (levels == 0 || (condition->kind != PC_TERM_MIN && condition->kind != PC_TERM_MAX))
    return pc_term_plus(pc_term_times(condition, -1), -1);
  const pc_term *a = negate(condition->operands[0], levels - 1);
  const pc_term *b = negate(condition->operands[1], levels - 1);
  return condition->kind == PC_TERM_MIN ? pc_term_either(a, b) : pc_term_both(a, b);
}

const pc_term *pc_term_not(const pc_term *condition) { return negate(condition, 8); }
