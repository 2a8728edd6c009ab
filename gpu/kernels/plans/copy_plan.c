#include "gpu/kernels/plans/copy_plan.h"

#define CACHE_LINE 128
// A direct tile wants this many columns, so that a warp stays within one row.
#define DIRECT_COLUMNS 32
#define DIRECT_ROWS_A_THREAD 8
#define MAX_TILE_ROWS 128
#define BANDS_A_TILE 4
#define BANDS_A_PERIODIC_TILE 2
// Fewer alike rows than this do not repay their own loop.
#define FEWEST_ALIKE_ROWS 4
#define STAGE_BYTES 16384
// A block's threads each want this many positions before the block grows by a warp.
#define POSITIONS_A_THREAD 64

gpu_space *gpu_begin_copy(gpu_plan *plan) {
  gpu_space *space = &plan->launches[plan->launch_count].parameters.copy.space;
  gpu_begin_space(space);
  return space;
}

// The size of the fewest equal tiles of at most `limit` that cover `count`; a multiple of `unit`
// if there are several.
static uint32_t even_tile(uint64_t count, uint64_t limit, uint32_t unit) {
  if (count <= limit)
    return (uint32_t)count;
  uint64_t tile = gpu_divide_up(count, gpu_divide_up(count, limit));
  return (uint32_t)GPU_MIN(gpu_divide_up(tile, unit) * unit, limit);
}

static void split_sides(gpu_copy *copy, int column_axes) {
  copy->columns = gpu_make_side(&copy->space, 0, column_axes);
  copy->rows = gpu_make_side(&copy->space, column_axes, copy->space.axis_count);
}

static uint32_t thread_limit(const gpu_copy *copy) {
  uint64_t warps = copy->rows.count * copy->columns.count / POSITIONS_A_THREAD / GPU_WARP;
  // Runs whose lanes are each tested for padding measure faster in smaller blocks.
  uint32_t most = copy->run.digit.guard != 0 ? GPU_MAX_THREADS / 2 : GPU_MAX_THREADS;
  return (uint32_t)GPU_MIN(GPU_MAX(warps, 1) * GPU_WARP, most);
}

// Seats the threads in groups of `abreast`, as many groups as fit and have work.
static void seat_threads(gpu_launch *launch, uint32_t abreast, uint64_t work) {
  gpu_copy *copy = &launch->parameters.copy;
  copy->abreast = gpu_make_divider(abreast);
  copy->ranks = (uint32_t)GPU_MIN(thread_limit(copy) / abreast, work);
  launch->threads =
      (uint32_t)gpu_divide_up((uint64_t)abreast * copy->ranks, GPU_STORE_TEAM) * GPU_STORE_TEAM;
}

// Replaces an axis by one that counts its chunks. `slack` lanes allow for chunks that start early.
static void cut_into_chunks(gpu_copy *copy, int a, uint32_t slack) {
  gpu_axis *axis = &copy->space.axes[a];
  gpu_digit *digit = gpu_low_digit(&copy->space, a);
  uint32_t lanes = GPU_CHUNK / copy->width;
  copy->run = (gpu_run){.length = (int64_t)axis->extent.value,
                        .live_begin = axis->live_begin,
                        .live_end = axis->live_end,
                        .digit = *digit,
                        .target = axis->target,
                        .extra = axis->extra};
  axis->extent.value = gpu_divide_up(axis->extent.value + slack, lanes);
  // Chunks that may have a live lane stay live.
  axis->live_begin /= lanes;
  axis->live_end = (int64_t)gpu_divide_up((uint64_t)axis->live_end + slack, lanes);
  axis->target *= lanes;
  axis->extra *= lanes;
  *digit = gpu_scale_step(*digit, lanes);
}

