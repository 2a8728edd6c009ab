// im2col with its input tile in shared memory: choosing the tile, and laying the input tile out.
#include "gpu/kernels/plans/im2col_plan.h"
#include "gpu/kernels/view.h"
#include "interp/base/diag.h"

#define BANKS 32
#define CACHE_LINE 128
#define SECTOR 32
#define MOST_TILE_ELEMENTS 65536U
#define MOST_TILE_BYTES 131072U
#define MOST_INPUT_BYTES 32768U
#define MOST_STAGE_BYTES 40960U // With the gaps between rows.
// A slice this long keeps a block of threads busy.
#define LONG_SLICE_CHUNKS 128U
// Up to this, no sum or product below overflows.
#define LARGEST_NUMBER (INT64_C(1) << 24)

// A dim of the input, and the coordinates that the op and one tile read.
typedef struct input_dim {
  uint64_t stride;
  int64_t extent, origin, reach, tile_reach;
  uint32_t pitch; // In the stage.
} input_dim;

typedef struct result_axis {
  int64_t extent, tile;
  uint64_t target;
  int dim; // A step moves this coordinate by `step`.
  int64_t step;
} result_axis;

typedef struct tiling {
  uint32_t width;
  int dim_count, axis_count;
  input_dim dims[PC_MAX_RANK];
  int order[PC_MAX_RANK]; // Of the dims, innermost first.
  result_axis axes[GPU_MAX_AXES];
  uint32_t tile_elements;
} tiling;

static bool is_small(int64_t number) { return number > -LARGEST_NUMBER && number < LARGEST_NUMBER; }

// False unless every axis moves one coordinate evenly and has no output padding.
static bool describe(const pc_im2col_desc *op, tiling *self) {
  gpu_space space;
  gpu_digit unit[PC_MAX_RANK];
  gpu_begin_space(&space);
  for (int d = 0; d < op->input.rank; d++)
    unit[d] = gpu_add_bound(&space, 0, op->input.shape[d], -op->input_pad_low[d]);
  gpu_add_im2col_axes(op, unit, &space);
  gpu_simplify_space(&space);
  if (space.origin.guard & GPU_GUARD_PADDED)
    return false;

  self->dim_count = op->input.rank;
  for (int d = 0; d < self->dim_count; d++) {
    self->dims[d] = (input_dim){gpu_byte_stride(&op->input, d),
                                op->input.shape[d],
                                (int64_t)space.bounds[d].origin,
                                1,
                                1,
                                0};
    if (!is_small(self->dims[d].extent) || !is_small(self->dims[d].origin))
      return false;
  }
  self->axis_count = space.axis_count;
  for (int a = 0; a < space.axis_count; a++) {
    const gpu_axis *axis = &space.axes[a];
    const gpu_digit *digit = gpu_low_digit(&space, a);
    int64_t extent = (int64_t)axis->extent.value, step = (int64_t)digit->coordinate;
    if (axis->digit_count > 1 || !gpu_is_all_live(axis) || digit->bound == GPU_NO_BOUND ||
        !is_small(extent) || step < 0 || !is_small(step))
      return false;
    self->axes[a] = (result_axis){extent, 1, axis->target, digit->bound, step};
    self->dims[digit->bound].reach += (extent - 1) * step;
  }
  return true;
}

// Dims along which nothing moves go last.
static void order_dims(tiling *self) {
  uint64_t keys[PC_MAX_RANK];
  for (int d = 0; d < self->dim_count; d++) {
    keys[d] = self->dims[d].reach > 1 ? self->dims[d].stride : UINT64_MAX;
    int slot = d;
    for (; slot > 0 && keys[self->order[slot - 1]] > keys[d]; slot--)
      self->order[slot] = self->order[slot - 1];
    self->order[slot] = d;
  }
}

// While the innermost dim is short and has no padding, as three channels are, it joins the next.
static void lengthen_rows(tiling *self) {
  while (self->dim_count > 1) {
    int inner = self->order[0], outer = self->order[1];
    input_dim *row = &self->dims[inner], *next = &self->dims[outer];
    if (row->stride != self->width || row->extent * self->width >= CACHE_LINE || row->origin < 0 ||
        row->origin + row->reach > row->extent ||
        next->stride != (uint64_t)row->extent * row->stride)
      return;
    for (result_axis *axis = self->axes; axis < self->axes + self->axis_count; axis++) {
      if (axis->dim == outer) {
        axis->dim = inner;
        axis->step *= row->extent;
      }
    }
    row->origin += next->origin * row->extent;
    row->reach += (next->reach - 1) * row->extent;
    row->extent *= next->extent;
    for (int i = 1; i + 1 < self->dim_count; i++)
      self->order[i] = self->order[i + 1];
    self->dim_count--;
  }
}

