#include "fuzz/runner/draw_pass.h"

// Tiles and vectors are drawn so that an op with dynamic extents seldom takes thousands of turns.
enum { GUESSED_EXTENT = 8, MOST_LANES = 8192 };

// One op for each pass, drawn evenly from those that it matches.
typedef struct targets {
  const pc_op *ops[PC_PASS_COUNT];
  int seen[PC_PASS_COUNT];
} targets;

static void find_targets(pc_random *random, const pc_block *block, targets *found) {
  PC_WALK (op, block)
    for (pc_pass pass = 0; pass < PC_PASS_COUNT; pass++)
      if (op->results.count && pc_pass_matches(pass, op) &&
          pc_below(random, ++found->seen[pass]) == 0)
        found->ops[pass] = op;
}

// Splits one dim for certain, where one can be split, and each other one now and then.
static int draw_tile_sizes(pc_random *random, const pc_type *result, int64_t *sizes) {
  int order[PC_MAX_RANK], count = 1;
  pc_shuffled(random, order, result->rank);
  bool has_split = false;
  for (int i = 0; i < result->rank; i++) {
    int d = order[i];
    int64_t extent = result->shape[d] == PC_DYNAMIC ? GUESSED_EXTENT : result->shape[d];
    if (has_split && pc_chance(random, 50))
      continue;
    int64_t least = pc_max(extent / 32, 1);
    sizes[d] = pc_between(random, least, pc_max(has_split ? extent + 1 : extent - 1, least));
    has_split |= sizes[d] < extent;
    count = (int)pc_max(count, d + 1);
  }
  return pc_chance(random, 70) ? result->rank : count;
}

static int draw_vector_sizes(pc_random *random, const pc_type *result, int64_t *sizes) {
  if (!pc_count_dynamic(result->shape, result->rank) && pc_chance(random, 15))
    return 0;
  int64_t lanes = 1;
  for (int d = 0; d < result->rank; d++) {
    sizes[d] = pc_clamp(result->shape[d], 1, INT32_MAX);
    lanes = pc_min(lanes * sizes[d], MOST_LANES);
  }
  for (int d = result->rank - 1; d >= 0; d--) {
    bool is_dynamic = result->shape[d] == PC_DYNAMIC;
    int64_t extra = is_dynamic || pc_chance(random, 50) ? pc_below(random, is_dynamic ? 9 : 4) : 0;
    int64_t grown = lanes + lanes * extra / pc_max(sizes[d], 1);
    if (grown <= MOST_LANES) {
      lanes = grown;
      sizes[d] += extra;
    }
  }
  return result->rank;
}

static int draw_intrinsic(pc_random *random, int64_t *sizes) {
  static const int64_t usual[] = {1, 2, 3, 4, 4, 5, 8, 8, 16};
  for (int i = 0; i < 3; i++)
    sizes[i] = PC_PICK(random, usual);
  return 3;
}

static void draw_arguments(pc_random *random, const pc_op *op, pc_pass_use *drawn) {
  pc_pass pass = drawn->pass;
  const pc_type *result = pc_result(op)->type;
  *drawn = (pc_pass_use){.pass = pass};
  int64_t *sizes = drawn->sizes.at;
  drawn->sizes.count = pass == PC_PASS_TILE            ? draw_tile_sizes(random, result, sizes)
                       : pass == PC_PASS_VECTORIZE_PAD ? draw_vector_sizes(random, result, sizes)
                       : pass == PC_PASS_PAD_TO_INTRINSICS ? draw_intrinsic(random, sizes)
                                                           : 0;
  drawn->flattens = pass == PC_PASS_CONV_TO_IM2COL && pc_chance(random, 50);
}

bool pc_draw_pass(pc_random *random, const pc_function *function, pc_pass_use *drawn) {
  // A pass that takes away what others work on is drawn less often than one that leads to them.
  static const int weights[PC_PASS_COUNT] = {
      [PC_PASS_FOLD_PADS] = 8,         [PC_PASS_TILE] = 3,          [PC_PASS_DECOMPOSE_IM2COL] = 2,
      [PC_PASS_VECTORIZE_IM2COL] = 2,  [PC_PASS_VECTORIZE_PAD] = 2, [PC_PASS_PAD_BORDERS] = 2,
      [PC_PASS_PAD_TO_INTRINSICS] = 4, [PC_PASS_CONV_TO_IM2COL] = 5};
  targets found = {0};
  find_targets(random, function->body, &found);
  const pc_op *op = NULL;
  int total = 0;
  for (pc_pass pass = 0; pass < PC_PASS_COUNT; pass++) {
    if (!found.ops[pass])
      continue;
    total += weights[pass];
    if (pc_below(random, total) < weights[pass]) {
      drawn->pass = pass;
      op = found.ops[pass];
    }
  }
  if (op)
    draw_arguments(random, op, drawn);
  return op != NULL;
}
