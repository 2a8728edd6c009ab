#include "gpu/runtime/sim_tensor.h"

#include "gpu/kernels/view.h"
#include "interp/base/limits.h"

#include <stdlib.h>

// A shadow up to this size is cleared and used again. A larger one comes fresh from calloc, which
// backs only the pages that the view touches.
#define KEPT_BYTES (UINT64_C(1) << 20)

void sim_free_shadow(sim_shadow *shadow) {
  free(shadow->bytes);
  if (shadow->counted)
    pc_uncount_memory(shadow->counted);
  *shadow = (sim_shadow){0};
}

static bool clear_shadow(sim_shadow *shadow, uint64_t size, bool has_gaps) {
  if (size <= shadow->capacity && shadow->capacity <= KEPT_BYTES) {
    if (has_gaps)
      memset(shadow->bytes, SIM_GAP, size);
    return true;
  }
  sim_free_shadow(shadow);
  uint64_t capacity = GPU_MAX(size, KEPT_BYTES);
  _Static_assert(SIM_GAP == 0, "calloc marks every byte as a gap");
  shadow->bytes = calloc(capacity, 1);
  shadow->capacity = shadow->bytes ? capacity : 0;
  return shadow->bytes != NULL;
}

static void open_active_lanes(const pc_transfer_desc *op, uint8_t *bytes) {
  // One run for each lane that is within the memory, walked in memory order as the mask is.
  gpu_footprint lanes = {0}, flags = {0};
  uint64_t start = 0, first_flag = 0, width = pc_dtype_size(op->memory.dtype);
  for (int d = 0; d < op->memory.rank; d++) {
    int64_t count = 1;
    bool is_walked = false;
    for (int v = 0; v < op->vector.rank; v++) {
      if (op->memory_dim[v] == d) {
        count = op->vector.shape[v];
        is_walked = true;
      }
    }
    int64_t begin = GPU_MAX(op->indices[d], 0);
    int64_t end = GPU_MIN(op->indices[d] + count, op->memory.shape[d]);
    if (begin >= end)
      return;
    start += (uint64_t)begin * gpu_byte_stride(&op->memory, d);
    if (!is_walked)
      continue;
    int slot = op->vector.rank - 1 - lanes.rank;
    lanes.shape[slot] = flags.shape[slot] = (uint64_t)(end - begin);
    lanes.strides[slot] = gpu_byte_stride(&op->memory, d);
    flags.strides[slot] = op->has_mask ? gpu_byte_stride(&op->mask, lanes.rank) : 0;
    first_flag += (uint64_t)(begin - op->indices[d]) * flags.strides[slot];
    flags.rank = ++lanes.rank;
  }
  gpu_run_cursor lane = {.offset = start}, flag = {.offset = first_flag};
  do {
    if (!op->has_mask || ((const uint8_t *)op->mask.data)[flag.offset])
      memset(bytes + lane.offset, SIM_OPEN, width);
  } while (gpu_next_run(&lanes, &lane) && gpu_next_run(&flags, &flag));
}

pc_status sim_bind_tensor(sim_tensor *tensor, sim_shadow *shadow, const pc_view *view,
                          bool is_target, const pc_transfer_desc *partial_write, pc_diag *diag) {
  *tensor = (sim_tensor){0};
  if (!view)
    return PC_OK;
  gpu_footprint footprint = gpu_footprint_of(view);
  *tensor = (sim_tensor){view, view->data, footprint.span, NULL};
  if (footprint.span == 0 || (footprint.rank == 0 && !is_target))
    return PC_OK;
  if (!clear_shadow(shadow, footprint.span, footprint.rank != 0))
    return PC_OUT_OF_MEMORY(diag);
  if (shadow->capacity > KEPT_BYTES) {
    uint64_t touched = GPU_MIN(footprint.span, gpu_dense_bytes(view));
    PC_TRY(pc_count_memory(touched, diag));
    shadow->counted = touched;
  }
  tensor->bytes = shadow->bytes;
  gpu_run_cursor run = {0};
  do
    memset(tensor->bytes + run.offset, partial_write ? SIM_INACTIVE : SIM_OPEN, footprint.run);
  while (gpu_next_run(&footprint, &run));
  if (partial_write)
    open_active_lanes(partial_write, tensor->bytes);
  return PC_OK;
}

pc_status sim_check_all_written(const sim_tensor *target, pc_diag *diag) {
  if (target->span == 0)
    return PC_OK;
  gpu_footprint footprint = gpu_footprint_of(target->view);
  if (footprint.span <= KEPT_BYTES) // One sweep beats many short ones.
    footprint = (gpu_footprint){.run = footprint.span};
  gpu_run_cursor run = {0};
  do {
    const uint8_t *open = memchr(target->bytes + run.offset, SIM_OPEN, footprint.run);
    if (open)
      return PC_FAIL(diag, PC_WRONG, "element %s of the target was left unwritten",
                     sim_element_at(target->view, (uint64_t)(open - target->bytes)).text);
  } while (gpu_next_run(&footprint, &run));
  return PC_OK;
}

// Finds indices for the dims from `dim` on whose elements hold the byte at `offset`.
static bool find_index(const pc_view *view, int dim, uint64_t offset, int64_t *index) {
  if (dim == view->rank)
    return offset < pc_dtype_size(view->dtype);
  uint64_t stride = gpu_byte_stride(view, dim), inner = pc_dtype_size(view->dtype);
  for (int d = dim + 1; d < view->rank; d++)
    inner += (uint64_t)(view->shape[d] - 1) * gpu_byte_stride(view, d);
  int64_t i = stride == 0 ? 0 : GPU_MIN((int64_t)(offset / stride), view->shape[dim] - 1);
  for (; i >= 0 && offset - (uint64_t)i * stride < inner; i--) {
    index[dim] = i;
    if (find_index(view, dim + 1, offset - (uint64_t)i * stride, index))
      return true;
  }
  return false;
}

pc_list_text sim_element_at(const pc_view *view, uint64_t offset) {
  int64_t index[PC_MAX_RANK] = {0};
  find_index(view, 0, offset, index);
  return pc_format_list(index, view->rank);
}