// Gives the tile the axes before `last` whole, and `count` steps of that one. Returns the input
// tile's elements, or some larger number than the stage holds.
static uint64_t set_tile(tiling *self, int last, int64_t count) {
  for (int i = 0; i < self->dim_count; i++)
    self->dims[self->order[i]].tile_reach = 1;
  self->tile_elements = 1;
  for (int a = 0; a < self->axis_count; a++) {
    result_axis *axis = &self->axes[a];
    axis->tile = a < last ? axis->extent : a == last ? count : 1;
    self->dims[axis->dim].tile_reach += (axis->tile - 1) * axis->step;
    self->tile_elements *= (uint32_t)axis->tile;
  }
  uint64_t elements = 1;
  for (int i = 0; i < self->dim_count && elements <= MOST_INPUT_BYTES; i++)
    elements *= GPU_MIN((uint64_t)self->dims[self->order[i]].tile_reach, MOST_INPUT_BYTES + 1);
  return elements;
}

static bool has_aligned_tiles(const tiling *self, const void *target) {
  uint64_t offsets = (uintptr_t)target | (uint64_t)self->tile_elements * self->width;
  for (const result_axis *axis = self->axes; axis < self->axes + self->axis_count; axis++)
    if (axis->tile < axis->extent)
      offsets |= axis->target * (uint64_t)axis->tile;
  return offsets % GPU_CHUNK == 0;
}

// Takes the largest tile that fits, divides the result evenly and is no smaller than its input
// tile. A small result is still cut into a few.
static bool choose_tile(tiling *self, const pc_view *target) {
  uint64_t total = gpu_footprint_of(target).span / self->width, before = 1, best_size = 0;
  uint64_t most = GPU_MIN(MOST_TILE_ELEMENTS, MOST_TILE_BYTES / self->width);
  int best_axis = 0;
  int64_t best_count = 0;
  for (int a = 0; a < GPU_MIN(self->axis_count, GPU_TILE_AXES) && before <= most &&
                  self->axes[a].target == before * self->width;
       before *= (uint64_t)self->axes[a++].extent) {
    for (int64_t count = 2; count <= self->axes[a].extent; count++) {
      uint64_t size = before * (uint64_t)count;
      if (size > most || (best_size != 0 && size > total / 2))
        break;
      if (self->axes[a].extent % count != 0)
        continue;
      uint64_t input = set_tile(self, a, count);
      if (input <= size && input * self->width <= MOST_INPUT_BYTES &&
          has_aligned_tiles(self, target->data)) {
        best_axis = a;
        best_count = count;
        best_size = size;
      }
    }
  }
  // A large result in tiny tiles would spend its time starting blocks.
  if (best_size == 0 || best_size * 64 < GPU_MIN(total, 8 * most))
    return false;
  set_tile(self, best_axis, best_count);
  return true;
}

// The shortest slice that is long enough and a whole number of `alignment` bytes, or 0.
static uint32_t find_slice_bytes(const tiling *self, uint32_t alignment) {
  uint32_t bytes = self->width;
  uint32_t wanted = GPU_MIN(LONG_SLICE_CHUNKS * GPU_CHUNK, self->tile_elements * self->width / 8);
  for (const result_axis *axis = self->axes; axis < self->axes + self->axis_count; axis++) {
    for (uint32_t count = 1; count <= axis->tile; count++)
      if (bytes * count >= wanted && bytes * count % alignment == 0 && axis->tile % count == 0)
        return bytes * count;
    bytes *= (uint32_t)axis->tile;
  }
  return 0;
}

// The widest load that is aligned in every tile, and wholly inside a row or wholly padding.
static uint32_t choose_unit(const tiling *self, const void *source) {
  const input_dim *row = &self->dims[self->order[0]];
  uint64_t offsets = (uintptr_t)source | (uint64_t)row->extent * self->width;
  for (int i = 1; i < self->dim_count; i++)
    if (self->dims[self->order[i]].extent > 1)
      offsets |= self->dims[self->order[i]].stride;
  for (const result_axis *axis = self->axes; axis < self->axes + self->axis_count; axis++)
    if (axis->dim == self->order[0] && axis->tile < axis->extent)
      offsets |= (uint64_t)(axis->tile * axis->step) * self->width;
  return row->stride != self->width ? self->width
         : offsets % GPU_CHUNK == 0 ? GPU_CHUNK
         : offsets % 4 == 0         ? 4
                                    : self->width;
}

