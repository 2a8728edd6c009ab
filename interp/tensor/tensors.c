#include "interp/tensor/tensors.h"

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
