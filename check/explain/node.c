#include "check/explain/node.h"

#include "interp/ops/origin.h"

#include <math.h>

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
  pc_position_at((int64_t)offset, view->shape, view->rank, coordinate);
  return true;
}

// Settles a step whose coordinate in the source is known.
static void enter_source(const pc_node *node, bool may_pad, pc_hop *step) {
  const pc_view *source = &node->source->type;
  const pc_quirks *quirks = &node->quirks;
  int64_t *at = step->next.position;
  for (int d = 0; quirks->clamped && d < source->rank; d++)
    if (quirks->clamped & (at[d] < 0 ? PC_LOW_SIDE(d) : PC_HIGH_SIDE(d)))
      at[d] = pc_clamp(at[d], 0, source->shape[d] - 1);
  step->sides = pc_sides_beyond(source, at);
  for (int d = 0; quirks->narrowed && d < source->rank; d++)
    step->sides |= quirks->narrowed & ((at[d] == 0 ? PC_LOW_SIDE(d) : 0) |
                                       (at[d] == source->shape[d] - 1 ? PC_HIGH_SIDE(d) : 0));
  if (step->sides & ~quirks->unchecked)
    step->region = may_pad ? PC_REGION_PADDING : PC_REGION_STRAY;
  else
    step->region = !step->sides || wrap(source, at) ? PC_REGION_DATA : PC_REGION_STRAY;
  step->next.node = step->region == PC_REGION_DATA ? node->source : NULL;
}

static void step_through_im2col(const pc_node *node, const int64_t *position, pc_hop *step) {
  if (node->shares && pc_add_im2col_shares(node, position, step->next.position)) {
    enter_source(node, node->has_padding, step);
    return;
  }
  pc_origin origin = pc_im2col_origin(&node->im2col, position);
  memcpy(step->next.position, origin.coordinate, sizeof origin.coordinate);
  if (origin.kind == PC_OUTPUT_PADDING) {
    step->region = PC_REGION_OUTPUT_PADDING;
    for (int a = 0; a < node->type.rank; a++)
      if (position[a] < node->im2col.output_pad_low[a])
        step->sides |= PC_LOW_SIDE(a);
      else if (position[a] >= node->type.shape[a] - node->im2col.output_pad_high[a])
        step->sides |= PC_HIGH_SIDE(a);
  } else if (origin.kind == PC_BAD_INDEX) {
    step->region = PC_REGION_STRAY;
  } else {
    enter_source(node, node->has_padding, step);
  }
}

static void step_under(const pc_node *node, const int64_t *position, pc_region region,
                       pc_hop *step) {
  step->region = region;
  step->next.node = node->under;
  memcpy(step->next.position, position, (size_t)node->type.rank * sizeof *position);
}

static void step_through_read(const pc_node *node, const int64_t *lane, pc_hop *step) {
  pc_origin origin = pc_transfer_origin(&node->transfer, lane);
  memcpy(step->next.position, origin.coordinate, sizeof origin.coordinate);
  if (origin.kind == PC_MASKED_OFF)
    step_under(node, lane, PC_REGION_MASKED_OFF, step);
  else
    enter_source(node, origin.kind != PC_BAD_COORDINATE, step);
}

// The lane that aims at a coordinate, if any does.
static bool find_lane(const pc_transfer_desc *op, const int64_t *coordinate, int64_t *lane) {
  for (int d = 0; d < op->memory.rank; d++) {
    int64_t distance = coordinate[d] - op->indices[d], reach = 1;
    for (int j = 0; j < op->vector.rank; j++) {
      if (op->memory_dim[j] == d) {
        lane[j] = distance;
        reach = op->vector.shape[j];
      }
    }
    if (distance < 0 || distance >= reach)
      return false;
  }
  return true;
}

static pc_region aim_of_write(const pc_transfer_desc *op, const int64_t *coordinate,
                              int64_t *lane) {
  return !find_lane(op, coordinate, lane)                     ? PC_REGION_UNTOUCHED
         : pc_transfer_origin(op, lane).kind == PC_MASKED_OFF ? PC_REGION_MASKED_OFF
                                                              : PC_REGION_WRITTEN;
}

