// Follows a direct convolution's plan: tile by tile of the result, and for each, box by box along
// its depth.
#include "interp/fast/direct_conv.h"

#include "interp/base/parallel.h"
#include "interp/fast/convert.h"
#include "interp/fast/instruction_set.h"

#include <stdlib.h>

enum { SLACK_BYTES = 2 * PC_WIDEST_VECTOR };

typedef struct direct_job {
  const pc_direct_plan *plan;
  const char *packed;
  const pc_pad_desc *pad;       // If the left factor is padded as it is converted.
  int rank, order[PC_MAX_RANK]; // The loops that move the sum, as a tile has them.
  int64_t tile_blocks[PC_DIRECT_MOST_LOOPS], depth_blocks[PC_DIRECT_MOST_LOOPS];
  atomic_bool *is_out_of_memory;
} direct_job;

// One thread's memory, and the box that it is at.
typedef struct workspace {
  pc_direct_box box;
  void *spare[2]; // As large as a tile.
  int64_t first[PC_DIRECT_MOST_LOOPS], sizes[PC_DIRECT_MOST_LOOPS];
  int64_t tile_steps[PC_DIRECT_MOST_LOOPS], tile_count;
} workspace;

// Moves along the depth, or along the other loops. Returns whether the box has changed its shape.
static bool go_to_block(const pc_direct_plan *plan, workspace *space, const int64_t *block,
                        bool of_depth) {
  bool has_changed = false;
  for (int i = 0; i < plan->loop_count; i++) {
    const pc_direct_loop *loop = &plan->loops[i];
    if (of_depth != (loop->role == PC_DEPTH))
      continue;
    space->first[i] = block[i] * loop->size;
    int64_t size = pc_min(loop->size, loop->count - space->first[i]);
    has_changed |= size != space->sizes[i];
    space->sizes[i] = size;
  }
  return has_changed;
}

static char *box_in(const pc_direct_plan *plan, const workspace *space, int operand) {
  int64_t offset = 0;
  for (int i = 0; i < plan->loop_count; i++)
    offset += space->first[i] * plan->loops[i].steps[operand];
  return (char *)plan->sums.data[operand] +
         offset * (int64_t)pc_dtype_size(plan->sums.dtypes[operand]);
}

static pc_view tile_in(const direct_job *job, const workspace *space, int operand) {
  const pc_direct_plan *plan = job->plan;
  pc_view view = {
      .data = box_in(plan, space, operand), .dtype = plan->sums.dtypes[operand], .rank = job->rank};
  for (int d = 0; d < job->rank; d++) {
    view.shape[d] = space->sizes[job->order[d]];
    view.strides[d] = plan->loops[job->order[d]].steps[operand];
  }
  return view;
}

static pc_view dense_like(pc_view view, void *data) {
  view.data = data;
  pc_view_set_dense_strides(&view);
  return view;
}

static void start_tile(const direct_job *job, workspace *space) {
  const pc_direct_plan *plan = job->plan;
  int64_t count = space->tile_count;
  space->box.overwrites =
      plan->sums.starts_at_zero && pc_kernels_in_use()->has_masks && plan->lanes != PC_LANES_ADD_UP;
  if (space->box.overwrites)
    return;
  if (plan->sums.starts_at_zero) {
    memset(space->box.tile, 0, (size_t)count * pc_dtype_size(plan->dtype));
    return;
  }
  pc_view start = tile_in(job, space, PC_START), dense = dense_like(start, space->spare[0]);
  pc_view_copy(&dense, &start, NULL);
  pc_convert(space->box.tile, plan->dtype, dense.data, dense.dtype, count);
}

// `spare` has room for the view's elements.
static bool view_matches(pc_view view, const char *dense, void *spare) {
  enum { LONG_RUN = 64 };
  int64_t run = 1, size = (int64_t)pc_dtype_size(view.dtype), position[PC_MAX_RANK] = {0};
  int outer = view.rank;
  while (outer > 0 && (view.strides[outer - 1] == run || view.shape[outer - 1] == 1))
    run *= view.shape[--outer];
  if (run * size < LONG_RUN) {
    pc_view copy = dense_like(view, spare);
    pc_view_copy(&copy, &view, NULL);
    return memcmp(spare, dense, (size_t)(pc_view_count(&view) * size)) == 0;
  }
  do {
    if (memcmp((char *)view.data + pc_view_offset(&view, position) * size, dense,
               (size_t)(run * size)) != 0)
      return false;
    dense += run * size;
  } while (pc_next_position(position, view.shape, outer));
  return true;
}

static void finish_tile(const direct_job *job, const workspace *space) {
  const pc_contraction *sums = &job->plan->sums;
  pc_view target = tile_in(job, space, PC_SUM);
  int64_t count = space->tile_count;
  pc_view made = dense_like(target, pc_convert_via(space->spare[0], space->spare[1], target.dtype,
                                                   sums->accumulator, space->box.tile,
                                                   job->plan->dtype, count));
  if (!sums->differs)
    pc_view_copy(&target, &made, NULL);
  else if (!view_matches(target, made.data,
                         made.data == space->box.tile ? space->spare[0] : space->box.tile))
    atomic_store(sums->differs, true);
}