// Widens the innermost dim to whole units, and returns the bytes that this adds before it.
static uint32_t round_rows_to_units(tiling *self, uint32_t unit) {
  input_dim *row = &self->dims[self->order[0]];
  int64_t lanes = unit / self->width, before = row->origin & (lanes - 1);
  int64_t growth = before + (-(before + row->tile_reach) & (lanes - 1));
  row->origin -= before;
  row->reach += growth;
  row->tile_reach += growth;
  return (uint32_t)before * self->width;
}

// Gives the input tile `gaps[i]` bytes after each step along its i-th dim, and returns its size.
static uint64_t lay_out(tiling *self, const uint32_t *gaps, gpu_rows *rows) {
  uint64_t bytes = self->width;
  for (int i = 0; i < self->dim_count; i++) {
    input_dim *dim = &self->dims[self->order[i]];
    dim->pitch = (uint32_t)bytes + gaps[i];
    bytes = dim->pitch * (uint64_t)dim->tile_reach;
  }
  for (int a = 0; a < GPU_TILE_AXES; a++) {
    const result_axis *axis = &self->axes[a];
    rows->axes[a] = (gpu_tile_axis){0};
    if (a >= self->axis_count || axis->tile == 1)
      continue;
    rows->axes[a].extent = (uint32_t)axis->tile;
    rows->axes[a].step = (uint32_t)axis->step * self->dims[axis->dim].pitch;
    if (a + 1 < self->axis_count && axis[1].tile > 1)
      rows->axes[a].magic = (uint32_t)gpu_divide_up(UINT64_C(1) << 32, (uint64_t)axis->tile);
  }
  return bytes;
}

// How many passes through the banks the first warps take to gather a chunk for each thread.
static uint32_t count_bank_passes(const gpu_rows *rows, uint32_t width) {
  uint32_t lanes = GPU_CHUNK / width, chunks = GPU_MIN(rows->slice_chunks, 4 * GPU_WARP), total = 0;
  for (uint32_t first = 0; first < chunks; first += GPU_WARP) {
    for (uint32_t lane = 0; lane < lanes; lane++) {
      uint32_t last_word[BANKS] = {0}, words[BANKS] = {0}, passes = 0;
      for (uint32_t chunk = first; chunk < GPU_MIN(first + GPU_WARP, chunks); chunk++) {
        uint32_t word = 1 + gpu_gathered_offset(rows, chunk * lanes + lane) / 4;
        words[word % BANKS] += word != last_word[word % BANKS];
        last_word[word % BANKS] = word;
        passes = GPU_MAX(passes, words[word % BANKS]);
      }
      total += passes;
    }
  }
  return total;
}

// Tries every gap for one dim after another, and returns the input tile's size.
static uint64_t spread_over_banks(tiling *self, gpu_rows *rows) {
  uint32_t gaps[PC_MAX_RANK] = {0};
  for (int i = 1; i < self->dim_count; i++) {
    uint32_t best_gap = 0, fewest = UINT32_MAX;
    for (; self->dims[self->order[i]].tile_reach > 1 && gaps[i] < BANKS * 4 &&
           lay_out(self, gaps, rows) <= MOST_STAGE_BYTES;
         gaps[i] += 4) {
      uint32_t passes = count_bank_passes(rows, self->width);
      best_gap = passes < fewest ? gaps[i] : best_gap;
      fewest = GPU_MIN(fewest, passes);
    }
    gaps[i] = best_gap;
  }
  return lay_out(self, gaps, rows);
}

