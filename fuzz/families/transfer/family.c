// The table, the shapes and the shrink moves of transfers.
#include "fuzz/families/coverage.h"
#include "fuzz/families/moves.h"
#include "fuzz/families/ranges.h"
#include "fuzz/families/transfer/transfer.h"

void pc_set_transfer_direction(const pc_case_spec *spec, pc_step *step, bool is_read) {
  step->is_vector = is_read;
  step->is_memref = !is_read && spec->steps[step->source].is_memref;
}

static bool infer_transfer(pc_case_spec *spec, pc_step *step) {
  pc_transfer_spec *op = pc_transfer_of(step);
  step->shape = spec->steps[step->source].shape;
  if (step->operands[PC_WRITTEN_VECTOR] != PC_NO_STEP)
    op->lanes = pc_transfer_of(&spec->steps[step->operands[PC_WRITTEN_VECTOR]])->lanes;
  for (int j = 0; j < op->memory_dims.count && op->mask >= PC_DENSE_MASK; j++)
    if (op->memory_dims.at[j] != PC_BROADCAST &&
        op->lanes.at[j] > op->scattered.shape[op->memory_dims.at[j]])
      return false;
  return op->lanes.count == op->memory_dims.count && op->starts.count == step->shape.count;
}

static const pc_numbers *vector_shape(const pc_step *step) { return &pc_transfer_of(step)->lanes; }

static pc_number_lists list_dynamic(pc_step *step) {
  return (pc_number_lists){{&pc_transfer_of(step)->starts, &pc_transfer_of(step)->bounds}};
}

static void list_knobs(pc_knobs *knobs, const pc_step *step) {
  const pc_transfer_spec *op = pc_transfer_of(step);
  pc_add_knobs(knobs, &op->starts, 0, PC_KNOB_START, NULL);
  if (step->operands[PC_WRITTEN_VECTOR] == PC_NO_STEP)
    pc_add_knobs(knobs, &op->lanes, 1, PC_KNOB_LANES, &op->memory_dims);
  if (op->mask == PC_CREATED_MASK || op->mask == PC_CONSTANT_MASK)
    pc_add_knobs(knobs, &op->bounds, 1, PC_KNOB_LANES, NULL);
}

// Changes the draft's op, and tries it.
#define TRY_EDIT(change) (pc_redraft(drafts), (change), pc_try_draft(drafts))

static void simplify(const pc_drafts *drafts, int index) {
  const pc_transfer_spec *best = pc_transfer_of(&drafts->best->steps[index]);
  pc_transfer_spec *op = pc_transfer_of(&drafts->draft->steps[index]);
  TRY_EDIT(op->mask = PC_NO_MASK);
  TRY_EDIT(op->has_passthru = false);
  TRY_EDIT(op->mask_is_region = false);
  if (best->mask >= PC_DENSE_MASK || best->mask == PC_CREATED_MASK)
    TRY_EDIT(op->mask = PC_CONSTANT_MASK);
  // A scattered mask holds the lanes in place; one whole line of them often does as well.
  for (int j = 0; j < best->lanes.count && best->mask >= PC_DENSE_MASK; j++)
    if (best->memory_dims.at[j] != PC_BROADCAST)
      TRY_EDIT((op->mask = PC_CONSTANT_MASK,
                op->bounds.at[best->memory_dims.at[j]] = best->lanes.at[j]));
  if (best->mask == PC_ARGUMENT_MASK)
    TRY_EDIT(op->mask = PC_DENSE_MASK);
  for (int j = 0; j < best->in_bounds.count; j++)
    TRY_EDIT(op->in_bounds.at[j] = false);
}

static void shrink_map(const pc_drafts *drafts, int index) {
  pc_transfer_spec *op = pc_transfer_of(&drafts->draft->steps[index]);
  for (int j = pc_transfer_of(&drafts->best->steps[index])->lanes.count - 1; j >= 0; j--) {
    pc_redraft(drafts);
    if (j > 0 && op->memory_dims.at[j - 1] > op->memory_dims.at[j]) {
      pc_numbers_swap(&op->memory_dims, j - 1, j);
      pc_numbers_swap(&op->lanes, j - 1, j);
      pc_numbers_swap(&op->in_bounds, j - 1, j);
      pc_try_draft(drafts);
    }
    // A broadcast dim walks the innermost memory dim that no other does.
    pc_redraft(drafts);
    int d = op->starts.count - 1;
    while (d >= 0 && pc_numbers_find(&op->memory_dims, d) >= 0)
      d--;
    if (op->memory_dims.at[j] < d) {
      op->memory_dims.at[j] = d;
      pc_try_draft(drafts);
    }
  }
}

