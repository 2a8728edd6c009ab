// A case's data. The batch repeats a few random images, so the simulator can give the whole result
// at small cost.
#ifndef PADCHECK_BENCH_GPU_SAMPLE_H
#define PADCHECK_BENCH_GPU_SAMPLE_H

#include "bench/gpu/cases.h"

// Not a power of two, so that no tile lines up with the repeat.
#define BENCH_SAMPLE_IMAGES 3

typedef struct bench_sample {
  void *tensors[GPU_TENSOR_COUNT]; // Before the op.
  uint64_t sizes[GPU_TENSOR_COUNT];
  void *result;
} bench_sample;

// Gives the case's op on `images` images, whose tensors are the sample's. The target is `result`.
pc_status bench_fill_sample(const bench_case *item, int64_t images, bench_sample *sample,
                            bench_problem *problem, pc_diag *diag);

// Also runs the op. The sample is to be freed also after a failure.
pc_status bench_make_sample(const bench_case *item, bench_sample *sample, pc_diag *diag);
void bench_free_sample(bench_sample *sample);

#endif
