#include "bench/gpu/rig.h"

#include "gpu/kernels/view.h"
#include "gpu/runtime/executor.h"
#include "interp/base/diag.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POOL_BYTES (UINT64_C(3) << 30)
#define POOL_ALIGNMENT 4096
#define COPY_BYTES (UINT64_C(512) << 20)
#define SAMPLES 7
#define RUNS_A_SAMPLE 10

static pc_status check(const bench_rig *rig, int error, pc_diag *diag) {
  return gpu_check(rig->driver, error ? error : rig->driver->finish(rig->stream), "the GPU", diag);
}

pc_status bench_open_rig(const char *backend, bench_rig *rig, pc_diag *diag) {
  *rig = (bench_rig){0};
  char module[24], scan_module[32];
  snprintf(module, sizeof module, "%.*s", (int)strcspn(backend, "+"), backend);
  snprintf(scan_module, sizeof scan_module, "scan_%s", module);
  PC_TRY(gpu_find_device(module, &rig->driver, diag));
  PC_TRY(gpu_load_driver(scan_module, &rig->scan_driver, diag));
  PC_TRY(gpu_prepare_card(rig->driver, &rig->card, &rig->target.architecture, diag));
  rig->target.has_wgmma = rig->card.has_wgmma;
  rig->target.is_experimental = strstr(backend, GPU_EXPERIMENTAL) != NULL;
  int error = rig->driver->create_stream(&rig->stream);
  return check(rig, error ? error : rig->driver->allocate((void **)&rig->pool, POOL_BYTES), diag);
}

void bench_close_rig(bench_rig *rig) {
  if (rig->pool)
    rig->driver->release(rig->pool);
  if (rig->stream)
    rig->driver->destroy_stream(rig->stream);
}

pc_status bench_place(bench_rig *rig, pc_view *view, pc_diag *diag) {
  uint64_t size = gpu_divide_up(gpu_dense_bytes(view), POOL_ALIGNMENT) * POOL_ALIGNMENT;
  if (size > POOL_BYTES - rig->pool_used)
    return PC_FAIL(diag, PC_LIMIT, "the case needs more than %" PRIu64 " bytes", POOL_BYTES);
  view->data = rig->pool + rig->pool_used;
  rig->pool_used += size;
  return PC_OK;
}

pc_status bench_fill(bench_rig *rig, const pc_view *view, const void *pattern, uint64_t size,
                     pc_diag *diag) {
  uint64_t total = gpu_dense_bytes(view);
  int error = rig->driver->copy(rig->stream, view->data, pattern, size);
  for (uint64_t filled = size; !error && filled < total; filled *= 2)
    error = rig->driver->copy(rig->stream, (char *)view->data + filled, view->data,
                              GPU_MIN(filled, total - filled));
  return check(rig, error, diag);
}

pc_status bench_expect(bench_rig *rig, const pc_view *view, const void *pattern, uint64_t size,
                       pc_diag *diag) {
  char *part = malloc(size);
  pc_status status = part ? PC_OK : PC_OUT_OF_MEMORY(diag);
  uint64_t total = gpu_dense_bytes(view);
  for (uint64_t at = 0; status == PC_OK && at < total; at += size) {
    uint64_t count = GPU_MIN(size, total - at);
    status = check(rig, rig->driver->copy(rig->stream, part, (char *)view->data + at, count), diag);
    if (status == PC_OK && memcmp(part, pattern, count) != 0)
      status = PC_FAIL(diag, PC_WRONG, "the result is wrong in bytes %" PRIu64 " to %" PRIu64, at,
                       at + count);
  }
  free(part);
  return status;
}

// A null path is a device copy.
typedef struct work {
  const bench_rig *rig;
  const bench_path *path;
  int runs;
} work;

static int queue_once(const bench_rig *rig, const bench_path *path) {
  if (!path)
    return rig->driver->copy(rig->stream, rig->pool + COPY_BYTES, rig->pool, COPY_BYTES);
  const gpu_driver *driver = path->is_scan ? rig->scan_driver : rig->driver;
  int error = 0;
  for (const gpu_plan *plan = path->steps; !error && plan < path->steps + path->count; plan++) {
    char *tensors[GPU_TENSOR_COUNT];
    for (int t = 0; t < GPU_TENSOR_COUNT; t++)
      tensors[t] = plan->tensors[t] ? plan->tensors[t]->data : NULL;
    for (int i = 0; !error && i < plan->launch_count; i++)
      error = driver->launch(rig->stream, &plan->launches[i], tensors);
  }
  return error;
}

static int queue_work(void *argument) {
  const work *job = argument;
  int error = 0;
  for (int run = 0; !error && run < job->runs; run++)
    error = queue_once(job->rig, job->path);
  return error;
}

pc_status bench_run(bench_rig *rig, const bench_path *path, pc_diag *diag) {
  return check(rig, queue_once(rig, path), diag);
}

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

pc_status bench_time(bench_rig *rig, const bench_path *path, double *seconds, pc_diag *diag) {
  work job = {rig, path, RUNS_A_SAMPLE};
  PC_TRY(check(rig, queue_work(&job), diag));
  float milliseconds[SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    PC_TRY(check(rig, rig->driver->time(rig->stream, queue_work, &job, &milliseconds[i]), diag));
  qsort(milliseconds, SAMPLES, sizeof *milliseconds, compare_floats);
  int median = SAMPLES / 2;
  *seconds = milliseconds[median] / 1e3 / RUNS_A_SAMPLE;
  return PC_OK;
}

pc_status bench_copy_bandwidth(bench_rig *rig, double *bandwidth, pc_diag *diag) {
  double seconds;
  PC_TRY(bench_time(rig, NULL, &seconds, diag));
  *bandwidth = 2 * (double)COPY_BYTES / seconds;
  return PC_OK;
}