// From a transfer, and from all that share its vector.
static bool drop_vector_dim(pc_case_spec *spec, int index, int j) {
  const pc_transfer_spec *own = pc_transfer_of(&spec->steps[index]);
  int read = spec->steps[index].operands[PC_WRITTEN_VECTOR];
  read = read == PC_NO_STEP ? index : read;
  if (j >= own->lanes.count || own->lanes.count == 1)
    return false;
  PC_FOR_EACH_STEP (step, spec) {
    if (step == &spec->steps[read] || step->operands[PC_WRITTEN_VECTOR] == read) {
      pc_numbers_remove(&pc_transfer_of(step)->lanes, j);
      pc_numbers_remove(&pc_transfer_of(step)->memory_dims, j);
      pc_numbers_remove(&pc_transfer_of(step)->in_bounds, j);
    }
  }
  return true;
}

static void drop_vector_dims(const pc_drafts *drafts, int index) {
  pc_try_each_dim(drafts, drop_vector_dim, index);
}

static bool drop_memory_dim(pc_case_spec *spec, int index, int dim) {
  pc_transfer_spec *op = pc_transfer_of(&spec->steps[index]);
  int j = pc_numbers_find(&op->memory_dims, dim);
  if (j >= 0 && !drop_vector_dim(spec, index, j))
    return false;
  pc_remove_dim_from(&op->memory_dims, dim);
  pc_numbers_remove(&op->starts, dim);
  pc_numbers_remove(&op->bounds, dim);
  op->scattered.rank = op->starts.count;
  for (int d = dim; d < op->starts.count; d++) {
    op->scattered.shape[d] = op->scattered.shape[d + 1];
    op->scattered.strides[d] = op->scattered.strides[d + 1];
  }
  return true;
}

// Leaves out a transfer's first lanes, which cutting from the end cannot reach.
static bool try_skipping_lanes(const pc_drafts *drafts, int index, int j, int64_t count) {
  pc_transfer_spec *op = pc_transfer_of(&pc_redraft(drafts)->steps[index]);
  int64_t d = op->memory_dims.at[j];
  if (count < 1 || d == PC_BROADCAST ||
      drafts->best->steps[index].operands[PC_WRITTEN_VECTOR] != PC_NO_STEP)
    return false;
  op->lanes.at[j] -= count;
  op->starts.at[d] += count;
  op->bounds.at[d] = pc_max(op->bounds.at[d] - count, 0);
  if (op->mask >= PC_DENSE_MASK)
    pc_view_narrow(&op->scattered, (int)d, count, op->lanes.at[j], 1);
  return pc_try_draft(drafts);
}

static void skip_lanes(const pc_drafts *drafts, int index) {
  const pc_numbers *lanes = vector_shape(&drafts->best->steps[index]);
  for (int j = 0; j < lanes->count; j++)
    for (int64_t count = lanes->at[j] - 1; count > 0;)
      count = try_skipping_lanes(drafts, index, j, count) ? lanes->at[j] - 1 : count / 2;
}

static bool owns(const pc_op *op) {
  return op->kind == PC_OP_TRANSFER_READ || op->kind == PC_OP_TRANSFER_WRITE ||
         op->kind == PC_OP_MASK;
}

static uint64_t classify(const pc_descriptor *descriptor, uint64_t traits, pc_classes *classes) {
  // A write's descriptor is of the same type.
  const pc_transfer_desc *op = &descriptor->transfer_read;
  pc_classify_source(classes, descriptor->entry, &op->memory);
  bool repeats = false, pads = traits & (PC_BIT(PC_MASKS) | PC_BIT(PC_OVERRUNS));
  for (int j = 0; j < op->vector.rank; j++)
    repeats |= op->memory_dim[j] == PC_BROADCAST && op->vector.shape[j] > 1;
  return (repeats ? 0 : PC_BIT(PC_BROADCASTS)) | (pads ? 0 : PC_BIT(PC_NONZERO_PADDING));
}

static void note_ranges(const pc_case_spec *spec, const pc_step *step, pc_ranges *ranges) {
  (void)spec;
  pc_range_row *row = pc_family_ranges(ranges, PC_FAMILY_TRANSFER);
  pc_note_value(row, PC_PARAM_DTYPE, step->dtype);
  pc_note_values(row, PC_PARAM_SIZE, &step->shape);
  pc_note_values(row, PC_PARAM_LANES, &pc_transfer_of(step)->lanes);
}

const pc_family_table pc_transfer_family = {
    .id = PC_FAMILY_TRANSFER,
    .name = "transfer",
    .entries = 1U << PC_ENTRY_transfer_read | 1U << PC_ENTRY_transfer_write,
    .weight = 6,
    .long_dim_order = {[PC_LONG_INNER] = 3, [PC_LONG_OUTER] = 7},
    .draw = pc_draw_transfers,
    .infer_shapes = infer_transfer,
    .emit = pc_transfer_to_ir,
    .owns = owns,
    .lift = pc_transfer_from_ir,
    .list_knobs = list_knobs,
    .note_ranges = note_ranges,
    .classify = classify,
    .nodes = &pc_transfer_nodes,
    .list_dynamic = list_dynamic,
    .vector_shape = vector_shape,
    .emit_vector_result = pc_emit_vector_result,
    .drop_dim = drop_memory_dim,
    .moves = {simplify, shrink_map, drop_vector_dims, skip_lanes},
};
