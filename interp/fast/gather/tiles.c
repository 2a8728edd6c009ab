// Where runs are short, the same pattern of them recurs for every channel or row. One such tile is
// worked out as runs, and turned into shuffles that make whole vectors. The turns of the outer
// loops at which the pattern is another, near the source's edges, are peeled off as nests of their
// own.
#include "interp/base/parallel.h"
#include "interp/fast/gather/cutter.h"

#include <stdlib.h>

enum {
  LEAST_TILE_BYTES = 256,
  USUAL_TILE_BYTES = 1 << 10,
  MOST_TILE_BYTES = 16 << 10,
  MOST_WINDOWS = 2048
};
// Costs are about in cycles.
enum { COST_OF_A_RUN = 2, COST_OF_A_TABLE = 8000, COST_OF_AN_ENTRY = 16 };

// A tile is `turns` turns of loop `last`, and all of the loops inside it.
typedef struct tiling {
  int last;
  int64_t turns, elements;
  pc_range kept[PC_MAX_DELINEARIZED]; // The turns of the loops up to `last` that make tiles.
} tiling;

// ---- Choosing a tiling

// Keeps the turns at which the dim stays inside the source, if a loop up to `last` moves along it.
static void keep_inside(const pc_cutter *cut, int dim, tiling *tiles) {
  const pc_source_walk *reach = &cut->reaches[dim];
  const pc_loop *loops = cut->nest.loops;
  if (reach->loop_count == 0 || reach->loops[0] > tiles->last)
    return;
  int own = reach->loop_count == 2 && reach->loops[1] <= tiles->last &&
            loops[reach->loops[1]].count > loops[reach->loops[0]].count;
  int64_t width =
      reach->loop_count == 2 ? (loops[reach->loops[!own]].count - 1) * reach->steps[!own] : 0;
  int64_t room = cut->source->shape[dim] - width;
  tiles->kept[reach->loops[own]] = room > 0 ? pc_turns_inside(reach->start, reach->steps[own],
                                                              loops[reach->loops[own]].count, room)
                                            : (pc_range){0, 0};
}

// About `wanted`, and with few of `count` left over.
static int64_t choose_turns(int64_t count, int64_t wanted) {
  int64_t best = pc_min(wanted, count);
  for (int64_t turns = best; turns > wanted / 2 && count % best > 0; turns--)
    best = count % turns < count % best ? turns : best;
  return best;
}

// Returns how many elements the tiles hold.
static int64_t plan_tiling(const pc_cutter *cut, int last, int64_t inner, tiling *tiles) {
  const pc_nest *nest = &cut->nest;
  tiles->last = last;
  for (int i = 0; i <= last; i++)
    tiles->kept[i] = (pc_range){0, nest->loops[i].count};
  for (int dim = 0; dim < cut->source->rank; dim++)
    keep_inside(cut, dim, tiles);
  pc_range *own = &tiles->kept[last];
  if (own->begin >= own->end)
    return 0;
  int64_t wanted = nest->loops[last].target_step == inner
                       ? pc_ceil_div(USUAL_TILE_BYTES, inner * nest->element_size)
                       : 1;
  tiles->turns = choose_turns(own->end - own->begin, wanted);
  tiles->elements = tiles->turns * inner;
  if (tiles->elements * nest->element_size < LEAST_TILE_BYTES)
    return 0;
  own->end -= (own->end - own->begin) % tiles->turns;
  for (int i = 0; i <= last; i++)
    inner *= pc_max(tiles->kept[i].end - tiles->kept[i].begin, 0);
  return inner;
}

static bool meets_an_edge(const pc_cutter *cut, int loop) {
  int dim = cut->gather->indices[cut->loop_indices[loop]].source_dim;
  const pc_source_walk *reach = &cut->reaches[dim];
  int64_t last = reach->start;
  for (int i = 0; i < reach->loop_count; i++)
    last += (cut->nest.loops[reach->loops[i]].count - 1) * reach->steps[i];
  return reach->start < 0 || last >= cut->source->shape[dim];
}

