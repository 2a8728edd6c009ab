// The last result dims form a row. Rows differ only in where they start in the source, so a row is
// cut into segments once, and rows that overhang the source in the same way share one list of runs.
#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/ops/gather.h"

enum { SHORTEST_ROW = 24, MAX_SEGMENTS = 128, MAX_RUNS = 3 * MAX_SEGMENTS, ROWS_TO_SHARE = 64 };
enum { REMEMBERED_LISTS = 64, REMEMBERED_RUNS = 4 * MAX_RUNS };

typedef struct walk {
  const pc_gather *gather;
  pc_run_consumer *consume;
  void *context;
  int first_row_dim;
  int64_t row_count, row_length;
  int moving_dim; // The last result dim that has more than one position; or -1.
  pc_digit moving_digit;
  pc_digit row_digit; // What moves from one row to the next.
} walk;

// Part of a row along which only the moving digit changes.
typedef struct segment {
  int64_t at, length;
  bool is_output_padding;
  int64_t start[PC_MAX_RANK]; // What the row's own dims add to the source coordinate.
} segment;

typedef struct run_list {
  int count;
  pc_span_run *runs;
} run_list;

// As many segments as fit, and the box of source coordinates that they span.
typedef struct piece {
  int count;
  segment segments[MAX_SEGMENTS];
  int64_t lowest[PC_MAX_RANK], highest[PC_MAX_RANK];
} piece;

// Adds what one result dim's position contributes. False in output padding.
static bool add_position(const pc_gather *gather, int dim, int64_t position, int64_t *coordinate) {
  const pc_gather_dim *axis = &gather->dims[dim];
  if (position < axis->begin || position >= axis->end)
    return false;
  int64_t index = axis->offset + position;
  for (int i = axis->digit_count - 1; i >= 0; i--) {
    const pc_digit *digit = &gather->digits[axis->first_digit + i];
    coordinate[digit->source_dim] += (i ? index % digit->size : index) * digit->step;
    index = i ? index / digit->size : 0;
  }
  return true;
}

// The last digit of a dim that has more than one value.
static pc_digit moving_digit_of(const pc_gather *gather, int dim) {
  pc_digit moving = {.size = 1};
  for (int i = 0; dim >= 0 && i < gather->dims[dim].digit_count; i++)
    if (gather->digits[gather->dims[dim].first_digit + i].size > 1)
      moving = gather->digits[gather->dims[dim].first_digit + i];
  return moving;
}

// For how many positions from `here` only that digit changes, or all is output padding.
static int64_t stretch(const pc_gather *gather, int dim, const pc_digit *digit, int64_t here) {
  const pc_gather_dim *axis = &gather->dims[dim];
  if (here < axis->begin || here >= axis->end)
    return (here < axis->begin ? axis->begin : gather->shape[dim]) - here;
  return pc_min(axis->end - here, digit->size - (axis->offset + here) % digit->size);
}

static void cut_segment(const walk *state, int64_t at, int64_t end, segment *part) {
  const pc_gather *gather = state->gather;
  int first = state->first_row_dim, moving = state->moving_dim;
  int64_t position[PC_MAX_RANK] = {0};
  pc_position_at(at, gather->shape + first, gather->rank - first, position + first);
  *part = (segment){.at = at, .length = 1};
  for (int d = first; d < gather->rank; d++)
    part->is_output_padding |= !add_position(gather, d, position[d], part->start);
  if (moving >= 0)
    part->length =
        pc_min(stretch(gather, moving, &state->moving_digit, position[moving]), end - at);
}

// Returns where the piece ends in the row.
static int64_t cut_piece(const walk *state, int64_t at, int64_t end, piece *cut) {
  const pc_digit *digit = &state->moving_digit;
  bool is_first = true;
  memset(cut->lowest, 0, sizeof cut->lowest);
  memset(cut->highest, 0, sizeof cut->highest);
  for (cut->count = 0; at < end && cut->count < MAX_SEGMENTS; cut->count++) {
    segment *part = &cut->segments[cut->count];
    cut_segment(state, at, end, part);
    at += part->length;
    if (part->is_output_padding)
      continue;
    for (int d = 0; d < state->gather->source.rank; d++) {
      int64_t last =
          part->start[d] + (d == digit->source_dim ? (part->length - 1) * digit->step : 0);
      cut->lowest[d] = is_first ? part->start[d] : pc_min(cut->lowest[d], part->start[d]);
      cut->highest[d] = is_first ? last : pc_max(cut->highest[d], last);
    }
    is_first = false;
  }
  return at;
}

