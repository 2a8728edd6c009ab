// Explaining a vector.transfer_read or transfer_write, alone or in a vector.mask.
#include "check/explain/fit.h"
#include "check/explain/mutations.h"
#include "fuzz/families/family.h"
#include "interp/ops/origin.h"

#include <math.h>

typedef struct transfer_node {
  pc_node node; // Only a write has a destination.
  pc_transfer_desc desc;
  const pc_node *masked_off; // What such lanes show; null for the pad value.
} transfer_node;

static pc_transfer_desc *desc_of(const pc_node *node) { return &((transfer_node *)node)->desc; }

static const pc_op *unmasked(const pc_op *op) {
  return op->kind == PC_OP_MASK ? op->regions[0]->first : op;
}

static bool matches(const pc_op *outer) {
  const pc_op *op = unmasked(outer);
  return (op->kind == PC_OP_TRANSFER_READ || op->kind == PC_OP_TRANSFER_WRITE) &&
         !pc_transfer_parts_of(op).memory->type->holds_vectors;
}

static pc_node *build(pc_graph *graph, const pc_op *outer) {
  const pc_op *op = unmasked(outer);
  const pc_description *described = pc_graph_describe(graph, outer);
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  bool is_read = op->kind == PC_OP_TRANSFER_READ;
  const pc_transfer_desc *desc =
      is_read ? &described->descriptor.transfer_read : &described->descriptor.transfer_write;
  const pc_value *passthru = outer != op ? pc_operand(outer, 1) : NULL;
  const pc_node *memory = pc_graph_node_of(graph, parts.memory),
                *source = is_read ? memory : pc_graph_node_of(graph, parts.vector);
  const pc_node *kept = passthru ? pc_graph_node_of(graph, passthru) : NULL;
  transfer_node *transfer =
      pc_graph_add(graph, &pc_transfer_nodes, op, is_read ? &desc->vector : &memory->type, source);
  pc_node *node = &transfer->node;
  transfer->desc = *desc;
  node->destination = is_read ? NULL : memory;
  transfer->masked_off = is_read ? kept : memory;
  node->written = outer->results.count ? NULL : parts.memory;
  node->cost = fmax(node->cost, !is_read ? memory->cost : kept ? kept->cost : 1);
  node->features = PC_CHECKS_BOUNDS | (is_read ? PC_PADS_HIGH : 0);
  node->has_padding = is_read;
  node->padding = described->padding;
  for (int d = 0; d < memory->type.rank; d++) {
    node->offsets[d] = &transfer->desc.indices[d];
    node->may_overflow |= *node->offsets[d] != (int32_t)*node->offsets[d];
  }
  if (transfer->desc.has_mask)
    pc_require(graph->arena, pc_tensor_clone(&(pc_tensor){.view = transfer->desc.mask}, &node->held,
                                             graph->exec->diag));
  transfer->desc.mask = node->held.view;
  return node;
}

static void step_aside(const pc_node *node, const int64_t *position, pc_region region,
                       pc_trace_step *step) {
  step->region = region;
  step->next.node = region == PC_REGION_MASKED_OFF ? ((const transfer_node *)node)->masked_off
                                                   : node->destination;
  memcpy(step->next.position, position, (size_t)node->type.rank * sizeof *position);
}

static void step_through_read(const pc_node *node, const int64_t *lane, pc_trace_step *step) {
  pc_origin origin = pc_transfer_origin(desc_of(node), lane);
  memcpy(step->next.position, origin.coordinate, sizeof origin.coordinate);
  if (origin.kind == PC_MASKED_OFF)
    step_aside(node, lane, PC_REGION_MASKED_OFF, step);
  else
    pc_enter_source(node, origin.kind != PC_BAD_COORDINATE, step);
}

// Finds the lane that aims at a coordinate, if any does.
static pc_region aim_of_write(const pc_transfer_desc *op, const int64_t *coordinate,
                              int64_t *lane) {
  for (int d = 0; d < op->memory.rank; d++) {
    int64_t distance = coordinate[d] - op->indices[d], lanes = 1;
    for (int j = 0; j < op->vector.rank; j++) {
      if (op->memory_dim[j] == d) {
        lane[j] = distance;
        lanes = op->vector.shape[j];
      }
    }
    if (distance < 0 || distance >= lanes)
      return PC_REGION_UNTOUCHED;
  }
  return pc_transfer_origin(op, lane).kind == PC_MASKED_OFF ? PC_REGION_MASKED_OFF
                                                            : PC_REGION_WRITTEN;
}

