#include "fuzz/tensors.h"

#include <stdlib.h>

pc_status pc_tensors_grow(pc_tensors *tensors, int count, pc_diag *diag) {
  pc_tensor *items = reallocarray(tensors->items, (size_t)count + 1, sizeof *items);
  if (!items)
    return PC_OUT_OF_MEMORY(diag);
  for (tensors->items = items; tensors->count < count; tensors->count++)
    items[tensors->count] = (pc_tensor){0};
  return PC_OK;
}

void pc_tensors_release(pc_tensors *tensors) {
  for (int i = 0; i < tensors->count; i++)
    pc_tensor_release(&tensors->items[i]);
  free(tensors->items);
  *tensors = (pc_tensors){0};
}

int64_t pc_tensors_count(const pc_tensors *tensors) {
  int64_t count = 0;
  for (int i = 0; i < tensors->count; i++)
    count += pc_tensor_count(&tensors->items[i]);
  return count;
}

pc_status pc_run_into(const pc_function *function, const pc_backend *backend,
                      const pc_tensors *inputs, pc_tensors *outputs, pc_run_report *report,
                      pc_diag *diag) {
  *outputs = (pc_tensors){0};
  PC_TRY(pc_tensors_grow(outputs, pc_function_output_count(function), diag));
  return pc_run(function, backend, inputs->items, inputs->count, outputs->items, report, diag);
}
