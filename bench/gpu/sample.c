#include "bench/gpu/sample.h"

#include "gpu/kernels/view.h"
#include "gpu/runtime/executor.h"
#include "interp/base/diag.h"

#include <stdlib.h>
#include <string.h>

#define POISON 0xa5
// A mask is a prefix of each row, short of the whole by up to this much.
#define MASKED_TAIL 32

static void fill_numbers(const pc_view *view, int magnitude, unsigned short *seed) {
  size_t width = pc_dtype_size(view->dtype), size = gpu_dense_bytes(view);
  for (size_t at = 0; at < size; at += width) {
    uint32_t bits = bench_encode(view->dtype, (int)nrand48(seed) % (2 * magnitude + 1) - magnitude);
    memcpy((char *)view->data + at, &bits, width);
  }
}

static void fill_mask(const pc_view *view, unsigned short *seed) {
  size_t row = (size_t)view->shape[view->rank - 1], size = gpu_dense_bytes(view);
  memset(view->data, 0, size);
  for (size_t at = 0; at < size; at += row)
    memset((char *)view->data + at, 1, row - (size_t)nrand48(seed) % MASKED_TAIL);
}

static pc_status simulate(const bench_problem *problem, pc_diag *diag) {
  pc_backend sim;
  PC_TRY(pc_backend_open("sim", &sim, diag));
  gpu_executor *executor = sim.state;
  pc_status status = bench_plan(problem, (bench_target){.architecture = executor->architecture},
                                &executor->plan, diag);
  if (status == PC_OK)
    status = executor->run(executor, &executor->plan, diag);
  pc_backend_close(&sim);
  return status;
}

pc_status bench_fill_sample(const bench_case *item, int64_t images, bench_sample *sample,
                            bench_problem *problem, pc_diag *diag) {
  *sample = (bench_sample){0};
  bench_case small = *item;
  small.batch = images;
  *problem = bench_describe(&small);
  bool is_conv = item->op == BENCH_CONV;
  unsigned short seed[3] = {1, 2, 3};
  for (gpu_tensor t = GPU_SOURCE; t < GPU_TENSOR_COUNT; t++) {
    pc_view *view = bench_tensor(problem, t);
    if (!view)
      continue;
    sample->sizes[t] = gpu_dense_bytes(view);
    view->data = sample->tensors[t] = malloc(sample->sizes[t]);
    if (!view->data)
      return PC_OUT_OF_MEMORY(diag);
    if (t == GPU_TARGET)
      memset(view->data, is_conv && !item->rounds ? 0 : POISON, sample->sizes[t]);
    else if (view->dtype == PC_I1)
      fill_mask(view, seed);
    else // Small enough for every type to hold them, and for sums to be exact in any order.
      fill_numbers(view, is_conv ? 7 : 127, seed);
  }
  sample->result = malloc(sample->sizes[GPU_TARGET]);
  if (!sample->result)
    return PC_OUT_OF_MEMORY(diag);
  bench_tensor(problem, GPU_TARGET)->data =
      memcpy(sample->result, sample->tensors[GPU_TARGET], sample->sizes[GPU_TARGET]);
  return PC_OK;
}

pc_status bench_make_sample(const bench_case *item, bench_sample *sample, pc_diag *diag) {
  bench_problem problem;
  PC_TRY(bench_fill_sample(item, BENCH_SAMPLE_IMAGES, sample, &problem, diag));
  return simulate(&problem, diag);
}

void bench_free_sample(bench_sample *sample) {
  for (int t = 0; t < GPU_TENSOR_COUNT; t++)
    free(sample->tensors[t]);
  free(sample->result);
}
