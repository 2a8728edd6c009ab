// Turns boxes into runs. The boxes of a nest interleave in the result, so a large one is walked in
// blocks that fit the cache, each of which gets its part of every box.
#include "interp/fast/gather/nest.h"

#include "interp/base/parallel.h"

enum { SHORT_RUN_BYTES = 64, FEW_ROWS = 8 };

// The box's loops, innermost first, without those of one turn and with adjacent ones joined.
// Returns how many, and sets where the runs start.
static inline int join_loops(const pc_nest *nest, const pc_box *box, pc_loop *loops,
                             pc_runs *runs) {
  int count = 0;
  pc_loop joining = {1, 0, 0};
  int64_t target = nest->target, source = nest->source, keep = box->is_padding ? 0 : -1;
  for (int i = nest->rank - 1; i >= 0; i--) {
    pc_range range = box->ranges[i];
    pc_loop loop = {range.end - range.begin, nest->loops[i].target_step,
                    nest->loops[i].source_step & keep};
    target += range.begin * loop.target_step;
    source = pc_wrapping_step(source, range.begin, loop.source_step);
    if (loop.count == 1)
      continue;
    if (loop.target_step == joining.count * joining.target_step &&
        loop.source_step == joining.count * joining.source_step) {
      joining.count *= loop.count;
      loops[count - 1].count = joining.count;
    } else {
      loops[count++] = joining = loop;
    }
  }
  runs->target = target;
  runs->source = source & keep;
  return count;
}

// Starting a row of short runs costs as much as several of them, so the longest loop gives the
// rows.
static void bring_longest_first(pc_loop *loops, int count) {
  for (int i = 1; i < count; i++) {
    if (loops[i].count > loops[0].count) {
      pc_loop longer = loops[i];
      loops[i] = loops[0];
      loops[0] = longer;
    }
  }
}

static void repeat_runs(const pc_nest *nest, const pc_loop *loops, int count, pc_runs *runs) {
  const pc_loop *loop = &loops[count - 1];
  for (int64_t i = 0, target = runs->target, source = runs->source; i < loop->count; i++) {
    runs->target = target + i * loop->target_step;
    runs->source = source + i * loop->source_step;
    if (count > 1)
      repeat_runs(nest, loops, count - 1, runs);
    else
      nest->consume(nest->context, runs);
  }
}

static void hand_over(const pc_nest *nest, const pc_box *box) {
  static const pc_loop once = {1, 0, 0};
  pc_loop joined[PC_MAX_DELINEARIZED], *loops = joined;
  pc_runs runs;
  runs.is_padding = box->is_padding;
  runs.length = 1;
  runs.step = !box->is_padding;
  int count = join_loops(nest, box, joined, &runs);
  if (count > 0 && loops->target_step == 1 &&
      (box->is_padding || loops->source_step == 1 || loops->source_step == 2)) {
    runs.length = loops->count;
    runs.step = loops->source_step;
    loops++, count--;
  }
  if (count > 1 && loops->count < FEW_ROWS && runs.length * nest->element_size <= SHORT_RUN_BYTES)
    bring_longest_first(loops, count);
  runs.rows = count > 0 ? loops[0] : once;
  runs.planes = count > 1 ? loops[1] : once;
  if (count > 2)
    repeat_runs(nest, loops + 2, count - 2, &runs);
  else
    nest->consume(nest->context, &runs);
}

static void hand_over_part(const pc_nest *nest, const pc_box *box, const int64_t *block) {
  int tiled = nest->tiled_loop;
  for (int i = tiled - 1; i >= 0; i--)
    if (block[i] < box->ranges[i].begin || block[i] >= box->ranges[i].end)
      return;
  pc_range turns = {pc_max(block[tiled] * nest->tile, box->ranges[tiled].begin),
                    pc_min((block[tiled] + 1) * nest->tile, box->ranges[tiled].end)};
  if (turns.begin >= turns.end)
    return;
  pc_box part;
  part.is_padding = box->is_padding;
  for (int i = 0; i < nest->rank; i++)
    part.ranges[i] = i < tiled ? (pc_range){block[i], block[i] + 1} : box->ranges[i];
  part.ranges[tiled] = turns;
  hand_over(nest, &part);
}

// The blocks that the waiting boxes span. A wide window has many boxes, each in few of the blocks.
typedef struct blocks {
  const pc_nest *nest;
  int64_t first[PC_MAX_DELINEARIZED], counts[PC_MAX_DELINEARIZED];
} blocks;

static void walk_blocks(const void *context, int64_t begin, int64_t end) {
  const blocks *span = context;
  const pc_nest *nest = span->nest;
  int rank = nest->tiled_loop + 1;
  int64_t position[PC_MAX_DELINEARIZED] = {0}, block[PC_MAX_DELINEARIZED] = {0};
  pc_position_at(begin, span->counts, rank, position);
  for (int64_t done = begin; done < end; done++, pc_next_position(position, span->counts, rank)) {
    for (int i = 0; i < rank; i++)
      block[i] = span->first[i] + position[i];
    for (int i = 0; i < nest->box_count; i++)
      hand_over_part(nest, &nest->boxes[i], block);
  }
}

void pc_nest_start(pc_nest *nest, pc_box *whole) {
  nest->tiled_loop = -1;
  nest->block_bytes = nest->element_size;
  nest->box_count = 0;
  for (int i = nest->rank - 1; i >= 0; i--) {
    int64_t count = nest->loops[i].count;
    whole->ranges[i] = (pc_range){0, count};
    if (nest->tiled_loop >= 0)
      continue;
    if (nest->block_bytes * count > PC_BLOCK_BYTES) {
      nest->tiled_loop = i;
      nest->tile = pc_ceil_div(count, pc_ceil_div(count, PC_BLOCK_BYTES / nest->block_bytes));
      count = nest->tile;
    }
    nest->block_bytes *= count;
  }
}

void pc_nest_add(pc_nest *nest, const pc_box *box) {
  if (nest->tiled_loop < 0) {
    hand_over(nest, box);
    return;
  }
  if (nest->box_count == PC_MAX_WAITING_BOXES)
    pc_nest_flush(nest);
  nest->boxes[nest->box_count++] = *box;
}

void pc_nest_flush(pc_nest *nest) {
  if (nest->box_count == 0)
    return;
  blocks span = {.nest = nest};
  for (int i = 0; i <= nest->tiled_loop; i++) {
    pc_range turns = nest->boxes[0].ranges[i];
    for (const pc_box *box = nest->boxes; box < nest->boxes + nest->box_count; box++)
      turns = (pc_range){pc_min(turns.begin, box->ranges[i].begin),
                         pc_max(turns.end, box->ranges[i].end)};
    int64_t tile = i == nest->tiled_loop ? nest->tile : 1;
    span.first[i] = turns.begin / tile;
    span.counts[i] = pc_ceil_div(turns.end, tile) - span.first[i];
  }
  int64_t count = pc_shape_count(span.counts, nest->tiled_loop + 1);
  pc_parallel_for(count, count * nest->block_bytes, walk_blocks, &span);
  nest->box_count = 0;
}
