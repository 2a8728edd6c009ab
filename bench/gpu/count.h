// The benchmark's cases without a GPU: what their kernels ask of memory.
#ifndef PADCHECK_BENCH_GPU_COUNT_H
#define PADCHECK_BENCH_GPU_COUNT_H

#include "padcheck/types.h"

// Prints a row for each case whose name has `only`, and another if it has an experimental kernel.
pc_status bench_print_counts(const char *only, pc_diag *diag);

#endif
