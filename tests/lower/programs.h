// Ops that the tests of several passes start from. Shapes are written "2x?"; elements are i32.
#ifndef PADCHECK_TESTS_LOWER_PROGRAMS_H
#define PADCHECK_TESTS_LOWER_PROGRAMS_H

#include "tests/lower/support.h"

// `name` = a pad of `source`, whose rank is 2. The region's arguments are %i and %j.
text pad_op(const char *name, const char *source, const char *from, const char *amounts,
            const char *region, const char *to);
#define YIELD_PAD "tensor.yield %pad : i32"
#define YIELD_POSITION                                                                             \
  "%s = affine.apply affine_map<(i, j) -> (i * 100 + j)>(%i, %j)\n"                                \
  "%v = arith.index_cast %s : index to i32\n tensor.yield %v : i32"

// A function that pads its first argument; `more_arguments` starts with a comma.
text pad_function(const char *from, const char *more_arguments, const char *amounts,
                  const char *region, const char *to);
// Of a source and four amounts: low, low, high, high.
text dynamic_pad_function(const char *region);
// Padding on each side, crops, a crop past the source's end, and empty sources and results.
#define DYNAMIC_PAD_INPUTS                                                                         \
  "2x3 1 2 3 1 | 2x3 0 0 0 0 | 5x9 -1 2 2 -3 | 2x3 -4 5 5 -6 | 0x3 1 0 2 1 | 2x3 -1 0 -1 0"

// A 1-D im2col, [W, C] to [M, K]. A null field takes the value in its comment.
typedef struct im2col_text {
  const char *name;    // %r
  const char *source;  // %x
  const char *from;    // 5x4
  const char *steps;   // strides = [1] dilations = [1]
  const char *offsets; // 0, 0
  const char *sizes;   // [3], [3, 4]
  const char *k_perm;  // 0, 1
  const char *pads;    // None, and no pad value.
  const char *to;      // 3x12
  const char *extents; // None: the operands of tensor.empty.
} im2col_text;
text im2col_op(im2col_text op);
text im2col_function(const char *more_arguments, im2col_text op);

// Of a source, M, the two offsets, W's input pads, the four output pads and the two extents.
text dynamic_im2col_function(void);
// Plain; input padding; both kinds with negative offsets; a start in the middle of a row; output
// pads below 0; all padding, at a huge offset and with M = 0; and no elements.
#define DYNAMIC_IM2COL_INPUTS                                                                      \
  "5x4 3 0 0 0 0 0 0 0 0 3 12 | 5x4 6 0 0 2 1 0 0 0 0 6 12 | 5x4 6 -2 -3 1 2 2 3 1 2 9 17 |"       \
  "5x4 5 1 5 1 1 0 0 0 0 3 6 | 5x4 3 0 0 0 0 -1 -2 -3 -1 3 12 |"                                   \
  "5x4 0 1000000000000000000 7 0 0 0 4 0 3 3 5 | 5x4 3 0 0 0 0 0 0 0 0 0 12"

// Every list unsorted, both permutations 3-cycles, and padding of both kinds.
text permuted_im2col_function(void);
// A small tile, far into an input padded by 2^40.
text distant_im2col_function(void);
text memref_im2col_function(void);

// A convolution of three arguments, whose types are given in full: "1x5x3xf32".
text named_conv_function(const char *op, const char *image, const char *filter, const char *output);
// The same with these loops, maps and iterators. The elements are i32, and the body adds
// `product`, of %a and %b.
text generic_conv_function(const char *loops, const char *const maps[3], const char *iterators,
                           const char *const shapes[3], const char *product);

#endif
