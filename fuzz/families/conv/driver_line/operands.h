// The tensors of a driver line, and the MLIR that readies them for the convolution.
#ifndef PADCHECK_FUZZ_FAMILIES_CONV_DRIVER_LINE_OPERANDS_H
#define PADCHECK_FUZZ_FAMILIES_CONV_DRIVER_LINE_OPERANDS_H

#include "fuzz/families/conv/driver_line/driver_line.h"

#include <stdio.h>

// A tensor whose dims have letters: n, g (group), c and k (input and output channels), and D, H and
// W. Several values have the same `stem`, such as "image".
typedef struct pc_named {
  const char *stem, *suffix;
  pc_driver_tensor tensor;
  pc_dtype dtype;
  char dims[8];
  int64_t shape[PC_MAX_RANK];
} pc_named;

typedef struct pc_short_text {
  char text[256];
} pc_short_text;

typedef struct pc_line_writer {
  const pc_driver_line *line;
  FILE *stream;
  // The windows lie in `wide`, and `narrow` has a position for each. Transposing swaps the two.
  pc_driver_tensor wide, narrow;
} pc_line_writer;

void pc_append_text(pc_short_text *out, const char *format, ...) PC_PRINTF(2);
int pc_named_rank(const pc_named *of);
// "%image_padded" and "tensor<2x3xf16>"
pc_short_text pc_named_name(const pc_named *of);
pc_short_text pc_named_type(const pc_named *of);

// Null unless the dim is spatial.
const pc_driver_axis *pc_line_axis(const pc_line_writer *out, char dim);
// As the function takes or returns it; or with `has_groups`, with a dim for them.
pc_named pc_line_tensor(const pc_line_writer *out, pc_driver_tensor tensor, const char *stem,
                        bool has_groups);

// Defines NAME_zeros.
void pc_write_zeros(const pc_line_writer *out, const pc_named *like);

// Each of these writes ops and gives their result, or its operand if there is nothing to do.
pc_named pc_split_groups(const pc_line_writer *out, pc_named whole);
pc_named pc_join_groups(const pc_line_writer *out, pc_named split);
pc_named pc_pad_wide_side(const pc_line_writer *out, pc_named source);
// Spreads and pads it so that window i ends on the position whose first tap is element i of the
// wide side. Where the line's padding is longer than a window, this crops.
pc_named pc_pad_narrow_side(const pc_line_writer *out, pc_named narrow);

#endif
