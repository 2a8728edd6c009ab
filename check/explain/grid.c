#include "check/explain/grid.h"

#include <inttypes.h>

enum { MAP_ROWS = 24, MAP_COLUMNS = 72, FEW_ERRORS = 4 };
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

static void cut_axis(const pc_cursor *first, int most, bool is_close_up, pc_grid_axis *axis) {
  axis->length = is_close_up ? pc_min(axis->of.extent, most) : axis->of.extent;
  axis->start = pc_clamp(pc_index_along(&axis->of, first->position) - most / 3, 0,
                         axis->of.extent - axis->length);
  while ((axis->length - 1) >> axis->shift >= most)
    axis->shift++;
  axis->cells = (int)((axis->length - 1) >> axis->shift) + 1;
}

// The wrong elements as a set of `outer` index * `inner` extent + `inner` index.
typedef struct shadow {
  int outer, inner;
  const uint64_t *bits;
} shadow;

static shadow cast_shadow(pc_analysis *analysis, const pc_output *output, const pc_grid *grid,
                          const int64_t *through) {
  // It is made a word at a time if the output's last dim is innermost in it too.
  int last = (int)pc_max(output->expected->view.rank - 1, 0);
  int inner = grid->axes[PC_DOWN].of.weights[last] ? PC_DOWN : PC_ACROSS;
  const pc_axis *along = &grid->axes[inner].of, *other = &grid->axes[!inner].of;
  int64_t weights[PC_MAX_RANK];
  for (int d = 0; d < PC_MAX_RANK; d++)
    weights[d] = other->weights[d] * along->extent + along->weights[d];
  return (shadow){
      !inner, inner,
      pc_project_wrong(analysis, output, weights, other->extent * along->extent, through)};
}

// Sets `found` to the indices of an element of the cell that is in the shadow, if there is one.
static bool find_in_cell(const pc_grid *grid, const shadow *cast, int cell, int64_t *found) {
  int columns = grid->axes[PC_ACROSS].cells, place[2] = {cell / columns, cell % columns};
  int64_t begin[2], end[2], width = grid->axes[cast->inner].of.extent;
  for (int i = 0; i < 2; i++) {
    const pc_grid_axis *axis = &grid->axes[i];
    begin[i] = axis->start + ((int64_t)place[i] << axis->shift);
    end[i] = pc_min(begin[i] + ((int64_t)1 << axis->shift), axis->start + axis->length);
  }
  for (int64_t line = begin[cast->outer]; line < end[cast->outer]; line++) {
    int64_t at = pc_next_bit(cast->bits, line * width + begin[cast->inner],
                             line * width + end[cast->inner]) -
                 line * width;
    if (at < end[cast->inner]) {
      found[cast->outer] = line;
      found[cast->inner] = at;
      return true;
    }
  }
  return false;
}

// Padding lies at the edges, so the last cell is shown by its last element.
static int64_t index_for_cell(const pc_grid_axis *axis, int cell) {
  return axis->start + (cell == axis->cells - 1 ? axis->length - 1 : (int64_t)cell << axis->shift);
}

static pc_grid cut_plane(const pc_output *output, const pc_plane *plane, int most_rows,
                         int most_columns, bool is_close_up) {
  pc_grid grid = {.axes = {{.of = plane->axes[PC_DOWN]}, {.of = plane->axes[PC_ACROSS]}}};
  pc_seek_wrong(output, 0, &grid.first);
  cut_axis(&grid.first, most_rows, is_close_up, &grid.axes[PC_DOWN]);
  cut_axis(&grid.first, most_columns, is_close_up, &grid.axes[PC_ACROSS]);
  return grid;
}

pc_grid pc_grid_of(pc_analysis *analysis, const pc_output *output, const pc_plane *plane,
                   int most_rows, int most_columns, bool is_close_up) {
  pc_grid grid = cut_plane(output, plane, most_rows, most_columns, is_close_up);
  const pc_grid_axis *rows = &grid.axes[PC_DOWN], *columns = &grid.axes[PC_ACROSS];
  pc_view dense = output->expected->view;
  pc_view_set_dense_strides(&dense);
  shadow here = cast_shadow(analysis, output, &grid, grid.first.position);
  bool is_all_here = rows->of.extent * columns->of.extent == output->count;
  shadow anywhere = is_all_here ? here : cast_shadow(analysis, output, &grid, NULL);
  grid.cells = PC_NEW(&analysis->arena, pc_grid_cell, rows->cells * columns->cells);
  for (int i = 0; i < rows->cells * columns->cells; i++) {
    pc_grid_cell *cell = &grid.cells[i];
    int64_t shown[2] = {index_for_cell(rows, i / columns->cells),
                        index_for_cell(columns, i % columns->cells)};
    cell->is_wrong = find_in_cell(&grid, &here, i, shown);
    cell->is_wrong_elsewhere = find_in_cell(&grid, &anywhere, i, (int64_t[2]){0});
    pc_cursor at = grid.first;
    pc_move_along(&dense, &rows->of, shown[PC_DOWN], at.position);
    pc_move_along(&dense, &columns->of, shown[PC_ACROSS], at.position);
    cell->index = pc_view_offset(&dense, at.position);
    // Where a cell is several rows of an image, or parts of some, their border has no shape.
    bool hides_border = rows->shift && output->tiles->axis.name == rows->of.name;
    cell->region =
        output->root && !hides_border ? pc_follow(output->root, at.position).shown : PC_REGION_NONE;
  }
  return grid;
}

// ---- Choosing the plane

