// Cuts a gather into boxes. Output padding comes off first. What is left is cut where a
// delinearized index wraps, which gives loop nests with a loop for each delinearized index; and
// each nest is cut where it leaves the source.
#include "interp/fast/gather/cutter.h"

#include "interp/fast/instruction_set.h"

enum { BYTES_WORTH_PREFETCHING = 1 << 20, LARGER_THAN_CACHES = 24 << 20 };

static void add_box(pc_cutter *cut, bool is_padding) {
  cut->box.is_padding = is_padding;
  pc_nest_add(&cut->nest, &cut->box);
}

static void cut_at_edges(pc_cutter *cut, int dim);

// Cuts the box by the inner of the dim's loops, whose first turn is at `start`.
static void cut_inner_loop(pc_cutter *cut, int dim, int64_t start) {
  const pc_source_walk *reach = &cut->reaches[dim];
  int inner = reach->loop_count - 1;
  pc_range *range = &cut->box.ranges[reach->loops[inner]], all = *range,
           inside = pc_turns_inside(start, reach->steps[inner], all.end, cut->source->shape[dim]);
  // The source goes first, since it then walks the block's memory in order.
  if (inside.begin < inside.end) {
    *range = inside;
    cut_at_edges(cut, dim + 1);
  }
  if (inside.begin > 0) {
    *range = (pc_range){0, inside.begin};
    add_box(cut, true);
  }
  if (inside.end < all.end) {
    *range = (pc_range){inside.end, all.end};
    add_box(cut, true);
  }
  *range = all;
}

// Turns of the outer loop stay together while the inner one is wholly inside or wholly outside.
static void cut_outer_loop(pc_cutter *cut, int dim) {
  const pc_source_walk *reach = &cut->reaches[dim];
  pc_range *range = &cut->box.ranges[reach->loops[0]], all = *range;
  int64_t extent = cut->source->shape[dim], step = reach->steps[0];
  int64_t width = (cut->box.ranges[reach->loops[1]].end - 1) * reach->steps[1];
  for (int64_t turn = 0; turn < all.end; turn = range->end) {
    int64_t first = reach->start + turn * step, last = first + width, alike = 1;
    if (first >= extent)
      alike = all.end;
    else if (last < 0)
      alike = pc_ceil_div(-last, step);
    else if (first >= 0 && last < extent)
      alike = pc_ceil_div(extent - last, step);
    *range = (pc_range){turn, pc_min(turn + alike, all.end)};
    cut_inner_loop(cut, dim, first);
  }
  *range = all;
}

// The box lies inside the source in the dims before `dim`.
static void cut_at_edges(pc_cutter *cut, int dim) {
  for (; dim < cut->source->rank; dim++) {
    const pc_source_walk *reach = &cut->reaches[dim];
    int64_t last = reach->start;
    for (int i = 0; i < reach->loop_count; i++)
      last += (cut->nest.loops[reach->loops[i]].count - 1) * reach->steps[i];
    if (reach->start >= 0 && last < cut->source->shape[dim])
      continue;
    if (reach->loop_count == 2)
      cut_outer_loop(cut, dim);
    else if (reach->loop_count == 1)
      cut_inner_loop(cut, dim, reach->start);
    else
      add_box(cut, true);
    return;
  }
  add_box(cut, false);
}

static void add_loop(pc_cutter *cut, const pc_delinearized_index *part, pc_range values,
                     int64_t target_step) {
  pc_source_walk *reach = &cut->reaches[part->source_dim];
  reach->start += values.begin * part->step;
  if (values.end - values.begin == 1)
    return;
  if (part->step > 0) {
    reach->steps[reach->loop_count] = part->step;
    reach->loops[reach->loop_count++] = cut->nest.rank;
  }
  cut->loop_indices[cut->nest.rank] = (int)(part - cut->gather->indices);
  cut->nest.loops[cut->nest.rank++] =
      (pc_loop){values.end - values.begin, target_step,
                pc_wrapping_step(0, part->step, cut->source->strides[part->source_dim])};
}

void pc_set_up_nest(pc_cutter *cut) {
  const pc_gather *gather = cut->gather;
  pc_nest *nest = &cut->nest;
  nest->rank = 0;
  nest->target = nest->source = 0;
  for (int d = 0; d < cut->source->rank; d++)
    cut->reaches[d] = (pc_source_walk){.start = gather->origin[d]};
  for (int a = 0; a < gather->rank; a++) {
    int first = gather->dims[a].first_index, end = first + gather->dims[a].index_count;
    int64_t index = 0, places[PC_MAX_DELINEARIZED];
    for (int i = end - 1; i >= first; i--)
      places[i] = i == end - 1 ? 1 : places[i + 1] * gather->indices[i + 1].size;
    for (int i = first; i < end; i++) {
      index += cut->index_values[i].begin * places[i];
      add_loop(cut, &gather->indices[i], cut->index_values[i],
               pc_wrapping_step(0, places[i], cut->result_strides[a]));
    }
    nest->target += (index - gather->dims[a].offset) * cut->result_strides[a];
  }
  for (int d = 0; d < cut->source->rank; d++)
    nest->source = pc_wrapping_step(nest->source, cut->reaches[d].start, cut->source->strides[d]);
}

void pc_cut_into_runs(pc_cutter *cut) {
  pc_nest_start(&cut->nest, &cut->box);
  cut_at_edges(cut, 0);
  pc_nest_flush(&cut->nest);
}

