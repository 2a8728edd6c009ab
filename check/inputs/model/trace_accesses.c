// Masks, and the bounds of ops that read or write at an index.
#include "check/inputs/model/trace.h"

static void require_index(pc_trace *trace, const pc_op *op, const pc_term *when,
                          const pc_term *index, const pc_term *extent) {
  pc_require_within(trace, op, when, index);
  pc_require_within(trace, op, when, pc_term_less(index, extent));
}

static void trace_element_access(pc_trace *trace, const pc_op *op, int memory) {
  const pc_values *indices = &op->operands[memory + 1];
  for (int d = 0; d < indices->count; d++)
    require_index(trace, op, pc_number(trace, 0), pc_position_term(trace, indices->items[d]),
                  pc_operand_symbol(trace, op, memory)->shape[d]);
  pc_note_move(trace, pc_number(trace, 0));
}

static void trace_vector_position(pc_trace *trace, const pc_op *op, int vector) {
  const pc_term *position[PC_MAX_RANK] = {0};
  int count = pc_mixed_terms(trace, op, vector + 1, position);
  for (int d = 0; d < count && !trace->is_subject; d++) {
    // Outside the vector the result is poison, which is no use but no error.
    const pc_term *room = pc_term_less(position[d], pc_operand_symbol(trace, op, vector)->shape[d]);
    pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, pc_term_both(position[d], room));
    pc_aim_at(trace, op, PC_GOAL_SIDE, "the first lane", pc_term_is(position[d], 0));
    pc_aim_at(trace, op, PC_GOAL_SIDE, "the last lane", pc_term_is(room, 0));
  }
}

static void trace_mask_bounds(pc_trace *trace, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  for (int d = 0; d < op->operands[0].count; d++) {
    const pc_term *bound = pc_position_term(trace, op->operands[0].items[d]);
    const pc_term *lanes = pc_number(trace, d < type->rank ? type->shape[d] : 1);
    pc_aim_at(trace, op, PC_GOAL_SIDE, "a mask that is partly set",
              pc_term_both(pc_term_plus(bound, -1), pc_term_less(bound, lanes)));
    pc_aim_around(trace, op, bound, lanes);
    pc_aim_around(trace, op, bound, pc_number(trace, 0));
  }
}

// Gives a position that takes the lanes of a mask, and returns the condition that one is active.
// The ranges are cut to a box where the mask is one, so that their ends are active lanes.
static const pc_term *active_lanes(pc_trace *trace, const pc_value *mask, const int64_t *shape,
                                   int rank, const pc_term **lanes) {
  const pc_symbol *symbol = mask ? pc_symbol_of(trace, mask) : NULL;
  const pc_op *maker = mask && mask->type->rank == rank ? symbol->op : NULL;
  const pc_term *counts[PC_MAX_RANK] = {0};
  for (int d = 0; d < rank; d++) {
    counts[d] = pc_number(trace, shape[d]);
    if (maker && maker->kind == PC_OP_CREATE_MASK)
      counts[d] = pc_term_min(counts[d], symbol->frame[maker->operands[0].items[d]->slot]->value);
    if (maker && maker->kind == PC_OP_CONSTANT_MASK)
      counts[d] = pc_number(trace, pc_op_list(maker, 0)->ints[d]);
    lanes[d] = pc_term_range(pc_number(trace, 0), pc_term_plus(counts[d], -1));
  }
  if (!mask || (rank > 0 && maker &&
                (maker->kind == PC_OP_CREATE_MASK || maker->kind == PC_OP_CONSTANT_MASK)))
    return pc_all_positive(trace, counts, rank);
  return mask->type->rank == rank ? pc_element_term(trace, symbol, mask->type, lanes)
                                  : pc_unknown_of(trace->model, PC_I1, symbol->is_on_inputs);
}

// Such a buffer has its own bounds check, so an access may leave it.
static bool is_checked_buffer(const pc_type *type) {
  return type->kind == PC_MEMREF && type->text && strstr(type->text, "fat_raw_buffer");
}

static void finish_access(pc_trace *trace, const pc_op *op, const pc_term *touches) {
  pc_note_move(trace, touches);
  if (!pc_always_holds(touches))
    pc_aim_at(trace, op, PC_GOAL_CODE, "an active lane", touches);
}

