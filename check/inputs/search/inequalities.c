// Fourier-Motzkin elimination. Each inequality is divided by the common factor of its unknowns,
// with the constant rounded down, and that is what finds congruences. An inequality for which there
// is no room is dropped, which can only lose a proof.
#include "check/inputs/search/inequalities.h"

#include <stdlib.h>
#include <string.h>

typedef struct system {
  pc_inequality *rows;
  int count, unknown_count;
  bool is_contradiction;
} system_of;

static int64_t common_factor(int64_t a, int64_t b) {
  while (b != 0) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return labs(a);
}

// Keeps the row that has been written after the last one, if it says something new.
static void keep_next(system_of *system) {
  pc_inequality *row = &system->rows[system->count];
  int64_t divisor = 0;
  for (int i = 0; i < system->unknown_count && divisor != 1; i++)
    divisor = common_factor(row->factors[i], divisor);
  if (divisor == 0) {
    system->is_contradiction |= row->constant < 0;
    return;
  }
  for (int i = 0; i < system->unknown_count && divisor > 1; i++)
    row->factors[i] /= divisor;
  row->constant = pc_apply_binary(PC_TERM_FLOORDIV, row->constant, divisor);
  for (pc_inequality *old = system->rows; old < row; old++) {
    if (!memcmp(old->factors, row->factors, (size_t)system->unknown_count * sizeof(int64_t))) {
      old->constant = pc_apply_binary(PC_TERM_MIN, old->constant, row->constant);
      return;
    }
  }
  system->count += system->count < PC_MOST_INEQUALITIES - 1;
}

static void add_combination(system_of *system, const pc_inequality *lower,
                            const pc_inequality *upper, int unknown) {
  pc_inequality *row = &system->rows[system->count];
  int64_t a = -upper->factors[unknown], b = lower->factors[unknown], divisor = common_factor(a, b);
  a /= divisor;
  b /= divisor;
  for (int i = 0; i < system->unknown_count; i++) {
    pc_wide factor = (pc_wide)a * lower->factors[i] + (pc_wide)b * upper->factors[i];
    if (factor >= PC_INDEX_LIMIT || factor <= -PC_INDEX_LIMIT)
      return;
    row->factors[i] = (int64_t)factor;
  }
  pc_wide first = pc_apply_binary(PC_TERM_MUL, a, lower->constant);
  pc_wide second = pc_apply_binary(PC_TERM_MUL, b, upper->constant);
  if (__builtin_fabs((double)first) + __builtin_fabs((double)second) > 0x1p98)
    return;
  row->constant = first + second;
  keep_next(system);
}

// The one that makes the fewest new rows, among those whose elimination is exact. -1 if none is
// left.
static int next_unknown(const system_of *system) {
  int best = -1, least = 0;
  for (int unknown = 0; unknown < system->unknown_count; unknown++) {
    int counts[2] = {0}, scaled[2] = {0};
    for (int r = 0; r < system->count; r++) {
      int64_t factor = system->rows[r].factors[unknown];
      counts[factor > 0] += factor != 0;
      scaled[factor > 0] += labs(factor) > 1;
    }
    int cost = counts[0] * counts[1] + (scaled[0] && scaled[1] ? 1 << 20 : 0) +
               4 * (scaled[0] + scaled[1]);
    if (counts[0] + counts[1] > 0 && (best < 0 || cost < least)) {
      best = unknown;
      least = cost;
    }
  }
  return best;
}

bool pc_is_contradiction(const pc_inequality *system, int count, int unknown_count,
                         pc_inequality *scratch) {
  size_t size = sizeof(pc_wide) + (size_t)unknown_count * sizeof(int64_t);
  system_of old = {scratch, .unknown_count = unknown_count};
  for (int r = 0; r < count; r++) {
    memcpy(&old.rows[old.count], &system[r], size);
    keep_next(&old);
  }
  for (int unknown; !old.is_contradiction && (unknown = next_unknown(&old)) >= 0;) {
    system_of made = {old.rows == scratch ? scratch + PC_MOST_INEQUALITIES : scratch,
                      .unknown_count = unknown_count};
    for (int r = 0; r < old.count; r++)
      if (old.rows[r].factors[unknown] == 0)
        memcpy(&made.rows[made.count++], &old.rows[r], size);
    for (int r = 0; r < old.count && made.count < PC_MOST_INEQUALITIES - 1; r++)
      for (int s = 0; s < old.count && old.rows[r].factors[unknown] > 0; s++)
        if (old.rows[s].factors[unknown] < 0)
          add_combination(&made, &old.rows[r], &old.rows[s], unknown);
    old = made;
  }
  return old.is_contradiction;
}
