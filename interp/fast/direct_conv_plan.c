// Chooses the loop that a direct convolution's lanes run along, and the size of its boxes. Costs
// are in rough cycles. Nothing depends on the threads.
#include "interp/fast/direct_conv.h"

#include "interp/fast/instruction_set.h"
#include "interp/fast/panel.h"

#include <math.h>

enum { FEWEST_PRODUCTS = 1 << 15, MOST_COLUMNS = 8, MOST_PACKED = 1 << 18 };
enum { NEAR_BYTES = 40 << 10, MOST_STAGED_BYTES = 256 << 10, MOST_ENTRIES = 32 << 10 };
// Converting this many elements that are not needed costs as much as starting a new run.
enum { GAP_WORTH_CROSSING = 32 };

static void swap_factors(pc_contraction *sums) {
  const pc_contraction old = *sums;
  for (int factor = PC_LEFT; factor <= PC_RIGHT; factor++) {
    int other = PC_LEFT + PC_RIGHT - factor;
    sums->data[factor] = old.data[other];
    sums->dtypes[factor] = old.dtypes[other];
    sums->pads[factor] = old.pads[other];
    for (int i = 0; i < sums->loop_count; i++)
      sums->loops[i].steps[factor] = old.loops[i].steps[other];
  }
}

static bool goes_on_from(const pc_direct_loop *outer, const pc_direct_loop *inner) {
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
    if (outer->steps[operand] != inner->count * inner->steps[operand])
      return false;
  return true;
}

static void join_loops(pc_direct_plan *plan) {
  pc_direct_loop *loops = plan->loops;
  for (int outer = plan->loop_count - 2; outer >= 0; outer--) {
    int inner = outer + 1;
    while (inner < plan->loop_count && !goes_on_from(&loops[outer], &loops[inner]))
      inner++;
    if (inner == plan->loop_count)
      continue;
    loops[inner].count *= loops[outer].count;
    plan->loop_count--;
    memmove(loops + outer, loops + outer + 1, (size_t)(plan->loop_count - outer) * sizeof *loops);
  }
}

static bool take_loops(pc_direct_plan *plan) {
  const pc_contraction *sums = &plan->sums;
  int ranks[PC_CONTRACTION_OPERANDS] = {0};
  pc_loop_group sorted = {0};
  for (int i = 0; i < sums->loop_count; i++)
    pc_axis_add(&sorted, &sums->loops[i], PC_LEFT);
  plan->loop_count = sorted.loop_count;
  for (int place = 0; place < sorted.loop_count; place++) {
    const pc_contraction_loop *loop = &sorted.loops[place];
    if (loop->steps[PC_LEFT] < 0 || place == PC_DIRECT_MOST_LOOPS)
      return false;
    plan->loops[place] = (pc_direct_loop){loop->count, .role = pc_role_of(loop)};
    for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++) {
      plan->loops[place].steps[operand] = loop->steps[operand];
      ranks[operand] += loop->steps[operand] != 0;
    }
  }
  join_loops(plan);
  // Both are copied as views. The right factor may gain the lane loop.
  return ranks[PC_RIGHT] < PC_MAX_RANK && ranks[PC_SUM] <= PC_MAX_RANK;
}

static int64_t round_up(int64_t count, int64_t unit) { return pc_ceil_div(count, unit) * unit; }

// By what a product costs; false if no loop keeps enough of the lanes busy.
static bool choose_lanes(pc_direct_plan *plan, int64_t depth) {
  double least = 3;
  plan->lane_loop = -1;
  for (int i = 0; i < plan->loop_count; i++) {
    const pc_direct_loop *loop = &plan->loops[i];
    int64_t step = loop->steps[PC_LEFT];
    if (step != 1 && !(step == 2 && loop->role == PC_ROWS))
      continue;
    double cost = (double)round_up(loop->count, plan->lane_count) / (double)loop->count;
    cost *= step == 2 ? 1.5 : 1;
    cost += loop->role == PC_DEPTH ? 4.0 * (double)plan->lane_count / (double)depth : 0;
    if (cost >= least)
      continue;
    least = cost;
    plan->lane_loop = i;
    plan->lanes = loop->role == PC_DEPTH   ? PC_LANES_ADD_UP
                  : loop->role == PC_BATCH ? PC_LANES_PAIR
                  : step == 2              ? PC_LANES_ALTERNATE
                                           : PC_LANES_SHARE;
  }
  return plan->lane_loop >= 0;
}

// If the lanes move along the right factor, their loop is innermost there, and padded with zeros.
static void lay_out_right(pc_direct_plan *plan) {
  pc_direct_loop *lanes = &plan->loops[plan->lane_loop];
  lanes->packed_step = plan->lanes >= PC_LANES_PAIR;
  plan->packed_count = lanes->packed_step ? round_up(lanes->count, plan->lane_count) : 1;
  for (int is_column = 0; is_column < 2; is_column++) {
    for (pc_direct_loop *loop = plan->loops + plan->loop_count; loop-- > plan->loops;) {
      if (loop == lanes || !loop->steps[PC_RIGHT] || (loop->role == PC_COLUMNS) != is_column)
        continue;
      loop->packed_step = plan->packed_count;
      plan->packed_count *= loop->count;
    }
  }
}

