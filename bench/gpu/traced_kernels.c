// padcheck's kernels again, reporting their accesses.
#include "bench/gpu/traced.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "gpu/kernels/conv_kernel.c"
#include "gpu/kernels/direct_kernel.c"
#include "gpu/kernels/rounding_kernel.c"
#include "gpu/kernels/rows_kernel.c"
#include "gpu/kernels/wgmma_kernel.c"
#undef BATCH
#include "gpu/kernels/staged_kernel.c"
// NOLINTEND(bugprone-suspicious-include)

#define ENTRY(name, type) {#name, traced_##name},
const sim_kernel bench_traced_kernels[GPU_KERNEL_COUNT] = {GPU_KERNELS(ENTRY)};
