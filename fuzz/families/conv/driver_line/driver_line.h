// Convolutions named by an MIOpenDriver command line. docs/convolutions.md lists the flags.
#ifndef PADCHECK_FUZZ_FAMILIES_CONV_DRIVER_LINE_DRIVER_LINE_H
#define PADCHECK_FUZZ_FAMILIES_CONV_DRIVER_LINE_DRIVER_LINE_H

#include "interp/base/names.h"

#define PC_DRIVER_AXES "DHW"

// For the first three, bit d of MIOpenDriver's -F mask is direction d.
typedef enum pc_direction {
  PC_FORWARD,
  PC_BACKWARD_DATA,
  PC_BACKWARD_WEIGHTS,
  PC_BACKWARD_BIAS,
  PC_DIRECTION_COUNT
} pc_direction;

typedef enum pc_driver_tensor {
  PC_DRIVER_IMAGE,
  PC_DRIVER_FILTER,
  PC_DRIVER_OUTPUT,
  PC_DRIVER_BIAS,
  PC_DRIVER_TENSORS
} pc_driver_tensor;

typedef struct pc_driver_axis {
  int64_t extents[PC_DRIVER_TENSORS];
  int64_t stride, dilation, pad, output_pad;
} pc_driver_axis;

typedef struct pc_driver_line {
  pc_dtype dtype;
  bool is_transposed, has_bias;
  unsigned directions;
  int64_t batch, in_channels, out_channels, groups;
  // But for the bias's, each orders the same letters: N, C and some of the axes.
  char layouts[PC_DRIVER_TENSORS][6];
  pc_driver_axis axes[sizeof PC_DRIVER_AXES - 1];
} pc_driver_line;

// "backward_data"
const char *pc_direction_name(pc_direction direction);

// Reads one line, which may be wrapped. A batch above `most_batch` is cut to it. A line for
// another operation, or with a flag that padcheck does not implement, is PC_UNSUPPORTED.
pc_status pc_driver_line_parse(pc_span text, int64_t most_batch, pc_driver_line *line,
                               pc_diag *diag);

// MLIR with a function for each of the line's directions. The first is @main, and the others have
// their direction's name. The caller frees `*mlir`.
pc_status pc_driver_line_mlir(const pc_driver_line *line, char **mlir, pc_diag *diag);

// A place in a file of lines, or in a log that MIOpen wrote to.
typedef struct pc_driver_lines {
  pc_span rest;
  bool is_log;
  int number; // Of the line last taken, from 1.
} pc_driver_lines;

pc_driver_lines pc_driver_lines_of(pc_span text);
// Takes the next line that is neither blank nor a comment; in a log, the next that is a command. A
// line that ends in a backslash goes on.
bool pc_next_driver_line(pc_driver_lines *lines, pc_span *line);

#endif
