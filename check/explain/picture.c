// The picture: a plane of the output as expected, as it is, and by region; whole, and close up.
#include "check/explain/canvas.h"
#include "check/explain/grid.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
  PANEL_WIDTH = 384,
  PANEL_HEIGHT = 384,
  SMALLEST_CELL = 3,
  LARGEST_CELL = 48,
  FEW_CELLS = 16,
  CLOSE_COLUMNS = 8,
  CLOSE_ROWS = 10,
  CLOSE_CELL_HEIGHT = 24,
  MARGIN = 20,
  LINE = 22,
  TEXT_SCALE = 2,
  GUTTER = 48, // Left of a panel, for the indices of its rows.
  RULER = 14,  // And above it, for those of its columns.
  WIDTH = 3 * (GUTTER + PANEL_WIDTH) + 2 * MARGIN,
  MOST_HEIGHT = 1500,
  LINE_LETTERS = (WIDTH - 2 * MARGIN) / (PC_LETTER_WIDTH * TEXT_SCALE),
};
enum { INK = 0x202020, PALE_INK = 0x707070, PAPER = 0xFFFFFF, NO_NUMBER = 0xE040C0 };
enum { EXPECTED, ACTUAL, REGIONS };

typedef struct painter {
  pc_analysis *analysis;
  const pc_output *output;
  pc_canvas canvas;
  int y;
  double *scale; // The different expected values, in order.
  int scale_count;
  bool is_used[128]; // By a mark's letter.
} painter;

static double number_at(const pc_tensor *tensor, int64_t index) {
  pc_scalar element = pc_tensor_get(tensor, index);
  pc_dtype dtype = tensor->view.dtype;
  return element.is_undefined       ? NAN
         : pc_dtype_is_float(dtype) ? pc_float_decode(dtype, element.bits)
         : dtype == PC_I1           ? (double)element.bits
                                    : (double)pc_sign_extend(dtype, element.bits);
}

// From dark blue through green to pale yellow, so that red stays free for errors.
static uint32_t colour_at(double share) {
  static const double stops[][3] = {{30, 30, 80}, {40, 140, 140}, {245, 240, 150}};
  double along = 2 * fmin(fmax(share, 0), 1);
  int from = along >= 1;
  uint32_t colour = 0;
  for (int part = 0; part < 3; part++)
    colour = colour << 8 | (uint32_t)(stops[from][part] +
                                      (along - from) * (stops[from + 1][part] - stops[from][part]));
  return colour;
}

