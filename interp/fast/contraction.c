// A result is made tile by tile from panels of a fixed size, so a convolution's windows are never
// all in memory. BLIS multiplies the panels; or, for sums that it cannot make or that are very
// small, a tile takes one term of all its sums at a time. A direct convolution goes its own way
// (direct_conv.h).
#include "interp/base/machine.h"
#include "interp/base/parallel.h"
#include "interp/fast/contraction_plan.h"
#include "interp/fast/convert.h"
#include "interp/fast/direct_conv.h"
#include "interp/fast/vectorized.h"

#include <blis.h>
#include <math.h>
#include <stdlib.h>

// What is added up beside the terms of a sum that is pushed: see pc_sum_terms.
enum { SIZES, NORMAL_SIZES, SQUARES, MEASURES };

// One thread's memory.
typedef struct workspace {
  pc_side rows[PC_CONTRACTION_OPERANDS], columns[PC_CONTRACTION_OPERANDS], depth[PC_START];
  char *data[PC_CONTRACTION_OPERANDS]; // At the tile's batch.
  bool is_by_columns;                  // Whether the tile's lines are its columns.
  void *factors[PC_START], *tile;
  double *starts, *measures[MEASURES]; // Tiles too, for pushing sums.
  double *flushed;
  bool flushes; // Whether factors are flushed as they are gathered.
  uint8_t *flags;
  int64_t held[PC_START]; // Which block of the operand each factor's panel holds, or -1.
  bool is_transposed[PC_START];
} workspace;

static void list_block(const pc_contraction_plan *whole, int role, int operand, int64_t block,
                       pc_side *side) {
  int64_t first = block * whole->sizes[role];
  pc_list_side(&whole->axes[role], operand, first,
               pc_min(whole->sizes[role], whole->axes[role].count - first), side);
}

// The tile's shape, on `data`, as it lies in an operand.
static pc_panel tile_panel(const pc_contraction_plan *whole, const workspace *space, int operand,
                           void *data) {
  const pc_side *rows = &space->rows[operand], *columns = &space->columns[operand];
  return (pc_panel){data, whole->dtype, space->is_by_columns ? columns : rows,
                    space->is_by_columns ? rows : columns};
}

static int tile_count(const workspace *space) {
  return space->rows[PC_SUM].count * space->columns[PC_SUM].count;
}

static bool is_wanted(const pc_sum_rule *rule, int measure) {
  return rule && (measure == SIZES || (measure == NORMAL_SIZES && rule->flushes) ||
                  (measure == SQUARES && pc_wants_likely_case(rule->bounds)));
}

// Turns an operand's factors into those of the next measure.
static void remeasure(const pc_contraction *sums, int operand, int measure, double *values,
                      int count) {
  double least = pc_smallest_normal(sums->rule->factors[operand].dtype);
  for (int i = 0; i < count; i++)
    values[i] = measure == SIZES     ? fabs(values[i])
                : measure == SQUARES ? values[i] * values[i]
                : values[i] < least  ? 0
                                     : values[i];
}

static void flush_factors(const pc_contraction *sums, int operand, double *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] = pc_emulate(PC_SUBNORMALS_FLUSHED, sums->rule->factors[operand].dtype, values[i]);
}

static void multiply_panels(const pc_contraction_plan *whole, const workspace *space, bool adds,
                            void *tile) {
  dim_t m = space->rows[PC_SUM].count, n = space->columns[PC_SUM].count;
  dim_t k = space->depth[PC_LEFT].count;
#define GEMM(gemm, type)                                                                           \
  gemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, m, n, k, &(type){1}, space->factors[PC_LEFT],         \
       space->is_transposed[PC_LEFT] ? 1 : k, space->is_transposed[PC_LEFT] ? m : 1,               \
       space->factors[PC_RIGHT], space->is_transposed[PC_RIGHT] ? 1 : n,                           \
       space->is_transposed[PC_RIGHT] ? k : 1, &(type){adds}, tile, space->is_by_columns ? 1 : n,  \
       space->is_by_columns ? m : 1)
  if (whole->dtype == PC_F32)
    GEMM(bli_sgemm, float);
  else
    GEMM(bli_dgemm, double);
#undef GEMM
}

