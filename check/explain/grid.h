// A plane of an output, cut into cells, for the map and the picture.
#ifndef PADCHECK_CHECK_EXPLAIN_GRID_H
#define PADCHECK_CHECK_EXPLAIN_GRID_H

#include "check/explain/analysis.h"

enum { PC_DOWN, PC_ACROSS };

typedef struct pc_grid_axis {
  pc_axis of; // Its name is null if the output has too few dims.
  int64_t start, length;
  int shift, cells; // A cell takes 2^shift indices.
} pc_grid_axis;

typedef struct pc_grid_cell {
  int64_t index; // The element that stands for the cell: a wrong one, if it has one.
  pc_region region;
  bool is_wrong, is_wrong_elsewhere; // In this plane; and in one parallel to it.
} pc_grid_cell;

typedef struct pc_grid {
  pc_cursor first; // The first wrong element, through which the plane goes.
  pc_grid_axis axes[2];
  pc_grid_cell *cells;
} pc_grid;

// The plane in which the errors have a shape.
typedef struct pc_plane {
  pc_axis axes[2];
} pc_plane;
pc_plane pc_choose_plane(pc_analysis *analysis, const pc_output *output);

// All of the plane; or, close up, the part around the first wrong element with a cell for each.
pc_grid pc_grid_of(pc_analysis *analysis, const pc_output *output, const pc_plane *plane,
                   int most_rows, int most_columns, bool is_close_up);
// "output[0, 0:6, 0:8, 3], dim 1 down, dim 2 across"
const char *pc_say_grid(pc_analysis *analysis, const pc_output *output, const pc_grid *grid);

// How a cell is shown. The last mark has no letter.
typedef struct pc_mark {
  const char *name;
  const char *escape; // Its colour on a terminal.
  uint32_t colour;
  char letter;
} pc_mark;
extern const pc_mark pc_marks[];
const pc_mark *pc_mark_of_region(pc_region region);
const pc_mark *pc_mark_of(const pc_grid_cell *cell);

#endif
