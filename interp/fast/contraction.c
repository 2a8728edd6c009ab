// A result is made tile by tile from panels of a fixed size, so a convolution's windows are never
// all in memory. The matrix kernel multiplies the panels; or, for sums that it cannot make or that
// are very small, a tile takes one term of all its sums at a time. A direct convolution goes its
// own way (direct_conv.h).
#include "interp/base/parallel.h"
#include "interp/fast/contraction_plan.h"
#include "interp/fast/convert.h"
#include "interp/fast/direct_conv.h"
#include "interp/fast/factor.h"
#include "interp/fast/groups.h"
#include "interp/fast/instruction_set.h"

#include <math.h>
#include <stdlib.h>

// One thread's memory.
typedef struct workspace {
  pc_side rows[PC_CONTRACTION_OPERANDS], columns[PC_CONTRACTION_OPERANDS], depth[PC_START];
  char *data[PC_CONTRACTION_OPERANDS]; // At the tile's batch.
  bool is_by_columns;                  // Whether the tile's lines are its columns.
  void *factors[PC_START], *tile;
  double *starts, *measures[PC_MEASURES]; // Tiles too, for pushing sums. The first is `tile`.
  double *flushed;
  bool flushes; // Whether factors are flushed as they are gathered.
  uint8_t *flags;
  int64_t held[PC_START]; // Which block of the operand each factor's panel holds, or -1.
  size_t packed_bytes[PC_START];
  int64_t listed_depth; // The block that `depth` has, or -1.
  pc_product product;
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
  return rule && pc_wants_measure(rule, measure);
}

// Turns an operand's factors into those of the next measure.
static void remeasure(const pc_contraction *sums, int operand, int measure, double *values,
                      int count) {
  double least = pc_smallest_normal(sums->rule->factors[operand].dtype);
  for (int i = 0; measure == PC_SIZES && i < count; i++)
    values[i] = fabs(values[i]);
  for (int i = 0; measure == PC_NORMAL_SIZES && i < count; i++)
    values[i] = values[i] < least ? 0 : values[i];
  for (int i = 0; measure == PC_SQUARES && i < count; i++)
    values[i] *= values[i];
}

static void flush_factors(const pc_contraction *sums, int operand, double *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] = pc_emulate(PC_SUBNORMALS_FLUSHED, sums->rule->factors[operand].dtype, values[i]);
}

static pc_factor_block factor_block(const pc_contraction_plan *whole, const workspace *space,
                                    int operand) {
  return (pc_factor_block){space->data[operand], whole->sums->dtypes[operand],
                           operand == PC_LEFT ? &space->rows[PC_LEFT] : &space->columns[PC_RIGHT],
                           &space->depth[operand]};
}

// About the cycles of a tile, if the kernel's lanes run along this operand's own side.
static double cost_with_lanes_in(const pc_contraction_plan *whole, const workspace *space,
                                 int operand) {
  const pc_factor_block strips = factor_block(whole, space, operand);
  const pc_factor_block lines = factor_block(whole, space, PC_LEFT + PC_RIGHT - operand);
  const pc_side *sums = operand == PC_LEFT ? &space->rows[PC_SUM] : &space->columns[PC_SUM];
  pc_dtype dtype = whole->factor_dtype;
  int64_t vectors =
      pc_ceil_div(sums->count * (int64_t)pc_word_size(dtype), pc_kernels_in_use()->vector_bytes);
  // One vector is too few to hide the latency of its sums.
  double term = (double)pc_ceil_div(lines.own->count, PC_LINES_AT_ONCE) * PC_LINES_AT_ONCE *
                (vectors > 1 ? 0.5 * (double)vectors : 0.7) / pc_terms_in_a_word(dtype);
  term += strips.own->count * pc_packing_cost(&strips, dtype, true) +
          lines.own->count * pc_packing_cost(&lines, dtype, false);
  return term * (double)whole->axes[PC_DEPTH].count + tile_count(space) * pc_cost_along(sums);
}

// Unless the last tile left the same block there. `at` has the index of the block on each axis.
static void gather_factor(const pc_contraction_plan *whole, workspace *space, int operand,
                          const int64_t *at) {
  int role = operand == PC_LEFT ? PC_ROWS : PC_COLUMNS;
  int64_t index =
      (at[PC_BATCH] * whole->blocks[role] + at[role]) * whole->blocks[PC_DEPTH] + at[PC_DEPTH];
  if (space->held[operand] == index && !whole->sums->rule)
    return;
  space->held[operand] = index;
  const pc_factor_block block = factor_block(whole, space, operand);
  void *memory = space->factors[operand];
  size_t *bytes = &space->packed_bytes[operand];
  if (!whole->is_product) {
    pc_gather_panel(&(pc_panel){memory, whole->dtype, block.depth, block.own}, block.data,
                    block.dtype);
    *bytes = (size_t)(block.own->count * block.depth->count) * pc_dtype_size(whole->dtype);
  } else if (space->is_by_columns == (operand == PC_LEFT)) {
    *bytes = pc_pack_strips(&block, memory, &space->product);
  } else {
    *bytes = pc_pack_lines(&block, memory, &space->product);
  }
  if (space->flushes)
    flush_factors(whole->sums, operand, memory, (int)(*bytes / sizeof(double)));
}

