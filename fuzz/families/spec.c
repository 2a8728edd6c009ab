#include "fuzz/families/family.h"

pc_numbers pc_numbers_of(const int64_t *values, int count) {
  pc_numbers numbers = {.count = count};
  for (int i = 0; i < count; i++)
    numbers.at[i] = values[i];
  return numbers;
}

pc_numbers pc_numbers_filled(int64_t value, int count) {
  pc_numbers numbers = {.count = count};
  for (int i = 0; i < count; i++)
    numbers.at[i] = value;
  return numbers;
}

void pc_numbers_append(pc_numbers *numbers, int64_t value, pc_form form) {
  numbers->at[numbers->count] = value;
  numbers->forms[numbers->count++] = (uint8_t)form;
}

void pc_numbers_remove(pc_numbers *numbers, int index) {
  numbers->count--;
  for (int i = index; i < numbers->count; i++) {
    numbers->at[i] = numbers->at[i + 1];
    numbers->forms[i] = numbers->forms[i + 1];
  }
}

int pc_numbers_find(const pc_numbers *numbers, int64_t value) {
  for (int i = 0; i < numbers->count; i++)
    if (numbers->at[i] == value)
      return i;
  return -1;
}

void pc_numbers_swap(pc_numbers *numbers, int a, int b) {
  pc_numbers old = *numbers;
  numbers->at[a] = old.at[b];
  numbers->at[b] = old.at[a];
  numbers->forms[a] = old.forms[b];
  numbers->forms[b] = old.forms[a];
}

void pc_remove_dim_from(pc_numbers *dims, int64_t value) {
  if (pc_numbers_find(dims, value) >= 0)
    pc_numbers_remove(dims, pc_numbers_find(dims, value));
  for (int i = 0; i < dims->count; i++)
    dims->at[i] -= dims->at[i] > value;
}

pc_numbers pc_numbers_from(int first, int count) {
  pc_numbers numbers = {.count = count};
  for (int i = 0; i < count; i++)
    numbers.at[i] = first + i;
  return numbers;
}

pc_step *pc_spec_append(pc_case_spec *spec, const pc_family_table *family, int source) {
  pc_step *step = &spec->steps[spec->count++];
  memset(step, 0, sizeof *step);
  step->family = family;
  step->source = source;
  step->operands[0] = step->operands[1] = PC_NO_STEP;
  if (source != PC_NO_STEP) {
    step->dtype = spec->steps[source].dtype;
    step->shape = pc_numbers_of(spec->steps[source].shape.at, spec->steps[source].shape.count);
  }
  return step;
}

size_t pc_spec_bytes(const pc_case_spec *spec) {
  return offsetof(pc_case_spec, steps) + (size_t)spec->count * sizeof(pc_step);
}

void pc_spec_copy(pc_case_spec *target, const pc_case_spec *source) {
  memcpy(target, source, pc_spec_bytes(source));
}

int64_t pc_saturate_index(__int128 value) {
  return value > PC_INDEX_LIMIT    ? PC_INDEX_LIMIT
         : value < -PC_INDEX_LIMIT ? -PC_INDEX_LIMIT
                                   : (int64_t)value;
}

int64_t pc_window_reach(int64_t positions, int64_t stride, int64_t taps, int64_t dilation) {
  return pc_saturate_index((__int128)pc_max(positions - 1, 0) * stride +
                           (__int128)pc_max(taps - 1, 0) * dilation + 1);
}

bool pc_has_free_shape(const pc_step *step) { return !step->family || step->family->infer_source; }

bool pc_demand_shape(pc_case_spec *spec, int index, const pc_numbers *shape) {
  pc_step *step = &spec->steps[index];
  if (step->shape.count != shape->count)
    return false;
  if (!pc_has_free_shape(step))
    return memcmp(step->shape.at, shape->at, (size_t)shape->count * sizeof *shape->at) == 0;
  memcpy(step->shape.at, shape->at, sizeof shape->at);
  return !step->family || step->family->infer_source(spec, step);
}

// An op such as im2col says what shape its operands need, and that demand goes
// back through any pads to an input. Every other shape follows forwards.
bool pc_infer_shapes(pc_case_spec *spec) {
  PC_FOR_EACH_STEP (step, spec)
    if (step->family && !step->family->infer_shapes(spec, step))
      return false;
  PC_FOR_EACH_STEP (step, spec)
    for (int d = 0; d < step->shape.count; d++)
      if (step->shape.at[d] < 0 || step->shape.at[d] >= PC_INDEX_LIMIT)
        return false;
  return true;
}
