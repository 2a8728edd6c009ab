// The products of one box of a direct convolution.
#include "interp/base/checked.h"
#include "interp/fast/kernels/vector.h"

// As many as there are registers for.
enum { ROWS = VECTOR_BYTES == 64 ? PC_DIRECT_ROWS : PC_DIRECT_ROWS / 2 };

// Or gcc loads it again for each use.
#if VECTOR_BYTES > 16
#define KEEP_IN_REGISTER(value) __asm__("" : "+v"(value))
#else
#define KEEP_IN_REGISTER(value) (void)(value)
#endif

#define PLACE(i, count) (i)

SPECIALIZED vector add(vector a, vector b, int64_t size) {
  return size == 8 ? (vector)((doubles)a + (doubles)b) : (vector)((floats)a + (floats)b);
}

SPECIALIZED vector load_left(const char *at, pc_direct_lanes lanes, int64_t size) {
  return lanes == PC_LANES_ALTERNATE ? even_lanes(load(at), load(at + VECTOR_BYTES), size)
                                     : load(at);
}

SPECIALIZED vector load_right(const char *at, pc_direct_lanes lanes, int64_t size) {
  return lanes >= PC_LANES_PAIR ? load(at) : broadcast(at, size);
}

// Lanes past the first `count` add +0, which changes nothing: no element of a tile is -0.
SPECIALIZED void add_lanes(char *at, vector sums, int32_t count, bool overwrites, int64_t size) {
  if (HAS_MASKS && overwrites) {
    store_part(at, sums, pc_clamp(count * size, 0, VECTOR_BYTES));
    return;
  }
  ints is_kept = (ints){EACH_FLOAT(PLACE)} < count * (int32_t)(size / 4);
  store(at, add(load(at), sums & (vector)is_kept, size));
}

// Each round adds neighbouring lanes, which leaves every row's sum half as many.
SPECIALIZED void add_totals(char *tile, vector *sums, const pc_direct_entry *rows, int32_t lane_end,
                            int64_t size) {
  const int lanes = VECTOR_BYTES / (int)size;
  UNROLLED (round, __builtin_ctz((unsigned)lanes)) {
    int count = ROWS >> round;
    UNROLLED (i, count > 1 ? count / 2 : 1) {
      vector a = sums[2 * (size_t)i], b = sums[2 * i + (count > 1)];
      sums[i] = add(even_lanes(a, b, size), odd_lanes(a, b, size), size);
    }
  }
  UNROLLED (row, ROWS) {
    if (rows[row].lane >= lane_end)
      return;
    if (size == 8)
      ((double *)tile)[rows[row].tile] += ((doubles)sums[row / lanes])[row % lanes];
    else
      ((float *)tile)[rows[row].tile] += ((floats)sums[row / lanes])[row % lanes];
  }
}

// The running sums have their own type; as `vector`s, gcc 12 spills them.
#define DEFINE_MULTIPLY(type)                                                                      \
  SPECIALIZED void multiply_##type(const pc_direct_box *box, const char **left,                    \
                                   const char **right, int column_count, pc_direct_lanes lanes,    \
                                   int64_t size, vector(*totals)[ROWS]) {                          \
    type sums[PC_DIRECT_COLUMNS][ROWS] = {0};                                                      \
    vector factors[PC_DIRECT_COLUMNS], value;                                                      \
    const pc_direct_entry *term = box->entries[PC_DEPTH], *end = term + box->counts[PC_DEPTH];     \
    do {                                                                                           \
      UNROLLED (column, column_count)                                                              \
        factors[column] = load_right(right[column] + term->right * size, lanes, size);             \
      UNROLLED (row, ROWS) {                                                                       \
        value = load_left(left[row] + term->left * size, lanes, size);                             \
        KEEP_IN_REGISTER(value);                                                                   \
        UNROLLED (column, column_count)                                                            \
          sums[column][row] = add_##type(sums[column][row], (type)value, (type)factors[column]);   \
      }                                                                                            \
    } while (++term < end);                                                                        \
    UNROLLED (column, column_count)                                                                \
      UNROLLED (row, ROWS)                                                                         \
        totals[column][row] = (vector)sums[column][row];                                           \
  }
