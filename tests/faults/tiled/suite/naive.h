// Judges the tiled kernel by a naive loop in f64, with no help from padcheck.
#ifndef PADCHECK_TESTS_FAULTS_TILED_SUITE_NAIVE_H
#define PADCHECK_TESTS_FAULTS_TILED_SUITE_NAIVE_H

#include "tests/faults/tiled/tiled.h"

typedef enum data_kind {
  SMALL,      // Integers from -4 to 4.
  LARGE,      // Integers from 64 to 127.
  FRACTIONS,  // They use every bit of the mantissa.
  INFINITIES, // Small integers, and some infinities in the image.
  SUBNORMALS, // Small integers, which in the image count f16's least step.
} data_kind;

// A field that is left out is plain: f32, 8 channels and filters in a group, 4x4, 1x1, NHWC.
typedef struct trigger {
  pc_dtype dtype;
  int64_t batch, groups, channels, filters, size[2], window[2], stride, dilation;
  int64_t padding, high_padding; // On all sides; and more below and to the right.
  int32_t zero_points[2];        // The image's and the filter's.
  bool channels_first, bias, relu;
  data_kind data;
} trigger;

// Runs the problem twice in the same memory, with new data, and counts the wrong outputs. A kernel
// that accumulates has a 32-bit output; else a float output has the operands' type.
int64_t count_wrong(tiled_kernel *kernel, trigger problem, bool accumulates);

#endif
