// The ops that dispatch a function: finding it, its grid, and what it is given.
#include "interp/host/host.h"

#include <stdlib.h>

pc_status pc_eval_dispatch_region(pc_exec *exec, const pc_op *op) {
  PC_TRY(pc_run_block(exec, op->regions[0]));
  pc_yield(exec, op->regions[0], &op->results);
  return PC_OK;
}

// A dispatch_config stands in for the export while the function is being lowered.
static pc_status find_export(const pc_exec *exec, const pc_op *op, const pc_export **found,
                             const pc_function **function) {
  const pc_program *program = exec->function->program;
  const char *name = pc_op_attr(op, "name")->text;
  int count = 0;
  *found = NULL;
  for (int i = 0; program->host && i < program->host->export_count; i++) {
    const pc_export *export = &program->host->exports[i];
    if (strcmp(export->name, name) != 0)
      continue;
    if (export->refusal) {
      *exec->diag = *export->refusal;
      return PC_UNSUPPORTED;
    }
    count += !export->is_config;
    *found = *found && !export->is_config ? *found : export;
  }
  if (count != 1)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "the text has %d exports @%s, and one is needed",
                   count, name);
  pc_status status = pc_program_function(program, name, function, exec->diag);
  return status == PC_INVALID ? PC_UNSUPPORTED : status;
}

static pc_status run_count(pc_exec *exec, const pc_op *op, pc_exec *frame, int64_t *counts) {
  const pc_values *workload = &op->operands[PC_DISPATCH_WORKLOAD],
                  *arguments = &frame->function->body->arguments;
  int first = arguments->count > 0 && pc_type_is_handle(arguments->items[0]->type);
  bool fits = arguments->count - first == workload->count;
  for (int i = 0; i < arguments->count; i++)
    fits &= arguments->items[i]->type->kind == PC_SCALAR;
  if (!fits)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "the export's count does not take this workload");
  for (int i = 0; i < workload->count; i++)
    pc_take(exec, op, workload->items[i], pc_cell_of(frame, arguments->items[first + i]));
  PC_TRY(pc_run_body(frame));
  return pc_read_indices(frame, &frame->function->body->last->operands[0], counts);
}

// Sets `*is_empty` if the export asks for no workgroups.
static pc_status find_grid(pc_exec *exec, const pc_export *export, pc_dispatch *dispatch,
                           bool *is_empty) {
  memcpy(dispatch->grid.workgroup_size, export->workgroup_size, sizeof export->workgroup_size);
  dispatch->grid.subgroup_size = export->subgroup_size;
  *is_empty = false;
  if (!export->count)
    return PC_OK;
  pc_exec frame;
  int64_t *counts = dispatch->grid.workgroup_count;
  PC_TRY(pc_enter_function(exec, dispatch->op, export->count, &frame));
  pc_status status = run_count(exec, dispatch->op, &frame, counts);
  pc_leave_function(exec, &frame);
  PC_TRY(status);
  if (counts[0] < 0 || counts[1] < 0 || counts[2] < 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "the workgroup count is %s",
                                  pc_format_list(counts, 3).text);
  *is_empty = !counts[0] || !counts[1] || !counts[2];
  return PC_OK;
}

// Which of the op's results is tied to this operand; or -1. A value may be given twice, and the
// text does not say which of the two is tied.
static pc_status find_tied_result(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                                  int *result) {
  const pc_values *operands = &op->operands[PC_DISPATCH_OPERANDS];
  int uses = 0;
  for (int i = 0; i < operands->count; i++)
    uses += operands->items[i] == operand;
  *result = -1;
  for (int i = 0; i < op->results.count; i++)
    *result = op->host->results.items[i].tied == operand ? i : *result;
  if (*result >= 0 && uses > 1)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED,
                   "a tied operand that is given twice is not supported");
  return PC_OK;
}

// A tied result starts as a copy of its operand, and any other is undefined.
static pc_status make_results(const pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++) {
    const pc_value *tied = op->host->results.items[i].tied;
    pc_tensor *result;
    if (tied && (tied->type->kind == PC_SCALAR ||
                 !pc_values_contain(&op->operands[PC_DISPATCH_OPERANDS], tied)))
      return PC_FAIL(exec->diag, PC_INVALID, "result %d is tied to no operand", i);
    PC_TRY(tied ? pc_give_bytes(exec, op, i, &pc_cell_of(exec, tied)->tensor)
                : pc_allocate_result(exec, op, i, &result));
  }
  return PC_OK;
}

// ---- flow: the function's arguments are the operands, and then the results that are not tied

static pc_status bind_tensor(const pc_exec *frame, const pc_values *arguments, int index,
                             const pc_tensor *tensor, bool is_shared) {
  const pc_type *type = index < arguments->count ? arguments->items[index]->type : NULL;
  if (!type || type->kind != PC_MEMREF || pc_type_is_handle(type) || type->has_layout ||
      type->dtype != tensor->view.dtype ||
      !pc_type_admits_shape(type, tensor->view.rank, tensor->view.shape))
    return PC_FAIL(frame->diag, PC_UNSUPPORTED, "argument %d of the dispatch does not take %s",
                   index, pc_view_format_type(&tensor->view).text);
  pc_tensor *cell = pc_vacate(frame, arguments->items[index]);
  if (!is_shared)
    return pc_tensor_clone(tensor, cell, frame->diag);
  *cell = pc_tensor_share(tensor);
  return PC_OK;
}