static inline void add_run(run_list *list, pc_span_run run) {
  if (run.length == 0)
    return;
  if (list->count > 0) {
    pc_span_run *last = &list->runs[list->count - 1];
    if (last->is_padding == run.is_padding && last->step == run.step &&
        last->from + last->length * last->step == run.from) {
      last->length += run.length;
      return;
    }
  }
  list->runs[list->count++] = run;
}

static inline void add_padding(run_list *list, int64_t at, int64_t length) {
  add_run(list, (pc_span_run){at, length, .is_padding = true});
}

// Adds the padding before the source, the part inside it, and the padding after.
static void clip_segment(const walk *state, const segment *part, const int64_t *base,
                         run_list *list) {
  const pc_view *source = &state->gather->source;
  const pc_digit *digit = &state->moving_digit;
  int64_t begin = 0, end = part->is_output_padding ? 0 : part->length, from = 0;
  for (int d = 0; d < source->rank && begin < end; d++) {
    int64_t at = base[d] + part->start[d], extent = source->shape[d];
    if (d == digit->source_dim && digit->step > 0) {
      if (at + (end - 1) * digit->step >= extent)
        end = pc_max(pc_ceil_div(extent - at, digit->step), 0);
      if (at < 0)
        begin = pc_ceil_div(-at, digit->step);
      at += begin * digit->step;
    }
    if (at < 0 || at >= extent)
      end = 0;
    else
      from += at * source->strides[d];
  }
  if (begin >= end) {
    add_padding(list, part->at, part->length);
    return;
  }
  int64_t step = end - begin > 1 ? digit->step * source->strides[digit->source_dim] : 1;
  add_padding(list, part->at, begin);
  add_run(list, (pc_span_run){part->at + begin, end - begin, from, step, false});
  add_padding(list, part->at + end, part->length - end);
}

// Where a row starts in each source dim in which the piece overhangs, else INSIDE. Rows that agree
// in this have the same runs, shifted by the difference of their offsets in the other dims.
typedef struct overhang {
  int64_t start[PC_MAX_RANK];
} overhang;

#define INSIDE INT64_MIN

typedef struct remembered {
  overhang key;
  int64_t offset;
  run_list list;
} remembered;

typedef struct run_memory {
  uint64_t is_filled; // A bit for each list.
  remembered lists[REMEMBERED_LISTS];
  int used;
  pc_span_run runs[REMEMBERED_RUNS];
} run_memory;

// The row's runs, and how far to shift them in the source.
static const run_list *runs_of_row(const walk *state, const piece *cut, const int64_t *base,
                                   run_memory *memory, int64_t *shift) {
  const pc_view *source = &state->gather->source;
  overhang key = {0};
  int64_t offset = 0;
  uint64_t hash = 0;
  for (int d = 0; d < source->rank; d++) {
    int64_t corner = base[d] + cut->lowest[d];
    bool is_inside = corner >= 0 && base[d] + cut->highest[d] < source->shape[d];
    key.start[d] = is_inside ? INSIDE : base[d];
    offset += is_inside ? corner * source->strides[d] : 0;
    hash = 9 * hash + (is_inside ? 4 : (uint64_t)base[d]);
  }
  uint64_t slot = hash % REMEMBERED_LISTS;
  remembered *entry = &memory->lists[slot];
  if (!(memory->is_filled >> slot & 1) || memcmp(&entry->key, &key, sizeof key) != 0) {
    if (memory->used + 3 * cut->count > REMEMBERED_RUNS) {
      memory->is_filled = 0;
      memory->used = 0;
    }
    *entry = (remembered){key, offset, {0, memory->runs + memory->used}};
    for (int i = 0; i < cut->count; i++)
      clip_segment(state, &cut->segments[i], base, &entry->list);
    memory->used += entry->list.count;
    memory->is_filled |= (uint64_t)1 << slot;
  }
  *shift = offset - entry->offset;
  return &entry->list;
}

// Where a row starts. Entry d holds the sum over the dims before d, so a step redoes little.
typedef struct row_cursor {
  int64_t position[PC_MAX_RANK];
  int64_t base[PC_MAX_RANK + 1][PC_MAX_RANK];
  bool is_output_padding[PC_MAX_RANK + 1];
} row_cursor;

