#include "check/explain/node.h"

unsigned pc_sides_beyond(const pc_view *view, const int64_t *coordinate) {
  unsigned sides = 0;
  for (int d = 0; d < view->rank; d++)
    if ((uint64_t)coordinate[d] >= (uint64_t)view->shape[d])
      sides |= coordinate[d] < 0 ? PC_LOW_SIDE(d) : PC_HIGH_SIDE(d);
  return sides;
}

// Moves a coordinate to where its address lies in dense memory. False if that is outside.
static bool wrap(const pc_view *view, int64_t *coordinate) {
  __int128 offset = 0;
  for (int d = 0; d < view->rank; d++)
    offset += (__int128)coordinate[d] * view->strides[d];
  if (offset < 0 || offset >= pc_view_count(view))
    return false;
  for (int d = 0; d < view->rank; d++)
    coordinate[d] = (int64_t)offset / view->strides[d] % view->shape[d];
  return true;
}

void pc_enter_source(const pc_node *node, bool may_pad, pc_trace_step *step) {
  const pc_view *source = &node->source->type;
  int64_t *at = step->next.position;
  for (int d = 0; node->clamped && d < source->rank; d++)
    if (node->clamped & (at[d] < 0 ? PC_LOW_SIDE(d) : PC_HIGH_SIDE(d)))
      at[d] = pc_clamp(at[d], 0, source->shape[d] - 1);
  step->sides = pc_sides_beyond(source, at);
  for (int d = 0; node->narrowed && d < source->rank; d++)
    step->sides |= node->narrowed & ((at[d] == 0 ? PC_LOW_SIDE(d) : 0) |
                                     (at[d] == source->shape[d] - 1 ? PC_HIGH_SIDE(d) : 0));
  if (step->sides & ~node->unchecked)
    step->region = may_pad ? PC_REGION_PADDING : PC_REGION_STRAY;
  else
    step->region = !step->sides || wrap(source, at) ? PC_REGION_DATA : PC_REGION_STRAY;
  step->next.node = step->region == PC_REGION_DATA ? node->source : NULL;
}

void pc_step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  step->region = PC_REGION_NONE;
  step->sides = 0;
  step->next.node = NULL;
  if (node->class->step_back)
    node->class->step_back(node, position, step);
}

pc_element_trace pc_follow(const pc_node *node, const int64_t *position) {
  pc_element_trace trace = {.end.node = node};
  memcpy(trace.end.position, position, (size_t)node->type.rank * sizeof *position);
  for (pc_trace_step step = {0};; trace.end = step.next) {
    pc_step_back(trace.end.node, trace.end.position, &step);
    if (step.region != PC_REGION_NONE) {
      trace.decider = trace.end.node;
      trace.step = step;
      if (trace.shown == PC_REGION_NONE || step.region != PC_REGION_DATA)
        trace.shown = step.region;
    }
    if (!step.next.node)
      return trace;
  }
}

pc_prediction pc_predict(const pc_node *node, const int64_t *position) {
  if (node->class->predict)
    return node->class->predict(node, position);
  pc_trace_step step;
  pc_step_back(node, position, &step);
  if (!step.next.node)
    return (pc_prediction){.value = node->padding, .is_guess = step.region == PC_REGION_STRAY};
  return pc_predict(step.next.node, step.next.position);
}

pc_prediction pc_predict_anywhere(const pc_node *node, const int64_t *coordinate) {
  return node->class->only_pads || !pc_sides_beyond(&node->type, coordinate)
             ? pc_predict(node, coordinate)
             : (pc_prediction){.is_guess = true};
}