// Gathers in whichever order is better, unless the last tile left the same block there. `at` has
// the index of the block on each axis.
static void gather_factor(const pc_contraction_plan *whole, workspace *space, int operand,
                          const int64_t *at) {
  int role = operand == PC_LEFT ? PC_ROWS : PC_COLUMNS, other = PC_ROWS + PC_COLUMNS - role;
  int64_t block =
      (at[PC_BATCH] * whole->blocks[role] + at[role]) * whole->blocks[PC_DEPTH] + at[PC_DEPTH];
  const pc_side *own = operand == PC_LEFT ? &space->rows[PC_LEFT] : &space->columns[PC_RIGHT];
  const pc_side *depth = &space->depth[operand];
  // BLIS is quicker if a factor's lines run as the tile's do, which pays for a panel that is kept.
  bool is_kept = whole->blocks[PC_DEPTH] * whole->blocks[role] == 1 && whole->blocks[other] > 2 &&
                 own->count >= 16 && space->is_by_columns == (role == PC_ROWS);
  bool is_by_depth = whole->uses_blis && !is_kept && pc_side_is_smoother(depth, own);
  // The order decides BLIS's kernel, and so the bits: it must not be left over from another tile.
  bool is_transposed = is_by_depth == (operand == PC_RIGHT);
  if (space->held[operand] == block && space->is_transposed[operand] == is_transposed &&
      !whole->sums->rule)
    return;
  space->held[operand] = block;
  space->is_transposed[operand] = is_transposed;
  pc_gather_panel(&(pc_panel){space->factors[operand], whole->dtype, is_by_depth ? own : depth,
                              is_by_depth ? depth : own},
                  space->data[operand], whole->sums->dtypes[operand]);
  if (space->flushes)
    flush_factors(whole->sums, operand, space->factors[operand], own->count * depth->count);
}

static void add_by_blis(const pc_contraction_plan *whole, workspace *space, const int64_t *at) {
  gather_factor(whole, space, PC_LEFT, at);
  gather_factor(whole, space, PC_RIGHT, at);
  multiply_panels(whole, space, at[PC_DEPTH] > 0 || !whole->sums->starts_at_zero, space->tile);
  int depth = space->depth[PC_LEFT].count;
  for (int i = 0; i < MEASURES; i++) {
    if (!is_wanted(whole->sums->rule, i))
      continue;
    remeasure(whole->sums, PC_LEFT, i, space->factors[PC_LEFT], space->rows[PC_SUM].count * depth);
    remeasure(whole->sums, PC_RIGHT, i, space->factors[PC_RIGHT],
              space->columns[PC_SUM].count * depth);
    multiply_panels(whole, space, true, space->measures[i]);
  }
}

// `left` is laid out as the tile is, and `right` has an element for each column.
FOR_EACH_ISA static void add_term(pc_algebra algebra, const pc_panel *tile, bool is_by_columns,
                                  const void *restrict left, const void *restrict right) {
  void *restrict sums = tile->data;
  int64_t lines = tile->outer->count, length = tile->inner->count;
#define ADD_AT(type, add, combine, column)                                                         \
  for (int64_t line = 0; line < lines; line++)                                                     \
    for (int64_t i = 0; i < length; i++)                                                           \
  ((type *)sums)[line * length + i] add((const type *)left)[line * length + i] combine(            \
      (const type *)right)[column]
#define ADD(...)                                                                                   \
  do {                                                                                             \
    if (is_by_columns)                                                                             \
      ADD_AT(__VA_ARGS__, line);                                                                   \
    else                                                                                           \
      ADD_AT(__VA_ARGS__, i);                                                                      \
  } while (0)
  if (algebra == PC_FLOATS)
    ADD(float, +=, *);
  else if (algebra == PC_DOUBLES)
    ADD(double, +=, *);
  else if (algebra == PC_WRAPPING)
    ADD(uint64_t, +=, *);
  else
    ADD(uint64_t, |=, |);
#undef ADD
#undef ADD_AT
}

