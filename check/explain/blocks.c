// With a class that can `locate`, an element's coordinate in the source is that of its row plus
// that of its column. So the columns are traced once, and then one element of each row.
#include "check/explain/blocks.h"

#include "interp/base/parallel.h"

#include <stdatomic.h>

enum { BLOCK = 64, SHORTEST_ROW = 8, LONGEST_ROW = 1 << 16, FEWEST_ROWS = 4 };

// Coordinates from `low` to `high`, both included.
typedef struct box {
  int64_t low[PC_MAX_RANK], high[PC_MAX_RANK];
} box;

typedef struct columns {
  bool are_located;
  box reach; // From the middle column.
  int64_t offsets[BLOCK];
} columns;

typedef struct walk {
  const pc_output *output;
  bool (*visit)(void *context, const pc_element_block *block);
  void *context;
  atomic_bool has_stopped;

  const pc_view *data; // Null if every element has to be traced.
  int64_t shift;       // From the offset of a coordinate of the root's source to that in `data`.
  box plain;           // The coordinates that are data.
  int64_t row_length, middle;
  columns *blocks;
} walk;

// Leaves in the box only what `node` takes from its source as it is. Its source starts at `start`.
static void keep_inside(const pc_node *node, const int64_t *start, box *plain) {
  for (int d = 0; d < node->source->type.rank; d++) {
    int64_t last = start[d] + node->source->type.shape[d] - 1;
    plain->low[d] = pc_max(plain->low[d], start[d] + ((node->narrowed & PC_LOW_SIDE(d)) != 0));
    plain->high[d] = pc_min(plain->high[d], last - ((node->narrowed & PC_HIGH_SIDE(d)) != 0));
  }
}

// The root may read its data through a pad.
static void find_data(walk *job) {
  static const int64_t zeros[PC_MAX_RANK];
  const pc_node *root = job->output->root;
  if (!root->class->locate || root->may_overflow)
    return;
  const pc_node *pad = root->source->class->only_pads ? root->source : NULL;
  const pc_node *data = pad ? pad->source : root->source;
  if (data->source || !data->held.view.data || pc_tensor_may_be_undefined(&data->held) ||
      (pad && pad->may_overflow))
    return;
  for (int d = 0; d < PC_MAX_RANK; d++)
    job->plain.high[d] = INT64_MAX;
  keep_inside(root, zeros, &job->plain);
  job->data = &data->held.view;
  if (pad) {
    keep_inside(pad, pad->low, &job->plain);
    job->shift = -pc_view_offset(job->data, pad->low);
  }
}

// False if the middle of the output has no coordinate.
static bool locate_columns(pc_arena *arena, walk *job) {
  const pc_node *root = job->output->root;
  int64_t position[PC_MAX_RANK] = {0}, middle[PC_MAX_RANK], at[PC_MAX_RANK];
  for (int d = 0; d < root->type.rank; d++)
    position[d] = root->type.shape[d] / 2;
  if (!root->class->locate(root, position, middle))
    return false;
  job->middle = job->row_length / 2;
  job->blocks = PC_NEW(arena, columns, pc_ceil_div(job->row_length, BLOCK));
  for (int64_t column = 0; column < job->row_length; column++) {
    columns *block = &job->blocks[column / BLOCK];
    bool is_first = column % BLOCK == 0;
    position[root->type.rank - 1] = column;
    block->are_located =
        (is_first || block->are_located) && root->class->locate(root, position, at);
    for (int d = 0; d < job->data->rank && block->are_located; d++) {
      int64_t distance = at[d] - middle[d];
      block->reach.low[d] = is_first ? distance : pc_min(block->reach.low[d], distance);
      block->reach.high[d] = is_first ? distance : pc_max(block->reach.high[d], distance);
      // Where this wraps, the block is not plain.
      block->offsets[column % BLOCK] =
          (int64_t)((uint64_t)block->offsets[column % BLOCK] +
                    (uint64_t)distance * (uint64_t)job->data->strides[d]);
    }
  }
  return true;
}

static bool is_plain(const walk *job, const int64_t *middle, const columns *block) {
  bool is_inside = block->are_located;
  for (int d = 0; d < job->data->rank && is_inside; d++)
    is_inside = middle[d] + block->reach.low[d] >= job->plain.low[d] &&
                middle[d] + block->reach.high[d] <= job->plain.high[d];
  return is_inside;
}

static void visit_rows(const void *context, int64_t begin, int64_t end) {
  walk *job = (walk *)context;
  const pc_node *root = job->output->root;
  for (int64_t row = begin; row < end && !job->has_stopped; row++) {
    pc_element_block block = {.first =
                                  pc_cursor_at(job->output, row * job->row_length + job->middle)};
    int64_t middle[PC_MAX_RANK];
    bool is_located = root->class->locate(root, block.first.position, middle);
    for (int64_t column = 0; column < job->row_length; column += BLOCK) {
      const columns *part = &job->blocks[column / BLOCK];
      block.first.index = row * job->row_length + column;
      block.first.position[root->type.rank - 1] = column;
      block.count = pc_min(BLOCK, job->row_length - column);
      block.data = is_located && is_plain(job, middle, part) ? job->data->data : NULL;
      block.start = block.data ? job->shift + pc_view_offset(job->data, middle) : 0;
      block.offsets = part->offsets;
      if (!job->visit(job->context, &block))
        job->has_stopped = true;
    }
  }
}

static void visit_unknown_blocks(const void *context, int64_t begin, int64_t end) {
  walk *job = (walk *)context;
  for (int64_t i = begin; i < end && !job->has_stopped; i++) {
    pc_element_block block = {pc_cursor_at(job->output, BLOCK * i),
                              .count = pc_min(BLOCK, job->output->count - BLOCK * i)};
    if (!job->visit(job->context, &block))
      job->has_stopped = true;
  }
}

bool pc_visit_blocks(pc_analysis *analysis, const pc_output *output,
                     bool (*visit)(void *context, const pc_element_block *block), void *context) {
  const pc_view *view = &output->expected->view;
  walk job = {output, visit, context, .row_length = view->rank ? view->shape[view->rank - 1] : 1};
  if (job.row_length >= SHORTEST_ROW && job.row_length <= LONGEST_ROW &&
      output->count / job.row_length >= FEWEST_ROWS)
    find_data(&job);
  if (job.data && locate_columns(&analysis->arena, &job))
    pc_parallel_for(output->count / job.row_length, 16 * output->count, visit_rows, &job);
  else
    pc_parallel_for(pc_ceil_div(output->count, BLOCK), 64 * output->count, visit_unknown_blocks,
                    &job);
  return !job.has_stopped;
}