// Whether steps along an axis leave every padding test as it is, and move by multiples of
// `alignment`.
static bool makes_alike_rows(gpu_copy *copy, int a, uint64_t alignment) {
  const gpu_axis *axis = &copy->space.axes[a];
  const gpu_digit *digit = gpu_low_digit(&copy->space, a);
  return axis->digit_count == 1 && gpu_is_all_live(axis) && digit->guard == 0 &&
         digit->bound == GPU_NO_BOUND && (int64_t)digit->source >= 0 &&
         (digit->source | axis->target) % alignment == 0;
}

// Sizes the tile at up to `limit` rows. If some axis allows, they are alike, and the axis leads.
static void tile_rows(gpu_copy *copy, uint32_t limit, uint32_t unit, uint64_t alignment) {
  gpu_space *space = &copy->space;
  uint32_t best_rows = FEWEST_ALIKE_ROWS - 1;
  int first = copy->rows.axis_begin, best = -1;
  for (int a = first; a < space->axis_count && best_rows <= limit / 2; a++) {
    if (!makes_alike_rows(copy, a, alignment))
      continue;
    // A tile must not run on into the next axis.
    uint64_t extent = space->axes[a].extent.value;
    uint32_t rows = even_tile(extent, limit, unit);
    while (extent != copy->rows.count && extent % rows != 0)
      rows--;
    if (rows > best_rows) {
      best_rows = rows;
      best = a;
    }
  }
  copy->has_alike_rows = best >= 0;
  copy->rows.tile = best >= 0 ? best_rows : even_tile(copy->rows.count, limit, unit);
  if (best >= 0) {
    // Only a tile's worth leads, so that tiles which read the same source still run close together.
    if (gpu_split_axis(space, best, best_rows))
      best = space->axis_count - 1;
    copy->rows.axis_end = space->axis_count;
    gpu_move_axis(space, best, first);
    copy->row_step = (gpu_place){gpu_low_digit(space, first)->source, 0, space->axes[first].target,
                                 space->axes[first].extra};
  }
}

static void tile_direct(gpu_launch *launch) {
  gpu_copy *copy = &launch->parameters.copy;
  int axes = GPU_MIN(copy->space.axis_count, 1);
  while (axes + 1 < copy->space.axis_count &&
         gpu_make_side(&copy->space, 0, axes).count < DIRECT_COLUMNS)
    axes++;
  split_sides(copy, axes);
  uint32_t threads = thread_limit(copy);
  uint32_t widest =
      copy->rows.count < DIRECT_ROWS_A_THREAD ? threads : GPU_MAX(threads / 2, DIRECT_COLUMNS);
  copy->columns.tile = even_tile(copy->columns.count, widest, CACHE_LINE / GPU_CHUNK);
  seat_threads(launch, copy->columns.tile, copy->rows.count);
  // Testing each lane for padding takes more rows to repay.
  uint32_t rows = copy->ranks * DIRECT_ROWS_A_THREAD * (copy->run.digit.guard != 0 ? 2 : 1);
  rows = GPU_MIN(rows, MAX_TILE_ROWS);
  if (launch->kernel != GPU_ID_copy_elements)
    tile_rows(copy, rows, GPU_RUN_BATCH * copy->ranks, GPU_CHUNK);
  else
    copy->rows.tile = even_tile(copy->rows.count, rows, 1);
}

static uint64_t low_digit_values(gpu_space *space, int a) {
  const gpu_axis *axis = &space->axes[a];
  return axis->digit_count > 1 ? GPU_MIN(gpu_low_digit(space, a)->size.value, axis->extent.value)
                               : axis->extent.value;
}

// How many neighbouring positions along an axis read the same cache line, up to a warp's worth.
static uint64_t line_sharing(gpu_space *space, int a) {
  uint64_t step = gpu_low_digit(space, a)->source;
  uint64_t fitting = step == 0 ? GPU_WARP : GPU_MAX(CACHE_LINE / step, 1);
  return GPU_MIN(GPU_MIN(low_digit_values(space, a), fitting), GPU_WARP);
}

