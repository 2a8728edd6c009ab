// Entering and leaving functions.
#include "interp/exec/arguments.h"
#include "interp/exec/destinations.h"
#include "interp/exec/fat_buffer.h"
#include "interp/exec/fusion_plan.h"
#include "interp/exec/memory_rules.h"
#include "interp/exec/memref.h"
#include "interp/ir/host.h"
#include "interp/tensor/lending.h"

#include <stdlib.h>

// No trip count shows how long recursion will take, and compilers emit none. A price on deep calls
// ends one that branches after about a million of them.
enum { USUAL_CALL_DEPTH = 8, STEPS_A_DEEPER_CALL = 100000, SLOTS_A_STEP = 4 };

static pc_status open_frame(pc_exec *frame) {
  frame->cells = calloc((size_t)frame->function->slot_count + 1, sizeof(pc_cell));
  return frame->cells ? PC_OK : PC_OUT_OF_MEMORY(frame->diag);
}

static void close_frame(const pc_exec *frame) {
  for (int slot = 0; slot < frame->function->slot_count; slot++) {
    pc_cell *cell = &frame->cells[slot];
    if (cell->tensor.storage)
      pc_tensor_drop(&cell->tensor);
    if (cell->handover) {
      pc_tensor_drop(&cell->handover->tensor);
      free(cell->handover);
    }
  }
  free(frame->cells);
}

// Backends and observers are shown every value, so nothing is fused for them.
pc_status pc_run_body(pc_exec *frame) {
  if (frame->function->needs_launch && frame->call_depth == 0)
    return pc_launch_frame(frame);
  if (!frame->backend && !frame->observer && !frame->options->plain)
    PC_TRY(pc_plan_fusion(frame, false));
  return pc_run_block(frame, frame->function->body);
}

pc_status pc_enter_function(const pc_exec *exec, const pc_op *op, const pc_function *function,
                            pc_exec *frame) {
  int nesting = exec->nesting + 1;
  for (const pc_op *around = op->parent->parent; around; around = around->parent->parent)
    nesting++;
  if (nesting > pc_limit(PC_LIMIT_NESTING))
    return PC_PAST_LIMIT(exec->diag, PC_LIMIT_NESTING,
                         "calls and the regions around them reach level %d", nesting);
  PC_TRY(pc_spend(exec->steps,
                  function->slot_count / SLOTS_A_STEP +
                      (exec->call_depth < USUAL_CALL_DEPTH ? 0 : STEPS_A_DEEPER_CALL),
                  exec->diag));
  *frame = *exec;
  frame->function = function;
  frame->call_depth++;
  frame->nesting = nesting;
  frame->has_subspans = false;
  return open_frame(frame);
}

void pc_leave_function(pc_exec *exec, const pc_exec *frame) {
  exec->inspects_ops = frame->inspects_ops;
  close_frame(frame);
}

pc_status pc_eval_call(pc_exec *exec, const pc_op *op) {
  pc_exec frame;
  PC_TRY(pc_enter_function(exec, op, op->callee, &frame));
  const pc_block *body = op->callee->body;
  for (int i = 0; i < body->arguments.count; i++)
    pc_take(exec, op, op->operands[0].items[i], pc_cell_of(&frame, body->arguments.items[i]));
  pc_status status = pc_run_body(&frame);
  for (int i = 0; i < op->results.count && status == PC_OK; i++)
    pc_take(&frame, body->last, body->last->operands[0].items[i],
            pc_cell_of(exec, op->results.items[i]));
  pc_leave_function(exec, &frame);
  return status;
}

pc_status pc_check_callers_view(const pc_view *view, pc_diag *diag) {
  int64_t count;
  PC_TRY(pc_check_shape(view->dtype, view->rank, view->shape, &count, diag));
  if (count > 0 && (!view->data || (uintptr_t)view->data % pc_dtype_size(view->dtype) != 0))
    return PC_FAIL(diag, PC_INVALID, "its data is null, or not aligned to an element");
  return PC_OK;
}