static void stage_runs(const direct_job *job, const workspace *space, int loop, char *target,
                       const char *source, int64_t length) {
  const pc_direct_plan *plan = job->plan;
  pc_dtype dtype = plan->sums.dtypes[PC_LEFT];
  if (loop == plan->first_near) {
    if (job->pad)
      pc_convert_padded(target, plan->dtype, job->pad, source, length);
    else
      pc_convert(target, plan->dtype, source, dtype, length);
    return;
  }
  int64_t target_step = plan->loops[loop].staged_step * (int64_t)pc_dtype_size(plan->dtype);
  int64_t source_step = plan->loops[loop].steps[PC_LEFT] * (int64_t)pc_dtype_size(dtype);
  for (int64_t i = 0; i < space->sizes[loop]; i++)
    stage_runs(job, space, loop + 1, target + i * target_step, source + i * source_step, length);
}

static void list_entries(const pc_direct_plan *plan, workspace *space, int role) {
  pc_direct_entry *entries = space->box.entries[role];
  entries[0] = (pc_direct_entry){0};
  int count = 1;
  for (int i = plan->loop_count - 1; i >= 0; i--) {
    const pc_direct_loop *loop = &plan->loops[i];
    if (loop->role != role)
      continue;
    int32_t unit = i == plan->lane_loop ? (int32_t)plan->lane_count : 1;
    const pc_direct_entry step = {
        unit * (int32_t)loop->staged_step, unit * (int32_t)loop->packed_step,
        unit * (int32_t)space->tile_steps[i], i == plan->lane_loop ? unit : 0};
    int inner = count;
    count *= (int)pc_ceil_div(space->sizes[i], unit);
    for (pc_direct_entry *from = entries, *to = from + inner; to < entries + count; from++, to++)
      *to = (pc_direct_entry){from->left + step.left, from->right + step.right,
                              from->tile + step.tile, from->lane + step.lane};
  }
  space->box.counts[role] = count;
}

static void lay_out_tile(const direct_job *job, workspace *space) {
  const pc_direct_plan *plan = job->plan;
  pc_direct_box *box = &space->box;
  space->tile_count = 1;
  for (int d = job->rank - 1; d >= 0; space->tile_count *= space->sizes[job->order[d--]])
    space->tile_steps[job->order[d]] = space->tile_count;
  for (int role = 0; role < PC_DEPTH; role++)
    list_entries(plan, space, role);
  box->lane_end = plan->lanes == PC_LANES_ADD_UP ? 1 : (int32_t)space->sizes[plan->lane_loop];
  for (int row = box->counts[PC_ROWS]; row % PC_DIRECT_ROWS; row++)
    box->entries[PC_ROWS][row] = (pc_direct_entry){.lane = box->lane_end};
}

static void add_box(const direct_job *job, workspace *space) {
  const pc_direct_plan *plan = job->plan;
  int64_t length = 1, packed = 0;
  for (int i = 0; i < plan->loop_count; i++) {
    length += i < plan->first_near ? 0 : (space->sizes[i] - 1) * plan->loops[i].staged_step;
    packed += space->first[i] * plan->loops[i].packed_step;
  }
  stage_runs(job, space, 0, space->box.left, box_in(plan, space, PC_LEFT), length);
  space->box.right = job->packed + (size_t)packed * pc_dtype_size(plan->dtype);
  pc_kernels_in_use()->add_direct_box(&space->box);
  space->box.overwrites = false;
}

static void make_tile(const direct_job *job, workspace *space, const int64_t *block) {
  const pc_direct_plan *plan = job->plan;
  int64_t depth[PC_DIRECT_MOST_LOOPS] = {0};
  if (go_to_block(plan, space, block, false))
    lay_out_tile(job, space);
  start_tile(job, space);
  do {
    if (go_to_block(plan, space, depth, true))
      list_entries(plan, space, PC_DEPTH);
    add_box(job, space);
  } while (pc_next_position(depth, job->depth_blocks, plan->loop_count));
  finish_tile(job, space);
}