static int64_t cost_of_run(const pc_cutter *cut, int64_t length, int64_t step) {
  int64_t size = cut->nest.element_size, bytes = length * size;
  return COST_OF_A_RUN + (bytes >= 16) + bytes / (step < 2 ? 64 : size == 4 ? 32 : 12);
}

// What shuffles would save on each element, if each had all that it could.
static double saving(const pc_cutter *cut) {
  const pc_loop *loops = cut->nest.loops;
  int i = cut->nest.rank - 1;
  int64_t step = loops[i].source_step == 2 ? 2 : 1, length = 1, edge = 0;
  for (; !edge && i >= 0 && loops[i].source_step == length * step && loops[i].target_step == length;
       i--) {
    length *= loops[i].count;
    edge = meets_an_edge(cut, i);
  }
  return (double)(cost_of_run(cut, length, step) + edge * COST_OF_A_RUN) / (double)length -
         (double)(cut->kernels->shuffle_cost * step * cut->nest.element_size) /
             cut->kernels->window_bytes;
}

// One without elements if none saves more than its table costs.
static tiling choose_tiling(const pc_cutter *cut) {
  tiling best = {0};
  const pc_nest *nest = &cut->nest;
  double each = saving(cut), best_gain = 0;
  int64_t inner = 1;
  for (int last = nest->rank - 1; last >= 0 && each > 0; last--) {
    tiling tiles = {0};
    double gain = (double)plan_tiling(cut, last, inner, &tiles) * each;
    gain -= COST_OF_A_TABLE + (double)tiles.elements * COST_OF_AN_ENTRY;
    if (gain > best_gain) {
      best_gain = gain;
      best = tiles;
    }
    if (nest->loops[last].target_step != inner ||
        (inner *= nest->loops[last].count) * nest->element_size > MOST_TILE_BYTES)
      break;
  }
  return best;
}

// ---- The first tile

typedef struct recording {
  const pc_cutter *cut;
  int32_t *offsets;
  int64_t target, cost;
} recording;

static void record_runs(void *context, const pc_runs *runs) {
  recording *tile = context;
  tile->cost +=
      runs->planes.count * runs->rows.count * cost_of_run(tile->cut, runs->length, runs->step);
  for (int64_t plane = 0; !runs->is_padding && plane < runs->planes.count; plane++) {
    for (int64_t row = 0; row < runs->rows.count; row++) {
      int32_t *offsets = tile->offsets + runs->target - tile->target +
                         plane * runs->planes.target_step + row * runs->rows.target_step;
      int64_t first =
          runs->source + plane * runs->planes.source_step + row * runs->rows.source_step;
      for (int64_t i = 0; i < runs->length; i++)
        offsets[i] = (int32_t)(first + i * runs->step);
    }
  }
}

// The tiles' own loops, and where the first tile starts.
typedef struct tile_nest {
  const pc_cutter *cut;
  pc_shuffles shuffles;
  int64_t target;
  int rank;
  int64_t counts[PC_MAX_DELINEARIZED];
  pc_loop loops[PC_MAX_DELINEARIZED];
} tile_nest;

// On a cutter of its own, since the caller's keeps its nest.
static bool make_table(const pc_cutter *whole, const tiling *tiles, tile_nest *made) {
  struct scratch {
    pc_cutter cut;
    int32_t offsets[];
  } *own = malloc(sizeof *own + (size_t)tiles->elements * sizeof(int32_t));
  if (!own)
    return false;
  pc_cutter *cut = &own->cut;
  memcpy(cut, whole, offsetof(pc_cutter, nest.boxes));
  for (int i = 0; i <= tiles->last; i++) {
    pc_range *values = &cut->index_values[whole->loop_indices[i]];
    values->begin += tiles->kept[i].begin;
    values->end = values->begin + (i == tiles->last ? tiles->turns : 1);
  }
  pc_set_up_nest(cut);
  int size = (int)cut->nest.element_size;
  made->target = cut->nest.target;
  recording tile = {cut, own->offsets, made->target, 0};
  memset(tile.offsets, -1, (size_t)tiles->elements * sizeof(int32_t));
  cut->nest.consume = record_runs;
  cut->nest.context = &tile;
  pc_cut_into_runs(cut);
  int most_windows = (int)pc_min(tile.cost * 3 / 4 / cut->kernels->shuffle_cost, MOST_WINDOWS);
  bool is_made = pc_make_shuffles(cut->kernels, tile.offsets, (int)tiles->elements, size,
                                  most_windows, &made->shuffles);
  free(own);
  return is_made;
}