static void update_cursor(const walk *state, row_cursor *cursor, int changed_dim) {
  for (int d = changed_dim; d < state->first_row_dim; d++) {
    memcpy(cursor->base[d + 1], cursor->base[d], sizeof cursor->base[d]);
    cursor->is_output_padding[d + 1] =
        cursor->is_output_padding[d] ||
        !add_position(state->gather, d, cursor->position[d], cursor->base[d + 1]);
  }
}

static void advance_cursor(const walk *state, row_cursor *cursor, int64_t rows) {
  int d = state->first_row_dim - 1;
  for (; d > 0 && cursor->position[d] + rows == state->gather->shape[d]; d--, rows = 1)
    cursor->position[d] = 0;
  if (d >= 0) {
    cursor->position[d] += rows;
    update_cursor(state, cursor, d);
  }
}

// How many rows, from the cursor's, overhang the source in the same way.
static int64_t count_alike_rows(const walk *state, const piece *cut, const row_cursor *cursor) {
  int outer = state->first_row_dim, d = state->row_digit.source_dim;
  if (outer == 0)
    return 1;
  int64_t most = stretch(state->gather, outer - 1, &state->row_digit, cursor->position[outer - 1]);
  if (cursor->is_output_padding[outer] || state->row_digit.step == 0)
    return most;
  int64_t room = state->gather->source.shape[d] - 1 - cursor->base[outer][d] - cut->highest[d];
  bool is_inside = room >= 0 && cursor->base[outer][d] + cut->lowest[d] >= 0;
  return is_inside ? pc_min(most, room / state->row_digit.step + 1) : 1;
}

static void walk_piece(const walk *state, const piece *cut, pc_span_run whole, int64_t row,
                       int64_t end_row) {
  const pc_gather *gather = state->gather;
  int outer = state->first_row_dim;
  row_cursor cursor;
  pc_position_at(row, gather->shape, outer, cursor.position);
  memcpy(cursor.base[0], gather->origin, sizeof gather->origin);
  cursor.is_output_padding[0] = false;
  update_cursor(state, &cursor, 0);

  run_list padding = {1, &whole};
  run_memory memory;
  memory.is_filled = 0;
  memory.used = 0;
  while (row < end_row) {
    pc_rows rows = {.row_count = pc_min(count_alike_rows(state, cut, &cursor), end_row - row),
                    .target = row * state->row_length,
                    .target_step = state->row_length};
    const run_list *list = &padding;
    if (!cursor.is_output_padding[outer]) {
      list = runs_of_row(state, cut, cursor.base[outer], &memory, &rows.source);
      if (rows.row_count > 1)
        rows.source_step =
            state->row_digit.step * gather->source.strides[state->row_digit.source_dim];
    }
    rows.runs = list->runs;
    rows.run_count = list->count;
    state->consume(state->context, &rows);
    row += rows.row_count;
    advance_cursor(state, &cursor, rows.row_count);
  }
}

static void walk_block(const walk *state, int64_t row, int64_t end_row, int64_t at, int64_t end) {
  piece cut;
  while (at < end) {
    int64_t stop = cut_piece(state, at, end, &cut);
    walk_piece(state, &cut, (pc_span_run){at, stop - at, .is_padding = true}, row, end_row);
    at = stop;
  }
}

static void walk_rows(const void *context, int64_t begin, int64_t end) {
  const walk *state = context;
  walk_block(state, begin, end, 0, state->row_length);
}

static void walk_columns(const void *context, int64_t begin, int64_t end) {
  const walk *state = context;
  walk_block(state, 0, state->row_count, begin, end);
}

void pc_gather_runs(const pc_gather *gather, pc_run_consumer *consume, void *context) {
  int64_t count = pc_shape_count(gather->shape, gather->rank);
  if (count == 0)
    return;
  walk state = {gather, consume, context, gather->rank, .row_length = 1, .moving_dim = -1};
  while (state.first_row_dim > 0 && state.row_length < SHORTEST_ROW) {
    int dim = --state.first_row_dim;
    state.row_length *= gather->shape[dim];
    if (state.moving_dim < 0 && gather->shape[dim] > 1)
      state.moving_dim = dim;
  }
  state.row_count = count / state.row_length;
  state.moving_digit = moving_digit_of(gather, state.moving_dim);
  state.row_digit = moving_digit_of(gather, state.first_row_dim - 1);

  int64_t bytes = count * (int64_t)pc_dtype_size(gather->source.dtype);
  if (state.row_count >= ROWS_TO_SHARE)
    pc_parallel_for(state.row_count, bytes, walk_rows, &state);
  else
    pc_parallel_for(state.row_length, bytes, walk_columns, &state);
}