// How many numbers of the scale are below this one.
static int rank_of(const painter *state, double number) {
  int low = 0;
  for (int high = state->scale_count; low < high;) {
    int middle = (low + high) / 2;
    if (state->scale[middle] < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static uint32_t colour_of(const painter *state, double number) {
  return isfinite(number) ? colour_at(rank_of(state, number) / fmax(state->scale_count - 1, 1))
                          : NO_NUMBER;
}

static void write_lines(painter *state, const char *text) {
  for (int lines = 0; *text && lines < 2; lines++, state->y += LINE) {
    int length = (int)strlen(text);
    if (length > LINE_LETTERS)
      for (length = LINE_LETTERS; length > 1 && text[length] != ' ';)
        length--;
    pc_canvas_write(&state->canvas, MARGIN, state->y, TEXT_SCALE, INK,
                    pc_say(state->analysis, "%.*s", length, text));
    text += length;
  }
}

typedef struct box {
  int x, y, width, height;
} box;

static void paint_cell(painter *state, const pc_grid_cell *cell, int panel, box at) {
  const pc_canvas *canvas = &state->canvas;
  const pc_mark *mark = pc_mark_of(cell), *region = pc_mark_of_region(cell->region);
  int gap = at.width >= 8 && at.height >= 8;
  at.width -= gap;
  at.height -= gap;
  if (panel == REGIONS) {
    // Where there is room, the region shows around the error.
    int inset = gap ? (int)pc_min(at.width, at.height) / 5 : 0;
    pc_canvas_fill(canvas, at.x, at.y, at.width, at.height, region->colour);
    pc_canvas_fill(canvas, at.x + inset, at.y + inset, at.width - 2 * inset, at.height - 2 * inset,
                   mark->colour);
    state->is_used[(int)mark->letter] = state->is_used[(int)region->letter] = true;
    return;
  }
  const pc_tensor *tensor = panel == EXPECTED ? state->output->expected : state->output->actual;
  double number = number_at(tensor, cell->index);
  uint32_t colour = colour_of(state, number);
  pc_canvas_fill(canvas, at.x, at.y, at.width, at.height, colour);
  if (at.width < LARGEST_CELL - 1 || at.height < CLOSE_CELL_HEIGHT - 1)
    return;
  const char *text = pc_tensor_get(tensor, cell->index).is_undefined ? "?" : NULL;
  for (int digits = 6; !text || (strlen(text) > 7 && digits > 0); digits--)
    text = pc_say(state->analysis, "%.*g", digits, number);
  pc_canvas_write(canvas, at.x + (at.width - (int)strlen(text) * PC_LETTER_WIDTH) / 2 + 1,
                  at.y + (at.height - PC_LETTER_HEIGHT) / 2, 1,
                  (colour >> 8 & 255) > 160 ? INK : PAPER, text);
  if (cell->is_wrong && panel == ACTUAL)
    pc_canvas_frame(canvas, at.x, at.y, at.width, at.height, 2, mark->colour);
}

static int cell_of_first(const pc_grid *grid, int which) {
  const pc_grid_axis *axis = &grid->axes[which];
  return (int)((pc_index_along(&axis->of, grid->first.position) - axis->start) >> axis->shift);
}

// Marks the cells of a panel, whose first one is `corner`, with their indices.
static void paint_rulers(painter *state, const pc_grid *grid, box corner) {
  for (int which = PC_DOWN; which <= PC_ACROSS; which++) {
    const pc_grid_axis *axis = &grid->axes[which];
    int size = which == PC_DOWN ? corner.height : corner.width, every = 1;
    while (every * size < (which == PC_DOWN ? LINE : GUTTER))
      every *= 2;
    for (int cell = 0; cell < axis->cells && axis->of.name; cell += every) {
      const char *text =
          pc_say(state->analysis, "%" PRId64, axis->start + ((int64_t)cell << axis->shift));
      if (which == PC_DOWN) {
        int y = corner.y + cell * size, length = (int)strlen(text) * PC_LETTER_WIDTH;
        pc_canvas_fill(&state->canvas, corner.x - 4, y, 4, 1, INK);
        pc_canvas_write(&state->canvas, corner.x - 5 - length, y, 1, INK, text);
      } else {
        int x = corner.x + cell * size;
        pc_canvas_fill(&state->canvas, x, corner.y - 4, 1, 4, INK);
        pc_canvas_write(&state->canvas, x + 2, corner.y - RULER + 3, 1, INK, text);
      }
    }
  }
}

static void paint_grid(painter *state, const pc_grid *grid, const char *title, int tallest_cell) {
  static const char *const names[] = {"expected", "actual", "regions and errors"};
  int rows = grid->axes[PC_DOWN].cells, columns = grid->axes[PC_ACROSS].cells;
  int width = (int)pc_min(PANEL_WIDTH / columns, LARGEST_CELL),
      height = (int)pc_min(PANEL_HEIGHT / rows, tallest_cell);
  int marked = 0;
  for (int i = 0; i < rows * columns; i++)
    marked += grid->cells[i].is_wrong;
  bool is_hard_to_see = (width < 8 || height < 8) && marked <= FEW_CELLS;
  state->y += LINE / 2;
  write_lines(state, pc_say(state->analysis, "%s%s", title,
                            pc_say_grid(state->analysis, state->output, grid)));
  for (int panel = EXPECTED; panel <= REGIONS; panel++) {
    int x = MARGIN + GUTTER + panel * (PANEL_WIDTH + GUTTER), y = state->y + LINE + RULER;
    pc_canvas_write(&state->canvas, x, state->y, TEXT_SCALE, PALE_INK, names[panel]);
    paint_rulers(state, grid, (box){x, y, width, height});
    for (int i = 0; i < rows * columns; i++)
      paint_cell(state, &grid->cells[i], panel,
                 (box){x + i % columns * width, y + i / columns * height, width, height});
    if (panel != EXPECTED && is_hard_to_see)
      pc_canvas_frame(&state->canvas, x + cell_of_first(grid, PC_ACROSS) * width - 7,
                      y + cell_of_first(grid, PC_DOWN) * height - 7, width + 14, height + 14, 2,
                      pc_marks->colour);
  }
  state->y += LINE + RULER + rows * height + LINE / 2;
}

static int paint_key(painter *state, int x, uint32_t colour, const char *name) {
  int size = PC_LETTER_HEIGHT * TEXT_SCALE;
  if (x + (int)(strlen(name) + 2) * PC_LETTER_WIDTH * TEXT_SCALE > WIDTH) {
    x = MARGIN;
    state->y += LINE;
  }
  pc_canvas_fill(&state->canvas, x, state->y, size, size, colour);
  return pc_canvas_write(&state->canvas, x + size + 6, state->y, TEXT_SCALE, INK, name) + MARGIN;
}

static void paint_legend(painter *state) {
  const pc_canvas *canvas = &state->canvas;
  int x = pc_canvas_write(canvas, MARGIN, state->y, TEXT_SCALE, INK,
                          pc_say(state->analysis, "values, by rank: %g ", state->scale[0]));
  for (int i = 0; i < 160; i++)
    pc_canvas_fill(canvas, x++, state->y, 1, PC_LETTER_HEIGHT * TEXT_SCALE, colour_at(i / 159.0));
  x = pc_canvas_write(canvas, x, state->y, TEXT_SCALE, INK,
                      pc_say(state->analysis, " %g", state->scale[state->scale_count - 1]));
  paint_key(state, x + 2 * MARGIN, NO_NUMBER, "NaN, infinite or undefined");
  state->y += LINE;
  x = MARGIN;
  for (const pc_mark *mark = pc_marks; mark->letter; mark++)
    if (state->is_used[(int)mark->letter])
      x = paint_key(state, x, mark->colour, mark->name);
  state->y += LINE;
}

static void write_heading(painter *state) {
  const pc_causes *causes = &state->analysis->explanation->causes;
  const json_t *patterns = json_object_get(state->analysis->report, "pattern");
  const char *pattern = pc_json_get_text(json_array_get(patterns, 0), "text");
  const char *problem = pc_json_get_text(state->analysis->report, "problem");
  write_lines(state, pc_say(state->analysis, "%" PRId64 " of %" PRId64 " elements wrong in %s",
                            state->output->wrong_count, state->output->count,
                            state->output->shaping->name
                                ? state->output->shaping->name
                                : pc_view_format_type(&state->output->expected->view).text));
  if (problem)
    write_lines(state, problem);
  if (pattern)
    write_lines(state, pattern);
  if (causes->is_named)
    write_lines(state, pc_say(state->analysis, "likely cause: %s", causes->candidates->text));
}

static int compare_numbers(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Colours go by rank among the expected values, so that an outlier does not flatten the rest.
static void set_scale(painter *state, const pc_grid *grid) {
  int cells = grid->axes[PC_DOWN].cells * grid->axes[PC_ACROSS].cells, count = 0;
  state->scale = PC_NEW(&state->analysis->arena, double, cells);
  for (int i = 0; i < cells; i++) {
    double number = number_at(state->output->expected, grid->cells[i].index);
    if (isfinite(number))
      state->scale[count++] = number;
  }
  qsort(state->scale, (size_t)count, sizeof *state->scale, compare_numbers);
  state->scale_count = 1;
  for (int i = 1; i < count; i++)
    if (state->scale[i] != state->scale[state->scale_count - 1])
      state->scale[state->scale_count++] = state->scale[i];
}

void pc_draw_picture(pc_analysis *analysis, const pc_output *output, const char *path) {
  painter state = {analysis,
                   output,
                   {WIDTH, MOST_HEIGHT, PC_NEW(&analysis->arena, uint8_t, 3 * WIDTH * MOST_HEIGHT)},
                   .y = MARGIN};
  pc_canvas_fill(&state.canvas, 0, 0, WIDTH, MOST_HEIGHT, PAPER);
  pc_plane plane = pc_choose_plane(analysis, output);
  pc_grid whole = pc_grid_of(analysis, output, &plane, PANEL_HEIGHT / SMALLEST_CELL,
                             PANEL_WIDTH / SMALLEST_CELL, false);
  set_scale(&state, &whole);
  write_heading(&state);
  paint_grid(&state, &whole, "", LARGEST_CELL);
  if (whole.axes[PC_ACROSS].length > CLOSE_COLUMNS ||
      whole.axes[PC_DOWN].length > PANEL_HEIGHT / CLOSE_CELL_HEIGHT) {
    pc_grid close = pc_grid_of(analysis, output, &plane, CLOSE_ROWS, CLOSE_COLUMNS, true);
    paint_grid(&state, &close, "close up: ", CLOSE_CELL_HEIGHT);
  }
  paint_legend(&state);
  state.canvas.height = (int)pc_min(state.y + MARGIN / 2, MOST_HEIGHT);
  pc_require(&analysis->arena,
             pc_canvas_save(&state.canvas, path, pc_arena_diag(&analysis->arena)));
}
