// A kernel for im2col.mlir, with a bug. It writes its input and its result as raw f32.
#include <stdio.h>

enum { H = 6, W = 8, C = 2, TAPS = 3, K = TAPS * TAPS * C };

static void im2col(const float *image, float *columns) {
  for (int m = 0; m < H * W; m++) {
    for (int k = 0; k < K; k++) {
      int y = m / W + k / (TAPS * C) - 1, x = m % W + k / C % TAPS - 1;
      int at = (y * W + x) * C + k % C;
      columns[m * K + k] = y >= 0 && y < H && x < W && at >= 0 ? image[at] : 0;
    }
  }
}

static int save(const char *path, const float *values, size_t count) {
  FILE *file = fopen(path, "wb");
  return !file || (fwrite(values, sizeof *values, count, file) != count) | fclose(file);
}

int main(void) {
  float image[H * W * C], columns[H * W * K];
  for (int i = 0; i < H * W * C; i++)
    image[i] = (float)(i + 1);
  im2col(image, columns);
  return save("image.bin", image, sizeof image / sizeof *image) ||
         save("wrong.bin", columns, sizeof columns / sizeof *columns);
}