static void trace_transfer(pc_trace *trace, const pc_op *op) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  const pc_symbol *memory = pc_symbol_of(trace, parts.memory);
  const pc_attr *memory_dims = pc_op_list(op, PC_TRANSFER_MEMORY_DIMS);
  // The mask has the dims that are walked, in the memory's order.
  int rank = parts.indices.count, walked = 0, mask_dim[PC_MAX_RANK] = {0};
  int64_t shape[PC_MAX_RANK] = {0};
  bool may_overrun[PC_MAX_RANK] = {0};
  for (int d = 0; d < rank; d++) {
    mask_dim[d] = -1;
    for (int j = 0; j < memory_dims->count; j++) {
      if (memory_dims->ints[j] != d)
        continue;
      may_overrun[d] = !pc_op_list(op, PC_TRANSFER_IN_BOUNDS)->ints[j];
      shape[mask_dim[d] = walked++] = parts.vector->type->shape[j];
    }
  }
  const pc_term *lanes[PC_MAX_RANK] = {0}, *starts[PC_MAX_RANK] = {0}, *at[PC_MAX_RANK] = {0};
  const pc_term *active =
      active_lanes(trace, parts.mask ? parts.mask : trace->mask, shape, walked, lanes);
  const pc_term *touches = active;
  for (int d = 0; d < rank; d++) {
    starts[d] = pc_position_term(trace, parts.indices.items[d]);
    at[d] = mask_dim[d] < 0 ? starts[d] : pc_term_add(starts[d], lanes[mask_dim[d]]);
    if (!may_overrun[d] && !is_checked_buffer(parts.memory->type))
      continue;
    const pc_term *lanes_here = pc_number(trace, mask_dim[d] < 0 ? 1 : shape[mask_dim[d]]);
    pc_aim_around(trace, op, pc_term_add(starts[d], lanes_here), memory->shape[d]);
    pc_aim_around(trace, op, starts[d], memory->shape[d]);
    touches = pc_term_both(touches, pc_term_less(at[d], memory->shape[d]));
  }
  for (int d = 0; d < rank && !is_checked_buffer(parts.memory->type); d++) {
    pc_require_within(trace, op, touches, at[d]);
    if (!may_overrun[d])
      pc_require_within(trace, op, touches, pc_term_less(at[d], memory->shape[d]));
  }
  finish_access(trace, op, touches);
}

static void trace_lane_access(pc_trace *trace, const pc_op *op) {
  pc_lane_access_parts parts = pc_lane_access_parts_of(op);
  const pc_symbol *memory = pc_symbol_of(trace, parts.memory);
  const pc_type *vector = (parts.lanes ? parts.lanes : pc_result(op))->type;
  const pc_term *lanes[PC_MAX_RANK] = {0}, *flat = pc_number(trace, 0);
  const pc_term *active = active_lanes(trace, parts.mask ? parts.mask : trace->mask, vector->shape,
                                       vector->rank, lanes);
  int rank = parts.indices.count;
  for (int d = 0, j = vector->rank - parts.memory->type->rank; d < rank; d++, j++) {
    const pc_term *at = pc_position_term(trace, parts.indices.items[d]);
    flat = pc_term_add(pc_term_mul(flat, memory->shape[d]), at);
    if (parts.offsets && !trace->is_subject)
      pc_add_requirement(trace->model, PC_PREFERRED, pc_term_both(trace->guard, active),
                         pc_term_both(at, pc_term_less(at, memory->shape[d])));
    if (parts.offsets)
      continue;
    at = j >= 0 ? pc_term_add(at, lanes[j]) : at;
    if (is_checked_buffer(parts.memory->type))
      pc_aim_around(trace, op, at, memory->shape[d]);
    else
      require_index(trace, op, active, at, memory->shape[d]);
  }
  if (parts.offsets) {
    const pc_term *offset =
        pc_element_term(trace, pc_symbol_of(trace, parts.offsets), parts.offsets->type, lanes);
    pc_mark_position(trace->model, offset);
    // Which element an offset names depends on the layout, so this bound proves nothing.
    int first = trace->model->requirement_count;
    require_index(trace, op, active, pc_term_add(flat, offset),
                  pc_product_term(trace, memory->shape, rank));
    for (int i = first; i < trace->model->requirement_count; i++)
      trace->model->requirements[i].is_exact = false;
  }
  finish_access(trace, op, active);
}

// ---- IREE's gathers and scatters

