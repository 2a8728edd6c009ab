// The loops are sorted into those of a batched matrix product. Blocks of the operands are gathered
// into panels of a fixed size, so a convolution's windows are never all in memory.
#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/ops/sums.h"

#include <blis.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BATCH, ROWS, COLUMNS, DEPTH, ROLES };
enum { BLOCK = 256, NARROWEST = 4, FEWEST_PRODUCTS = 1 << 11 };

// Some of the loops, counted as one.
typedef struct axis {
  int64_t count;
  int loop_count;
  pc_sum_loop loops[PC_MAX_MAP_SIZE];
} axis;

typedef struct product {
  const pc_sums *sums;
  axis axes[ROLES];
  int64_t blocks[ROLES];
  atomic_bool *is_out_of_memory;
} product;

// One block of an axis, as each operand's offsets.
typedef struct block {
  int count;
  int64_t offsets[PC_SUM_OPERANDS][BLOCK];
} block;

static product sort_loops(const pc_sums *sums) {
  product whole = {sums, {{.count = 1}, {.count = 1}, {.count = 1}, {.count = 1}}, {0}, NULL};
  for (const pc_sum_loop *loop = sums->loops; loop < sums->loops + sums->loop_count; loop++) {
    axis *role = &whole.axes[!loop->steps[PC_SUM]     ? DEPTH
                             : !loop->steps[PC_RIGHT] ? ROWS
                             : !loop->steps[PC_LEFT]  ? COLUMNS
                                                      : BATCH];
    role->count *= loop->count;
    // The smallest steps go last, so that a gather reads runs.
    int operand = role == &whole.axes[COLUMNS] ? PC_RIGHT : PC_LEFT, place = role->loop_count++;
    for (; place > 0 && role->loops[place - 1].steps[operand] < loop->steps[operand]; place--)
      role->loops[place] = role->loops[place - 1];
    role->loops[place] = *loop;
  }
  for (int role = 0; role < ROLES; role++)
    whole.blocks[role] =
        role == BATCH ? whole.axes[role].count : pc_ceil_div(whole.axes[role].count, BLOCK);
  return whole;
}

bool pc_sums_suit_blas(const pc_sums *sums) {
  product whole = sort_loops(sums);
  int64_t rows = whole.axes[ROWS].count, columns = whole.axes[COLUMNS].count;
  return pc_min(rows, columns) >= NARROWEST &&
         rows * columns * whole.axes[DEPTH].count >= FEWEST_PRODUCTS;
}

// Blocks are as even as they can be.
static void list_block(const product *whole, int role, int64_t index, block *part) {
  const axis *along = &whole->axes[role];
  int64_t size = pc_ceil_div(along->count, whole->blocks[role]), first = index * size;
  int64_t position[PC_MAX_MAP_SIZE] = {0}, at[PC_SUM_OPERANDS] = {0};
  part->count = (int)pc_clamp(along->count - first, 0, size);
  for (int i = along->loop_count - 1; i >= 0; first /= along->loops[i--].count) {
    position[i] = first % along->loops[i].count;
    for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
      at[operand] += position[i] * along->loops[i].steps[operand];
  }
  for (int n = 0; n < part->count; n++) {
    for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
      part->offsets[operand][n] = at[operand];
    bool carries = true;
    for (int i = along->loop_count - 1; i >= 0 && carries; i--) {
      carries = ++position[i] == along->loops[i].count;
      for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
        at[operand] += (carries ? 1 - position[i] : 1) * along->loops[i].steps[operand];
      position[i] *= !carries;
    }
  }
}

static bool is_closer(const block *a, const block *b, int operand) {
  return a->count > 1 &&
         (b->count < 2 || labs(a->offsets[operand][1] - a->offsets[operand][0]) <
                              labs(b->offsets[operand][1] - b->offsets[operand][0]));
}

typedef struct panel_steps {
  int down, across;
} panel_steps;

