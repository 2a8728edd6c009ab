// Terms: integer expressions over the open choices. A condition is a term too, and holds where it
// is not negative, so its value is a signed distance. Equal terms are the same object.
#ifndef PADCHECK_CHECK_INPUTS_MODEL_TERM_H
#define PADCHECK_CHECK_INPUTS_MODEL_TERM_H

#include "interp/base/arena.h"
#include "interp/base/checked.h"

typedef __int128 pc_wide;

// Values saturate here, far beyond any type's range.
#define PC_UNBOUNDED_VALUE ((pc_wide)1 << 100)

typedef enum pc_term_kind {
  PC_TERM_CONSTANT,
  PC_TERM_CHOICE,
  PC_TERM_RANGE,   // Takes each value from operand 0 to operand 1: a trip, a lane or an element.
  PC_TERM_UNKNOWN, // A value that only a run can tell.
  PC_TERM_ADD,
  PC_TERM_MUL,
  PC_TERM_FLOORDIV,
  PC_TERM_MIN,
  PC_TERM_MAX,
  PC_TERM_SELECT,
  PC_TERM_AND, // Bitwise, as are the next two.
  PC_TERM_OR,
  PC_TERM_XOR,
} pc_term_kind;

// What a term depends on.
enum {
  PC_ON_INPUTS = 1, // On something that padcheck chooses: a choice, or data.
  PC_ON_RANGE = 2,
  PC_ON_UNKNOWN = 4,
};

typedef struct pc_term {
  pc_wide low, high; // It lies between these. A constant's value is `low`.
  pc_term_kind kind;
  int number; // Terms count from 0, each after its operands.
  int index;  // Which choice, range or unknown.
  int depth;
  unsigned depends;
  uint64_t variables; // A bit for each variable in it; several may share one.
  const struct pc_term *operands[3];
  struct pc_terms *owner;
  const struct pc_term *next_in_bucket;
} pc_term;

// Starts zeroed, but for the arena. Terms are made under its guard.
typedef struct pc_terms {
  pc_arena *arena;
  int count, range_count, unknown_count;
  const pc_term **buckets;
} pc_terms;

const pc_term *pc_term_constant(pc_terms *terms, pc_wide value);
const pc_term *pc_term_choice(pc_terms *terms, int index, pc_wide low, pc_wide high);
// Each call of these two gives a new variable.
const pc_term *pc_term_range(const pc_term *first, const pc_term *last);
const pc_term *pc_term_unknown(pc_terms *terms, pc_wide low, pc_wide high, bool is_on_inputs);

// For the kinds from PC_TERM_ADD on, but PC_TERM_SELECT.
const pc_term *pc_term_binary(pc_term_kind kind, const pc_term *a, const pc_term *b);
const pc_term *pc_term_select(const pc_term *condition, const pc_term *a, const pc_term *b);
const pc_term *pc_term_not(const pc_term *condition);
// What pc_term_binary() stands for. A division by 0 gives 0.
pc_wide pc_apply_binary(pc_term_kind kind, pc_wide a, pc_wide b);

static inline bool pc_term_is_constant(const pc_term *a) { return a->kind == PC_TERM_CONSTANT; }
static inline bool pc_always_holds(const pc_term *condition) { return condition->low >= 0; }
static inline bool pc_never_holds(const pc_term *condition) { return condition->high < 0; }

static inline const pc_term *pc_term_add(const pc_term *a, const pc_term *b) {
  return pc_term_binary(PC_TERM_ADD, a, b);
}
static inline const pc_term *pc_term_mul(const pc_term *a, const pc_term *b) {
  return pc_term_binary(PC_TERM_MUL, a, b);
}
static inline const pc_term *pc_term_floordiv(const pc_term *a, const pc_term *b) {
  return pc_term_binary(PC_TERM_FLOORDIV, a, b);
}
static inline const pc_term *pc_term_min(const pc_term *a, const pc_term *b) {
  return pc_term_binary(PC_TERM_MIN, a, b);
}
static inline const pc_term *pc_term_max(const pc_term *a, const pc_term *b) {
  return pc_term_binary(PC_TERM_MAX, a, b);
}
const pc_term *pc_term_plus(const pc_term *a, pc_wide amount);
const pc_term *pc_term_times(const pc_term *a, pc_wide factor);
const pc_term *pc_term_sub(const pc_term *a, const pc_term *b);
static inline const pc_term *pc_term_ceildiv(const pc_term *a, const pc_term *b) {
  return pc_term_times(pc_term_floordiv(pc_term_times(a, -1), b), -1);
}
const pc_term *pc_term_mod(const pc_term *a, const pc_term *b);

// Conditions. Only the sign of the result of the first two has a meaning.
const pc_term *pc_term_both(const pc_term *a, const pc_term *b);
const pc_term *pc_term_either(const pc_term *a, const pc_term *b);
static inline const pc_term *pc_term_less(const pc_term *a, const pc_term *b) {
  return pc_term_plus(pc_term_sub(b, a), -1);
}
static inline const pc_term *pc_term_is(const pc_term *a, pc_wide value) {
  const pc_term *excess = pc_term_plus(a, -value);
  return pc_term_both(excess, pc_term_times(excess, -1));
}
const pc_term *pc_term_equal(const pc_term *a, const pc_term *b);

#endif
