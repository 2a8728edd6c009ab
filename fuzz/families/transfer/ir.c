// To IR and back: transfers, their masks, and the vectors that go in and out.
#include "fuzz/families/ir.h"
#include "fuzz/families/transfer/transfer.h"
#include "interp/ir/structured.h"

// These are operands, so there is no static form.
static pc_indices emit_index_operands(pc_emitter *emitter, pc_numbers numbers) {
  for (int i = 0; i < numbers.count; i++)
    numbers.forms[i] = numbers.forms[i] == PC_ARGUMENT ? PC_ARGUMENT : PC_CONSTANT_OP;
  return pc_emitter_indices(emitter, &numbers);
}

static pc_transfer_operands whole_access(pc_emitter *emitter, pc_value *tensor) {
  int rank = tensor->type->rank;
  pc_transfer_operands spec = {tensor,
                               .indices = emit_index_operands(emitter, pc_numbers_filled(0, rank))};
  for (int d = 0; d < rank; d++) {
    spec.memory_dim[d] = d;
    spec.in_bounds[d] = true;
  }
  return spec;
}

static pc_value *emit_vector(pc_emitter *emitter, const pc_type *type) {
  pc_numbers shape = pc_numbers_of(type->shape, type->rank);
  if (!emitter->spec->passes_vectors_as_tensors)
    return pc_emitter_argument(emitter, PC_VECTOR, type->dtype, &shape, NULL);
  pc_value *padding = pc_emitter_scalar(emitter, type->dtype, 0, PC_STATIC);
  pc_transfer_operands spec =
      whole_access(emitter, pc_emitter_argument(emitter, PC_TENSOR, type->dtype, &shape, NULL));
  return pc_build_transfer_read(&emitter->builder, &spec, type, padding);
}

pc_value *pc_emit_vector_result(pc_emitter *emitter, pc_value *vector) {
  if (!emitter->spec->passes_vectors_as_tensors)
    return vector;
  pc_numbers shape = pc_numbers_of(vector->type->shape, vector->type->rank);
  pc_transfer_operands spec =
      whole_access(emitter, pc_emitter_empty(emitter, vector->type->dtype, &shape));
  return pc_build_transfer_write(&emitter->builder, &spec, vector);
}

static pc_value *emit_prefix_mask(pc_emitter *emitter, const pc_transfer_spec *drawn,
                                  const pc_type *type) {
  pc_numbers bounds = drawn->bounds;
  if (pc_sum_of(drawn->memory_dims.at, drawn->memory_dims.count) >
      (int64_t)PC_BROADCAST * drawn->memory_dims.count)
    bounds.count--;
  for (int d = drawn->starts.count - 1; d >= 0; d--)
    if (pc_numbers_find(&drawn->memory_dims, d) < 0)
      pc_numbers_remove(&bounds, d);

  bool is_constant = drawn->mask == PC_CONSTANT_MASK;
  pc_op *op = pc_op_create(emitter->arena, is_constant ? PC_OP_CONSTANT_MASK : PC_OP_CREATE_MASK,
                           PC_NO_LOCATION);
  if (is_constant) {
    for (int d = 0; d < bounds.count; d++)
      bounds.at[d] = pc_clamp(bounds.at[d], 0, type->shape[d]);
    if (pc_numbers_find(&bounds, 0) >= 0)
      bounds = pc_numbers_filled(0, bounds.count);
    pc_attrs_set(emitter->arena, &op->attrs, "mask_dim_sizes",
                 pc_attr_ints(emitter->arena, bounds.at, bounds.count));
  } else {
    pc_indices operands = emit_index_operands(emitter, bounds);
    for (int d = 0; d < operands.count; d++)
      pc_values_append(emitter->arena, &op->operands[0], operands.items[d].value);
  }
  pc_block_insert(emitter->builder.block, NULL, op);
  return pc_op_add_result(emitter->arena, op, type);
}

static pc_value *emit_scattered_mask(pc_emitter *emitter, const pc_transfer_spec *drawn,
                                     const pc_type *type) {
  pc_view lanes = drawn->scattered;
  for (int d = 0; d < lanes.rank; d++) {
    int j = pc_numbers_find(&drawn->memory_dims, d);
    lanes.shape[d] = j < 0 ? 1 : drawn->lanes.at[j];
  }
  pc_view dense = lanes;
  pc_view_set_dense_strides(&dense);
  int count = (int)pc_view_count(&lanes);
  pc_numbers shape = pc_numbers_of(type->shape, type->rank);
  const pc_view *argument = NULL;
  pc_value *mask = drawn->mask == PC_ARGUMENT_MASK
                       ? pc_emitter_argument(emitter, PC_VECTOR, PC_I1, &shape, &argument)
                       : NULL;
  dense.data = mask ? argument->data : PC_NEW(emitter->arena, uint8_t, count);
  pc_view_copy(&dense, &lanes, NULL);
  return mask ? mask
              : pc_build_constant(&emitter->builder,
                                  pc_attr_dense(emitter->arena, type, dense.data, count));
}

