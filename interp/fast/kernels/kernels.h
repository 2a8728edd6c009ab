// The innermost loops. Each source file of this folder is compiled once for each instruction set,
// and interp/fast/instruction_set.h chooses among the tables that they make.
#ifndef PADCHECK_INTERP_FAST_KERNELS_KERNELS_H
#define PADCHECK_INTERP_FAST_KERNELS_KERNELS_H

#include "interp/fast/kernels/gather.h"
#include "interp/fast/kernels/reduce.h"
#include "interp/ir/ir.h"
#include "interp/tensor/view.h"

// With constant arguments, each use becomes a loop of its own. That is most of the time to compile,
// so builds that are not for speed do without it.
#ifdef PC_UNSPECIALIZED
#define SPECIALIZED static inline
#else
#define SPECIALIZED static inline __attribute__((always_inline))
#endif

enum { PC_WIDEST_VECTOR = 64, PC_LONGEST_SIDE = 512 };

// The finite elements are multiples of `quantum`, and no larger than `largest`. An integer's
// quantum is taken as 1.
typedef struct pc_measure {
  double largest, quantum;
  bool has_negative_zero, has_nonfinite;
} pc_measure;

// Where a stretch of an axis lies in one operand: runs of elements that are `step` apart.
typedef struct pc_side {
  int count, run_count;
  int64_t step;
  struct pc_side_run {
    int64_t offset, count;
  } runs[PC_LONGEST_SIDE];
} pc_side;

// A line along a side, from each of `count` offsets in an operand.
typedef struct pc_lines {
  void *data;
  pc_dtype dtype;
  const int64_t *offsets;
  int count;
  const pc_side *along;
} pc_lines;

// ---- Matrix products. A *word* is what one lane multiplies at once: a term of f32 or f64, two of
// i16 or four of i8. Integers add up in i32, and wrap.

enum { PC_LINES_AT_ONCE = 6 };

static inline size_t pc_word_size(pc_dtype dtype) { return dtype == PC_F64 ? 8 : 4; }
static inline int pc_terms_in_a_word(pc_dtype dtype) {
  return dtype == PC_I8 ? 4 : dtype == PC_I16 ? 2 : 1;
}
static inline int pc_count_words(pc_dtype dtype, int terms) {
  return (terms + pc_terms_in_a_word(dtype) - 1) / pc_terms_in_a_word(dtype);
}

// A factor as words, in the order [lane / width][word][lane % width]. Zeros fill up the last word.
typedef struct pc_strips {
  char *data;
  pc_dtype dtype;
  int lanes, terms;
  int width; // A whole number of vectors.
} pc_strips;

// tile[line][lane] is the sum of the line's terms times the lane's, in their order.
typedef struct pc_product {
  const char *lines;
  int line_count;
  int64_t line_step, word_step; // In bytes.
  pc_strips strips;             // No wider than `strip_vectors`.
  void *tile;                   // Dense.
  bool adds;                    // Whether the sums start from the tile, and not from +0.
} pc_product;

typedef enum pc_algebra {
  PC_FLOATS, // Only where every order is exact in them.
  PC_DOUBLES,
  PC_WRAPPING,
  PC_UNDEFINEDNESS, // On flags: a sum's is set if its start's or any factor's is.
} pc_algebra;

// One more term for each sum of a dense tile. `left` is laid out as the tile is.
typedef struct pc_tile_term {
  pc_algebra algebra;
  void *tile;
  int64_t lines, length;
  const void *left, *right;
  bool is_right_by_line; // Whether `right` has an element for each line, or for each place in one.
} pc_tile_term;

// ---- Direct convolutions (interp/fast/direct_conv.h)

// As in a batched matrix product: the right factor is the same along the rows, and the left along
// the columns.
enum { PC_BATCH, PC_ROWS, PC_COLUMNS, PC_DEPTH, PC_ROLES };

// The kernel makes the sums of up to this many rows and columns at once.
enum { PC_DIRECT_ROWS = 8, PC_DIRECT_COLUMNS = 2 };

typedef enum pc_direct_lanes {
  PC_LANES_SHARE,     // Each lane is a sum, and all take one element of the right factor.
  PC_LANES_ALTERNATE, // Likewise, with every other element of the left factor.
  PC_LANES_PAIR,      // Each lane is a sum, with its own element of both factors.
  PC_LANES_ADD_UP,    // The lanes are terms of one sum.
} pc_direct_lanes;

// Offsets in elements. A product's are the total of one entry for each role.
typedef struct pc_direct_entry {
  int32_t left, right, tile;
  int32_t lane; // The position on the lane loop.
} pc_direct_entry;

// The rows are filled up to a multiple of PC_DIRECT_ROWS with entries whose `lane` is `lane_end`.
typedef struct pc_direct_box {
  pc_dtype dtype;
  pc_direct_lanes lanes;
  void *left; // Is followed by two vectors of finite elements.
  const void *right;
  void *tile; // Has room for a vector past its end.
  pc_direct_entry *entries[PC_ROLES];
  int counts[PC_ROLES];
  int32_t lane_end;
  bool overwrites; // Whether the sums replace the tile. Only with masks, and lanes that are sums.
} pc_direct_box;

typedef struct pc_kernels {
  const char *name;
  int vector_bytes, strip_vectors;
  size_t narrowest_factor; // The bytes of the least integers that it multiplies faster than f32.
  bool has_masks;          // Whether part of a vector is as quick to move as all of it.
  int window_bytes, shuffle_cost; // What one shuffle picks from, and about its cycles.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration.
#define KERNEL(result, name, parameters) result(*name) parameters;
#include "interp/fast/kernels/kernels.def"
#undef KERNEL
} pc_kernels;

#endif