// Dims that are padded or slid over show most, and inner ones more than outer ones. `by_errors`
// puts first those in which the fewest indices are wrong. -1 if there is none.
static int best_dim_but(const pc_output *output, int taken, bool by_errors) {
  int best = -1;
  double best_score = 0;
  for (int d = 0; d < output->expected->view.rank; d++) {
    const pc_index_set *wrong = &output->wrong_indices[d];
    double score =
        by_errors ? (double)wrong->extent / (double)wrong->count : output->shaping->is_spatial[d];
    if (d != taken && wrong->extent != 1 && score >= best_score) {
      best = d;
      best_score = score;
    }
  }
  return best;
}

static pc_plane plane_of_dims(pc_analysis *analysis, const pc_output *output, bool by_errors) {
  int best = best_dim_but(output, -1, by_errors), second = best_dim_but(output, best, by_errors);
  int dims[2] = {(int)pc_min(best, second), (int)pc_max(best, second)};
  pc_plane plane;
  for (int i = 0; i < 2; i++)
    plane.axes[i] =
        dims[i] < 0 ? (pc_axis){.extent = 1} : pc_axis_of_dim(analysis, output, dims[i]);
  return plane;
}

// How much of the plane would be marked.
static double share_marked(pc_analysis *analysis, const pc_output *output, const pc_plane *plane) {
  pc_grid grid = cut_plane(output, plane, MAP_COLUMNS, MAP_COLUMNS, false);
  shadow anywhere = cast_shadow(analysis, output, &grid, NULL);
  int cells = grid.axes[PC_DOWN].cells * grid.axes[PC_ACROSS].cells, marked = 0;
  for (int i = 0; i < cells; i++)
    marked += find_in_cell(&grid, &anywhere, i, (int64_t[2]){0});
  return (double)marked / cells;
}

pc_plane pc_choose_plane(pc_analysis *analysis, const pc_output *output) {
  const pc_tiles *rows = &output->tiles[PC_GEMM_ROWS], *columns = &output->tiles[PC_GEMM_COLUMNS];
  pc_plane usual = plane_of_dims(analysis, output, false);
  pc_plane other = rows->axis.extent > 1 && columns->axis.extent > 1
                       ? (pc_plane){{rows->axis, columns->axis}}
                       : plane_of_dims(analysis, output, true);
  if (rows->size || columns->size)
    return other;
  if (output->wrong_count <= FEW_ERRORS)
    return usual;
  double marked = share_marked(analysis, output, &usual),
         marked_in_other = share_marked(analysis, output, &other);
  return marked_in_other < (marked > 0.9 ? 0.9 : marked / 4) ? other : usual;
}

// ---- The text map

// For a dim without a letter: "0:6" if it is in the plane, and else the plane's index in it.
static const char *say_range(pc_analysis *analysis, const pc_grid *grid, int dim) {
  for (const pc_grid_axis *axis = grid->axes; axis < grid->axes + 2; axis++)
    if (axis->of.weights[dim])
      return pc_say(analysis, "%" PRId64 ":%" PRId64, axis->start, axis->start + axis->length);
  return pc_say(analysis, "%" PRId64, grid->first.position[dim]);
}

const char *pc_say_grid(pc_analysis *analysis, const pc_output *output, const pc_grid *grid) {
  const pc_letters *letters = &output->shaping->letters;
  const char *slice = "", *layout = "";
  for (int d = 0; d < output->expected->view.rank; d++) {
    int dim = *letters->by_dim
                  ? (int)(strchr(letters->by_dim, letters->logical[d]) - letters->by_dim)
                  : d;
    if (!*letters->by_dim)
      slice = pc_say(analysis, "%s%s%s", slice, d ? ", " : "", say_range(analysis, grid, d));
    else if (!grid->axes[PC_DOWN].of.weights[dim] && !grid->axes[PC_ACROSS].of.weights[dim])
      slice = pc_say(analysis, "%s%s%c=%" PRId64, slice, *slice ? ", " : "", letters->logical[d],
                     grid->first.position[dim]);
  }
  for (const pc_grid_axis *axis = grid->axes; axis < grid->axes + 2; axis++)
    if (axis->of.name)
      layout = pc_say(
          analysis, "%s, %s %s%s", layout, axis->of.name, axis == grid->axes ? "down" : "across",
          axis->shift ? pc_say(analysis, " (%" PRId64 " a cell)", (int64_t)1 << axis->shift) : "");
  const char *name = output->shaping->name        ? output->shaping->name
                     : analysis->output_count > 1 ? pc_say(analysis, "output%d", output->number)
                                                  : "output";
  return pc_say(analysis, *slice ? "%s[%s]%s" : "%s%s%s", name, slice, layout);
}

void pc_explain_map(pc_analysis *analysis, const pc_output *output) {
  if (output->count == 1)
    return;
  pc_plane plane = pc_choose_plane(analysis, output);
  pc_grid grid = pc_grid_of(analysis, output, &plane, MAP_ROWS, MAP_COLUMNS, false);
  pc_report_set(analysis, analysis->report, "map_title",
                json_string(pc_say_grid(analysis, output, &grid)));
  int64_t steps[] = {(int64_t)1 << grid.axes[PC_DOWN].shift,
                     (int64_t)1 << grid.axes[PC_ACROSS].shift};
  pc_report_set(analysis, analysis->report, "map_steps", pc_json_integers(steps, 2));
  const pc_grid_cell *cell = grid.cells;
  for (int row = 0; row < grid.axes[PC_DOWN].cells; row++) {
    char letters[MAP_COLUMNS + 1] = "";
    for (int column = 0; column < grid.axes[PC_ACROSS].cells; column++)
      letters[column] = pc_mark_of(cell++)->letter;
    pc_report_add(analysis, "map", json_string(letters));
  }
}
