// Checks and times one case, and its baseline if it has one.
#ifndef PADCHECK_BENCH_GPU_MEASURE_H
#define PADCHECK_BENCH_GPU_MEASURE_H

#include "bench/gpu/rig.h"
#include "bench/gpu/sample.h"

typedef struct bench_result {
  double seconds;
  double bytes;      // Of all the op's tensors.
  double operations; // Of a convolution.
  // The baseline's name or null, its time, and the time of padcheck's way to do the same.
  const char *baseline;
  double baseline_seconds, own_seconds;
} bench_result;

pc_status bench_measure(bench_rig *rig, const bench_case *item, const bench_sample *sample,
                        bench_result *result, pc_diag *diag);

#endif
