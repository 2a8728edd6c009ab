#include "interp/fast/contraction_plan.h"

#include "interp/fast/instruction_set.h"

enum { FEWEST_PRODUCTS = 256, PANEL_BYTES = 256 << 10, TERM_PANEL_BYTES = 8 << 10 };

int pc_role_of(const pc_contraction_loop *loop) {
  return !loop->steps[PC_SUM]     ? PC_DEPTH
         : !loop->steps[PC_RIGHT] ? PC_ROWS
         : !loop->steps[PC_LEFT]  ? PC_COLUMNS
                                  : PC_BATCH;
}

void pc_count_roles(const pc_contraction *sums, int64_t *counts) {
  for (int role = 0; role < PC_ROLES; role++)
    counts[role] = 1;
  for (int i = 0; i < sums->loop_count; i++)
    counts[pc_role_of(&sums->loops[i])] *= sums->loops[i].count;
}

static bool suits_matrix_kernel(const pc_contraction *sums) {
  int64_t counts[PC_ROLES];
  pc_count_roles(sums, counts);
  return sums->algebra <= PC_DOUBLES && !sums->rounds_each_term &&
         counts[PC_ROWS] * counts[PC_COLUMNS] * counts[PC_DEPTH] >= FEWEST_PRODUCTS &&
         (pc_min(counts[PC_ROWS], counts[PC_COLUMNS]) > 1 || counts[PC_BATCH] == 1 ||
          counts[PC_DEPTH] > 64);
}

// Into even blocks of at most about `most`, and of whole vectors if there are several.
static void cut(pc_contraction_plan *whole, int role, int64_t most) {
  int64_t count = whole->axes[role].count;
  most = pc_clamp(most, 1, PC_LONGEST_SIDE);
  int64_t size = count <= most ? count : pc_ceil_div(count, pc_ceil_div(count, most));
  whole->sizes[role] = size < count && size > 16 ? pc_ceil_div(size, 16) * 16 : size;
  whole->blocks[role] = pc_ceil_div(count, whole->sizes[role]);
}

static void cut_for_products(pc_contraction_plan *whole) {
  enum { SIDE = 256, TILES_WANTED = 4, MANY_TILES = 32, PRODUCTS_WORTH_A_TILE = 1 << 20 };
  int64_t *sizes = whole->sizes, room = PANEL_BYTES / (int64_t)pc_dtype_size(whole->factor_dtype);
  // A sum that is pushed has several tiles.
  cut(whole, PC_ROWS, whole->sums->rule ? SIDE / 2 : SIDE);
  cut(whole, PC_COLUMNS, whole->sums->rule ? SIDE / 2 : SIDE);
  // A deep sum with a small result still has to keep several threads busy.
  for (int64_t wanted = 2; wanted <= TILES_WANTED; wanted *= 2) {
    int longer = sizes[PC_ROWS] >= sizes[PC_COLUMNS] ? PC_ROWS : PC_COLUMNS;
    if (whole->blocks[PC_BATCH] * whole->blocks[PC_ROWS] * whole->blocks[PC_COLUMNS] < wanted &&
        sizes[longer] >= 16 * wanted &&
        sizes[PC_ROWS] * sizes[PC_COLUMNS] * whole->axes[PC_DEPTH].count >= PRODUCTS_WORTH_A_TILE)
      cut(whole, longer, pc_ceil_div(sizes[longer], 2));
  }
  // An odd number of a few tiles would leave a thread idle at the end.
  int64_t tiles = pc_shape_count(whole->blocks, PC_DEPTH);
  int longer = whole->axes[PC_ROWS].count >= whole->axes[PC_COLUMNS].count ? PC_ROWS : PC_COLUMNS;
  if (tiles > 1 && tiles < MANY_TILES && tiles % 2)
    cut(whole, longer, pc_ceil_div(whole->axes[longer].count, whole->blocks[longer] + 1));
  // With few products for each element, it matters more that a panel stays in the cache.
  room /= pc_min(sizes[PC_ROWS], sizes[PC_COLUMNS]) < 16 ? 2 : 1;
  cut(whole, PC_DEPTH, room / pc_max(sizes[PC_ROWS], sizes[PC_COLUMNS]));
}

static void cut_for_terms(pc_contraction_plan *whole) {
  int64_t room = TERM_PANEL_BYTES / (int64_t)pc_dtype_size(whole->dtype), steps[PC_ROLES];
  for (int role = PC_ROWS; role <= PC_COLUMNS; role++) {
    const pc_loop_group *axis = &whole->axes[role];
    steps[role] = axis->loop_count ? axis->loops[axis->loop_count - 1].steps[PC_SUM] : INT64_MAX;
  }
  int inner = steps[PC_ROWS] < steps[PC_COLUMNS] ? PC_ROWS : PC_COLUMNS;
  cut(whole, inner, PC_LONGEST_SIDE);
  cut(whole, PC_ROWS + PC_COLUMNS - inner, room / whole->sizes[inner]);
  cut(whole, PC_DEPTH, PANEL_BYTES / 8 / whole->sizes[PC_COLUMNS]);
}

void pc_plan_contraction(const pc_contraction *sums, pc_contraction_plan *whole) {
  whole->sums = sums;
  whole->dtype = sums->algebra == PC_FLOATS    ? PC_F32
                 : sums->algebra == PC_DOUBLES ? PC_F64
                                               : PC_I64;
  whole->factor_dtype = whole->dtype;
  whole->is_product = suits_matrix_kernel(sums);
  size_t bytes = pc_kernels_in_use()->narrowest_factor;
  bytes = sums->integer_bytes > bytes ? sums->integer_bytes : bytes;
  if (whole->is_product && sums->integer_bytes && bytes <= 2) {
    whole->dtype = PC_I32;
    whole->factor_dtype = bytes == 1 ? PC_I8 : PC_I16;
  }
  for (int role = 0; role < PC_ROLES; role++) {
    whole->axes[role].count = 1;
    whole->axes[role].loop_count = 0;
  }
  for (const pc_contraction_loop *loop = sums->loops; loop < sums->loops + sums->loop_count;
       loop++) {
    int role = pc_role_of(loop) == PC_BATCH && !whole->is_product ? PC_COLUMNS : pc_role_of(loop);
    pc_axis_add(&whole->axes[role], loop, role == PC_COLUMNS ? PC_RIGHT : PC_LEFT);
  }
  cut(whole, PC_BATCH, 1);
  (whole->is_product ? cut_for_products : cut_for_terms)(whole);
}