// The axis that is denser in the source than the target's own order is, or 0 if there is none.
static int find_crossing_axis(gpu_space *space, uint32_t width) {
  uint64_t run = 1;
  for (int a = 0; a < space->axis_count && gpu_low_digit(space, a)->source == run * width; a++)
    run *= low_digit_values(space, a);
  uint64_t best = GPU_MAX(run, line_sharing(space, 0));
  int crossing = 0;
  for (int a = 1; a < space->axis_count; a++) {
    if (gpu_low_digit(space, a)->source != 0 && line_sharing(space, a) > best) {
      best = line_sharing(space, a);
      crossing = a;
    }
  }
  return crossing;
}

// How many leading axes, of at most `limit`, make a dense stretch of the target that is long enough
// and, if enough rows are left, a whole number of cache lines.
static int count_dense_axes(const gpu_copy *copy, int limit) {
  const gpu_space *space = &copy->space;
  uint64_t count = 1;
  int axes = 0;
  for (; axes < limit && space->axes[axes].target == count * copy->width; axes++) {
    if (count >= GPU_MAX_THREADS &&
        (count * copy->width % CACHE_LINE == 0 ||
         gpu_make_side(space, axes + 1, space->axis_count).count < GPU_WARP))
      break;
    count *= space->axes[axes].extent.value;
  }
  return axes;
}

static bool is_source_run(gpu_copy *copy, int a) {
  return copy->space.axes[a].digit_count == 1 &&
         gpu_low_digit(&copy->space, a)->source == copy->width &&
         copy->space.axes[a].extent.value * copy->width >= GPU_CHUNK;
}

static uint32_t power_of_two_down(uint32_t value) { return 1U << (31 - __builtin_clz(value | 1)); }

// Bounds make the table larger, so the tile shrinks to leave it room.
static uint32_t longest_side(const gpu_copy *copy) {
  return copy->space.bound_count == 0 ? GPU_MAX_THREADS : GPU_MAX_THREADS / 4;
}

// Blocks go through all the columns before the next rows, which may be other taps of the same
// source. So that it is still cached then, the last column axis keeps only enough to fill whole
// tiles, and its other steps become the slowest rows.
static void shorten_columns(gpu_space *space, int column_axes) {
  int last = column_axes - 1;
  uint64_t inner = gpu_make_side(space, 0, last).count | GPU_MAX_THREADS;
  int64_t kept = GPU_MAX_THREADS >> __builtin_ctzll(inner);
  if (column_axes + 1 >= space->axis_count || space->axes[last].digit_count > 1 ||
      !gpu_split_axis(space, last, kept))
    return;
  gpu_move_axis(space, space->axis_count - 1, last);
  for (int a = column_axes + 1; a < space->axis_count; a++)
    gpu_move_axis(space, a, a - 1);
}

static void tile_staged(gpu_launch *launch, int column_axes) {
  gpu_copy *copy = &launch->parameters.copy;
  shorten_columns(&copy->space, column_axes);
  split_sides(copy, column_axes);
  uint32_t widest = GPU_MIN(thread_limit(copy), longest_side(copy));
  copy->columns.tile = even_tile(copy->columns.count, widest, GPU_WARP);
  copy->stage_pitch =
      (uint32_t)gpu_divide_up(copy->columns.tile, GPU_CHUNK / copy->width) * GPU_CHUNK;
  uint32_t band = power_of_two_down(STAGE_BYTES / copy->stage_pitch);
  tile_rows(copy, GPU_MIN(band * BANDS_A_TILE, longest_side(copy) / 2), GPU_MIN(band, GPU_WARP), 1);
  copy->stage_rows = GPU_MIN(band, copy->rows.tile);
  seat_threads(launch, copy->columns.tile, copy->stage_rows);
  copy->sweep_step = copy->ranks;
  copy->has_alike_sweeps = copy->has_alike_rows;
  copy->alike_step = copy->row_step.source * copy->ranks;
  launch->stage_bytes = copy->stage_rows * copy->stage_pitch;
}