// Where two elements may not go to one place, the argument that the index comes from should have no
// value twice. One of several indices may well repeat, so it asks for no room.
static void prefer_distinct(pc_trace *trace, const pc_term *index, bool is_only_index) {
  pc_model *model = trace->model;
  if (trace->is_subject || index->depends & PC_ON_UNKNOWN)
    return;
  pc_condition uses = pc_make_condition(model, NULL, index);
  for (int i = 0; i < uses.choice_count; i++) {
    const pc_choice *choice = &model->choices[uses.choices[i]];
    if (choice->kind != PC_CHOICE_HIGHEST)
      continue;
    pc_argument_model *argument = &model->arguments[choice->argument];
    const pc_term *count = pc_product_term(trace, argument->shape,
                                           model->request.given->items[choice->argument].view.rank);
    argument->prefers_distinct = true;
    if (is_only_index)
      pc_add_requirement(
          model, PC_PREFERRED, trace->guard,
          pc_term_sub(pc_term_plus(pc_term_sub(argument->highest, argument->lowest), 1), count));
  }
}

static const pc_term *index_element(pc_trace *trace, const pc_value *indices,
                                    const pc_term *const *position) {
  const pc_term *index =
      pc_element_term(trace, pc_symbol_of(trace, indices), indices->type, position);
  pc_mark_position(trace->model, index);
  return index;
}

// The interpreter lets `extent` be larger than is needed, but IREE takes the two to be equal.
static void require_extent(pc_trace *trace, const pc_op *op, const pc_term *when,
                           const pc_term *extent, const pc_term *needed) {
  if (!trace->is_subject)
    pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, pc_term_equal(extent, needed));
  pc_require_holds(trace, op, pc_term_either(pc_term_not(when), pc_term_sub(extent, needed)));
}

static void trace_indexed_copy(pc_trace *trace, const pc_op *op) {
  bool scatters = op->kind == PC_OP_EXT_SCATTER;
  const pc_value *indices = pc_operand(op, 1), *mask = pc_operand(op, 2);
  const pc_symbol *batched = pc_operand_symbol(trace, op, scatters ? 0 : 3),
                  *indexed = pc_operand_symbol(trace, op, scatters ? 3 : 0);
  const pc_attr *dims = pc_op_list(op, 0);
  int rank = pc_operand_type(op, scatters ? 0 : 3)->rank;
  int batch_rank = rank - (pc_operand_type(op, scatters ? 3 : 0)->rank - dims->count);
  const pc_term *position[PC_MAX_RANK + 1] = {0};
  pc_any_position(trace, batched, rank, position);
  const pc_term *runs = pc_all_positive(trace, batched->shape, rank), *active = runs;
  if (mask) {
    const pc_term *set = pc_element_term(trace, pc_symbol_of(trace, mask), mask->type, position);
    active = pc_term_both(runs, mask->type->dtype == PC_I1 ? set : pc_term_not(pc_term_is(set, 0)));
  }
  for (int d = 0; d < rank; d++) {
    pc_aim_at_extent(trace, op, batched->shape[d]);
    if (d >= batch_rank)
      pc_require_within(
          trace, op, active,
          pc_term_sub(indexed->shape[dims->count + d - batch_rank], batched->shape[d]));
    else
      require_extent(trace, op, active, pc_symbol_of(trace, indices)->shape[d], batched->shape[d]);
    if (d < batch_rank && mask)
      require_extent(trace, op, runs, pc_symbol_of(trace, mask)->shape[d], batched->shape[d]);
  }
  if (indices->type->rank > batch_rank)
    require_extent(trace, op, active, pc_symbol_of(trace, indices)->shape[batch_rank],
                   pc_number(trace, dims->count));
  for (int i = 0; i < dims->count; i++) {
    position[batch_rank] = pc_number(trace, i);
    const pc_term *index = index_element(trace, indices, position);
    require_index(trace, op, active, index, indexed->shape[dims->ints[i]]);
    if (op->flags & PC_FLAG_DISJOINT)
      prefer_distinct(trace, index, dims->count == 1);
  }
  pc_add_work(trace, pc_product_term(trace, batched->shape, rank));
  finish_access(trace, op, active);
}

