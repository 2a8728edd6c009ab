#include "fuzz/runner/decoy.h"

#include "check/problem/space.h"
#include "interp/exec/traits.h"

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

// On a line of its own, since failures are told apart by their first.
static pc_status blame_neighbour(pc_status status, const char *neighbour, pc_diag *diag) {
  if (status == PC_OK)
    return PC_OK;
  pc_diag fault = *diag;
  return PC_FAIL(diag, status, "%s\nthat was in a call before this one, on %s", fault.message,
                 neighbour);
}

// Lowers one kind of parameter by 1 on every axis where it can. False if there is none.
static bool lower_parameter(pc_problem *problem, int64_t kind) {
  bool has_changed = false;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t *values[] = {problem->dilation, problem->stride, problem->padding};
    bool is_padding = values[kind] == problem->padding;
    if (is_padding ? !problem->padding[axis] || !problem->padding_high[axis]
                   : values[kind][axis] == 1)
      continue;
    values[kind][axis]--;
    problem->padding_high[axis] -= is_padding;
    has_changed = true;
  }
  return has_changed;
}

// A convolution of the same inputs, which a cache with a parameter missing from its key takes for
// this one. It is plainer, so that if the kernel faults on it, shrinking arrives at it.
static bool find_neighbour(const char *space, const pc_problem *problem, pc_problem *neighbour) {
  enum { KINDS = 3 };
  pc_diag ignored;
  if (problem->op != PC_CONV || problem->direction != PC_FORWARD)
    return false;
  for (int turn = 0; turn < KINDS; turn++) {
    *neighbour = *problem;
    if (lower_parameter(neighbour, (problem->batch - 1 + turn) % KINDS) &&
        pc_problem_finish(neighbour, &ignored) == PC_OK &&
        pc_require_in_space(space, neighbour, &ignored) == PC_OK)
      return true;
  }
  return false;
}

// The same for a descriptor. It keeps its views, and so leaves more of its input unused.
static pc_status call_conv_neighbour(const pc_decoy *self, pc_descriptor op, pc_diag *diag) {
  for (int turn = 0; turn < 2; turn++) {
    bool is_dilation = (op.conv.input.shape[0] + turn) % 2;
    int64_t *steps = is_dilation ? op.conv.dilations : op.conv.strides;
    bool has_changed = false;
    for (int axis = 0; axis < PC_CONV_SPATIAL; axis++) {
      has_changed |= steps[axis] > 1;
      steps[axis] -= steps[axis] > 1;
    }
    if (!has_changed)
      continue;
    if (pc_traits_of(&op) & self->inner->support.lacks)
      return PC_OK;
    return blame_neighbour(call_with_other_data(self, &op, diag),
                           is_dilation ? "dilations lower by 1" : "strides lower by 1", diag);
  }
  return PC_OK;
}

static pc_status call_neighbour(const pc_decoy *self, pc_descriptor op, pc_diag *diag) {
  if (op.entry == PC_ENTRY_conv)
    return call_conv_neighbour(self, op, diag);
  pc_problem neighbour;
  if (!find_neighbour(self->inner->space, &op.solve.problem, &neighbour))
    return PC_OK;
  op.solve.problem = neighbour;
  op.solve.output = pc_describe_problem(&neighbour).output;
  pc_tensor output;
  PC_TRY(pc_tensor_create_like(&op.solve.output, &output, diag));
  op.solve.output.data = memset(output.view.data, PC_POISON_BYTE, pc_span_bytes(&output.view));
  pc_status status = call_with_other_data(self, &op, diag);
  pc_tensor_release(&output);
  return blame_neighbour(status, pc_format_problem(&neighbour).text, diag);
}

static pc_status call_in_block(const pc_decoy *self, const pc_staging *staging, pc_descriptor *op,
                               char *block, pc_diag *diag) {
  pc_descriptor staged = pc_op_in_block(staging, op, block);
  pc_fill_block(staging, op, block);
  pc_status status = call_neighbour(self, staged, diag);
  PC_TRY(status == PC_UNSUPPORTED ? PC_OK : status);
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
  pc_status status = call_in_block(self, &staging, op, block.view.data, diag);
  pc_tensor_release(&block);
  return status;
}

const pc_backend *pc_add_decoys(pc_decoy *decoy, const pc_subject *subject) {
  decoy->inner = pc_stage_views(&decoy->stager, subject->backend);
  if (!subject->gets_decoys)
    return decoy->inner;
  decoy->table = pc_relay_like(&decoy->relay, decoy->inner);
  decoy->relay = (pc_relay){forward, decoy};
  decoy->second_run = subject->second_run;
  return &decoy->table;
}
