// Vectors have one width on every processor, so the order of a sum, and with it its bits, do too.
#include "interp/fast/direct_conv.h"
#include "interp/fast/vectorized.h"

typedef uint64_t vector __attribute__((vector_size(PC_DIRECT_VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(PC_DIRECT_VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(PC_DIRECT_VECTOR_BYTES)));
typedef int32_t words __attribute__((vector_size(PC_DIRECT_VECTOR_BYTES)));

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared.
#define UNROLLED(i, count) _Pragma("GCC unroll 4") for (int i = 0; (i) < (count); (i)++)

// These take the elements' `size` from their scope.
#define ADD(a, b)                                                                                  \
  (size == 8 ? (vector)((doubles)(a) + (doubles)(b)) : (vector)((floats)(a) + (floats)(b)))
// Lanes stay in their own half of the vector, which is the cheap way to move them.
#define EVERY_OTHER(a, b, i)                                                                       \
  (size == 8 ? (vector)__builtin_shufflevector((doubles)(a), (doubles)(b), (i), (i) + 4, (i) + 2,  \
                                               (i) + 6)                                            \
             : (vector)__builtin_shufflevector((floats)(a), (floats)(b), (i), (i) + 2, (i) + 8,    \
                                               (i) + 10, (i) + 4, (i) + 6, (i) + 12, (i) + 14))
#define ADD_NEIGHBOURS(a, b) ADD(EVERY_OTHER(a, b, 0), EVERY_OTHER(a, b, 1))

SPECIALIZED void load_left(vector *value, const char *at, pc_direct_lanes lanes, int64_t size) {
  memcpy(value, at, sizeof *value);
  if (lanes == PC_LANES_ALTERNATE) {
    vector next;
    memcpy(&next, at + sizeof next, sizeof next);
    *value = EVERY_OTHER(*value, next, 0);
  }
}

SPECIALIZED void load_right(vector *value, const char *at, pc_direct_lanes lanes, int64_t size) {
  if (lanes >= PC_LANES_PAIR) {
    memcpy(value, at, sizeof *value);
  } else if (size == 8) {
    double one = *(const double *)at;
    *value = (vector)(doubles){one, one, one, one};
  } else {
    float one = *(const float *)at;
    *value = (vector)(floats){one, one, one, one, one, one, one, one};
  }
}

// Lanes past the first `count` add +0, which changes nothing: no element of a tile is -0.
SPECIALIZED void add_lanes(char *at, const vector *sums, int32_t count, pc_direct_lanes lanes,
                           int64_t size) {
  const words places =
      size == 8 ? (words){0, 0, 1, 1, 2, 2, 3, 3} : (words){0, 1, 2, 3, 4, 5, 6, 7};
  vector value = *sums, old;
  if (lanes == PC_LANES_ALTERNATE)
    value = __builtin_shufflevector(value, value, 0, 2, 1, 3);
  memcpy(&old, at, sizeof old);
  old = ADD(old, value & (vector)(places < count));
  memcpy(at, &old, sizeof old);
}

SPECIALIZED void add_totals(char *tile, const vector *sums, const pc_direct_entry *rows,
                            int32_t lane_end, int64_t size) {
  _Static_assert(PC_DIRECT_ROWS == 4, "four vectors are added up together");
  const vector pairs[] = {ADD_NEIGHBOURS(sums[0], sums[1]), ADD_NEIGHBOURS(sums[2], sums[3])};
  const floats fours = (floats)ADD_NEIGHBOURS(pairs[0], pairs[1]);
  UNROLLED (row, PC_DIRECT_ROWS) {
    const doubles twos = (doubles)pairs[row / 2];
    if (rows[row].lane >= lane_end)
      return;
    if (size == 8)
      ((double *)tile)[rows[row].tile] += twos[row % 2] + twos[row % 2 + 2];
    else
      ((float *)tile)[rows[row].tile] += fours[row] + fours[row + 4];
  }
}

// The running sums have their own type; as `vector`s, gcc 12 spills them.
#define DEFINE_MULTIPLY(type)                                                                      \
  SPECIALIZED void multiply_##type(const pc_direct_box *box, const char **left,                    \
                                   const char **right, int column_count, pc_direct_lanes lanes,    \
                                   int64_t size, vector(*totals)[PC_DIRECT_ROWS]) {                \
    type sums[PC_DIRECT_COLUMNS][PC_DIRECT_ROWS] = {0};                                            \
    vector factors[PC_DIRECT_COLUMNS], value;                                                      \
    const pc_direct_entry *term = box->entries[PC_DEPTH], *end = term + box->counts[PC_DEPTH];     \
    do {                                                                                           \
      UNROLLED (column, column_count)                                                              \
        load_right(&factors[column], right[column] + term->right * size, lanes, size);             \
      UNROLLED (row, PC_DIRECT_ROWS) {                                                             \
        load_left(&value, left[row] + term->left * size, lanes, size);                             \
        UNROLLED (column, column_count)                                                            \
          sums[column][row] += (type)value * (type)factors[column];                                \
      }                                                                                            \
    } while (++term < end);                                                                        \
    UNROLLED (column, column_count)                                                                \
      UNROLLED (row, PC_DIRECT_ROWS)                                                               \
        totals[column][row] = (vector)sums[column][row];                                           \
  }
DEFINE_MULTIPLY(doubles)
DEFINE_MULTIPLY(floats)

SPECIALIZED void add_block(const pc_direct_box *box, pc_direct_entry batch,
                           const pc_direct_entry *rows, const pc_direct_entry *columns,
                           int column_count, pc_direct_lanes lanes, int64_t size) {
  const char *left[PC_DIRECT_ROWS], *right[PC_DIRECT_COLUMNS];
  vector sums[PC_DIRECT_COLUMNS][PC_DIRECT_ROWS];
  UNROLLED (row, PC_DIRECT_ROWS)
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
    UNROLLED (row, PC_DIRECT_ROWS)
      add_lanes(tile + rows[row].tile * size, &sums[column][row],
                box->lane_end - batch.lane - rows[row].lane, lanes, size);
  }
}

SPECIALIZED void add_blocks(pc_direct_box box, pc_direct_lanes lanes, int64_t size) {
  for (int batch = 0; batch < box.counts[PC_BATCH]; batch++) {
    for (int row = 0; row < box.counts[PC_ROWS]; row += PC_DIRECT_ROWS) {
      const pc_direct_entry *rows = box.entries[PC_ROWS] + row, *columns = box.entries[PC_COLUMNS];
      int left = box.counts[PC_COLUMNS];
      for (; left >= PC_DIRECT_COLUMNS; left -= PC_DIRECT_COLUMNS, columns += PC_DIRECT_COLUMNS)
        add_block(&box, box.entries[PC_BATCH][batch], rows, columns, PC_DIRECT_COLUMNS, lanes,
                  size);
      for (; left > 0; left--, columns++)
        add_block(&box, box.entries[PC_BATCH][batch], rows, columns, 1, lanes, size);
    }
  }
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

FOR_EACH_ISA static void add_box(const pc_direct_plan *plan, const pc_direct_box *box) {
  if (plan->dtype == PC_F64)
    add_blocks_of(box, plan->lanes, sizeof(double));
  else
    add_blocks_of(box, plan->lanes, sizeof(float));
}

void pc_add_direct_box(const pc_direct_plan *plan, const pc_direct_box *box) { add_box(plan, box); }