static void trace_indexed_transfer(pc_trace *trace, const pc_op *op) {
  int stores = op->kind == PC_OP_TRANSFER_SCATTER;
  const pc_type *vector = (stores ? pc_operand(op, 1) : pc_result(op))->type;
  const pc_attr *maps = pc_op_list(op, 0);
  const pc_values *indices = &op->operands[2 + stores];
  const pc_value *mask = pc_operand(op, 4);
  const pc_term *lanes[PC_MAX_RANK] = {0}, *position[PC_MAX_RANK] = {0};
  const pc_term *active = active_lanes(trace, NULL, vector->shape, vector->rank, lanes);
  if (mask) {
    active = active_lanes(trace, mask, mask->type->shape, mask->type->rank, position);
    active = mask->type->dtype == PC_I1 ? active : pc_term_not(pc_term_is(active, 0));
    for (int d = 0; d < mask->type->rank; d++)
      lanes[maps->items[maps->count - 1]->map->results[d]->value] = position[d];
  }
  const pc_term *symbols[PC_MAX_MAP_SIZE] = {0};
  for (int i = 0; i < indices->count; i++) {
    for (int d = 0; d < indices->items[i]->type->rank; d++)
      position[d] = lanes[maps->items[1 + i]->map->results[d]->value];
    symbols[i] = index_element(trace, indices->items[i], position);
    if (stores)
      prefer_distinct(trace, symbols[i], indices->count == 1);
  }
  for (int d = 0; d < pc_operand_type(op, 0)->rank; d++) {
    const pc_term *extent = pc_operand_symbol(trace, op, 0)->shape[d];
    const pc_term *at =
        pc_term_add(pc_position_term(trace, op->operands[1 + stores].items[d]),
                    pc_affine_term(trace, NULL, maps->items[0]->map->results[d], lanes, symbols));
    if (is_checked_buffer(pc_operand_type(op, 0)))
      pc_aim_around(trace, op, at, extent);
    else
      require_index(trace, op, active, at, extent);
  }
  finish_access(trace, op, active);
}

// ---- im2col

// For each dim of the result, its index in output_sizes is split into these.
typedef struct im2col_indices {
  const pc_term *parts[2 * PC_MAX_RANK], *sizes[2 * PC_MAX_RANK];
  const pc_term *is_unpadded;
} im2col_indices;

static void split_im2col_indices(pc_trace *trace, const pc_op *op, im2col_indices *split) {
  const pc_symbol *output = pc_operand_symbol(trace, op, PC_IM2COL_OUTPUT);
  const pc_attr *lists = pc_op_list(op, PC_IM2COL_OUTPUT_SIZES);
  const pc_term *offsets[PC_MAX_RANK] = {0}, *low[PC_MAX_RANK] = {0}, *high[PC_MAX_RANK] = {0};
  const pc_term *counts[PC_MAX_RANK] = {0};
  int64_t entries[2 * PC_MAX_RANK] = {0};
  int first[PC_MAX_RANK + 1] = {0}, rank = lists->count;
  for (int c = 0; c < rank; c++) {
    first[c + 1] = first[c] + lists->items[c]->count;
    for (int i = first[c]; i < first[c + 1]; i++)
      entries[i] = lists->items[c]->ints[i - first[c]];
  }
  pc_fill_terms(trace, entries, first[rank], &op->operands[PC_IM2COL_OUTPUT_SIZES], split->sizes);
  pc_mixed_terms(trace, op, PC_IM2COL_OFFSETS, offsets);
  bool pads = pc_mixed_terms(trace, op, PC_IM2COL_OUTPUT_PAD_LOW, low);
  pc_mixed_terms(trace, op, PC_IM2COL_OUTPUT_PAD_HIGH, high);
  for (int a = 0; a < rank; a++) {
    low[a] = pads ? pc_term_max(low[a], pc_number(trace, 0)) : pc_number(trace, 0);
    high[a] = pads ? pc_term_max(high[a], pc_number(trace, 0)) : low[a];
    counts[a] = pc_term_sub(output->shape[a], pc_term_add(low[a], high[a]));
    pc_aim_at_extent(trace, op, counts[a]);
  }
  split->is_unpadded = pc_all_positive(trace, counts, rank);
  for (int a = 0; a < rank; a++) {
    int64_t c = pc_op_list(op, PC_IM2COL_OUTPUT_PERM)->ints[a];
    const pc_term *index =
        pc_term_add(pc_term_add(offsets[c], low[a]),
                    pc_term_range(pc_number(trace, 0), pc_term_plus(counts[a], -1)));
    require_index(trace, op, split->is_unpadded, index,
                  pc_product_term(trace, split->sizes + first[c], first[c + 1] - first[c]));
    for (int i = first[c + 1] - 1; i >= first[c]; i--) {
      pc_require_holds(trace, op, split->sizes[i]);
      pc_aim_at_extent(trace, op, split->sizes[i]);
      // An inner index is taken to reach its end, as it does in all but the smallest tiles.
      split->parts[i] = i == first[c] ? index : pc_term_plus(split->sizes[i], -1);
      index = pc_term_floordiv(index, split->sizes[i]);
    }
  }
}

