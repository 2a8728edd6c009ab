// Cuts a gather into boxes. Output padding comes off first. What is left is cut where a
// delinearized index wraps, which gives loop nests with a loop for each delinearized index; and
// each nest is cut where it leaves the source.
#include "interp/fast/gather_nest.h"

typedef struct cutter {
  const pc_gather *gather;
  const pc_view *source;
  int64_t result_strides[PC_MAX_RANK];
  pc_range index_values[PC_MAX_DELINEARIZED];

  // How the nest in hand moves along each source dim: from `start`, by up to two of its loops.
  struct reach {
    int64_t start, steps[2];
    int loop_count, loops[2];
  } reaches[PC_MAX_RANK];
  pc_box box;
  pc_nest nest;
} cutter;

// The turns of a loop at which `start + turn * step` lies in [0, extent). If none, begin == end.
static inline pc_range turns_inside(int64_t start, int64_t step, int64_t count, int64_t extent) {
  int64_t last = start + (count - 1) * step;
  if (last < 0 || start >= extent)
    return (pc_range){0, 0};
  if (step == 1)
    return (pc_range){pc_max(-start, 0), pc_min(extent - start, count)};
  return (pc_range){start < 0 ? pc_ceil_div(-start, step) : 0,
                    last < extent ? count : pc_ceil_div(extent - start, step)};
}

static void add_box(cutter *cut, bool is_padding) {
  cut->box.is_padding = is_padding;
  pc_nest_add(&cut->nest, &cut->box);
}

static void cut_at_edges(cutter *cut, int dim);

// Cuts the box by the inner of the dim's loops, whose first turn is at `start`.
static void cut_inner_loop(cutter *cut, int dim, int64_t start) {
  const struct reach *reach = &cut->reaches[dim];
  int inner = reach->loop_count - 1;
  pc_range *range = &cut->box.ranges[reach->loops[inner]], all = *range,
           inside = turns_inside(start, reach->steps[inner], all.end, cut->source->shape[dim]);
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
static void cut_outer_loop(cutter *cut, int dim) {
  const struct reach *reach = &cut->reaches[dim];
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
static void cut_at_edges(cutter *cut, int dim) {
  for (; dim < cut->source->rank; dim++) {
    const struct reach *reach = &cut->reaches[dim];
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

static void add_loop(cutter *cut, const pc_delinearized_index *part, pc_range values,
                     int64_t target_step) {
  struct reach *reach = &cut->reaches[part->source_dim];
  reach->start += values.begin * part->step;
  if (values.end - values.begin == 1)
    return;
  if (part->step > 0) {
    reach->steps[reach->loop_count] = part->step;
    reach->loops[reach->loop_count++] = cut->nest.rank;
  }
  cut->nest.loops[cut->nest.rank++] =
      (pc_loop){values.end - values.begin, target_step,
                pc_wrapping_step(0, part->step, cut->source->strides[part->source_dim])};
}

// The nest in which each delinearized index takes its `index_values`.
static void walk_nest(cutter *cut) {
  const pc_gather *gather = cut->gather;
  pc_nest *nest = &cut->nest;
  nest->rank = 0;
  nest->target = nest->source = 0;
  for (int d = 0; d < cut->source->rank; d++)
    cut->reaches[d] = (struct reach){.start = gather->origin[d]};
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
  pc_nest_start(nest, &cut->box);
  cut_at_edges(cut, 0);
  pc_nest_flush(nest);
}

// Gives the dim's delinearized indices the largest box of values that starts at `index` and has at
// most `most` indices. Returns how many it has.
static int64_t take_index_values(cutter *cut, const pc_gather_dim *axis, int64_t index,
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

static void cut_at_wraps(cutter *cut, int dim) {
  if (dim == cut->gather->rank) {
    walk_nest(cut);
    return;
  }
  const pc_gather_dim *axis = &cut->gather->dims[dim];
  for (int64_t position = axis->begin; position < axis->end;) {
    position += take_index_values(cut, axis, axis->offset + position, axis->end - position);
    cut_at_wraps(cut, dim + 1);
  }
}

// The positions `slab` of `dim`, within the unpadded part of the dims before it.
static void pad_slab(cutter *cut, int dim, pc_range slab) {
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

void pc_gather_runs(const pc_gather *gather, const pc_view *source, pc_run_consumer *consume,
                    void *context) {
  cutter cut; // Too large to clear for each small tile.
  cut.gather = gather;
  cut.source = source;
  cut.nest.consume = consume;
  cut.nest.context = context;
  cut.nest.element_size = (int64_t)pc_dtype_size(source->dtype);
  int64_t count = 1;
  for (int a = gather->rank - 1; a >= 0; count *= gather->shape[a--])
    cut.result_strides[a] = count;
  if (count == 0)
    return;

  for (int a = 0; a < gather->rank; a++) {
    const pc_gather_dim *axis = &gather->dims[a];
    pad_slab(&cut, a, (pc_range){0, axis->begin});
    pad_slab(&cut, a, (pc_range){pc_max(axis->begin, axis->end), gather->shape[a]});
    // With no element to read, nothing has bounded the delinearized indices; so no delinearized
    // index may be computed.
    if (axis->begin >= axis->end)
      return;
  }
  cut_at_wraps(&cut, 0);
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