static void add_by_terms(const pc_contraction_plan *whole, workspace *space, const int64_t *at) {
  const pc_contraction *sums = whole->sums;
  pc_dtype dtype = sums->dtypes[PC_LEFT];
  int64_t offsets[PC_LONGEST_SIDE];
  int columns = space->columns[PC_SUM].count;
  pc_side_offsets(&space->depth[PC_LEFT], offsets);
  gather_factor(whole, space, PC_RIGHT, at);
  pc_panel left = tile_panel(whole, space, PC_LEFT, space->factors[PC_LEFT]),
           tile = tile_panel(whole, space, PC_SUM, space->tile);
  char *right = space->factors[PC_RIGHT];
  for (int k = 0; k < space->depth[PC_LEFT].count; k++) {
    pc_gather_panel(&left, space->data[PC_LEFT] + offsets[k] * (int64_t)pc_dtype_size(dtype),
                    dtype);
    if (space->flushes)
      flush_factors(sums, PC_LEFT, left.data, tile_count(space));
    add_term(sums->algebra, &tile, space->is_by_columns, left.data, right);
    if (sums->rounds_each_term) {
      pc_convert(left.data, sums->accumulator, tile.data, PC_F64, tile_count(space));
      pc_convert(tile.data, PC_F64, left.data, sums->accumulator, tile_count(space));
    }
    for (int i = 0; i < MEASURES; i++) {
      if (!is_wanted(sums->rule, i))
        continue;
      pc_panel measured = tile_panel(whole, space, PC_SUM, space->measures[i]);
      remeasure(sums, PC_LEFT, i, left.data, tile_count(space));
      remeasure(sums, PC_RIGHT, i, (double *)right, columns);
      add_term(PC_DOUBLES, &measured, space->is_by_columns, left.data, right);
    }
    right += (size_t)columns * pc_dtype_size(whole->dtype);
  }
}

static void start_tile(const pc_contraction_plan *whole, workspace *space) {
  const pc_contraction *sums = whole->sums;
  size_t bytes = (size_t)tile_count(space) * pc_dtype_size(whole->dtype);
  pc_panel start = tile_panel(whole, space, PC_START, space->tile);
  if (!sums->starts_at_zero)
    pc_gather_panel(&start, space->data[PC_START], sums->dtypes[PC_START]);
  else if (sums->rule || !whole->uses_blis)
    memset(space->tile, 0, bytes);
  if (sums->rule) {
    memcpy(space->starts, space->tile, bytes);
    for (int i = 0; i < MEASURES; i++)
      memset(space->measures[i], 0, bytes);
  }
}

static void push_tile(const pc_contraction_plan *whole, workspace *space) {
  const pc_contraction *sums = whole->sums;
  double *values = space->tile;
  pc_panel flags = tile_panel(whole, space, PC_SUM, space->flags);
  flags.dtype = PC_I1;
  uint8_t *first_flag = NULL;
  if (sums->flags) {
    first_flag = sums->flags + (space->data[PC_SUM] - (char *)sums->data[PC_SUM]) /
                                   (int64_t)pc_dtype_size(sums->dtypes[PC_SUM]);
    pc_gather_panel(&flags, first_flag, PC_I1);
  }
  for (int i = 0; i < tile_count(space); i++) {
    pc_scalar pushed = pc_push_sum(
        sums->rule, &(pc_sum_terms){values[i], space->starts[i], space->measures[SIZES][i],
                                    space->measures[SQUARES][i], space->measures[NORMAL_SIZES][i],
                                    sums->rule->flushes ? space->flushed[i] : values[i]});
    values[i] = pc_float_decode(sums->accumulator, pushed.bits);
    if (pushed.is_undefined)
      space->flags[i] = true;
  }
  if (first_flag)
    pc_scatter_panel(&flags, PC_I1, first_flag, PC_I1);
}

static void finish_tile(const pc_contraction_plan *whole, workspace *space) {
  const pc_contraction *sums = whole->sums;
  if (sums->rule)
    push_tile(whole, space);
  // Which of several NaNs comes out of a sum is up to the compiler.
  double *values = space->tile;
  for (int i = 0; sums->has_nonfinite && i < tile_count(space); i++)
    values[i] = isnan(values[i]) ? NAN : values[i];
  pc_panel panel = tile_panel(whole, space, PC_SUM, space->tile);
  if (!sums->differs)
    pc_scatter_panel(&panel, sums->accumulator, space->data[PC_SUM], sums->dtypes[PC_SUM]);
  else if (!pc_panel_matches(&panel, sums->accumulator, space->data[PC_SUM], sums->dtypes[PC_SUM]))
    atomic_store(sums->differs, true);
}

static void add_depth(const pc_contraction_plan *whole, workspace *space, int64_t *at) {
  start_tile(whole, space);
  for (at[PC_DEPTH] = 0; at[PC_DEPTH] < whole->blocks[PC_DEPTH]; at[PC_DEPTH]++) {
    for (int operand = 0; operand < PC_START; operand++)
      list_block(whole, PC_DEPTH, operand, at[PC_DEPTH], &space->depth[operand]);
    (whole->uses_blis ? add_by_blis : add_by_terms)(whole, space, at);
  }
}

