// Counts what a GPU's memory system would see of a kernel that runs on the simulator. A request is
// one memory instruction of one warp: the accesses that its lanes make at the same place in the
// source, in the same iteration of every loop around it.
#ifndef PADCHECK_BENCH_GPU_REQUESTS_H
#define PADCHECK_BENCH_GPU_REQUESTS_H

#include "gpu/runtime/executor.h"
#include "gpu/runtime/sim_grid.h"

typedef enum bench_access {
  BENCH_LOAD,
  BENCH_STORE,
  BENCH_SHARED,
  BENCH_ACCESS_KINDS
} bench_access;

// The cost of a global request is the 32-byte sectors that it touches. That of a shared one is its
// passes through 32 banks of 4 bytes, as on NVIDIA: lanes go in groups whose widths add up to 128
// bytes at most, and a group takes as many passes as its busiest bank has different words.
typedef struct bench_tally {
  uint64_t requests, cost;
  uint64_t least_cost; // Of the same bytes side by side, or of the same lanes with no conflict.
} bench_tally;

typedef struct bench_counts {
  bench_tally of[BENCH_ACCESS_KINDS];
  uint64_t stored_bytes;
} bench_counts;

// Runs a plan on the simulator with `traced` kernels, and adds their requests to `counts`. Only one
// block in `block_step` is traced; the others run the `plain` kernels.
pc_status bench_count_plan(gpu_executor *sim, const gpu_plan *plan, const sim_kernel *traced,
                           const sim_kernel *plain, uint32_t block_step, bench_counts *counts,
                           pc_diag *diag);

// padcheck's own kernels, compiled after bench/gpu/traced.h.
extern const sim_kernel bench_traced_kernels[GPU_KERNEL_COUNT];

// What traced kernels call. A loop is known by the loop around it and its iteration there.
typedef struct bench_loop {
  uint64_t outer_path, outer_iteration;
  bool is_left;
} bench_loop;

bench_loop bench_enter_loop(void);
void bench_begin_iteration(void);
void bench_leave_loop(const bench_loop *loop);
// Returns `offset`. `tensor` is ignored for shared memory.
uint64_t bench_trace(bench_access kind, gpu_tensor tensor, uint64_t offset, uint32_t width);

#endif