// Returns the one allocation that holds all of it, or null.
static void *create_workspace(const direct_job *job, workspace *space) {
  const pc_direct_plan *plan = job->plan;
  enum { STAGED = PC_ROLES, TILE, PARTS = TILE + 3 };
  size_t counts[PC_ROLES] = {1, 1, 1, 1}, ends[PARTS + 1] = {0};
  for (int i = 0; i < plan->loop_count; i++)
    counts[plan->loops[i].role] *= (size_t)plan->loops[i].size;
  for (int part = 0; part < PARTS; part++) {
    size_t bytes = part < STAGED    ? (counts[part] + PC_DIRECT_ROWS) * sizeof(pc_direct_entry)
                   : part == STAGED ? (size_t)plan->staged_count * pc_dtype_size(plan->dtype)
                                    : counts[PC_BATCH] * counts[PC_ROWS] * counts[PC_COLUMNS] * 8;
    ends[part + 1] = ends[part] + (bytes / SLACK_BYTES + 2) * SLACK_BYTES;
  }
  char *memory = malloc(ends[PARTS] + SLACK_BYTES);
  if (!memory)
    return NULL;
  char *start = memory + -(uintptr_t)memory % SLACK_BYTES;
  *space = (workspace){
      {plan->dtype, plan->lanes, .left = start + ends[STAGED], .tile = start + ends[TILE]},
      .spare = {start + ends[TILE + 1], start + ends[TILE + 2]}};
  for (int role = 0; role < PC_ROLES; role++)
    space->box.entries[role] = (pc_direct_entry *)(start + ends[role]);
  memset(space->box.left, 0, ends[TILE + 1] - ends[STAGED]);
  // A sum may have no loops along its depth, or no others, whose first block would set these.
  go_to_block(plan, space, (int64_t[PC_DIRECT_MOST_LOOPS]){0}, false);
  go_to_block(plan, space, (int64_t[PC_DIRECT_MOST_LOOPS]){0}, true);
  lay_out_tile(job, space);
  list_entries(plan, space, PC_DEPTH);
  return memory;
}

static void make_tiles(const void *context, int64_t begin, int64_t end) {
  const direct_job *job = context;
  workspace space;
  void *memory = create_workspace(job, &space);
  if (!memory) {
    atomic_store(job->is_out_of_memory, true);
    return;
  }
  const atomic_bool *differs = job->plan->sums.differs;
  int64_t block[PC_DIRECT_MOST_LOOPS] = {0};
  pc_position_at(begin, job->tile_blocks, job->plan->loop_count, block);
  for (int64_t task = begin; task < end && !(differs && atomic_load(differs)); task++) {
    make_tile(job, &space, block);
    pc_next_position(block, job->tile_blocks, job->plan->loop_count);
  }
  free(memory);
}

// Returns the converted right factor, to be freed; or null.
static char *pack_right(const pc_direct_plan *plan) {
  pc_view source = {.data = plan->sums.data[PC_RIGHT], .dtype = plan->sums.dtypes[PC_RIGHT]};
  pc_view placed = source;
  for (const pc_direct_loop *loop = plan->loops; loop < plan->loops + plan->loop_count; loop++) {
    if (!loop->packed_step)
      continue;
    source.shape[source.rank] = placed.shape[placed.rank] = loop->count;
    source.strides[source.rank++] = loop->steps[PC_RIGHT];
    placed.strides[placed.rank++] = loop->packed_step;
  }
  size_t count = (size_t)plan->packed_count, bytes = count * sizeof(double);
  char *packed = calloc(2, bytes);
  if (!packed)
    return NULL;
  placed.data = packed + bytes;
  pc_view_copy(&placed, &source, NULL);
  pc_convert(packed, plan->dtype, placed.data, placed.dtype, plan->packed_count);
  return packed;
}

// A tile is in the sum's order, but lanes that are sums lie side by side.
static int64_t place_in_tile(const pc_direct_plan *plan, int loop) {
  return loop == plan->lane_loop ? 0 : labs(plan->loops[loop].steps[PC_SUM]);
}

pc_status pc_run_direct_conv(const pc_direct_plan *plan, pc_diag *diag) {
  atomic_bool is_out_of_memory = false;
  pc_pending_pad *pad = plan->sums.pads[PC_LEFT];
  int64_t run = 1;
  for (int i = plan->first_near; i < plan->loop_count; i++)
    run += (plan->loops[i].size - 1) * plan->loops[i].staged_step;
  if (pad && !pc_pad_suits_reading(pad, run))
    pc_finish_pad(pad);
  pc_finish_pad(plan->sums.pads[PC_RIGHT]);
  char *packed = pack_right(plan);
  if (!packed)
    return PC_OUT_OF_MEMORY(diag);
  direct_job job = {plan, packed, pad && pad->write ? &pad->desc : NULL,
                    .is_out_of_memory = &is_out_of_memory};
  int64_t products = 1;
  for (int i = 0; i < plan->loop_count; i++) {
    const pc_direct_loop *loop = &plan->loops[i];
    int64_t blocks = pc_ceil_div(loop->count, loop->size);
    products *= loop->count;
    job.depth_blocks[i] = loop->role == PC_DEPTH ? blocks : 1;
    job.tile_blocks[i] = loop->role == PC_DEPTH ? 1 : blocks;
    if (loop->role == PC_DEPTH)
      continue;
    int d = job.rank++;
    for (; d > 0 && place_in_tile(plan, job.order[d - 1]) < place_in_tile(plan, i); d--)
      job.order[d] = job.order[d - 1];
    job.order[d] = i;
  }
  pc_parallel_for(pc_shape_count(job.tile_blocks, plan->loop_count), 2 * products, make_tiles,
                  &job);
  free(packed);
  return atomic_load(&is_out_of_memory) ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}