static void make_tile(const pc_contraction_plan *whole, workspace *space, int64_t task) {
  const pc_contraction *sums = whole->sums;
  int64_t at[PC_ROLES];
  pc_position_at(task, whole->blocks, PC_DEPTH, at);
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++) {
    if (operand == PC_START && sums->starts_at_zero)
      continue;
    space->data[operand] = (char *)sums->data[operand] +
                           pc_axis_offset(&whole->axes[PC_BATCH], operand, at[PC_BATCH]) *
                               (int64_t)pc_dtype_size(sums->dtypes[operand]);
    list_block(whole, PC_ROWS, operand, at[PC_ROWS], &space->rows[operand]);
    list_block(whole, PC_COLUMNS, operand, at[PC_COLUMNS], &space->columns[operand]);
  }
  space->is_by_columns = pc_side_is_smoother(&space->rows[PC_SUM], &space->columns[PC_SUM]);
  space->flushes = sums->rule && sums->rule->flushes;
  if (space->flushes) {
    add_depth(whole, space, at);
    memcpy(space->flushed, space->tile, (size_t)tile_count(space) * sizeof(double));
    space->flushes = false;
  }
  add_depth(whole, space, at);
  finish_tile(whole, space);
}

static void make_tiles(const void *context, int64_t begin, int64_t end) {
  enum { ALIGNMENT = 64, PANELS = 6 + MEASURES };
  const pc_contraction_plan *whole = context;
  const int64_t *sizes = whole->sizes, tile = sizes[PC_ROWS] * sizes[PC_COLUMNS];
  const int64_t pushed = whole->sums->rule ? tile : 0;
  const int64_t counts[PANELS] = {whole->uses_blis ? sizes[PC_ROWS] * sizes[PC_DEPTH] : tile,
                                  sizes[PC_COLUMNS] * sizes[PC_DEPTH],
                                  tile,
                                  pushed,
                                  pushed,
                                  pushed,
                                  pushed,
                                  pushed,
                                  pushed};
  // BLIS reads a little past the ends of its operands, so there is a gap after each.
  size_t ends[PANELS + 1] = {sizeof(workspace)};
  for (int i = 0; i < PANELS; i++)
    ends[i + 1] = ends[i] + (size_t)counts[i] * pc_dtype_size(whole->dtype) + 2 * (size_t)ALIGNMENT;
  workspace *space = malloc(ends[PANELS]);
  if (!space) {
    atomic_store(whole->is_out_of_memory, true);
    return;
  }
  void *panels[PANELS];
  for (int i = 0; i < PANELS; i++)
    panels[i] = (char *)space + ends[i] + (-((uintptr_t)space + ends[i]) & (ALIGNMENT - 1));
  for (int operand = 0; operand < PC_START; operand++) {
    space->factors[operand] = panels[operand];
    space->held[operand] = -1;
  }
  space->tile = panels[2];
  space->starts = panels[3];
  space->flags = panels[4];
  space->flushed = panels[5];
  for (int i = 0; i < MEASURES; i++)
    space->measures[i] = panels[6 + i];
  const atomic_bool *differs = whole->sums->differs;
  for (int64_t task = begin; task < end && !(differs && atomic_load(differs)); task++)
    make_tile(whole, space, task);
  free(space);
}

pc_status pc_run_contraction(const pc_contraction *sums, pc_diag *diag) {
  pc_direct_plan direct;
  if (pc_plan_direct_conv(sums, &direct))
    return pc_run_direct_conv(&direct, diag);
  atomic_bool is_out_of_memory = false;
  pc_contraction_plan whole;
  pc_plan_contraction(sums, &whole);
  // BLIS aborts if it gets no memory for its packing buffers, which take up to 50 MiB.
  if (whole.uses_blis && !pc_has_address_room(56 << 20))
    return PC_OUT_OF_MEMORY(diag);
  whole.is_out_of_memory = &is_out_of_memory;
  const pc_axis *axes = whole.axes;
  int64_t rows = axes[PC_ROWS].count, columns = axes[PC_COLUMNS].count;
  int64_t cost = axes[PC_BATCH].count * axes[PC_DEPTH].count *
                 (whole.uses_blis ? rows * columns / 8 + 4 * (rows + columns) : 4 * rows * columns);
  pc_parallel_for(pc_shape_count(whole.blocks, PC_DEPTH), cost, make_tiles, &whole);
  return atomic_load(&is_out_of_memory) ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}