DEFINE_MULTIPLY(doubles)
DEFINE_MULTIPLY(floats)

SPECIALIZED void add_block(const pc_direct_box *box, pc_direct_entry batch,
                           const pc_direct_entry *rows, const pc_direct_entry *columns,
                           int column_count, pc_direct_lanes lanes, int64_t size) {
  const char *left[ROWS], *right[PC_DIRECT_COLUMNS];
  vector sums[PC_DIRECT_COLUMNS][ROWS];
  UNROLLED (row, ROWS)
    left[row] = (const char *)box->left + (batch.left + rows[row].left) * size;
  UNROLLED (column, column_count)
    right[column] = (const char *)box->right + (batch.right + columns[column].right) * size;
  if (size == 8)
    multiply_doubles(box, left, right, column_count, lanes, size, sums);
  else
    multiply_floats(box, left, right, column_count, lanes, size, sums);
  UNROLLED (column, column_count) {
    char *tile = (char *)box->tile + (batch.tile + columns[column].tile) * size;
    if (lanes == PC_LANES_ADD_UP) {
      add_totals(tile, sums[column], rows, box->lane_end, size);
      continue;
    }
    UNROLLED (row, ROWS)
      add_lanes(tile + rows[row].tile * size, sums[column][row],
                box->lane_end - batch.lane - rows[row].lane, box->overwrites, size);
  }
}

SPECIALIZED void add_rows(const pc_direct_box *box, int batch, int row, pc_direct_lanes lanes,
                          int64_t size) {
  const pc_direct_entry *rows = box->entries[PC_ROWS] + row, *columns = box->entries[PC_COLUMNS];
  int left = box->counts[PC_COLUMNS];
  for (; left >= PC_DIRECT_COLUMNS; left -= PC_DIRECT_COLUMNS, columns += PC_DIRECT_COLUMNS)
    add_block(box, box->entries[PC_BATCH][batch], rows, columns, PC_DIRECT_COLUMNS, lanes, size);
  for (; left > 0; left--, columns++)
    add_block(box, box->entries[PC_BATCH][batch], rows, columns, 1, lanes, size);
}

// The inner loop is the one that goes on in memory.
SPECIALIZED void add_blocks(pc_direct_box box, pc_direct_lanes lanes, int64_t size) {
  const int batches = box.counts[PC_BATCH], blocks = (box.counts[PC_ROWS] + ROWS - 1) / ROWS;
  const bool is_by_batch = lanes == PC_LANES_PAIR;
  for (int outer = 0; outer < (is_by_batch ? blocks : batches); outer++)
    for (int inner = 0; inner < (is_by_batch ? batches : blocks); inner++)
      add_rows(&box, is_by_batch ? inner : outer, (is_by_batch ? outer : inner) * ROWS, lanes,
               size);
}

SPECIALIZED void add_blocks_of(const pc_direct_box *box, pc_direct_lanes lanes, int64_t size) {
  if (lanes == PC_LANES_SHARE)
    add_blocks(*box, PC_LANES_SHARE, size);
  else if (lanes == PC_LANES_ALTERNATE)
    add_blocks(*box, PC_LANES_ALTERNATE, size);
  else if (lanes == PC_LANES_PAIR)
    add_blocks(*box, PC_LANES_PAIR, size);
  else
    add_blocks(*box, PC_LANES_ADD_UP, size);
}

void OWN(add_direct_box)(const pc_direct_box *box) {
  if (box->dtype == PC_F64)
    add_blocks_of(box, box->lanes, sizeof(double));
  else
    add_blocks_of(box, box->lanes, sizeof(float));
}