static bool list_has(const pc_attr *list, int64_t item) {
  for (int i = 0; i < list->count; i++)
    if (list->ints[i] == item)
      return true;
  return false;
}

static void trace_im2col(pc_trace *trace, const pc_op *op) {
  const pc_attr *batch = pc_op_list(op, PC_IM2COL_BATCH_POS), *m = pc_op_list(op, PC_IM2COL_M_POS),
                *k = pc_op_list(op, PC_IM2COL_K_POS);
  const pc_symbol *input = pc_operand_symbol(trace, op, PC_IM2COL_INPUT);
  im2col_indices split = {0};
  split_im2col_indices(trace, op, &split);
  const pc_term *by_entry[PC_MAX_RANK] = {0}, *reach[PC_MAX_RANK] = {0};
  for (int j = 0; j < m->count + k->count; j++)
    by_entry[pc_op_list(op, PC_IM2COL_INPUT_K_PERM)->ints[j]] =
        split.parts[batch->count + m->count + j];
  for (int i = 0; i < batch->count; i++)
    reach[batch->ints[i]] = split.parts[i];
  int rank = pc_operand_type(op, PC_IM2COL_INPUT)->rank;
  for (int d = 0, windows = 0, channels = 0; d < rank; d++) {
    const pc_term *entry = by_entry[windows + channels];
    if (list_has(m, d)) {
      reach[m->ints[windows]] =
          pc_term_add(pc_term_times(split.parts[batch->count + windows],
                                    pc_op_list(op, PC_IM2COL_STRIDES)->ints[windows]),
                      pc_term_times(entry, pc_op_list(op, PC_IM2COL_DILATIONS)->ints[windows]));
      windows++;
    } else if (list_has(k, d)) {
      reach[k->ints[channels++]] = entry;
    }
  }
  const pc_term *pads[2][PC_MAX_RANK] = {0};
  bool is_padded = pc_mixed_terms(trace, op, PC_IM2COL_INPUT_PAD_LOW, pads[0]);
  pc_mixed_terms(trace, op, PC_IM2COL_INPUT_PAD_HIGH, pads[1]);
  int first = trace->model->requirement_count;
  for (int d = 0; d < rank; d++) {
    const pc_term *extent = input->shape[d];
    for (int side = 0; side < 2 && is_padded; side++) {
      extent = pc_term_add(extent, pads[side][d]);
      pc_aim_at(trace, op, PC_GOAL_SEVERAL, "some padding", pc_term_plus(pads[side][d], -1));
      if (!trace->is_subject)
        pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, pads[side][d]);
    }
    pc_require_within(trace, op, split.is_unpadded, pc_term_less(reach[d], extent));
  }
  for (int i = first; i < trace->model->requirement_count; i++)
    trace->model->requirements[i].is_exact = false;
  pc_note_move(trace, split.is_unpadded);
}

void pc_trace_accesses(pc_trace *trace, const pc_op *op) {
  switch (op->kind) {
  case PC_OP_EXTRACT:
  case PC_OP_LOAD:
  case PC_OP_INSERT:
  case PC_OP_STORE:
    trace_element_access(trace, op, op->kind == PC_OP_INSERT || op->kind == PC_OP_STORE);
    break;
  case PC_OP_VECTOR_EXTRACT:
  case PC_OP_VECTOR_INSERT:
    trace_vector_position(trace, op, op->kind == PC_OP_VECTOR_INSERT);
    break;
  case PC_OP_CREATE_MASK:
    trace_mask_bounds(trace, op);
    break;
  case PC_OP_TRANSFER_READ:
  case PC_OP_TRANSFER_WRITE:
    trace_transfer(trace, op);
    break;
  case PC_OP_VECTOR_LOAD:
  case PC_OP_VECTOR_STORE:
  case PC_OP_MASKED_LOAD:
  case PC_OP_MASKED_STORE:
  case PC_OP_GATHER:
  case PC_OP_SCATTER:
    trace_lane_access(trace, op);
    break;
  case PC_OP_EXT_GATHER:
  case PC_OP_EXT_SCATTER:
    trace_indexed_copy(trace, op);
    break;
  case PC_OP_TRANSFER_GATHER:
  case PC_OP_TRANSFER_SCATTER:
    trace_indexed_transfer(trace, op);
    break;
  case PC_OP_IM2COL:
    trace_im2col(trace, op);
    break;
  default:
    break;
  }
}