static void step_through_write(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  step->region = aim_of_write(desc_of(node), position, step->next.position);
  // A lane that runs past the end of one row lands at the start of the next.
  for (int d = 1; d < node->type.rank && step->region != PC_REGION_WRITTEN; d++) {
    if (!(node->unchecked & PC_HIGH_SIDE(d)))
      continue;
    int64_t beyond[PC_MAX_RANK];
    memcpy(beyond, position, (size_t)node->type.rank * sizeof *position);
    beyond[d] += node->type.shape[d];
    beyond[d - 1]--;
    if (aim_of_write(desc_of(node), beyond, step->next.position) == PC_REGION_WRITTEN)
      step->region = PC_REGION_WRITTEN;
  }
  step->next.node = node->source;
  if (step->region != PC_REGION_WRITTEN)
    step_aside(node, position, step->region, step);
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  (node->destination ? step_through_write : step_through_read)(node, position, step);
}

// ---- Mutations

static bool align_offset(const pc_edit *edit) {
  int64_t *offset = edit->node->offsets[edit->dim];
  return edit->dim == desc_of(edit->node)->memory.rank - 1 &&
         pc_set_parameter(offset, *offset - pc_floor_mod(*offset, edit->amount));
}

static bool ignore_mask(const pc_edit *edit) {
  bool had_mask = desc_of(edit->node)->has_mask;
  desc_of(edit->node)->has_mask = false;
  return had_mask;
}

// Lays the mask's lanes out as the vector's are, and not in the order of memory.
static bool mask_in_vector_order(const pc_edit *edit) {
  pc_transfer_desc *op = desc_of(edit->node);
  bool differs = false;
  for (int64_t j = op->vector.rank - 1, stride = 1; op->has_mask && j >= 0; j--) {
    if (op->memory_dim[j] == PC_BROADCAST)
      continue;
    int in_mask = 0;
    for (int other = 0; other < op->vector.rank; other++)
      in_mask += op->memory_dim[other] != PC_BROADCAST && op->memory_dim[other] < op->memory_dim[j];
    differs |= pc_set_parameter(&op->mask.strides[in_mask], stride);
    stride *= op->vector.shape[j];
  }
  return differs;
}

enum { FEWER_LANES = -1, TRANSPOSED, MORE_LANES };

// The dim is the mask's. Transposing exchanges it with the next one.
static bool redraw_mask(const pc_edit *edit) {
  pc_transfer_desc *op = desc_of(edit->node);
  int dim = edit->dim;
  if (!op->has_mask || dim + (edit->amount == TRANSPOSED) >= op->mask.rank)
    return false;
  uint8_t *lanes = PC_NEW(edit->graph->arena, uint8_t, pc_view_count(&op->mask) + 1), *lane = lanes;
  bool differs = false;
  PC_FOR_EACH_POSITION (at, &op->mask) {
    int64_t other[PC_MAX_RANK];
    memcpy(other, at, sizeof other);
    other[dim] -= edit->amount;
    if (edit->amount == TRANSPOSED)
      pc_swap_parameters(&other[dim], &other[dim + 1]);
    for (int d = 0; d < op->mask.rank; d++)
      other[d] = pc_clamp(other[d], 0, op->mask.shape[d] - 1);
    bool was = pc_view_load(&op->mask, at), beside = pc_view_load(&op->mask, other);
    *lane = edit->amount == TRANSPOSED   ? beside
            : edit->amount == MORE_LANES ? was || beside
                                         : was && beside;
    differs |= *lane++ != was;
  }
  op->mask.data = lanes;
  return differs;
}