// Returns the number of runs.
static int64_t lay_out_stage(pc_direct_plan *plan) {
  int64_t runs = 1;
  plan->staged_count = 1;
  plan->first_near = plan->loop_count;
  for (int i = plan->loop_count - 1; i >= 0; i--) {
    pc_direct_loop *loop = &plan->loops[i];
    int64_t step = loop->steps[PC_LEFT];
    if (plan->first_near == i + 1 &&
        (loop->size == 1 || step <= plan->staged_count + GAP_WORTH_CROSSING)) {
      plan->first_near = i;
      loop->staged_step = loop->size == 1 ? 0 : step;
    } else {
      loop->staged_step = round_up(plan->staged_count, plan->lane_count);
      runs *= loop->size;
    }
    plan->staged_count += (loop->size - 1) * loop->staged_step;
  }
  return runs;
}

typedef struct estimate {
  double cost; // Of all the boxes.
  bool fits, is_small;
} estimate;

static estimate estimate_boxes(pc_direct_plan *plan) {
  double runs = (double)lay_out_stage(plan), staged = (double)plan->staged_count;
  double points[PC_ROLES] = {1, 1, 1, 1}, boxes = 1, tiles = 1;
  for (const pc_direct_loop *loop = plan->loops; loop < plan->loops + plan->loop_count; loop++) {
    double blocks = ceil((double)loop->count / (double)loop->size);
    points[loop->role] *= (double)loop->size;
    boxes *= blocks;
    tiles *= loop->role == PC_DEPTH ? 1 : blocks;
  }
  double tile = points[PC_BATCH] * points[PC_ROWS] * points[PC_COLUMNS];
  double bytes = staged * (double)pc_dtype_size(plan->dtype), lanes = (double)plan->lane_count;
  points[plan->loops[plan->lane_loop].role] /= lanes;
  double rows = PC_DIRECT_ROWS * ceil(points[PC_ROWS] / PC_DIRECT_ROWS);
  double vectors = points[PC_BATCH] * rows * points[PC_COLUMNS];
  // A box and its tile may fit the nearest cache.
  bool is_near = (staged + tile) * (double)pc_dtype_size(plan->dtype) <= NEAR_BYTES;
  double box = 300 + 40 * runs + (is_near ? 0.15 : 0.4) * staged +
               vectors * ((is_near ? 0.6 : 0.9) * points[PC_DEPTH] + 8);
  // Few tiles share badly among threads.
  return (estimate){(boxes * box + 400 * tiles) * (1 + 1 / tiles),
                    bytes <= MOST_STAGED_BYTES && tile <= MOST_ENTRIES &&
                        points[PC_DEPTH] <= MOST_ENTRIES,
                    is_near};
}

// Halves whichever loop costs least to halve, again and again, and keeps the best that it passes.
static void cut_into_boxes(pc_direct_plan *plan) {
  pc_direct_loop *loops = plan->loops;
  int64_t best[PC_DIRECT_MOST_LOOPS] = {0};
  for (int i = 0; i < plan->loop_count; i++)
    loops[i].size = loops[i].count;
  estimate now = estimate_boxes(plan);
  for (double least = INFINITY;;) {
    if (now.fits && now.cost < least) {
      least = now.cost;
      for (int i = 0; i < plan->loop_count; i++)
        best[i] = loops[i].size;
    } else if (now.fits && now.is_small) {
      break;
    }
    int chosen = -1;
    int64_t chosen_size = 0;
    for (int i = 0; i < plan->loop_count; i++) {
      int64_t whole = loops[i].size;
      loops[i].size = round_up(pc_ceil_div(whole, 2), i == plan->lane_loop ? plan->lane_count : 1);
      estimate halved = loops[i].size < whole ? estimate_boxes(plan) : now;
      if (loops[i].size < whole && (chosen < 0 || halved.cost < now.cost)) {
        now = halved;
        chosen = i;
        chosen_size = loops[i].size;
      }
      loops[i].size = whole;
    }
    if (chosen < 0)
      break;
    loops[chosen].size = chosen_size;
  }
  for (int i = 0; i < plan->loop_count; i++)
    loops[i].size = best[i];
  lay_out_stage(plan);
}

bool pc_plan_direct_conv(const pc_contraction *sums, pc_direct_plan *plan) {
  int64_t counts[PC_ROLES];
  pc_count_roles(sums, counts);
  // The kernel starts its sums from +0, and counts on 0 times any element being 0.
  if (sums->algebra > PC_DOUBLES || sums->rule || sums->rounds_each_term || sums->has_nonfinite ||
      sums->has_negative_zero_start || pc_shape_count(counts, PC_ROLES) < FEWEST_PRODUCTS ||
      pc_min(counts[PC_ROWS], counts[PC_COLUMNS]) > MOST_COLUMNS)
    return false;
  plan->sums = *sums;
  if (counts[PC_COLUMNS] > counts[PC_ROWS])
    swap_factors(&plan->sums);
  plan->dtype = sums->algebra == PC_FLOATS ? PC_F32 : PC_F64;
  plan->lane_count = pc_kernels_in_use()->vector_bytes / (int64_t)pc_dtype_size(plan->dtype);
  if (!take_loops(plan) || !choose_lanes(plan, counts[PC_DEPTH]))
    return false;
  lay_out_right(plan);
  if (plan->packed_count > MOST_PACKED)
    return false;
  cut_into_boxes(plan);
  return true;
}
