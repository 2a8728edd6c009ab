#include "fuzz/runner/staging.h"

#include "check/support/random.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LEAST_GUARD_BYTES = 1024 };

pc_view_list pc_named_views(pc_descriptor *op) {
  pc_view_list parts = pc_descriptor_views(op);
  for (int i = 0; i < parts.count && op->entry == PC_ENTRY_solve; i++)
    parts.names[i] = pc_operand_name(&op->solve.problem, i ? i - 1 : op->solve.input_count);
  return parts;
}

pc_status pc_fail_as_stray(pc_diag *diag, const char *what, int64_t offset, const char *name,
                           const pc_view *view) {
  return PC_FAIL(diag, PC_WRONG,
                 "%s at byte %" PRId64 " of the %s, a %s with strides %s that spans %zu bytes",
                 what, offset, name, pc_view_format_type(view).text,
                 pc_format_list(view->strides, view->rank).text, pc_span_bytes(view));
}

pc_staging pc_plan_staging(pc_descriptor *op, size_t overread) {
  pc_view_list parts = pc_descriptor_views(op);
  pc_staging staging = {.guard_bytes = LEAST_GUARD_BYTES + overread};
  for (int i = 0; i < parts.count; i++) {
    size_t start = staging.bytes + staging.guard_bytes;
    staging.offsets[i] = start + ((uintptr_t)parts.views[i]->data - start) % PC_VECTOR_BYTES;
    staging.bytes = staging.offsets[i] + pc_span_bytes(parts.views[i]) + staging.guard_bytes;
  }
  return staging;
}

// The output's differs from the inputs', so that a copy that overruns both shows.
static int guard_byte(const pc_staging *staging, int index) {
  return index == 0 ? PC_POISON_BYTE : pc_hostile_byte(pc_mix(staging->bytes));
}

void pc_fill_block(const pc_staging *staging, pc_descriptor *op, char *block) {
  pc_view_list parts = pc_descriptor_views(op);
  for (int i = 0; i < parts.count; i++) {
    char *copy = block + staging->offsets[i];
    size_t span = pc_span_bytes(parts.views[i]);
    memset(copy - staging->guard_bytes, guard_byte(staging, i), staging->guard_bytes);
    if (span)
      memcpy(copy, parts.views[i]->data, span);
    memset(copy + span, guard_byte(staging, i), staging->guard_bytes);
  }
}

pc_descriptor pc_op_in_block(const pc_staging *staging, const pc_descriptor *op, char *block) {
  pc_descriptor staged = *op;
  pc_view_list parts = pc_descriptor_views(&staged);
  for (int i = 0; i < parts.count; i++)
    parts.views[i]->data = block + staging->offsets[i];
  return staged;
}

// The first of `count` bytes that is not as expected, or null.
static const char *find_change(const char *bytes, const char *expected, size_t count) {
  if (count == 0 || memcmp(bytes, expected, count) == 0)
    return NULL;
  while (*bytes == *expected++)
    bytes++;
  return bytes;
}

static const char *find_other(const char *bytes, int value, size_t count) {
  return *bytes != (char)value ? bytes : find_change(bytes + 1, bytes, count - 1);
}

pc_status pc_collect_block(const pc_staging *staging, pc_descriptor *op, const char *block,
                           pc_diag *diag) {
  pc_view_list parts = pc_named_views(op);
  pc_view result = *parts.views[0];
  result.data = (char *)block + staging->offsets[0];
  pc_view_copy(parts.views[0], &result, NULL);
  for (int i = 0; i < parts.count; i++) {
    const char *copy = block + staging->offsets[i];
    size_t span = pc_span_bytes(parts.views[i]), guard = staging->guard_bytes;
    const char *stray = find_other(copy - guard, guard_byte(staging, i), guard);
    if (!stray)
      stray = find_change(copy, parts.views[i]->data, span);
    if (!stray)
      stray = find_other(copy + span, guard_byte(staging, i), guard);
    if (stray)
      return pc_fail_as_stray(diag, "a stray write", stray - copy, parts.names[i], parts.views[i]);
  }
  return PC_OK;
}

static pc_status call_in(const pc_stager *self, const pc_staging *staging, const pc_descriptor *op,
                         char *block, pc_diag *diag) {
  pc_descriptor staged = pc_op_in_block(staging, op, block);
  return pc_call_backend(self->inner, &staged, diag);
}

static pc_status call_on_device(const pc_stager *self, const pc_staging *staging,
                                const pc_descriptor *op, char *block, char *on_device,
                                pc_diag *diag) {
  const gpu_memory *device = &self->device;
  // An upload may still be under way when it returns, and the kernels may use any stream.
  int error = device->upload(on_device, block, staging->bytes);
  PC_TRY(gpu_memory_status(device, error ? error : device->synchronize(), PC_SYSTEM,
                           "cannot copy to the device", diag));
  PC_TRY(call_in(self, staging, op, on_device, diag));
  PC_TRY(gpu_memory_status(device, device->synchronize(), PC_WRONG, "the device faulted", diag));
  return gpu_memory_status(device, device->download(block, on_device, staging->bytes), PC_SYSTEM,
                           "cannot copy from the device", diag);
}

static pc_status move_to_device(pc_stager *self, const pc_staging *staging, const pc_descriptor *op,
                                char *block, pc_diag *diag) {
  gpu_memory *device = &self->device;
  if (!device->allocate)
    PC_TRY(gpu_open_memory(self->inner->memory, device, diag));
  void *on_device = NULL;
  PC_TRY(gpu_memory_status(device, device->allocate(&on_device, staging->bytes), PC_SYSTEM,
                           "cannot allocate device memory", diag));
  pc_status status = call_on_device(self, staging, op, block, on_device, diag);
  device->release(on_device);
  return status;
}

static pc_status forward(void *state, pc_descriptor *op, pc_diag *diag) {
  pc_stager *self = state;
  pc_staging staging = pc_plan_staging(op, self->inner->overread);
  pc_tensor held;
  PC_TRY(pc_tensor_create(PC_I8, 1, &(int64_t){(int64_t)staging.bytes}, &held, diag));
  char *block = held.view.data;
  pc_fill_block(&staging, op, block);
  pc_status status = self->inner->memory == PC_HOST_MEMORY
                         ? call_in(self, &staging, op, block, diag)
                         : move_to_device(self, &staging, op, block, diag);
  if (status == PC_OK)
    status = pc_collect_block(&staging, op, block, diag);
  pc_tensor_release(&held);
  return status;
}

pc_backend pc_staging_relay(pc_relay *relay, const pc_backend *inner) {
  pc_backend table = pc_relay_like(relay, inner);
  table.overread = 0;
  table.memory = PC_HOST_MEMORY;
  return table;
}

const pc_backend *pc_stage_views(pc_stager *stager, const pc_backend *inner) {
  if (!inner || pc_takes_plain_views(inner))
    return inner;
  *stager = (pc_stager){pc_staging_relay(&stager->relay, inner), {forward, stager}, .inner = inner};
  return &stager->table;
}
