// What a trial's case has that a bug might depend on.
#ifndef PADCHECK_FUZZ_CAMPAIGN_NEEDS_H
#define PADCHECK_FUZZ_CAMPAIGN_NEEDS_H

#include "fuzz/runner/trial.h"

enum { PC_NEED_COUNT = PC_ENTRY_COUNT + 28 };

typedef struct pc_need_set {
  uint64_t bits;
} pc_need_set;

pc_need_set pc_needs_of(const pc_trial *trial);
// As finding.json has it.
const char *pc_need_name(int need);

static inline bool pc_has_need(const pc_need_set *set, int need) { return set->bits >> need & 1; }
static inline void pc_add_need(pc_need_set *set, int need) { set->bits |= PC_BIT(need); }
static inline void pc_intersect_needs(pc_need_set *set, const pc_need_set *other) {
  set->bits &= other->bits;
}
static inline bool pc_is_need_subset(const pc_need_set *part, const pc_need_set *whole) {
  return !(part->bits & ~whole->bits);
}

#endif