// Whether an axis is made of aligned chunks of the source, each wholly read or wholly padding.
static bool is_chunks_of_source(gpu_copy *copy, int a, const void *source) {
  gpu_space *space = &copy->space;
  const gpu_axis *axis = &space->axes[a];
  uint64_t lengths = axis->extent.value | (uint64_t)(axis->live_begin | axis->live_end);
  uint64_t bytes = lengths * copy->width | ((uintptr_t)source + space->origin.source) |
                   gpu_other_source_steps(space, a);
  return is_source_run(copy, a) && gpu_low_digit(space, a)->guard == 0 && bytes % GPU_CHUNK == 0 &&
         copy->masking == GPU_UNMASKED && space->bound_count == 0;
}

// How far apart alike columns are, as a window's taps are from one channel to the next, or 0 if
// sweeping over those would not pay.
static uint32_t alike_column_period(gpu_copy *copy) {
  int last = copy->columns.axis_end - 1;
  uint64_t period = gpu_make_side(&copy->space, 0, last).count;
  bool pays = copy->gather == GPU_GATHER_ROWS && copy->width <= GPU_WIDEST_PERIODIC && period > 1 &&
              period * GPU_ALIKE_BATCH <= longest_side(copy) &&
              copy->columns.count >= period * GPU_ALIKE_BATCH;
  return pays && makes_alike_rows(copy, last, 1) ? (uint32_t)period : 0;
}

// The rows lead with the axis that is dense in the source.
static void tile_transposed(gpu_launch *launch, int column_axes, const void *source) {
  gpu_copy *copy = &launch->parameters.copy;
  uint32_t width = copy->width, lanes = 1;
  copy->gather = GPU_GATHER_ROWS;
  if (is_chunks_of_source(copy, column_axes, source)) {
    copy->gather = GPU_GATHER_ROW_RUNS;
    lanes = GPU_CHUNK / width;
    cut_into_chunks(copy, column_axes, 0);
  }
  split_sides(copy, column_axes);
  uint32_t columns = GPU_MIN(2 * CACHE_LINE / GPU_MAX(width, 2), longest_side(copy));
  copy->columns.tile = even_tile(copy->columns.count, columns, 2 * GPU_CHUNK / width);
  uint32_t band =
      power_of_two_down(STAGE_BYTES / (GPU_MAX(copy->columns.tile * width, 64) * lanes));
  uint32_t period = alike_column_period(copy);
  if (period != 0)
    copy->columns.tile = period * GPU_ALIKE_BATCH;
  // An odd number of words spreads a column of the stage over the banks.
  uint32_t word = GPU_MAX(width, 4);
  copy->stage_pitch = ((copy->columns.tile * width + word - 1) / word | 1) * word;

  band = GPU_MIN(band, power_of_two_down(GPU_MIN(thread_limit(copy), longest_side(copy))));
  copy->stage_rows = 1U << gpu_log2_up(GPU_MIN(copy->rows.count, band));
  uint32_t rows =
      GPU_MIN(band * (period != 0 ? BANDS_A_PERIODIC_TILE : BANDS_A_TILE), longest_side(copy));
  copy->rows.tile = (uint32_t)GPU_MIN(copy->rows.count, rows);
  seat_threads(launch, copy->stage_rows, copy->columns.tile);
  copy->sweep_step = copy->ranks;
  copy->has_alike_sweeps = period != 0;
  if (period != 0) {
    seat_threads(launch, copy->stage_rows, even_tile(period, copy->ranks, 1));
    copy->sweep_step = period;
    copy->alike_step = gpu_low_digit(&copy->space, column_axes - 1)->source;
  }
  launch->stage_bytes = copy->stage_rows * lanes * copy->stage_pitch;
}

// The most lanes by which a run along the first axis may start past a chunk boundary of the target.
static uint32_t worst_skew(const gpu_copy *copy, const void *target) {
  uint64_t steps = GPU_CHUNK | gpu_other_target_steps(&copy->space);
  uint64_t period = steps & (0 - steps);
  uint64_t phase = ((uintptr_t)target + copy->space.origin.target) % period;
  return (uint32_t)(GPU_CHUNK - period + phase) / copy->width;
}