static bool ignore_map_order(const pc_edit *edit) {
  pc_transfer_desc *op = desc_of(edit->node);
  bool differs = false;
  for (int j = 0; j < op->vector.rank; j++) {
    for (int later = j + 1; later < op->vector.rank; later++) {
      int *first = &op->memory_dim[j], *second = &op->memory_dim[later], old = *first;
      if (*second == PC_BROADCAST || *first < *second)
        continue;
      *first = *second;
      *second = old;
      differs = true;
    }
  }
  for (int j = 0, in_mask = 0; op->has_mask && j < op->vector.rank; j++)
    if (op->memory_dim[j] != PC_BROADCAST)
      op->mask.shape[in_mask++] = op->vector.shape[j];
  pc_view_set_dense_strides(&op->mask);
  return differs;
}

static bool ignore_passthru(const pc_edit *edit) {
  transfer_node *read = (transfer_node *)edit->node;
  bool had_passthru = read->masked_off != NULL;
  read->masked_off = NULL;
  return had_passthru;
}

static bool zero_masked_lanes(const pc_edit *edit) {
  static const pc_node zeros = {.class = &pc_fill_nodes};
  ((transfer_node *)edit->node)->masked_off = &zeros;
  return desc_of(edit->node)->has_mask;
}

// It may be the mask alone that is read in the wrong order.
static bool has_mask(const pc_edit *edit) { return desc_of(edit->node)->has_mask; }

// It takes an output of the transfer's own kind to show the dim.
static bool shows_run(const pc_node *node, int dim, const pc_fit *fit) {
  if (node->destination)
    return fit->root->class == node->class && fit->root->destination &&
           fit->indices[dim] >= PC_ENOUGH_LANES;
  for (int j = 0; j < node->type.rank; j++)
    if (desc_of(node)->memory_dim[j] == dim)
      return fit->root == node && fit->indices[j] >= PC_ENOUGH_LANES;
  return true;
}

static const pc_mutation mutations[] = {
    PC_MUTATION("index_ignored", VALUES, NULL, 0, ONE_DIM_OR_ALL, pc_ignore_offset, 0,
                "start index ignored"),
    PC_MUTATION("index_off_by_one", A_RUN, NULL, 0, ONE_DIM, pc_move_offset, 1,
                "start index off by one, too large"),
    PC_OTHER_FORM(0, ONE_DIM, pc_move_offset, -1, "start index off by one, too small"),
    PC_MUTATION("index_aligned", VALUES, NULL, 0, ONE_DIM, align_offset, 2,
                "start index rounded down to a multiple of 2"),
    PC_OTHER_FORM(0, ONE_DIM, align_offset, 4, "start index rounded down to a multiple of 4"),
    PC_OTHER_FORM(0, ONE_DIM, align_offset, 8, "start index rounded down to a multiple of 8"),
    PC_MUTATION("permutation_ignored", VALUES, has_mask, 0, WHOLE_OP, ignore_map_order, 0,
                "the order of permutation_map ignored"),
    PC_MUTATION("mask_ignored", VALUES, NULL, 0, WHOLE_OP, ignore_mask, 0, "mask ignored"),
    PC_MUTATION("mask_transposed", VALUES, NULL, 0, WHOLE_OP, mask_in_vector_order, 0,
                "mask transposed, by being read in the vector's order"),
    PC_OTHER_FORM(0, ONE_DIM, redraw_mask, TRANSPOSED, "mask transposed with its next dim"),
    PC_MUTATION("mask_off_by_one", A_RUN, NULL, 0, ONE_DIM, redraw_mask, MORE_LANES,
                "mask off by one, a lane too long"),
    PC_OTHER_FORM(0, ONE_DIM, redraw_mask, FEWER_LANES, "mask off by one, a lane too short"),
    PC_MUTATION("passthru_ignored", VALUES, NULL, PC_PADS_HIGH, WHOLE_OP, ignore_passthru, 0,
                "passthru ignored"),
    PC_MUTATION("masked_lanes_zero", ZEROS, NULL, 0, WHOLE_OP, zero_masked_lanes, 0,
                "masked-off lanes set to 0"),
    {0},
};

const pc_node_class pc_transfer_nodes = {
    .size = sizeof(transfer_node),
    .matches = matches,
    .build = build,
    .step_back = step_back,
    .padding_id = "past_the_end",
    .padding_words = "past the end in",
    .mutations = mutations,
    .shows_run = shows_run,
};