// The space has the axes of a plane, and then those of the grid. The outermost dim counts planes.
static void describe_loads(const tiling *self, gpu_rows *rows) {
  gpu_space *space = &rows->space;
  gpu_digit unit[PC_MAX_RANK];
  gpu_begin_space(space);
  int outermost = 0;
  for (int i = 0; i < self->dim_count; i++) {
    const input_dim *dim = &self->dims[self->order[i]];
    unit[self->order[i]] = gpu_add_source_dim(space, dim->stride, dim->extent, dim->origin,
                                              -dim->origin, dim->origin + dim->reach - dim->extent);
    outermost = dim->tile_reach > 1 ? i : outermost;
  }
  for (int i = 0; i <= outermost; i++) {
    const input_dim *dim = &self->dims[self->order[i]];
    uint32_t lanes = i == 0 ? rows->unit / self->width : 1;
    gpu_digit step = gpu_scale_step(unit[self->order[i]], lanes);
    rows->plane_step = (gpu_place){step.source, step.guard, (uint64_t)dim->pitch * lanes, 0};
    rows->plane_count = (uint32_t)dim->tile_reach / lanes;
    if (i < outermost && rows->plane_count > 1)
      gpu_add_axis(space, rows->plane_count, rows->plane_step.target, step);
  }
  rows->plane = gpu_make_side(space, 0, space->axis_count);
  rows->plane_units = gpu_make_divider(rows->plane.count);
  for (const result_axis *axis = self->axes; axis < self->axes + self->axis_count; axis++) {
    if (axis->tile < axis->extent) {
      gpu_digit step = gpu_scale_step(unit[axis->dim], axis->tile * axis->step);
      gpu_add_axis(space, axis->extent / axis->tile, 0, step)->extra =
          axis->target * (uint64_t)axis->tile;
    }
  }
  rows->blocks = gpu_make_side(space, rows->plane.axis_end, space->axis_count);
  gpu_finish_space(space);
}

static bool has_room_for_axes(const tiling *self) {
  int count = self->dim_count - 1;
  for (int a = 0; a < self->axis_count; a++)
    count += self->axes[a].tile < self->axes[a].extent;
  return count <= GPU_MAX_AXES;
}

static bool plan_rows(const pc_im2col_desc *op, gpu_launch *launch) {
  tiling self = {.width = (uint32_t)pc_dtype_size(op->output.dtype)};
  if (self.width > 4 || !describe(op, &self))
    return false;
  order_dims(&self);
  lengthen_rows(&self);
  if (!choose_tile(&self, &op->output) || !has_room_for_axes(&self))
    return false;

  gpu_rows *rows = &launch->parameters.rows;
  uint32_t slice_bytes = find_slice_bytes(&self, SECTOR);
  rows->slice_chunks = (slice_bytes ? slice_bytes : find_slice_bytes(&self, GPU_CHUNK)) / GPU_CHUNK;
  rows->slice_count =
      (uint32_t)gpu_divide_up(self.tile_elements * self.width / GPU_CHUNK, rows->slice_chunks);
  rows->unit = choose_unit(&self, op->input.data);
  uint32_t margin = round_rows_to_units(&self, rows->unit);
  uint64_t stage_bytes = spread_over_banks(&self, rows);
  describe_loads(&self, rows);
  if (stage_bytes > MOST_STAGE_BYTES || rows->space.bound_count != 0)
    return false;

  uint64_t turns = gpu_divide_up(rows->slice_chunks, GPU_MAX_THREADS);
  launch->kernel = GPU_ID_im2col_rows_1 + gpu_log2_up(self.width);
  launch->threads = (uint32_t)gpu_divide_up(rows->slice_chunks, turns * GPU_WARP) * GPU_WARP;
  launch->table_slots = 0;
  rows->space.origin.target = (uint64_t)rows->slice_count * 4;
  launch->stage_bytes = (uint32_t)(rows->space.origin.target + stage_bytes);
  rows->first_element = (uint32_t)rows->space.origin.target + margin;
  rows->ranks = (uint32_t)GPU_MAX(launch->threads / rows->plane_units.value, 1);
  rows->pad = gpu_repeat_bits(op->pad_bits, self.width);
  return true;
}

pc_status gpu_plan_im2col_by_rows(const pc_im2col_desc *op, gpu_plan *plan, pc_diag *diag) {
  PC_TRY(gpu_plan_im2col(op, plan, diag));
  gpu_launch *usual = &plan->launches[0], launch;
  // The other kernels already move whole chunks on both sides.
  bool gathers = plan->launch_count == 1 && usual->kernel >= GPU_ID_copy_staged_1 &&
                 usual->parameters.copy.gather != GPU_GATHER_ROW_RUNS;
  if (!gathers || !plan_rows(op, &launch))
    return PC_OK;
  *usual = launch;
  return gpu_set_grid(usual, launch.parameters.rows.blocks.count, diag);
}