static pc_status check_input(const pc_view *view, const pc_type *type, pc_diag *diag) {
  PC_TRY(pc_check_callers_view(view, diag));
  if (view->dtype != type->dtype || !pc_type_admits_shape(type, view->rank, view->shape))
    return PC_FAIL(diag, PC_INVALID, "it is %s, but the function takes %s",
                   pc_view_format_type(view).text, pc_type_format(type).text);
  return PC_OK;
}

static pc_status bind_input(const pc_exec *exec, const pc_value *argument, const pc_tensor *input) {
  // A binding is a plain buffer, which passes may view in any shape.
  pc_type type = *argument->type;
  for (int d = 0; argument->binding && type.kind == PC_MEMREF && d < PC_MAX_RANK; d++) {
    type.rank = (int)pc_clamp(input->view.rank, 0, PC_MAX_RANK);
    type.shape[d] = PC_DYNAMIC;
  }
  if (pc_type_is_buffer_view(&type)) {
    type = (pc_type){PC_TENSOR, input->view.dtype,
                     .rank = (int)pc_clamp(input->view.rank, 0, PC_MAX_RANK)};
    memcpy(type.shape, input->view.shape, sizeof type.shape);
  }
  PC_TRY(check_input(&input->view, &type, exec->diag));
  pc_cell *cell = pc_cell_of(exec, argument);
  if (argument->type->kind == PC_SCALAR) {
    cell->scalar = pc_tensor_get(input, 0);
    return PC_OK;
  }
  if (argument->type->kind == PC_MEMREF) {
    PC_TRY(pc_memref_allocate(&type, input->view.shape, &cell->tensor, exec->diag));
    return pc_tensor_copy(&cell->tensor, input, NULL, exec->diag);
  }
  if (!pc_view_is_dense(&input->view) || pc_tensor_may_be_undefined(input))
    return pc_tensor_clone(input, &cell->tensor, exec->diag);
  // Borrowed, so that threads which share an input do not share its reference count.
  cell->tensor.view = input->view;
  pc_view_set_dense_strides(&cell->tensor.view);
  return PC_OK;
}

static pc_status take_output(const pc_exec *exec, int index, pc_tensor *output) {
  const pc_value *value = exec->function->body->last->operands[0].items[index];
  pc_cell cell = {0};
  pc_take(exec, exec->function->body->last, value, &cell);
  *output = cell.tensor;
  const pc_view *callers = pc_callers_view(exec->options, index);
  // Another output's destination is about to be written.
  if (pc_tensor_is_lent(output) && output->view.data != callers->data) {
    PC_SCOPED pc_tensor lent = *output;
    return pc_tensor_clone(&lent, output, exec->diag);
  }
  if (value->type->kind != PC_SCALAR)
    return callers && output->view.data == callers->data
               ? PC_OK
               : pc_tensor_make_private(output, exec->diag);
  PC_TRY(pc_tensor_create(value->type->dtype, 0, NULL, output, exec->diag));
  return pc_tensor_set(output, 0, cell.scalar, exec->diag);
}

static pc_status bind_inputs(const pc_exec *exec, const pc_tensor *inputs, int input_count) {
  const pc_values *arguments = &exec->function->body->arguments;
  if (input_count != arguments->count)
    return PC_FAIL(exec->diag, PC_INVALID, "@%s takes %d inputs, but %d are given",
                   exec->function->name, arguments->count, input_count);
  for (int i = 0; i < input_count; i++) {
    pc_status status = bind_input(exec, arguments->items[i], &inputs[i]);
    if (status != PC_OK) {
      pc_diag_prefix(exec->diag, "input %d", i);
      return status;
    }
  }
  PC_TRY(pc_lay_out_arguments(exec, inputs));
  for (int i = 0; i < input_count; i++)
    pc_adopt_fat_buffer(exec, arguments->items[i]);
  return PC_OK;
}

