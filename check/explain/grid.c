#include "check/explain/grid.h"

#include <inttypes.h>

enum { MAP_ROWS = 24, MAP_COLUMNS = 72 };
enum { WRONG, WRONG_ELSEWHERE, DATA, PADDING, OUTPUT_PADDING, MASKED, UNTOUCHED, BORDER };

const pc_mark pc_marks[] = {[WRONG] = {"wrong", "1;31", 0xD7191C, 'X'},
                            [WRONG_ELSEWHERE] = {"wrong in another slice", "33", 0xFDAE61, 'x'},
                            [DATA] = {"data", "2", 0xE4E4E4, '.'},
                            [PADDING] = {"padding", "34", 0x74ADD1, 'p'},
                            [OUTPUT_PADDING] = {"output padding", "36", 0x2C5AA0, 'o'},
                            [MASKED] = {"masked off", "35", 0x9970AB, 'm'},
                            [UNTOUCHED] = {"untouched", "2", 0xA0A0A0, '-'},
                            [BORDER] = {"window takes in padding", "34", 0xABD9E9, 'b'},
                            {0}};

const pc_mark *pc_mark_of_region(pc_region region) {
  return pc_marks + (region == PC_REGION_PADDING          ? PADDING
                     : region == PC_REGION_OUTPUT_PADDING ? OUTPUT_PADDING
                     : region == PC_REGION_MASKED_OFF     ? MASKED
                     : region == PC_REGION_UNTOUCHED      ? UNTOUCHED
                     : region == PC_REGION_BORDER         ? BORDER
                                                          : DATA);
}

const pc_mark *pc_mark_of(const pc_grid_cell *cell) {
  return cell->is_wrong             ? &pc_marks[WRONG]
         : cell->is_wrong_elsewhere ? &pc_marks[WRONG_ELSEWHERE]
                                    : pc_mark_of_region(cell->region);
}

// Dims that are padded or slid over show most, and inner ones more than outer ones. -1 if none.
static int best_dim_but(const pc_output *output, int taken) {
  const bool *is_spatial = output->shaping->is_spatial;
  int best = -1;
  for (int d = 0; d < output->expected->view.rank; d++)
    if (d != taken && output->expected->view.shape[d] != 1 &&
        (best < 0 || is_spatial[d] >= is_spatial[best]))
      best = d;
  return best;
}

static void cut_axis(const pc_output *output, const pc_cursor *first, int most, bool is_close_up,
                     pc_grid_axis *axis) {
  int64_t extent = axis->dim < 0 ? 1 : output->expected->view.shape[axis->dim];
  axis->length = is_close_up ? pc_min(extent, most) : extent;
  if (axis->dim >= 0)
    axis->start = pc_clamp(first->position[axis->dim] - most / 3, 0, extent - axis->length);
  while ((axis->length - 1) >> axis->shift >= most)
    axis->shift++;
  axis->cells = (int)((axis->length - 1) >> axis->shift) + 1;
}

static void mark_wrong(const pc_output *output, const pc_grid *grid) {
  const pc_grid_axis *rows = &grid->axes[PC_DOWN], *columns = &grid->axes[PC_ACROSS];
  PC_FOR_EACH_WRONG (wrong, output) {
    int64_t row = rows->dim < 0 ? 0 : wrong.position[rows->dim] - rows->start,
            column = columns->dim < 0 ? 0 : wrong.position[columns->dim] - columns->start;
    if (row < 0 || row >= rows->length || column < 0 || column >= columns->length)
      continue;
    pc_grid_cell *cell =
        &grid->cells[(row >> rows->shift) * columns->cells + (column >> columns->shift)];
    if (cell->is_wrong)
      continue;
    cell->is_wrong = cell->is_wrong_elsewhere = true;
    for (int d = 0; d < output->expected->view.rank; d++)
      cell->is_wrong &=
          d == rows->dim || d == columns->dim || wrong.position[d] == grid->first.position[d];
    cell->index = wrong.index;
  }
}

