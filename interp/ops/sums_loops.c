#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/ops/sums.h"

#include <string.h>

// Loop 0 is shared among threads, and the last loop is the inner one.
typedef struct schedule {
  const pc_sums *sums;
  int loop_count;
  pc_sum_loop loops[PC_MAX_MAP_SIZE + 2];
} schedule;

#define ACCUMULATE(type, combine)                                                                  \
  do {                                                                                             \
    const type *restrict left = (const type *)data[PC_LEFT] + at[PC_LEFT];                         \
    const type *restrict right = (const type *)data[PC_RIGHT] + at[PC_RIGHT];                      \
    __typeof__(type) *restrict sum = (type *)data[PC_SUM] + at[PC_SUM];                            \
    if (steps[PC_SUM] == 1 && steps[PC_LEFT] == 1 && steps[PC_RIGHT] == 1)                         \
      for (int64_t i = 0; i < count; i++)                                                          \
        sum[i] += left[i] combine right[i];                                                        \
    else if (steps[PC_SUM] == 1 && steps[PC_LEFT] == 1 && steps[PC_RIGHT] == 0)                    \
      for (int64_t i = 0; i < count; i++)                                                          \
        sum[i] += left[i] combine right[0];                                                        \
    else                                                                                           \
      for (int64_t i = 0; i < count; i++)                                                          \
        sum[i * steps[PC_SUM]] += left[i * steps[PC_LEFT]] combine right[i * steps[PC_RIGHT]];     \
  } while (0)

static void run_loops(const schedule *plan, int depth, const int64_t *at, int64_t begin,
                      int64_t count) {
  const int64_t *steps = plan->loops[depth].steps;
  void *const *data = plan->sums->data;
  if (depth < plan->loop_count - 1) {
    for (int64_t i = begin; i < count; i++) {
      int64_t inner[PC_SUM_OPERANDS];
      for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
        inner[operand] = at[operand] + i * steps[operand];
      run_loops(plan, depth + 1, inner, 0, plan->loops[depth + 1].count);
    }
  } else if (plan->sums->algebra == PC_REALS) {
    ACCUMULATE(double, *);
  } else if (plan->sums->algebra == PC_INTEGERS) {
    ACCUMULATE(uint64_t, *);
  } else {
    ACCUMULATE(uint64_t, |);
  }
}

static void run_share(const void *plan, int64_t begin, int64_t end) {
  run_loops(plan, 0, (int64_t[PC_SUM_OPERANDS]){0}, begin, end);
}

// Removes and returns the best loop by `score`, or a loop that runs once.
static pc_sum_loop take_loop(pc_sum_loop *loops, int *count,
                             int64_t (*score)(const pc_sum_loop *)) {
  int best = -1;
  for (int i = 0; i < *count; i++)
    if (score(&loops[i]) > (best < 0 ? 0 : score(&loops[best])))
      best = i;
  if (best < 0)
    return (pc_sum_loop){.count = 1};
  pc_sum_loop taken = loops[best];
  memmove(loops + best, loops + best + 1, (size_t)(--*count - best) * sizeof *loops);
  return taken;
}

static int64_t score_as_inner(const pc_sum_loop *loop) {
  int64_t score = pc_min(loop->count, 64);
  for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
    score *= loop->steps[operand] == 0 || loop->steps[operand] == 1 ? 2 : 1;
  return score;
}

static int64_t score_as_shared(const pc_sum_loop *loop) {
  return loop->steps[PC_SUM] != 0 ? loop->count : 0;
}

void pc_sum_by_loops(const pc_sums *sums) {
  schedule plan = {.sums = sums};
  int count = sums->loop_count;
  int64_t points = 1;
  for (int i = 0; i < count; i++)
    points *= (plan.loops[1 + i] = sums->loops[i]).count;
  pc_sum_loop inner = take_loop(plan.loops + 1, &count, score_as_inner);
  plan.loops[0] = take_loop(plan.loops + 1, &count, score_as_shared);
  plan.loops[1 + count] = inner;
  plan.loop_count = count + 2;
  pc_parallel_for(plan.loops[0].count, points, run_share, &plan);
}
