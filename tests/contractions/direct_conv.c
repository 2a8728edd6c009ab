// Direct convolutions against plain loops, on nests with any steps and on memory that has no byte
// to spare.
#include "interp/fast/direct_conv.h"
#include "interp/fast/convert.h"
#include "interp/ops/origin.h"
#include "tests/contractions/problems.h"

#include <stdlib.h>

SUITE(direct_conv);

typedef struct nest {
  pc_contraction sums;
  int64_t spans[PC_CONTRACTION_OPERANDS];
} nest;

static bool moves(int role, int operand) {
  return operand == PC_LEFT    ? role != PC_COLUMNS
         : operand == PC_RIGHT ? role != PC_ROWS
                               : role != PC_DEPTH;
}

// The left factor's loops may overlap, as a window's do, or leave gaps.
static void draw_steps(nest *made, const int *roles, int operand, pc_random *random) {
  int order[PC_MAX_RANK];
  pc_shuffled(random, order, made->sums.loop_count);
  int64_t span = 1, step = 0;
  for (int i = 0; i < made->sums.loop_count; i++) {
    pc_contraction_loop *loop = &made->sums.loops[order[i]];
    if (!moves(roles[order[i]], operand))
      continue;
    step = operand == PC_LEFT && step && pc_chance(random, 40) ? step * pc_between(random, 1, 2)
           : pc_chance(random, 20)                             ? span + pc_between(random, 1, 2)
                                                               : span;
    loop->steps[operand] = step;
    span += (loop->count - 1) * step;
  }
  made->spans[operand] = span;
}

static nest draw_nest(pc_random *random, int64_t products, bool is_deep) {
  static const pc_dtype types[][3] = {{PC_F32, PC_F32, PC_F32},   {PC_F16, PC_F32, PC_F16},
                                      {PC_BF16, PC_F32, PC_BF16}, {PC_F64, PC_F64, PC_F64},
                                      {PC_I8, PC_I32, PC_I32},    {PC_I16, PC_I8, PC_I8}};
  const pc_dtype *type = PC_PICK(random, types);
  nest made = {{pc_chance(random, 50) ? PC_FLOATS : PC_DOUBLES, 2 + pc_below(random, 5),
                .dtypes = {type[0], type[0], type[1], type[2]}, .accumulator = type[1],
                .starts_at_zero = pc_chance(random, 50)},
               {0}};
  pc_contraction *sums = &made.sums;
  int roles[PC_MAX_RANK];
  for (int i = 0; i < sums->loop_count; i++) {
    roles[i] = i == 0 ? PC_ROWS : is_deep ? PC_DEPTH : pc_below(random, PC_ROLES);
    sums->loops[i].count = roles[i] == PC_COLUMNS ? 2 + pc_below(random, 2) : 2;
  }
  for (int64_t count = 0; count < products;) {
    int grown = pc_below(random, sums->loop_count);
    if (roles[grown] != PC_COLUMNS)
      sums->loops[grown].count += pc_between(random, 1, sums->loops[grown].count);
    count = 1;
    for (int i = 0; i < sums->loop_count; i++)
      count *= sums->loops[i].count;
  }
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
    draw_steps(&made, roles, operand, random);
  return made;
}

// Small integers, as doubles and in the operand's own type.
static double *fill(nest *made, int operand, pc_random *random) {
  size_t count = (size_t)made->spans[operand];
  double *values = malloc(count * sizeof *values);
  made->sums.data[operand] = malloc(count * pc_dtype_size(made->sums.dtypes[operand]));
  CHECK(values && made->sums.data[operand]);
  for (size_t i = 0; i < count; i++)
    values[i] = operand == PC_START && made->sums.starts_at_zero ? 0 : pc_below(random, 7) - 3;
  pc_convert(made->sums.data[operand], made->sums.dtypes[operand], values, PC_F64, (int64_t)count);
  return values;
}

static void add_plainly(const pc_contraction *sums, double *const *values) {
  int64_t shape[PC_MAX_RANK] = {0}, position[PC_MAX_RANK] = {0};
  for (int i = 0; i < sums->loop_count; i++)
    shape[i] = sums->loops[i].count;
  do {
    int64_t at[PC_CONTRACTION_OPERANDS] = {0};
    bool is_first_term = true;
    for (int i = 0; i < sums->loop_count; i++) {
      is_first_term &= sums->loops[i].steps[PC_SUM] || !position[i];
      for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
        at[operand] += position[i] * sums->loops[i].steps[operand];
    }
    double *sum = &values[PC_SUM][at[PC_SUM]];
    *sum = (is_first_term ? values[PC_START][at[PC_START]] : *sum) +
           values[PC_LEFT][at[PC_LEFT]] * values[PC_RIGHT][at[PC_RIGHT]];
  } while (pc_next_position(position, shape, sums->loop_count));
}