// ---- All tiles

static void list_loops(const pc_nest *nest, const tiling *tiles, tile_nest *all) {
  all->rank = 0;
  for (int i = 0; i <= tiles->last; i++) {
    int64_t turns = i == tiles->last ? tiles->turns : 1;
    pc_loop loop = {(tiles->kept[i].end - tiles->kept[i].begin) / turns,
                    nest->loops[i].target_step * turns,
                    pc_wrapping_step(0, turns, nest->loops[i].source_step)};
    if (loop.count == 1 && (i < tiles->last || all->rank > 0))
      continue;
    const pc_loop *outer = all->rank > 0 ? &all->loops[all->rank - 1] : NULL;
    if (outer && outer->target_step == loop.count * loop.target_step &&
        outer->source_step == pc_wrapping_step(0, loop.count, loop.source_step))
      loop.count *= all->loops[--all->rank].count;
    all->counts[all->rank] = loop.count;
    all->loops[all->rank++] = loop;
  }
}

static void move_tiles(const void *context, int64_t begin, int64_t end) {
  const tile_nest *all = context;
  int last = all->rank - 1;
  int64_t position[PC_MAX_DELINEARIZED];
  pc_position_at(begin, all->counts, all->rank, position);
  while (begin < end) {
    pc_tile_row tiles = {&all->shuffles, all->target, 0, all->loops[last]};
    for (int i = 0; i <= last; i++) {
      tiles.target += position[i] * all->loops[i].target_step;
      tiles.source += position[i] * all->loops[i].source_step;
    }
    tiles.row.count = pc_min(all->counts[last] - position[last], end - begin);
    all->cut->kernels->move_tiles(all->cut->operands, &tiles);
    begin += tiles.row.count;
    position[last] = 0;
    pc_next_position(position, all->counts, last);
  }
}

static void move_the_rest(pc_cutter *cut, const tiling *tiles) {
  pc_range before[PC_MAX_DELINEARIZED];
  int indices[PC_MAX_DELINEARIZED];
  memcpy(before, cut->index_values, sizeof before);
  memcpy(indices, cut->loop_indices, sizeof indices);
  for (int i = 0; i <= tiles->last; i++) {
    pc_range *values = &cut->index_values[indices[i]], all = *values;
    pc_range kept = {all.begin + tiles->kept[i].begin, all.begin + tiles->kept[i].end};
    const pc_range sides[] = {{all.begin, kept.begin}, {kept.end, all.end}};
    for (int side = 0; side < 2; side++) {
      *values = sides[side];
      if (values->begin < values->end)
        pc_move_nest(cut);
    }
    *values = kept;
  }
  memcpy(cut->index_values, before, sizeof before);
}

bool pc_try_tiles(pc_cutter *cut) {
  int64_t elements = 1;
  for (int i = 0; i < cut->nest.rank; i++)
    elements *= cut->nest.loops[i].count;
  // A window may take in any element before the tile's last, by an offset of 32 bits.
  if (elements * COST_OF_A_RUN < COST_OF_A_TABLE || !pc_view_is_dense(cut->source) ||
      pc_view_count(cut->source) * cut->nest.element_size > INT32_MAX)
    return false;
  const tiling tiles = choose_tiling(cut);
  tile_nest all;
  if (tiles.elements == 0 || !make_table(cut, &tiles, &all))
    return false;
  all.cut = cut;
  list_loops(&cut->nest, &tiles, &all);
  int64_t count = pc_shape_count(all.counts, all.rank);
  pc_parallel_for(count, count * all.shuffles.bytes, move_tiles, &all);
  free(all.shuffles.picks);
  move_the_rest(cut, &tiles);
  return true;
}
