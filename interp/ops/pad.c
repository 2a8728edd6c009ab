// tensor.pad and tensor.generate
#include "interp/ops/pad.h"

#include "interp/exec/offload.h"
#include "interp/fast/gather.h"
#include "interp/ops/describe.h"
#include "interp/ops/fusion.h"
#include "interp/ops/origin.h"

bool pc_pad_is_uniform(const pc_op *pad) {
  const pc_block *body = pad->regions[0];
  PC_WALK (op, body)
    for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
      for (int i = 0; i < op->operands[group].count; i++)
        if (!op->operands[group].items[i]->op && op->operands[group].items[i]->block == body)
          return false;
  return true;
}

pc_status pc_pad_amounts(const pc_exec *exec, const pc_op *pad, pc_pad_desc *desc) {
  int rank = pc_result(pad)->type->rank;
  PC_TRY(pc_read_mixed(exec, pad, 1, desc->low));
  PC_TRY(pc_read_mixed(exec, pad, 2, desc->high));
  PC_TRY(pc_check_index_limit(exec, "low", desc->low, rank));
  return pc_check_index_limit(exec, "high", desc->high, rank);
}

static void plan_gather(const pc_pad_desc *desc, pc_gather *gather) {
  gather->rank = desc->source.rank;
  for (int d = 0; d < gather->rank; d++) {
    int64_t extent = gather->shape[d] = desc->low[d] + desc->source.shape[d] + desc->high[d];
    gather->origin[d] = -desc->low[d];
    gather->dims[d] = (pc_gather_dim){0, extent, 0, d, 1};
    gather->indices[d] = (pc_delinearized_index){extent, 1, d};
  }
}

void pc_pad_write(const pc_pad_desc *desc) {
  pc_gather gather;
  plan_gather(desc, &gather);
  pc_gather_write(&gather, &desc->result, &desc->source, desc->pad_bits);
}

static bool has_padding(const pc_pad_desc *desc) {
  for (int d = 0; d < desc->source.rank; d++)
    if (desc->low[d] > 0 || desc->high[d] > 0)
      return true;
  return false;
}

// Runs the region at each position of `result` that is padding; with a null `desc`, at all.
static pc_status generate(pc_exec *exec, const pc_op *op, const pc_pad_desc *desc,
                          const pc_tensor *result) {
  PC_OPEN_LOOP(loop, exec, op,
               (double)(pc_tensor_count(result) - (desc ? pc_view_count(&desc->source) : 0)));
  PC_FOR_EACH_POSITION (position, &result->view) {
    if (desc && pc_pad_origin(desc, position).kind == PC_FROM_SOURCE)
      continue;
    PC_TRY(pc_begin_trip(exec, &loop));
    pc_scalar element;
    PC_TRY(pc_run_element_region(exec, op->regions[0], position, &element));
    PC_TRY(pc_tensor_set(result, pc_view_offset(&result->view, position), element, exec->diag));
  }
  return PC_OK;
}

pc_status pc_describe_pad(pc_exec *exec, const pc_op *op, pc_description *description) {
  const pc_view *source = &pc_tensor_operand(exec, op, 0)->view;
  pc_pad_desc *desc = &description->descriptor.pad;
  description->descriptor.entry = PC_ENTRY_pad;
  *desc = (pc_pad_desc){*source, .result = {.dtype = source->dtype, .rank = source->rank}};
  PC_TRY(pc_pad_amounts(exec, op, desc));
  int64_t *shape = desc->result.shape, count;
  for (int d = 0; d < source->rank; d++)
    shape[d] = desc->low[d] + source->shape[d] + desc->high[d];
  PC_TRY(pc_check_result_shape(exec, pc_result(op)->type, shape));
  PC_TRY(pc_check_shape(source->dtype, source->rank, shape, &count, exec->diag));
  pc_view_set_dense_strides(&desc->result);

  description->obstacle = pc_pad_is_uniform(op) ? NULL : "its padding depends on the position";
  description->padding = (pc_scalar){0};
  if (!description->obstacle && count > 0 && has_padding(desc))
    PC_TRY(pc_run_element_region(exec, op->regions[0], shape, &description->padding));
  desc->pad_bits = description->padding.bits;
  return PC_OK;
}

pc_status pc_eval_pad(pc_exec *exec, const pc_op *op) {
  pc_description description;
  PC_TRY(pc_describe_pad(exec, op, &description));
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_pad_desc *desc = &description.descriptor.pad;
  pc_scalar padding = description.padding;
  pc_gather gather;
  plan_gather(desc, &gather);
  bool is_uniform = !description.obstacle, ran = false;
  if (is_uniform && pc_gather_in_callers_memory(exec, pc_result(op), &gather, source, padding))
    return PC_OK;
  if (is_uniform && pc_try_deferring_pad(exec, op, desc, gather.shape, padding))
    return PC_OK;

  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, gather.shape, &result));
  desc->result = result->view;
  pc_poison_for_backend(exec, result);
  if (exec->backend)
    PC_TRY(is_uniform ? pc_offload(exec, op, &description.descriptor, &ran)
                      : pc_decline(exec, op, description.obstacle));
  if (!ran)
    pc_gather_write(&gather, &result->view, &source->view, padding.bits);
  PC_TRY(pc_gather_undefined(&gather, result, source, padding.is_undefined, exec->diag));
  return is_uniform ? PC_OK : generate(exec, op, desc, result);
}

pc_status pc_eval_generate(pc_exec *exec, const pc_op *op) {
  PC_TRY(pc_eval_undefined(exec, op));
  const pc_tensor *result = &pc_cell_of(exec, pc_result(op))->tensor;
  if (!pc_pad_is_uniform(op) || pc_tensor_count(result) == 0)
    return generate(exec, op, NULL, result);
  pc_scalar element;
  PC_TRY(pc_run_element_region(exec, op->regions[0], result->view.shape, &element));
  return pc_tensor_fill(result, element, exec->diag);
}
