// Shape inference. An op such as im2col says what shape its operands need, and that demand goes
// back through any pads to an input. Every other shape follows forwards.
#include "fuzz/families/family.h"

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