static bool differs(pc_contraction sums) {
  atomic_bool found = false;
  sums.differs = &found;
  CHECK_OK(pc_run_contraction(&sums, &diag));
  return found;
}

static void check_nest(nest *made, pc_random *random) {
  pc_contraction *sums = &made->sums;
  double *values[PC_CONTRACTION_OPERANDS];
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
    values[operand] = fill(made, operand, random);
  add_plainly(sums, values);
  CHECK_OK(pc_run_contraction(sums, &diag));
  // The gaps between the sums must be as they were.
  size_t size = pc_dtype_size(sums->dtypes[PC_SUM]);
  void *plain = malloc((size_t)made->spans[PC_SUM] * size);
  CHECK(plain);
  pc_convert(plain, sums->dtypes[PC_SUM], values[PC_SUM], PC_F64, made->spans[PC_SUM]);
  CHECK(memcmp(plain, sums->data[PC_SUM], (size_t)made->spans[PC_SUM] * size) == 0);
  free(plain);

  CHECK(!differs(*sums));
  int64_t wrong = 0;
  for (int i = 0; i < sums->loop_count; i++)
    wrong += pc_between(random, 0, sums->loops[i].count - 1) * sums->loops[i].steps[PC_SUM];
  ((char *)sums->data[PC_SUM])[(size_t)wrong * size] ^= 1;
  CHECK(differs(*sums));
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++) {
    free(values[operand]);
    free(sums->data[operand]);
  }
}

static void check_every_kind_of_lanes(void) {
  int taken[2][PC_LANES_ADD_UP + 1] = {0}, cut[PC_ROLES] = {0};
  for (int i = 0; i < 250; i++) {
    pc_random random = pc_random_for(12, (uint64_t)i);
    nest made = draw_nest(&random, i % 4 ? 1 << 15 : 1 << 17, i % 8 == 0);
    pc_direct_plan plan;
    if (!pc_plan_direct_conv(&made.sums, &plan))
      continue;
    taken[plan.dtype == PC_F64][plan.lanes]++;
    for (const pc_direct_loop *loop = plan.loops; loop < plan.loops + plan.loop_count; loop++)
      cut[loop->role] += loop->count % loop->size != 0;
    check_nest(&made, &random);
  }
  for (int lanes = 0; lanes <= PC_LANES_ADD_UP; lanes++)
    CHECK(taken[0][lanes] > 1 && taken[1][lanes] > 1);
  CHECK(cut[PC_BATCH] > 1 && cut[PC_ROWS] > 1 && cut[PC_DEPTH] > 1);
}

Test(direct_conv, every_kind_of_lanes_agrees_with_plain_loops) {
  FOR_EACH_INSTRUCTION_SET()
  check_every_kind_of_lanes();
}

Test(direct_conv, any_stretch_of_a_pending_pad_reads_as_its_definition) {
  enum { RANK = 4, MOST = 9 * 9 * 9 * 9 };
  static int16_t given[MOST], unwritten[MOST];
  static double read[MOST + 1];
  for (int i = 0; i < MOST; i++)
    given[i] = (int16_t)(i + 1);
  for (int i = 0; i < 300; i++) {
    pc_random random = pc_random_for(18, (uint64_t)i);
    pc_pad_desc pad = {.source = {.data = given, .dtype = PC_I16, .rank = RANK},
                       .result = {.data = unwritten, .dtype = PC_I16, .rank = RANK},
                       .pad_bits = i % 2 ? 0 : 0xFFFF};
    for (int d = 0; d < RANK; d++) {
      bool is_padded = pc_chance(&random, 50);
      pad.source.shape[d] = pc_between(&random, 3, 5);
      pad.low[d] = is_padded ? pc_between(&random, -1, 2) : 0;
      pad.high[d] = is_padded ? pc_between(&random, -1, 2) : 0;
      pad.result.shape[d] = pad.low[d] + pad.source.shape[d] + pad.high[d];
    }
    pc_view_set_dense_strides(&pad.source);
    pc_view_set_dense_strides(&pad.result);
    int64_t first = pc_between(&random, 0, pc_view_count(&pad.result) - 1), position[PC_MAX_RANK];
    int64_t count = pc_between(&random, 1, pc_view_count(&pad.result) - first);
    read[count] = 0.5;
    pc_convert_padded(read, PC_F64, &pad, unwritten + first, count);
    CHECK(read[count] == 0.5);
    for (int64_t k = 0; k < count; k++) {
      pc_position_at(first + k, pad.result.shape, RANK, position);
      pc_origin origin = pc_pad_origin(&pad, position);
      CHECK_EQUAL(read[k], (int16_t)(origin.kind == PC_FROM_SOURCE
                                         ? pc_view_load(&pad.source, origin.coordinate)
                                         : pad.pad_bits));
    }
  }
}
