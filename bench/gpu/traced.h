// Kernels that follow this header report their accesses and their loops to bench/gpu/requests.c.
// They must be compiled without optimization, so that a chain of return addresses names a place in
// the source, and each of their loops must follow GPU_UNROLL or GPU_NO_UNROLL.
#ifndef PADCHECK_BENCH_GPU_TRACED_H
#define PADCHECK_BENCH_GPU_TRACED_H

#define GPU_INSTRUMENTED
#include "bench/gpu/requests.h"
#include "gpu/kernels/matrix_instructions.h"
#include "gpu/kernels/wgmma.h"

#define TRACE_STAGE(offset, width)                                                                 \
  (uint32_t) bench_trace(BENCH_SHARED, GPU_SOURCE, (uint32_t)(offset), width)
#define TRACE_SLOT(slot) (TRACE_STAGE((slot)*GPU_CHUNK, GPU_CHUNK) / GPU_CHUNK)

#define gpu_load(thread, tensor, offset, width)                                                    \
  gpu_load(thread, tensor, bench_trace(BENCH_LOAD, tensor, offset, width), width)
#define gpu_store(thread, offset, width, value)                                                    \
  gpu_store(thread, bench_trace(BENCH_STORE, GPU_TARGET, offset, width), width, value)
#define gpu_table_load(thread, slot) gpu_table_load(thread, TRACE_SLOT(slot))
#define gpu_table_store(thread, slot, value) gpu_table_store(thread, TRACE_SLOT(slot), value)
#define gpu_stage_load(thread, offset, width)                                                      \
  gpu_stage_load(thread, TRACE_STAGE(offset, width), width)
#define gpu_stage_load_part(thread, offset, begin, end)                                            \
  gpu_stage_load_part(thread, TRACE_STAGE(offset, 4), begin, end)
#define gpu_stage_store(thread, offset, width, value)                                              \
  gpu_stage_store(thread, TRACE_STAGE(offset, width), width, value)
#define gpu_load_matrices(thread, stage) gpu_load_matrices(thread, TRACE_STAGE(stage, GPU_CHUNK))
#define gpu_fetch(thread, stage, tensor, offset, is_read)                                          \
  gpu_fetch(thread, TRACE_STAGE(stage, GPU_CHUNK), tensor,                                         \
            (is_read) ? bench_trace(BENCH_LOAD, tensor, offset, GPU_CHUNK) : 0, is_read)

// Lanes that skip an access in one iteration must still meet the others in the next.
#undef GPU_UNROLL
#undef GPU_NO_UNROLL
#define GPU_UNROLL                                                                                 \
  for (bench_loop loop_ __attribute__((cleanup(bench_leave_loop))) = bench_enter_loop();           \
       !loop_.is_left; loop_.is_left = true)
#define GPU_NO_UNROLL GPU_UNROLL
// clang-format off
#define for(...) for (__VA_ARGS__) if (bench_begin_iteration(), true)
#define while(...) while (bench_begin_iteration(), __VA_ARGS__)
// clang-format on
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wdangling-else"

#undef GPU_KERNEL_SIGNATURE
#define GPU_KERNEL_SIGNATURE(name, type)                                                           \
  static void traced_##name(gpu_thread *thread, const void *parameters)

#endif
