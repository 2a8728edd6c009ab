// The tables, and the targets.
#ifndef PADCHECK_BENCH_STRENGTH_REPORT_H
#define PADCHECK_BENCH_STRENGTH_REPORT_H

#include "bench/strength/strength.h"

typedef struct results {
  fault_set chosen;
  int seeds;
  int64_t most_cases;
  bool has_baseline;
  bool is_quick; // Time is no target.
  hit hits[MOST_SEEDS][FAULT_COUNT], baseline[MOST_SEEDS][FAULT_COUNT];
} results;

// False if a target is missed.
bool report(const results *all);

#endif