static void choose_kernel(gpu_launch *launch, const void *source, const void *target) {
  gpu_copy *copy = &launch->parameters.copy;
  gpu_space *space = &copy->space;
  uint32_t width = copy->width;
  launch->kernel = GPU_ID_copy_elements;
  if (width == GPU_CHUNK || space->axis_count == 0 || space->axes[0].target != width) {
    tile_direct(launch);
    return;
  }

  int crossing = find_crossing_axis(space, width);
  // Transposing into short, ragged rows would store mostly edges; the target's order does better.
  uint64_t row_bytes = gpu_make_side(space, 0, crossing).count * width;
  if (row_bytes < CACHE_LINE && row_bytes % GPU_CHUNK != 0 &&
      space->axes[crossing].target == row_bytes)
    crossing = 0;
  // A mask that skips is read along the stage's rows, which must then be a single axis.
  int limit = crossing != 0 ? crossing : GPU_MAX(space->axis_count - 1, 1);
  int dense_axes = count_dense_axes(copy, copy->masking == GPU_MASK_SKIPS ? 1 : limit);
  uint32_t skew = worst_skew(copy, target);
  bool has_few_edges = skew == 0 || space->axes[0].extent.value * width >= 2 * (uint64_t)CACHE_LINE;
  if (is_source_run(copy, 0) && (has_few_edges || dense_axes == 1)) {
    launch->kernel = GPU_ID_copy_runs_1 + gpu_log2_up(width);
    cut_into_chunks(copy, 0, skew);
    tile_direct(launch);
  } else if (gpu_make_side(space, 0, dense_axes).count * width >= GPU_CHUNK) {
    launch->kernel = GPU_ID_copy_staged_1 + gpu_log2_up(width);
    if (crossing == 0) {
      tile_staged(launch, dense_axes);
    } else {
      gpu_move_axis(space, crossing, dense_axes);
      tile_transposed(launch, dense_axes, source);
    }
  } else {
    tile_direct(launch);
  }
}

pc_status gpu_end_copy(gpu_plan *plan, uint64_t pad_bits, gpu_masking masking, pc_diag *diag) {
  gpu_launch *launch = &plan->launches[plan->launch_count];
  gpu_copy *copy = &launch->parameters.copy;
  gpu_space *space = &copy->space;
  const pc_view *source = plan->tensors[GPU_SOURCE], *target = plan->tensors[GPU_TARGET];
  for (int a = 0; a < space->axis_count; a++)
    if (space->axes[a].extent.value == 0)
      return PC_OK;

  gpu_simplify_space(space);
  bool reads = !(space->origin.guard & GPU_GUARD_PADDED);
  copy->width = (uint32_t)pc_dtype_size(target->dtype);
  copy->pad = gpu_repeat_bits(pad_bits, copy->width);
  copy->masking = reads ? masking : GPU_UNMASKED;
  copy->dense_source_bytes = reads ? gpu_dense_bytes(source) : 0;
  copy->gather = GPU_GATHER_COLUMNS;
  copy->run = (gpu_run){0};
  copy->has_alike_rows = false;
  copy->row_step = gpu_nowhere();
  copy->stage_rows = copy->stage_pitch = launch->stage_bytes = 0;
  if (copy->masking == GPU_UNMASKED)
    copy->width = gpu_widen_elements(space, copy->width, source->data, target->data);
  choose_kernel(launch, source->data, target->data);
  gpu_finish_space(space);

  launch->table_slots = gpu_table_slots(space, copy->rows.tile + copy->columns.tile);
  copy->stage_offset = launch->table_slots * (uint32_t)sizeof(gpu_pair);
  copy->column_tiles = gpu_make_divider(gpu_divide_up(copy->columns.count, copy->columns.tile));
  copy->tile_count = copy->column_tiles.value * gpu_divide_up(copy->rows.count, copy->rows.tile);
  plan->launch_count++;
  return gpu_set_grid(launch, copy->tile_count, diag);
}
