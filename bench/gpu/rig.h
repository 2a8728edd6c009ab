// Device memory and timing for the benchmark. Views here point at device memory, and are dense.
#ifndef PADCHECK_BENCH_GPU_RIG_H
#define PADCHECK_BENCH_GPU_RIG_H

#include "bench/gpu/cases.h"
#include "gpu/runtime/driver.h"

typedef struct bench_rig {
  const gpu_driver *driver, *scan_driver;
  void *stream;
  gpu_card card;
  bench_target target;
  char *pool; // One allocation, handed out in order.
  uint64_t pool_used;
} bench_rig;

// `backend` may end in GPU_EXPERIMENTAL.
pc_status bench_open_rig(const char *backend, bench_rig *rig, pc_diag *diag);
void bench_close_rig(bench_rig *rig);

pc_status bench_place(bench_rig *rig, pc_view *view, pc_diag *diag);

// Fills the view with copies of `pattern`.
pc_status bench_fill(bench_rig *rig, const pc_view *view, const void *pattern, uint64_t size,
                     pc_diag *diag);

// PC_WRONG unless the view is all copies of `pattern`.
pc_status bench_expect(bench_rig *rig, const pc_view *view, const void *pattern, uint64_t size,
                       pc_diag *diag);

#define BENCH_MAX_STEPS 4

// Plans that run one after the other.
typedef struct bench_path {
  int count;
  bool is_scan; // The plans are for the baseline's module.
  gpu_plan steps[BENCH_MAX_STEPS];
} bench_path;

pc_status bench_run(bench_rig *rig, const bench_path *path, pc_diag *diag);

// The median time of one run, after a warm-up.
pc_status bench_time(bench_rig *rig, const bench_path *path, double *seconds, pc_diag *diag);

// Bytes read and written each second by the runtime's own device-to-device copy.
pc_status bench_copy_bandwidth(bench_rig *rig, double *bandwidth, pc_diag *diag);

#endif
