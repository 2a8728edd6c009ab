#include "interp/fast/reduce.h"

#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/fast/instruction_set.h"

#include <stdatomic.h>
#include <stdlib.h>

// The loops around the kernel. Threads share the first `own_count`; the taps come next.
typedef struct plan {
  pc_reduce_block block;
  int own_count, loop_count;
  pc_reduce_loop loops[PC_MAX_MAP_SIZE];
  int64_t counts[PC_MAX_MAP_SIZE];
  atomic_bool *has_nan;
} plan;

// Its count becomes 1, which is as good as gone.
static pc_reduce_loop take_loop(pc_reduce_nest *nest, int index) {
  if (index < 0)
    return (pc_reduce_loop){1, 1, 1};
  pc_reduce_loop loop = nest->loops[index];
  nest->loops[index].count = 1;
  return loop;
}

// Where one loop goes on from the end of another. Taps keep their order, so they must be adjacent.
static void join_loops(pc_reduce_nest *nest) {
  for (int inner = nest->loop_count - 1; inner > 0; inner--) {
    pc_reduce_loop *loop = &nest->loops[inner];
    pc_reduce_role role = nest->roles[inner];
    for (int outer = inner - 1; outer >= 0 && role != PC_REDUCE_SHIFTED && loop->count > 1;
         outer--) {
      const pc_reduce_loop *other = &nest->loops[outer];
      if (nest->roles[outer] != role || other->count == 1)
        continue;
      if (other->term_step == loop->count * loop->term_step &&
          other->result_step == loop->count * loop->result_step)
        loop->count *= take_loop(nest, outer).count;
      else if (role == PC_REDUCE_TAP)
        break;
    }
  }
}

// About the cycles for each element, if the lanes run along the loop.
static double cost_as_lanes(const pc_reduce_loop *loop, int64_t taps) {
  int64_t vectors = pc_ceil_div(loop->count, pc_kernels_in_use()->vector_bytes / 4);
  int64_t scalar = 8 * vectors + loop->count;
  int64_t term =
      loop->term_step == 1 || loop->term_step == 2 ? 2 * loop->term_step * vectors : scalar;
  return (double)(term * taps + (loop->result_step == 1 ? 2 * vectors : 2 * scalar)) /
         (double)loop->count;
}

static double cost_as_rows(const pc_reduce_loop *loop, int64_t taps) {
  (void)taps;
  return (double)labs(loop->result_step);
}

// Of those that are no taps; or -1.
static int cheapest_loop(const pc_reduce_nest *nest, int64_t taps,
                         double (*cost)(const pc_reduce_loop *, int64_t)) {
  int best = -1;
  for (int i = 0; i < nest->loop_count; i++)
    if (nest->roles[i] != PC_REDUCE_TAP && nest->loops[i].count > 1 &&
        (best < 0 || cost(&nest->loops[i], taps) <= cost(&nest->loops[best], taps)))
      best = i;
  return best;
}

// The last tap, if it stays on one result; or -1.
static int last_tap(const pc_reduce_nest *nest) {
  for (int i = nest->loop_count - 1; i >= 0; i--)
    if (nest->roles[i] == PC_REDUCE_TAP && nest->loops[i].count > 1)
      return nest->loops[i].result_step ? -1 : i;
  return -1;
}

static void append_loops(plan *into, const pc_reduce_nest *nest, pc_reduce_role role) {
  for (int i = 0; i < nest->loop_count; i++) {
    if (nest->roles[i] == role && nest->loops[i].count > 1) {
      into->counts[into->loop_count] = nest->loops[i].count;
      into->loops[into->loop_count++] = nest->loops[i];
    }
  }
}

static void reduce_range(const void *context, int64_t begin, int64_t end) {
  const plan *job = context;
  const pc_kernels *kernels = pc_kernels_in_use();
  int64_t inner = pc_shape_count(job->counts + job->own_count, job->loop_count - job->own_count);
  int64_t position[PC_MAX_MAP_SIZE];
  pc_position_at(begin * inner, job->counts, job->loop_count, position);
  for (int64_t left = (end - begin) * inner; left > 0; left--) {
    pc_reduce_block block = job->block;
    int64_t term = 0, result = 0;
    for (int i = 0; i < job->loop_count; i++) {
      term += position[i] * job->loops[i].term_step;
      result += position[i] * job->loops[i].result_step;
    }
    block.terms += term * (int64_t)pc_dtype_size(block.combiner.term_dtype);
    block.results += result * (int64_t)pc_dtype_size(block.combiner.dtype);
    if (kernels->reduce(&block))
      atomic_store_explicit(job->has_nan, true, memory_order_relaxed);
    pc_next_position(position, job->counts, job->loop_count);
  }
}

bool pc_run_reduction(const pc_reduce_nest *nest) {
  pc_reduce_nest rest = *nest;
  atomic_bool has_nan = false;
  plan job = {{nest->combiner, nest->terms, nest->results, .rows = {0}}, .has_nan = &has_nan};
  pc_reduce_block *block = &job.block;
  join_loops(&rest);
  block->taps[1] = take_loop(&rest, last_tap(&rest));
  block->taps[0] = take_loop(&rest, last_tap(&rest));
  int64_t taps = block->taps[0].count * block->taps[1].count;
  block->lanes = take_loop(&rest, cheapest_loop(&rest, taps, cost_as_lanes));
  block->rows = take_loop(&rest, cheapest_loop(&rest, taps, cost_as_rows));
  append_loops(&job, &rest, PC_REDUCE_OWN);
  job.own_count = job.loop_count;
  append_loops(&job, &rest, PC_REDUCE_TAP);
  append_loops(&job, &rest, PC_REDUCE_SHIFTED);
  int64_t points =
      pc_shape_count(job.counts, job.loop_count) * block->rows.count * block->lanes.count * taps;
  pc_parallel_for(pc_shape_count(job.counts, job.own_count), points, reduce_range, &job);
  return has_nan;
}