static void multiply(workspace *space, void *tile, bool adds) {
  space->product.tile = tile;
  space->product.adds = adds;
  pc_kernels_in_use()->multiply(&space->product);
}

static void add_product(const pc_contraction_plan *whole, workspace *space, const int64_t *at) {
  gather_factor(whole, space, PC_LEFT, at);
  gather_factor(whole, space, PC_RIGHT, at);
  multiply(space, space->tile, at[PC_DEPTH] > 0 || !whole->sums->starts_at_zero);
  for (int i = PC_SIZES; i < PC_MEASURES; i++) {
    if (!is_wanted(whole->sums->rule, i))
      continue;
    for (int operand = 0; operand < PC_START; operand++)
      remeasure(whole->sums, operand, i, space->factors[operand],
                (int)(space->packed_bytes[operand] / sizeof(double)));
    multiply(space, space->measures[i], true);
  }
}

// `right` has an element for each column.
static void add_term(pc_algebra algebra, const pc_panel *tile, bool is_by_columns, const void *left,
                     const void *right) {
  pc_kernels_in_use()->add_term(&(pc_tile_term){algebra, tile->data, tile->outer->count,
                                                tile->inner->count, left, right, is_by_columns});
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
    for (int i = PC_SIZES; i < PC_MEASURES; i++) {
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
  else if (sums->rule || !whole->is_product)
    memset(space->tile, 0, bytes);
  if (sums->rule) {
    memcpy(space->starts, space->tile, bytes);
    for (int i = PC_SIZES; i < PC_MEASURES; i++)
      if (is_wanted(sums->rule, i) && !sums->has_measures)
        memset(space->measures[i], 0, bytes);
  }
}

// The tile's first element in what is laid out as the sums are.
static int64_t place_of_tile(const pc_contraction *sums, const workspace *space) {
  return (space->data[PC_SUM] - (char *)sums->data[PC_SUM]) /
         (int64_t)pc_dtype_size(sums->dtypes[PC_SUM]);
}

static void exchange_measures(const pc_contraction_plan *whole, workspace *space) {
  const pc_contraction *sums = whole->sums;
  for (int i = 0; i < PC_MEASURES; i++) {
    if (!sums->measures[i])
      continue;
    pc_panel panel = tile_panel(whole, space, PC_SUM, space->measures[i]);
    double *kept = sums->measures[i] + place_of_tile(sums, space);
    if (sums->has_measures)
      pc_gather_panel(&panel, kept, PC_F64);
    else
      pc_scatter_panel(&panel, PC_F64, kept, PC_F64);
  }
}

static void push_tile(const pc_contraction_plan *whole, workspace *space) {
  const pc_contraction *sums = whole->sums;
  exchange_measures(whole, space);
  pc_panel flags = tile_panel(whole, space, PC_SUM, space->flags);
  flags.dtype = PC_I1;
  uint8_t *first_flag = sums->flags ? sums->flags + place_of_tile(sums, space) : NULL;
  if (first_flag)
    pc_gather_panel(&flags, first_flag, PC_I1);
  pc_push_sums(sums->rule, &(pc_many_sums){tile_count(space), space->measures, space->starts,
                                           space->flushed, space->flags});
  if (first_flag)
    pc_scatter_panel(&flags, PC_I1, first_flag, PC_I1);
}

static void finish_tile(const pc_contraction_plan *whole, workspace *space) {
  const pc_contraction *sums = whole->sums;
  if (sums->rule)
    push_tile(whole, space);
  // Which of several NaNs comes out of a sum is up to the compiler.
  double *values = space->tile;
  for (int i = 0, count = sums->has_nonfinite ? tile_count(space) : 0; i < count; i++)
    values[i] = isnan(values[i]) ? NAN : values[i];
  pc_panel panel = tile_panel(whole, space, PC_SUM, space->tile);
  if (!sums->differs)
    pc_scatter_panel(&panel, sums->accumulator, space->data[PC_SUM], sums->dtypes[PC_SUM]);
  else if (!pc_panel_matches(&panel, sums->accumulator, space->data[PC_SUM], sums->dtypes[PC_SUM]))
    atomic_store(sums->differs, true);
}

static void list_depth(const pc_contraction_plan *whole, workspace *space, int64_t block) {
  for (int operand = 0; operand < PC_START && space->listed_depth != block; operand++)
    list_block(whole, PC_DEPTH, operand, block, &space->depth[operand]);
  space->listed_depth = block;
}

// A sum's terms are added in one order either way, so this does not change its bits.
static void orient_tile(const pc_contraction_plan *whole, workspace *space) {
  list_depth(whole, space, 0);
  bool is_by_columns =
      whole->is_product
          ? cost_with_lanes_in(whole, space, PC_LEFT) < cost_with_lanes_in(whole, space, PC_RIGHT)
          : pc_side_is_smoother(&space->rows[PC_SUM], &space->columns[PC_SUM]);
  if (is_by_columns != space->is_by_columns)
    space->held[PC_LEFT] = space->held[PC_RIGHT] = -1;
  space->is_by_columns = is_by_columns;
}

static void add_depth(const pc_contraction_plan *whole, workspace *space, int64_t *at) {
  start_tile(whole, space);
  if (whole->sums->has_measures)
    return;
  for (at[PC_DEPTH] = 0; at[PC_DEPTH] < whole->blocks[PC_DEPTH]; at[PC_DEPTH]++) {
    list_depth(whole, space, at[PC_DEPTH]);
    (whole->is_product ? add_product : add_by_terms)(whole, space, at);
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
  orient_tile(whole, space);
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
  enum { ALIGNMENT = 64, PANELS = 5 + PC_MEASURES };
  const pc_contraction_plan *whole = context;
  const int64_t *sizes = whole->sizes, tile = sizes[PC_ROWS] * sizes[PC_COLUMNS];
  const int64_t pushed = whole->sums->rule ? tile : 0;
  // The kernel may read a little past the end of a factor, so there is a gap after each panel.
  size_t ends[PANELS + 1] = {sizeof(workspace)};
  for (int i = 0; i < PANELS; i++) {
    int64_t own = sizes[i == PC_LEFT ? PC_ROWS : PC_COLUMNS];
    int64_t count = i > 2 ? pushed : i == PC_RIGHT ? own * sizes[PC_DEPTH] : tile;
    ends[i + 1] = ends[i] + 2 * (size_t)ALIGNMENT +
                  (whole->is_product && i < PC_START
                       ? pc_factor_bytes(whole->factor_dtype, own, sizes[PC_DEPTH])
                       : (size_t)count * pc_dtype_size(whole->dtype));
  }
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
  space->is_by_columns = false;
  space->listed_depth = -1;
  space->product.strips.dtype = whole->factor_dtype;
  space->tile = panels[2];
  space->starts = panels[3];
  space->flags = panels[4];
  space->flushed = panels[5];
  for (int i = 0; i < PC_MEASURES; i++)
    space->measures[i] = i == PC_TOTALS ? space->tile : panels[5 + i];
  const atomic_bool *differs = whole->sums->differs;
  for (int64_t task = begin; task < end && !(differs && atomic_load(differs)); task++)
    make_tile(whole, space, task);
  free(space);
}

void pc_finish_pads(const pc_contraction *sums) {
  pc_finish_pad(sums->pads[PC_LEFT]);
  pc_finish_pad(sums->pads[PC_RIGHT]);
}

static pc_status run_by_tiles(const pc_contraction *sums, pc_diag *diag) {
  pc_finish_pads(sums);
  atomic_bool is_out_of_memory = false;
  pc_contraction_plan whole;
  pc_plan_contraction(sums, &whole);
  whole.is_out_of_memory = &is_out_of_memory;
  const pc_loop_group *axes = whole.axes;
  int64_t rows = axes[PC_ROWS].count, columns = axes[PC_COLUMNS].count;
  int64_t cost =
      axes[PC_BATCH].count * axes[PC_DEPTH].count *
      (whole.is_product ? rows * columns / 8 + 4 * (rows + columns) : 4 * rows * columns);
  pc_parallel_for(pc_shape_count(whole.blocks, PC_DEPTH), cost, make_tiles, &whole);
  return atomic_load(&is_out_of_memory) ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}

pc_status pc_run_contraction(const pc_contraction *sums, pc_diag *diag) {
  pc_contraction merged;
  PC_SCOPED pc_tensor filter = {0};
  PC_TRY(pc_merge_groups(sums, &merged, &filter, diag));
  if (filter.storage)
    return run_by_tiles(&merged, diag);
  pc_direct_plan direct;
  return pc_plan_direct_conv(sums, &direct) ? pc_run_direct_conv(&direct, diag)
                                            : run_by_tiles(sums, diag);
}