pc_value *pc_transfer_to_ir(pc_emitter *emitter, const pc_step *step) {
  const pc_transfer_spec *drawn = pc_transfer_of(step);
  const pc_type *type =
      pc_shaped_type(emitter->arena, PC_VECTOR, step->dtype, drawn->lanes.count, drawn->lanes.at);
  pc_transfer_operands spec = {emitter->values[step->source],
                               emit_index_operands(emitter, drawn->starts),
                               .mask_is_region = drawn->mask_is_region};
  for (int j = 0; j < type->rank; j++) {
    spec.memory_dim[j] = (int)drawn->memory_dims.at[j];
    spec.in_bounds[j] = drawn->in_bounds.at[j] || spec.memory_dim[j] == PC_BROADCAST;
  }
  if (drawn->mask != PC_NO_MASK)
    spec.mask = (drawn->mask < PC_DENSE_MASK ? emit_prefix_mask : emit_scattered_mask)(
        emitter, drawn, pc_transfer_mask_type(emitter->arena, type, spec.memory_dim));

  if (step->is_vector) {
    if (spec.mask && spec.mask_is_region && drawn->has_passthru)
      spec.passthru = emit_vector(emitter, type);
    return pc_build_transfer_read(&emitter->builder, &spec, type,
                                  pc_emitter_padding(emitter, step));
  }
  int read = step->operands[PC_WRITTEN_VECTOR];
  pc_value *vector = read == PC_NO_STEP ? emit_vector(emitter, type) : emitter->values[read];
  pc_value *written = pc_build_transfer_write(&emitter->builder, &spec, vector);
  return written ? written : spec.memory;
}

static void lift_mask(pc_lifter *lifter, const pc_value *mask, pc_transfer_spec *drawn) {
  const pc_view *argument = pc_lift_argument(lifter, mask);
  pc_op_kind kind = mask->op ? mask->op->kind : PC_OP_KIND_COUNT;
  pc_numbers bounds = {0};
  pc_view lanes = {0};
  if (kind == PC_OP_CREATE_MASK || kind == PC_OP_CONSTANT_MASK) {
    drawn->mask = kind == PC_OP_CREATE_MASK ? PC_CREATED_MASK : PC_CONSTANT_MASK;
    bounds = kind == PC_OP_CREATE_MASK ? pc_lift_values(lifter, &mask->op->operands[0])
                                       : pc_lift_ints(mask->op, 0);
  } else if (argument || kind == PC_OP_CONSTANT) {
    drawn->mask = argument ? PC_ARGUMENT_MASK : PC_DENSE_MASK;
    lanes = argument ? *argument : pc_attr_view(pc_op_attr(mask->op, "value"));
  } else {
    pc_lift_fail(lifter, "a mask is computed");
  }
  drawn->scattered = (pc_view){lanes.data, PC_I1, drawn->starts.count, {0}, {0}};
  int used = 0;
  for (int d = 0; d < drawn->starts.count; d++) {
    bool is_walked = pc_numbers_find(&drawn->memory_dims, d) >= 0;
    pc_numbers_append(&drawn->bounds, is_walked ? bounds.at[used] : 1,
                      is_walked ? bounds.forms[used] : PC_STATIC);
    drawn->scattered.shape[d] = is_walked ? lanes.shape[used] : 1;
    drawn->scattered.strides[d] = is_walked ? lanes.strides[used++] : 0;
  }
  pc_numbers_append(&drawn->bounds, used ? 1 : bounds.at[0], used ? PC_STATIC : bounds.forms[0]);
}

bool pc_transfer_from_ir(pc_lifter *lifter, const pc_op *op) {
  const pc_op *outer = op, *wrapper = op->kind == PC_OP_MASK ? op : NULL;
  op = wrapper ? wrapper->regions[0]->first : op;
  bool is_read = op->kind == PC_OP_TRANSFER_READ;
  if (!is_read && op->kind != PC_OP_TRANSFER_WRITE)
    return false;
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  pc_step *step = pc_lift_step(lifter, &pc_transfer_family, pc_lift_operand(lifter, parts.memory),
                               outer->results.count ? pc_result(outer) : parts.memory);
  if (!step)
    return true;
  pc_set_transfer_direction(lifter->spec, step, is_read);
  pc_transfer_spec *drawn = pc_transfer_of(step);
  drawn->lanes = pc_numbers_of(parts.vector->type->shape, parts.vector->type->rank);
  drawn->memory_dims = pc_lift_ints(op, PC_TRANSFER_MEMORY_DIMS);
  drawn->in_bounds = pc_lift_ints(op, PC_TRANSFER_IN_BOUNDS);
  drawn->starts = pc_lift_values(lifter, &parts.indices);
  step->operands[PC_WRITTEN_VECTOR] = is_read ? PC_NO_STEP : pc_lifted(lifter, parts.vector);
  if (is_read)
    pc_lift_padding(lifter, parts.padding, step);
  drawn->mask_is_region = wrapper != NULL;
  drawn->has_passthru = wrapper && pc_operand(wrapper, 1);
  if (wrapper || parts.mask)
    lift_mask(lifter, wrapper ? pc_operand(wrapper, 0) : parts.mask, drawn);
  return true;
}
