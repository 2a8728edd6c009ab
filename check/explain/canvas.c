#include "check/explain/canvas.h"

#include "interp/base/checked.h"
#include "interp/base/file.h"

#include <png.h>
#include <stdlib.h>

// Rows from the top, five bits each.
static const uint8_t font[128][PC_LETTER_HEIGHT] = {
    ['A'] = {14, 17, 17, 31, 17, 17, 17}, ['B'] = {30, 17, 17, 30, 17, 17, 30},
    ['C'] = {15, 16, 16, 16, 16, 16, 15}, ['D'] = {30, 17, 17, 17, 17, 17, 30},
    ['E'] = {31, 16, 16, 30, 16, 16, 31}, ['F'] = {31, 16, 16, 30, 16, 16, 16},
    ['G'] = {15, 16, 16, 19, 17, 17, 15}, ['H'] = {17, 17, 17, 31, 17, 17, 17},
    ['I'] = {14, 4, 4, 4, 4, 4, 14},      ['J'] = {1, 1, 1, 1, 1, 17, 14},
    ['K'] = {17, 18, 20, 24, 20, 18, 17}, ['L'] = {16, 16, 16, 16, 16, 16, 31},
    ['M'] = {17, 27, 21, 17, 17, 17, 17}, ['N'] = {17, 25, 21, 19, 17, 17, 17},
    ['O'] = {14, 17, 17, 17, 17, 17, 14}, ['P'] = {30, 17, 17, 30, 16, 16, 16},
    ['Q'] = {14, 17, 17, 17, 17, 18, 13}, ['R'] = {30, 17, 17, 30, 18, 17, 17},
    ['S'] = {15, 16, 16, 14, 1, 1, 30},   ['T'] = {31, 4, 4, 4, 4, 4, 4},
    ['U'] = {17, 17, 17, 17, 17, 17, 14}, ['V'] = {17, 17, 17, 17, 10, 10, 4},
    ['W'] = {17, 17, 17, 17, 21, 27, 17}, ['X'] = {17, 17, 10, 4, 10, 17, 17},
    ['Y'] = {17, 17, 10, 4, 4, 4, 4},     ['Z'] = {31, 1, 2, 4, 8, 16, 31},
    ['0'] = {14, 17, 17, 21, 17, 17, 14}, ['1'] = {4, 12, 4, 4, 4, 4, 14},
    ['2'] = {30, 1, 1, 14, 16, 16, 31},   ['3'] = {30, 1, 1, 14, 1, 1, 30},
    ['4'] = {18, 18, 18, 31, 2, 2, 2},    ['5'] = {31, 16, 16, 30, 1, 1, 30},
    ['6'] = {14, 16, 16, 30, 17, 17, 14}, ['7'] = {31, 1, 2, 2, 4, 4, 4},
    ['8'] = {14, 17, 17, 14, 17, 17, 14}, ['9'] = {14, 17, 17, 15, 1, 1, 14},
    ['.'] = {0, 0, 0, 0, 0, 0, 4},        [','] = {0, 0, 0, 0, 4, 4, 8},
    [':'] = {0, 0, 4, 0, 0, 4, 0},        [';'] = {0, 0, 4, 0, 4, 4, 8},
    ['-'] = {0, 0, 0, 14, 0, 0, 0},       ['+'] = {0, 4, 4, 31, 4, 4, 0},
    ['_'] = {0, 0, 0, 0, 0, 0, 31},       ['['] = {6, 4, 4, 4, 4, 4, 6},
    [']'] = {12, 4, 4, 4, 4, 4, 12},      ['('] = {2, 4, 8, 8, 8, 4, 2},
    [')'] = {8, 4, 2, 2, 2, 4, 8},        ['#'] = {0, 10, 31, 10, 31, 10, 0},
    ['='] = {0, 0, 31, 0, 31, 0, 0},      ['*'] = {0, 21, 14, 31, 14, 21, 0},
    ['/'] = {1, 1, 2, 4, 8, 16, 16},      ['%'] = {25, 25, 2, 4, 8, 19, 19},
    ['\''] = {4, 4, 0, 0, 0, 0, 0},       ['?'] = {14, 17, 1, 6, 4, 0, 4},
};

void pc_canvas_fill(const pc_canvas *canvas, int x, int y, int width, int height, uint32_t colour) {
  for (int64_t row = pc_max(y, 0); row < pc_min(y + height, canvas->height); row++)
    for (int64_t column = pc_max(x, 0); column < pc_min(x + width, canvas->width); column++)
      for (int part = 0; part < 3; part++)
        canvas->pixels[3 * (row * canvas->width + column) + part] =
            (uint8_t)(colour >> (16 - 8 * part));
}

void pc_canvas_frame(const pc_canvas *canvas, int x, int y, int width, int height, int thickness,
                     uint32_t colour) {
  pc_canvas_fill(canvas, x, y, width, thickness, colour);
  pc_canvas_fill(canvas, x, y + height - thickness, width, thickness, colour);
  pc_canvas_fill(canvas, x, y, thickness, height, colour);
  pc_canvas_fill(canvas, x + width - thickness, y, thickness, height, colour);
}

int pc_canvas_write(const pc_canvas *canvas, int x, int y, int scale, uint32_t colour,
                    const char *text) {
  for (; *text; text++, x += PC_LETTER_WIDTH * scale) {
    const uint8_t *rows = font[(*text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text) & 127];
    for (int row = 0; row < PC_LETTER_HEIGHT; row++)
      for (int column = 0; column < 5; column++)
        if (rows[row] >> (4 - column) & 1)
          pc_canvas_fill(canvas, x + column * scale, y + row * scale, scale, scale, colour);
  }
  return x;
}

pc_status pc_canvas_save(const pc_canvas *canvas, const char *path, pc_diag *diag) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)canvas->width,
                     .height = (png_uint_32)canvas->height,
                     .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  char *bytes = malloc(size);
  if (!bytes)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = png_image_write_to_memory(&image, bytes, &size, 0, canvas->pixels, 0, NULL)
                         ? pc_file_write(path, &(pc_span){bytes, size}, 1, diag)
                         : PC_FAIL(diag, PC_SYSTEM, "cannot write %s: %s", path, image.message);
  free(bytes);
  return status;
}
