// Convolutions named by an MIOpenDriver command line. docs/convolutions.md lists the flags.
#ifndef PADCHECK_CHECK_PROBLEM_CONV_DRIVER_LINE_H
#define PADCHECK_CHECK_PROBLEM_CONV_DRIVER_LINE_H

#include "check/problem/parameters.h"

typedef struct pc_driver_line {
  pc_problem problem;  // In the forward direction.
  unsigned directions; // A bit for each. For the first three, this is MIOpenDriver's -F mask.
} pc_driver_line;

// "convfp16", or null.
const char *pc_driver_type(pc_dtype dtype);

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
