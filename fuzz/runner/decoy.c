#include "fuzz/runner/decoy.h"

#include "check/problem/operator.h"
#include "fuzz/runner/staging.h"

// The byte makes a finite number above 0 in every type.
enum { MOST_WORK = 1 << 20, DECOY_BYTE = 0x3C };

double pc_count_work(pc_descriptor *op) {
  double work = (double)pc_view_count(pc_descriptor_views(op).views[0]);
  if (op->entry == PC_ENTRY_solve)
    return work * (double)pc_operators[op->solve.problem.op]->count_terms(&op->solve.problem);
  if (op->entry == PC_ENTRY_conv)
    return work * (double)pc_shape_count(op->conv.filter.shape + 2, op->conv.filter.rank - 2);
  return work;
}

// Its result is not judged, but a fault in it counts.
static pc_status call_with_other_data(const pc_decoy *self, pc_descriptor *op, pc_diag *diag) {
  pc_view_list parts = pc_descriptor_views(op);
  for (int i = 1; i < parts.count; i++)
    memset(parts.views[i]->data, DECOY_BYTE, pc_span_bytes(parts.views[i]));
  // A second run at other addresses would come between this one and the real one.
  if (self->second_run)
    self->second_run->is_skipped = true;
  pc_status status = pc_call_backend(self->inner, op, diag);
  if (self->second_run)
    self->second_run->is_skipped = false;
  return status;
}

static pc_status call_twice(const pc_decoy *self, const pc_staging *staging, pc_descriptor *op,
                            char *block, pc_diag *diag) {
  pc_descriptor staged = pc_op_in_block(staging, op, block);
  pc_fill_block(staging, op, block);
  PC_TRY(call_with_other_data(self, &staged, diag));
  pc_fill_block(staging, op, block);
  PC_TRY(pc_call_backend(self->inner, &staged, diag));
  return pc_collect_block(staging, op, block, diag);
}

static pc_status forward(void *state, pc_descriptor *op, pc_diag *diag) {
  const pc_decoy *self = state;
  if ((op->entry != PC_ENTRY_conv && op->entry != PC_ENTRY_solve) || pc_count_work(op) > MOST_WORK)
    return pc_call_backend(self->inner, op, diag);
  pc_staging staging = pc_plan_staging(op, 0);
  pc_tensor block;
  PC_TRY(pc_tensor_create(PC_I8, 1, &(int64_t){(int64_t)staging.bytes}, &block, diag));
  pc_status status = call_twice(self, &staging, op, block.view.data, diag);
  pc_tensor_release(&block);
  return status;
}

const pc_backend *pc_add_decoys(pc_decoy *decoy, const pc_backend *inner,
                                pc_second_run *second_run) {
  *decoy = (pc_decoy){pc_relay_like(&decoy->relay, inner), {forward, decoy}, inner, second_run};
  return &decoy->table;
}