// Padding lies at the edges, so the last cell is shown by its last element.
static void move_to_cell(const pc_grid_axis *axis, int cell, int64_t *position) {
  if (axis->dim >= 0)
    position[axis->dim] =
        axis->start + (cell == axis->cells - 1 ? axis->length - 1 : (int64_t)cell << axis->shift);
}

pc_grid pc_grid_of(pc_analysis *analysis, const pc_output *output, int most_rows, int most_columns,
                   bool is_close_up) {
  pc_grid grid = {0};
  pc_grid_axis *rows = &grid.axes[PC_DOWN], *columns = &grid.axes[PC_ACROSS];
  pc_view dense = output->expected->view;
  pc_view_set_dense_strides(&dense);
  pc_seek_wrong(output, 0, &grid.first);
  int best = best_dim_but(output, -1), second = best_dim_but(output, best);
  rows->dim = (int)pc_min(best, second);
  columns->dim = (int)pc_max(best, second);
  cut_axis(output, &grid.first, most_rows, is_close_up, rows);
  cut_axis(output, &grid.first, most_columns, is_close_up, columns);
  grid.cells = PC_NEW(&analysis->arena, pc_grid_cell, rows->cells * columns->cells);
  mark_wrong(output, &grid);
  for (int i = 0; i < rows->cells * columns->cells; i++) {
    pc_grid_cell *cell = &grid.cells[i];
    pc_cursor at = cell->is_wrong ? pc_cursor_at(output, cell->index) : grid.first;
    if (!cell->is_wrong) {
      move_to_cell(rows, i / columns->cells, at.position);
      move_to_cell(columns, i % columns->cells, at.position);
    }
    cell->index = pc_view_offset(&dense, at.position);
    cell->region = output->root ? pc_follow(output->root, at.position).shown : PC_REGION_NONE;
  }
  return grid;
}

const char *pc_say_grid(pc_analysis *analysis, const pc_output *output, const pc_grid *grid) {
  const char *slice = "", *layout = "";
  for (int d = 0; d < output->expected->view.rank; d++) {
    const pc_grid_axis *axis = &grid->axes[grid->axes[PC_ACROSS].dim == d];
    const char *role = output->shaping->roles[d];
    if (axis->dim != d) {
      slice = pc_say(analysis, "%s%s%" PRId64, slice, d ? ", " : "", grid->first.position[d]);
      continue;
    }
    slice = pc_say(analysis, "%s%s%" PRId64 ":%" PRId64, slice, d ? ", " : "", axis->start,
                   axis->start + axis->length);
    layout = pc_say(
        analysis, "%s, %s %s%s", layout, role && !role[1] ? role : pc_say(analysis, "dim %d", d),
        axis == grid->axes ? "down" : "across",
        axis->shift ? pc_say(analysis, " (%" PRId64 " a cell)", (int64_t)1 << axis->shift) : "");
  }
  return pc_say(analysis, "output%s[%s]%s",
                analysis->output_count > 1 ? pc_say(analysis, "%d", output->number) : "", slice,
                layout);
}

void pc_explain_map(pc_analysis *analysis, const pc_output *output) {
  if (output->count == 1)
    return;
  pc_grid grid = pc_grid_of(analysis, output, MAP_ROWS, MAP_COLUMNS, false);
  pc_report_set(analysis, analysis->report, "map_title",
                json_string(pc_say_grid(analysis, output, &grid)));
  const pc_grid_cell *cell = grid.cells;
  for (int row = 0; row < grid.axes[PC_DOWN].cells; row++) {
    char letters[MAP_COLUMNS + 1] = "";
    for (int column = 0; column < grid.axes[PC_ACROSS].cells; column++)
      letters[column] = pc_mark_of(cell++)->letter;
    pc_report_add(analysis, "map", json_string(letters));
  }
}