// Gathers the matrix `down` by `across`, in whichever order reads memory better.
static panel_steps gather(const double *data, int operand, const block *down, const block *across,
                          double *panel) {
  bool transposes = is_closer(down, across, operand);
  const block *outer = transposes ? across : down, *inner = transposes ? down : across;
  for (int i = 0; i < outer->count; i++) {
    const double *line = data + outer->offsets[operand][i];
    for (int j = 0; j < inner->count; j++)
      *panel++ = line[inner->offsets[operand][j]];
  }
  return transposes ? (panel_steps){1, inner->count} : (panel_steps){inner->count, 1};
}

static void add_to_sums(const double *panel, const block *rows, const block *columns,
                        double *sums) {
  const int64_t *row = rows->offsets[PC_SUM], *column = columns->offsets[PC_SUM];
  if (is_closer(rows, columns, PC_SUM)) {
    for (int j = 0; j < columns->count; j++)
      for (int i = 0; i < rows->count; i++)
        sums[row[i] + column[j]] += panel[i * columns->count + j];
    return;
  }
  for (int i = 0; i < rows->count; i++)
    for (int j = 0; j < columns->count; j++)
      sums[row[i] + column[j]] += *panel++;
}

static void multiply_blocks(const product *whole, int64_t task, double *const *panels) {
  block batch, rows, columns, depth;
  list_block(whole, COLUMNS, task % whole->blocks[COLUMNS], &columns);
  task /= whole->blocks[COLUMNS];
  list_block(whole, ROWS, task % whole->blocks[ROWS], &rows);
  list_block(whole, BATCH, task / whole->blocks[ROWS], &batch);
  double *data[PC_SUM_OPERANDS];
  for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
    data[operand] =
        (double *)whole->sums->data[operand] + (batch.count ? batch.offsets[operand][0] : 0);

  for (int64_t k = 0; k < whole->blocks[DEPTH]; k++) {
    list_block(whole, DEPTH, k, &depth);
    panel_steps left = gather(data[PC_LEFT], PC_LEFT, &rows, &depth, panels[PC_LEFT]);
    panel_steps right = gather(data[PC_RIGHT], PC_RIGHT, &depth, &columns, panels[PC_RIGHT]);
    bli_dgemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, rows.count, columns.count, depth.count,
              &(double){1}, panels[PC_LEFT], left.down, left.across, panels[PC_RIGHT], right.down,
              right.across, &(double){k > 0}, panels[PC_SUM], columns.count, 1);
  }
  add_to_sums(panels[PC_SUM], &rows, &columns, data[PC_SUM]);
}

static void run_tasks(const void *context, int64_t begin, int64_t end) {
  const product *whole = context;
  int64_t rows = pc_min(whole->axes[ROWS].count, BLOCK),
          columns = pc_min(whole->axes[COLUMNS].count, BLOCK);
  int64_t depth = pc_min(whole->axes[DEPTH].count, BLOCK);
  double *memory = calloc((size_t)((rows + columns) * depth + rows * columns), sizeof *memory);
  if (!memory) {
    atomic_store(whole->is_out_of_memory, true);
    return;
  }
  double *panels[] = {memory, memory + rows * depth, memory + (rows + columns) * depth};
  for (int64_t task = begin; task < end; task++)
    multiply_blocks(whole, task, panels);
  free(memory);
}

pc_status pc_sum_by_blas(const pc_sums *sums, pc_diag *diag) {
  atomic_bool is_out_of_memory = false;
  product whole = sort_loops(sums);
  whole.is_out_of_memory = &is_out_of_memory;
  int64_t products = 1;
  for (int role = 0; role < ROLES; role++)
    products *= whole.axes[role].count;
  pc_parallel_for(whole.blocks[BATCH] * whole.blocks[ROWS] * whole.blocks[COLUMNS], products / 8,
                  run_tasks, &whole);
  return atomic_load(&is_out_of_memory) ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}
