// Rectangles and lettering in memory, saved as a PNG. Colours are 0xRRGGBB.
#ifndef PADCHECK_CHECK_EXPLAIN_CANVAS_H
#define PADCHECK_CHECK_EXPLAIN_CANVAS_H

#include "interp/base/diag.h"

// Of a letter at scale 1, with the space after it.
enum { PC_LETTER_WIDTH = 6, PC_LETTER_HEIGHT = 7 };

typedef struct pc_canvas {
  int width, height;
  uint8_t *pixels; // Three bytes each.
} pc_canvas;

// What lies outside the canvas is left out.
void pc_canvas_fill(const pc_canvas *canvas, int x, int y, int width, int height, uint32_t colour);
void pc_canvas_frame(const pc_canvas *canvas, int x, int y, int width, int height, int thickness,
                     uint32_t colour);
// In capitals. Gives the x at which the text ends.
int pc_canvas_write(const pc_canvas *canvas, int x, int y, int scale, uint32_t colour,
                    const char *text);
// Whole or not at all.
pc_status pc_canvas_save(const pc_canvas *canvas, const char *path, pc_diag *diag);

#endif