static pc_status bind_tensors(const pc_exec *exec, const pc_op *op, const pc_exec *frame,
                              const pc_values *arguments) {
  const pc_values *operands = &op->operands[PC_DISPATCH_OPERANDS];
  int count = 0;
  for (; count < operands->count; count++) {
    const pc_value *operand = operands->items[count];
    int tied;
    PC_TRY(find_tied_result(exec, op, operand, &tied));
    const pc_cell *cell = pc_cell_of(exec, tied < 0 ? operand : op->results.items[tied]);
    if (operand->type->kind != PC_SCALAR)
      PC_TRY(bind_tensor(frame, arguments, count, &cell->tensor, tied >= 0));
    else if (count < arguments->count &&
             pc_type_equal(arguments->items[count]->type, operand->type))
      pc_cell_of(frame, arguments->items[count])->scalar = cell->scalar;
    else
      return PC_FAIL(exec->diag, PC_INVALID, "argument %d of the dispatch has another type", count);
  }
  for (int i = 0; i < op->results.count; i++)
    if (!op->host->results.items[i].tied)
      PC_TRY(bind_tensor(frame, arguments, count++, &pc_cell_of(exec, op->results.items[i])->tensor,
                         true));
  if (count != arguments->count)
    return PC_FAIL(exec->diag, PC_INVALID, "the dispatch takes %d arguments, but is given %d",
                   arguments->count, count);
  return PC_OK;
}

pc_status pc_eval_flow_dispatch(pc_exec *exec, const pc_op *op) {
  PC_TRY(make_results(exec, op));
  if (op->regions[0]) {
    PC_TRY(bind_tensors(exec, op, exec, &op->regions[0]->arguments));
    return pc_run_block(exec, op->regions[0]);
  }
  const pc_export *export;
  const pc_function *function;
  pc_exec frame;
  PC_TRY(find_export(exec, op, &export, &function));
  PC_TRY(pc_enter_function(exec, op, function, &frame));
  pc_status status = bind_tensors(exec, op, &frame, &function->body->arguments);
  if (status == PC_OK)
    status = pc_run_body(&frame);
  pc_leave_function(exec, &frame);
  return status;
}

// ---- stream: each resource is a binding, and so is each result that is not tied

static pc_status add_binding(const pc_exec *exec, pc_dispatch *dispatch, const pc_value *resource,
                             bool is_writable) {
  const pc_values *offsets = &dispatch->op->operands[PC_DISPATCH_OFFSETS],
                  *lengths = &dispatch->op->operands[PC_DISPATCH_LENGTHS];
  if (!pc_type_is_bytes(resource->type))
    return PC_FAIL(exec->diag, PC_INVALID, "an operand is no scalar and no resource");
  const pc_tensor *bytes = &pc_cell_of(exec, resource)->tensor;
  int index = dispatch->binding_count++;
  int64_t range[] = {0, bytes->view.shape[0]};
  if (index < offsets->count)
    PC_TRY(pc_read_indices(
        exec, &(pc_values){2, (pc_value *[]){offsets->items[index], lengths->items[index]}},
        range));
  dispatch->bindings[index].is_writable = is_writable;
  return pc_byte_range(exec, bytes, range[0], range[1], &dispatch->bindings[index].bytes);
}

static pc_status gather_arguments(const pc_exec *exec, pc_dispatch *dispatch) {
  const pc_op *op = dispatch->op;
  const pc_values *operands = &op->operands[PC_DISPATCH_OPERANDS],
                  *bindings = &op->operands[PC_DISPATCH_BINDINGS];
  for (int i = 0; i < operands->count; i++) {
    pc_value *operand = operands->items[i];
    int tied;
    PC_TRY(find_tied_result(exec, op, operand, &tied));
    if (operand->type->kind == PC_SCALAR)
      dispatch->scalars[dispatch->scalar_count++] = operand;
    else
      PC_TRY(add_binding(exec, dispatch, tied < 0 ? operand : op->results.items[tied], tied >= 0));
  }
  for (int i = 0; i < bindings->count; i++)
    PC_TRY(add_binding(exec, dispatch, bindings->items[i], pc_op_ints(op, "writes")->ints[i]));
  for (int i = 0; i < op->results.count; i++)
    if (!op->host->results.items[i].tied)
      PC_TRY(add_binding(exec, dispatch, op->results.items[i], true));
  return PC_OK;
}

pc_status pc_eval_dispatch(pc_exec *exec, const pc_op *op) {
  pc_dispatch dispatch = {.op = op};
  const pc_export *export;
  bool is_empty;
  PC_TRY(find_export(exec, op, &export, &dispatch.function));
  PC_TRY(find_grid(exec, export, &dispatch, &is_empty));
  PC_TRY(make_results(exec, op));
  if (is_empty)
    return PC_OK;
  int most = op->operands[PC_DISPATCH_OPERANDS].count + op->operands[PC_DISPATCH_BINDINGS].count +
             op->results.count;
  dispatch.bindings = calloc((size_t)most + 1, sizeof *dispatch.bindings);
  dispatch.scalars = (pc_value **)calloc((size_t)most + 1, sizeof(pc_value *));
  pc_status status = dispatch.bindings && dispatch.scalars ? gather_arguments(exec, &dispatch)
                                                           : PC_OUT_OF_MEMORY(exec->diag);
  if (status == PC_OK)
    status = pc_run_dispatch(exec, &dispatch);
  free(dispatch.bindings);
  free((void *)dispatch.scalars);
  return status;
}