static void step_through_write(const pc_node *node, const int64_t *position, pc_hop *step) {
  step->region = aim_of_write(&node->transfer, position, step->next.position);
  // A lane that runs past the end of one row lands at the start of the next.
  for (int d = 1; d < node->type.rank && step->region != PC_REGION_WRITTEN; d++) {
    if (!(node->quirks.unchecked & PC_HIGH_SIDE(d)))
      continue;
    int64_t beyond[PC_MAX_RANK];
    memcpy(beyond, position, (size_t)node->type.rank * sizeof *position);
    beyond[d] += node->type.shape[d];
    beyond[d - 1]--;
    if (aim_of_write(&node->transfer, beyond, step->next.position) == PC_REGION_WRITTEN)
      step->region = PC_REGION_WRITTEN;
  }
  step->next.node = node->source;
  if (step->region != PC_REGION_WRITTEN)
    step_under(node, position, step->region, step);
}

static void step_through_view(const pc_node *node, const int64_t *position, pc_hop *step) {
  const pc_view *source = &node->source->type;
  int64_t index = node->view.offset;
  step->next.node = node->source;
  for (int d = 0; d < node->type.rank; d++) {
    index += position[d] * node->view.steps[d];
    step->next.position[d] = position[d];
  }
  if (node->view.moves)
    pc_position_at(index, source->shape, source->rank, step->next.position);
}

void pc_step_back(const pc_node *node, const int64_t *position, pc_hop *step) {
  step->region = PC_REGION_NONE;
  step->sides = 0;
  step->next.node = NULL;
  switch (node->kind) {
  case PC_NODE_VIEW:
    step_through_view(node, position, step);
    break;
  case PC_NODE_PAD:
    memcpy(step->next.position, pc_pad_origin(&node->pad, position).coordinate,
           sizeof step->next.position);
    enter_source(node, true, step);
    break;
  case PC_NODE_IM2COL:
    step_through_im2col(node, position, step);
    break;
  case PC_NODE_READ:
    step_through_read(node, position, step);
    break;
  case PC_NODE_WRITE:
    step_through_write(node, position, step);
    break;
  case PC_NODE_CONV:
    step->sides = pc_conv_padded_sides(node, position);
    step->region = step->sides ? PC_REGION_BORDER : PC_REGION_INTERIOR;
    break;
  default:
    break;
  }
}

pc_way pc_follow(const pc_node *node, const int64_t *position) {
  pc_way way = {.end.node = node};
  memcpy(way.end.position, position, (size_t)node->type.rank * sizeof *position);
  for (pc_hop step = {0};; way.end = step.next) {
    pc_step_back(way.end.node, way.end.position, &step);
    if (step.region != PC_REGION_NONE) {
      way.decider = way.end.node;
      way.step = step;
      if (way.shown == PC_REGION_NONE || step.region != PC_REGION_DATA)
        way.shown = step.region;
    }
    if (!step.next.node)
      return way;
  }
}

static pc_prediction cast(const pc_arith *arith, pc_prediction wide) {
  pc_prediction narrow = wide;
  pc_arith_apply(arith, wide.value, wide.value, &narrow.value);
  if (wide.slack > 0 && pc_dtype_is_float(arith->to))
    narrow.slack += ldexp(fabs(pc_float_decode(arith->to, narrow.value.bits)),
                          1 - pc_dtype_precision(arith->to));
  return narrow;
}

pc_prediction pc_predict(const pc_node *node, const int64_t *position) {
  if (node->kind == PC_NODE_DATA)
    return (pc_prediction){
        .value = pc_tensor_get(&node->held, pc_view_offset(&node->held.view, position))};
  if (node->kind == PC_NODE_CONV)
    return pc_conv_predict(node, position);
  pc_hop step;
  pc_step_back(node, position, &step);
  if (step.region == PC_REGION_MASKED_OFF && node->quirks.masks_to_zero)
    return (pc_prediction){0};
  if (!step.next.node)
    return (pc_prediction){.value = node->padding, .is_guess = step.region == PC_REGION_STRAY};
  if (node->kind == PC_NODE_VIEW && node->view.casts)
    return cast(&node->view.cast, pc_predict(step.next.node, step.next.position));
  return pc_predict(step.next.node, step.next.position);
}

pc_prediction pc_predict_anywhere(const pc_node *node, const int64_t *coordinate) {
  return node->kind == PC_NODE_PAD || !pc_sides_beyond(&node->type, coordinate)
             ? pc_predict(node, coordinate)
             : (pc_prediction){.is_guess = true};
}