void pc_move_nest(pc_cutter *cut) {
  pc_set_up_nest(cut);
  if (!pc_try_tiles(cut))
    pc_cut_into_runs(cut);
}

// Gives the dim's delinearized indices the largest box of values that starts at `index` and has at
// most `most` indices. Returns how many it has.
static int64_t take_index_values(pc_cutter *cut, const pc_gather_dim *axis, int64_t index,
                                 int64_t most) {
  int64_t taken = 1;
  bool is_growing = true;
  for (int i = axis->first_index + axis->index_count - 1; i >= axis->first_index; i--) {
    int64_t size = cut->gather->indices[i].size, value = 0, count = 1;
    if (index > 0) {
      value = index % size;
      index /= size;
    }
    if (is_growing)
      count = (size - value) * taken <= most ? size - value : most / taken;
    cut->index_values[i] = (pc_range){value, value + count};
    taken *= count;
    is_growing &= count == size;
  }
  return taken;
}

static void cut_at_wraps(pc_cutter *cut, int dim) {
  if (dim == cut->gather->rank) {
    pc_move_nest(cut);
    return;
  }
  const pc_gather_dim *axis = &cut->gather->dims[dim];
  for (int64_t position = axis->begin; position < axis->end;) {
    position += take_index_values(cut, axis, axis->offset + position, axis->end - position);
    cut_at_wraps(cut, dim + 1);
  }
}

// The positions `slab` of `dim`, within the unpadded part of the dims before it.
static void pad_slab(pc_cutter *cut, int dim, pc_range slab) {
  const pc_gather *gather = cut->gather;
  pc_nest *nest = &cut->nest;
  if (slab.begin == slab.end)
    return;
  nest->rank = gather->rank;
  nest->target = nest->source = 0;
  for (int a = 0; a < gather->rank; a++) {
    pc_range range = a < dim    ? (pc_range){gather->dims[a].begin, gather->dims[a].end}
                     : a == dim ? slab
                                : (pc_range){0, gather->shape[a]};
    nest->loops[a] = (pc_loop){range.end - range.begin, cut->result_strides[a], 0};
    nest->target += range.begin * cut->result_strides[a];
  }
  pc_nest_start(nest, &cut->box);
  add_box(cut, true);
  pc_nest_flush(nest);
}

static void cut_gather(pc_cutter *cut) {
  const pc_gather *gather = cut->gather;
  for (int a = 0; a < gather->rank; a++) {
    const pc_gather_dim *axis = &gather->dims[a];
    pad_slab(cut, a, (pc_range){0, axis->begin});
    pad_slab(cut, a, (pc_range){pc_max(axis->begin, axis->end), gather->shape[a]});
    // With no element to read, nothing has bounded the delinearized indices; so no delinearized
    // index may be computed.
    if (axis->begin >= axis->end)
      return;
  }
  cut_at_wraps(cut, 0);
}

// Returns whether a difference was found.
static bool move_all(const pc_gather *gather, const pc_view *target, const pc_view *source,
                     uint64_t padding, bool compares) {
  pc_cutter cut; // Too large to clear for each small tile.
  int64_t count = 1, size = (int64_t)pc_dtype_size(source->dtype);
  for (int a = gather->rank - 1; a >= 0; count *= gather->shape[a--])
    cut.result_strides[a] = count;
  if (count == 0)
    return false;
  pc_gather_operands data = {target->data, source->data, size, .compares = compares};
  data.prefetch_distance = count * size > BYTES_WORTH_PREFETCHING ? PC_BLOCK_BYTES : 0;
  // Where the source too is far larger than the caches, reading the result's lines in only to
  // overwrite them takes a third of the memory's bandwidth.
  data.streams = pc_min(count, pc_view_count(source)) * size > LARGER_THAN_CACHES;
  padding &= UINT64_MAX >> (64 - 8 * size);
  for (int64_t bytes = size; bytes < 8; bytes *= 2)
    padding |= padding << 8 * bytes;
  for (int i = 0; i < PC_COUNT_OF(data.padding); i++)
    data.padding[i] = padding;

  cut.gather = gather;
  cut.source = source;
  cut.kernels = pc_kernels_in_use();
  cut.nest.context = cut.operands = &data;
  cut.nest.consume = compares ? cut.kernels->compare_runs : cut.kernels->store_runs;
  cut.nest.element_size = size;
  cut_gather(&cut);
  return atomic_load(&data.differs);
}

void pc_gather_write(const pc_gather *gather, const pc_view *target, const pc_view *source,
                     uint64_t padding) {
  move_all(gather, target, source, padding, false);
}

bool pc_gather_matches(const pc_gather *gather, const pc_view *candidate, const pc_view *source,
                       uint64_t padding) {
  return !move_all(gather, candidate, source, padding, true);
}

pc_gather pc_gather_part(const pc_gather *gather, const int64_t *start, const int64_t *shape) {
  pc_gather part = *gather;
  for (int a = 0; a < part.rank; a++) {
    pc_gather_dim *axis = &part.dims[a];
    part.shape[a] = shape[a];
    axis->begin = pc_clamp(axis->begin - start[a], 0, shape[a]);
    axis->end = pc_clamp(axis->end - start[a], 0, shape[a]);
    axis->offset += start[a];
  }
  return part;
}
