// tensor.pad and tensor.generate
#include "interp/ops/pad.h"

#include "interp/exec/destinations.h"
#include "interp/exec/fusion_plan.h"

#include "interp/ops/describe.h"
#include "interp/ops/origin.h"
#include "interp/ops/plain.h"
#include "interp/tensor/lazy.h"

#include <stdlib.h>

static const char varies[] = "its padding depends on the position";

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
    int64_t extent = gather->shape[d] = desc->result.shape[d];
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

  description->obstacle = pc_pad_is_uniform(op) ? NULL : varies;
  description->padding = (pc_scalar){0};
  if (!description->obstacle && count > 0 && has_padding(desc))
    PC_TRY(pc_run_element_region(exec, op->regions[0], shape, &description->padding));
  desc->pad_bits = description->padding.bits;
  return PC_OK;
}

// Makes `result` borrow a candidate that proves right, or a destination, which is written.
static bool borrow_callers_memory(const pc_exec *exec, const pc_op *op, const pc_gather *gather,
                                  const pc_view *source, uint64_t padding, pc_tensor *result) {
  pc_view memory;
  if (!op->results.count || !pc_callers_memory(exec, pc_result(op), gather->shape, &memory))
    return false;
  if (!exec->options->candidates)
    pc_gather_write(gather, &memory, source, padding);
  else if (!pc_gather_matches(gather, &memory, source, padding))
    return false;
  pc_tensor_drop(result);
  result->view = memory;
  return true;
}

typedef struct lazy_gather {
  pc_lazy_tensor lazy;
  pc_gather gather;
  uint64_t padding;
} lazy_gather;

static void make_part(const pc_lazy_tensor *lazy, const int64_t *start, const pc_view *part) {
  const lazy_gather *whole = (const lazy_gather *)lazy;
  pc_gather gather = pc_gather_part(&whole->gather, start, part->shape);
  pc_gather_write(&gather, part, &lazy->source.view, whole->padding);
}

// Where the caller takes a lazy tensor for the op's result: if it is large, and the function does
// nothing more than return it once. Else null.
static pc_lazy_tensor **place_for_lazy(const pc_exec *exec, const pc_op *op, const pc_view *like) {
  const pc_op *last = exec->function->body->last;
  if (exec->options->lazy_count == 0 || exec->call_depth > 0 || op->next != last ||
      !op->results.count || pc_count_uses(last, pc_result(op)) != 1 ||
      pc_view_count(like) * (int64_t)pc_dtype_size(like->dtype) <= PC_BLOCK_BYTES)
    return NULL;
  for (int i = 0; i < pc_min(last->operands[0].count, exec->options->lazy_count); i++)
    if (last->operands[0].items[i] == pc_result(op))
      return &exec->options->lazy[i];
  return NULL;
}

pc_status pc_make_gather(const pc_exec *exec, const pc_op *op, pc_descriptor *descriptor,
                         const pc_gather *gather, pc_scalar padding, pc_tensor *result) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  bool is_defined = !padding.is_undefined && !pc_tensor_may_be_undefined(source);
  bool is_uniform = op->kind == PC_OP_IM2COL || pc_pad_is_uniform(op), ran = false;
  bool is_simple = is_defined && is_uniform && !exec->backend;
  if (is_simple && borrow_callers_memory(exec, op, gather, &source->view, padding.bits, result))
    return PC_OK;
  pc_view *written = pc_descriptor_views(descriptor).views[0];
  pc_lazy_tensor **place = is_simple ? place_for_lazy(exec, op, written) : NULL;
  if (place) {
    lazy_gather *later = malloc(sizeof *later);
    if (!later)
      return PC_OUT_OF_MEMORY(exec->diag);
    *later = (lazy_gather){{*written, pc_tensor_share(source), make_part}, *gather, padding.bits};
    *place = &later->lazy;
    return pc_leave_undefined(exec, pc_result(op), written->shape);
  }
  if (!result->storage && op->results.count)
    PC_TRY(pc_try_creating_in_destination(exec, pc_result(op), written->shape, false, result));
  result->view = result->storage ? result->view : *written;
  PC_TRY(pc_tensor_recycle(result, exec->diag));
  *written = result->view;
  if (exec->options->plain)
    return pc_move_plainly(descriptor, source, padding, result, exec->diag);
  if (exec->backend) {
    pc_poison_for_backend(result);
    PC_TRY(is_uniform ? pc_offload(exec, op, descriptor, &ran) : pc_decline(exec, op, varies));
  }
  if (!ran)
    pc_gather_write(gather, &result->view, &source->view, padding.bits);
  if (is_defined)
    return PC_OK;
  PC_TRY(pc_tensor_track_undefined(result, exec->diag));
  pc_view flags = pc_tensor_undefined_view(result), source_flags = pc_tensor_undefined_view(source);
  pc_gather_write(gather, &flags, &source_flags, padding.is_undefined);
  return PC_OK;
}

// Whether the image is large, and can be padded a few of its batch at a time.
static bool suits_slabs(const pc_pad_desc *desc, const pc_tensor *source, pc_scalar padding) {
  int64_t bytes = pc_tensor_count(source) * (int64_t)pc_dtype_size(source->view.dtype);
  if (bytes < PC_BYTES_WORTH_PADDING_LATER || padding.is_undefined ||
      pc_tensor_may_be_undefined(source))
    return false;
  for (int d = 0; d < source->view.rank; d++)
    if (desc->low[d] < 0 || desc->high[d] < 0 || (d == 0 && desc->low[d] + desc->high[d] > 0))
      return false;
  return true;
}

pc_status pc_eval_pad(pc_exec *exec, const pc_op *op) {
  pc_description description;
  PC_TRY(pc_describe_pad(exec, op, &description));
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_pad_desc *desc = &description.descriptor.pad;
  pc_scalar padding = description.padding;
  pc_gather gather;
  plan_gather(desc, &gather);
  bool is_uniform = !description.obstacle;
  pc_handover *handover = is_uniform && suits_slabs(desc, source, padding)
                              ? pc_begin_handover(exec, op, &desc->result)
                              : NULL;
  if (handover) {
    handover->tensor = pc_tensor_share(source);
    handover->pad = *desc;
    return PC_OK;
  }

  pc_tensor *result = pc_vacate(exec, pc_result(op));
  PC_TRY(pc_make_gather(exec, op, &description.descriptor, &gather, padding, result));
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