pc_status pc_stepper_open(pc_stepper *stepper, const pc_function *function,
                          const pc_tensors *inputs, pc_diag *diag) {
  static const pc_run_options defaults;
  *stepper =
      (pc_stepper){.exec = {function, .options = &defaults, .report = &stepper->report,
                            .diag = diag, .steps = &stepper->steps, .state = &stepper->state}};
  PC_TRY(open_frame(&stepper->exec));
  PC_TRY(pc_plan_fusion(&stepper->exec, true));
  return bind_inputs(&stepper->exec, inputs->items, inputs->count);
}

void pc_stepper_close(pc_stepper *stepper) {
  if (stepper->exec.cells)
    close_frame(&stepper->exec);
  stepper->exec.cells = NULL;
  pc_release_run_context(&stepper->state);
}

static pc_status run_entry(pc_exec *exec, const pc_tensor *inputs, int input_count,
                           pc_tensor *outputs) {
  PC_TRY(bind_inputs(exec, inputs, input_count));
  const pc_block *body = exec->function->body;
  const pc_values *returned = &body->last->operands[0];
  const pc_values *all = &exec->function->outputs;
  for (int i = returned->count; i < all->count; i++)
    outputs[i] = pc_tensor_share(&pc_cell_of(exec, all->items[i])->tensor);
  PC_TRY(pc_run_body(exec));
  for (int i = 0; i < all->count; i++)
    PC_TRY(i < returned->count ? take_output(exec, i, &outputs[i])
                               : pc_tensor_make_private(&outputs[i], exec->diag));
  return PC_OK;
}

pc_status pc_run(const pc_function *function, const pc_backend *backend, const pc_tensor *inputs,
                 int input_count, pc_tensor *outputs, pc_run_report *report, pc_diag *diag) {
  return pc_run_with(function, backend, inputs, input_count, &(pc_run_options){0}, outputs, report,
                     diag);
}

pc_status pc_run_with(const pc_function *function, const pc_backend *backend,
                      const pc_tensor *inputs, int input_count, const pc_run_options *options,
                      pc_tensor *outputs, pc_run_report *report, pc_diag *diag) {
  int output_count = pc_function_output_count(function);
  for (int i = 0; i < output_count; i++)
    outputs[i] = (pc_tensor){0};
  pc_run_report unwanted;
  pc_exec exec = {function,
                  .backend = backend,
                  .options = options,
                  .report = report ? report : &unwanted,
                  .discards_report = !report,
                  .diag = diag,
                  .observer = options->observer,
                  .inspects_ops = options->observer,
                  .steps = &(pc_steps){0},
                  .state = &(pc_run_context){0}};
  *exec.report = (pc_run_report){0};
  if (backend && options->plain)
    return PC_FAIL(diag, PC_INVALID, "a plain run takes no backend");
  if (backend && backend->version != PC_BACKEND_VERSION)
    return PC_FAIL(diag, PC_INVALID,
                   "the backend has interface version %u, but this padcheck has %d",
                   backend->version, PC_BACKEND_VERSION);

  PC_TRY(open_frame(&exec));
  pc_status status = run_entry(&exec, inputs, input_count, outputs);
  close_frame(&exec);
  pc_release_run_context(exec.state);
  for (int i = 0; i < output_count && status != PC_OK; i++)
    pc_tensor_release(&outputs[i]);
  return status;
}

pc_status pc_run_into(const pc_function *function, const pc_backend *backend,
                      const pc_tensors *inputs, pc_tensors *outputs, pc_run_report *report,
                      pc_diag *diag) {
  *outputs = (pc_tensors){0};
  PC_TRY(pc_tensors_grow(outputs, pc_function_output_count(function), diag));
  return pc_run(function, backend, inputs->items, inputs->count, outputs->items, report, diag);
}
