// The state of a run, and the program's globals.
#include "interp/host/host.h"

#include <stdlib.h>

static void close_host(pc_host *host) {
  for (int i = 0; i < host->global_count; i++)
    pc_tensor_drop(&host->globals[i].tensor);
  for (int i = 0; i < host->access_count; i++)
    pc_tensor_drop(&host->accesses[i].bytes);
  free(host->globals);
  pc_arena_free(&host->arena);
  free(host);
}

pc_status pc_host_of(const pc_exec *exec, pc_host **host) {
  if (!exec->state->host) {
    exec->state->host = calloc(1, sizeof(pc_host));
    exec->state->close_host = close_host;
  }
  *host = exec->state->host;
  return *host ? PC_OK : PC_OUT_OF_MEMORY(exec->diag);
}

static pc_status run_initializer(pc_exec *exec, const pc_op *op, const pc_function *initializer) {
  pc_exec frame;
  PC_TRY(pc_function_check_usable(initializer, exec->diag));
  PC_TRY(pc_enter_function(exec, op, initializer, &frame));
  pc_status status = pc_run_body(&frame);
  pc_leave_function(exec, &frame);
  return status;
}

// Initializers can act only through globals, so they may wait for the first use of one.
static pc_status initialize(pc_exec *exec, const pc_op *op, pc_host *host) {
  const pc_host_parts *parts = exec->function->program->host;
  host->globals = calloc((size_t)parts->global_count, sizeof *host->globals);
  if (!host->globals)
    return PC_OUT_OF_MEMORY(exec->diag);
  host->global_count = parts->global_count;
  for (int i = 0; i < parts->global_count; i++) {
    const pc_attr *initial = parts->globals[i].initial;
    if (initial && initial->kind == PC_ATTR_DENSE)
      PC_TRY(pc_tensor_clone(&(pc_tensor){.view = pc_attr_view(initial)}, &host->globals[i].tensor,
                             exec->diag));
    else if (initial && initial->kind == PC_ATTR_SCALAR)
      host->globals[i].scalar.bits = initial->bits;
    else
      host->globals[i].scalar.is_undefined = initial;
  }
  for (int i = 0; i < parts->initializer_count; i++)
    PC_TRY(run_initializer(exec, op, parts->initializers[i]));
  return PC_OK;
}

static pc_status find_global(pc_exec *exec, const pc_op *op, pc_cell **cell) {
  const pc_host_parts *parts = exec->function->program->host;
  const char *name = pc_op_attr(op, "name")->text;
  int index = 0, count = 0;
  for (int i = 0; parts && i < parts->global_count; i++) {
    if (strcmp(parts->globals[i].name, name) == 0) {
      index = i;
      count++;
    }
  }
  if (count != 1)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "the text has %d globals @%s that can be read",
                   count, name);
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  if (!host->globals)
    PC_TRY(initialize(exec, op, host));
  *cell = &host->globals[index];
  return PC_OK;
}

pc_status pc_eval_global_load(pc_exec *exec, const pc_op *op) {
  pc_cell *global;
  PC_TRY(find_global(exec, op, &global));
  const pc_type *type = pc_result(op)->type;
  const pc_view *view = &global->tensor.view;
  bool is_there = type->kind == PC_SCALAR ? !global->scalar.is_undefined && !global->tensor.storage
                                          : global->tensor.storage && view->dtype == type->dtype &&
                                                pc_type_admits_shape(type, view->rank, view->shape);
  if (!is_there)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "the text does not give the global's value");
  pc_cell_of(exec, pc_result(op))->scalar = global->scalar;
  *pc_vacate(exec, pc_result(op)) = pc_tensor_share(&global->tensor);
  return PC_OK;
}

pc_status pc_eval_global_store(pc_exec *exec, const pc_op *op) {
  pc_cell *global;
  PC_TRY(find_global(exec, op, &global));
  pc_take(exec, op, pc_operand(op, 0), global);
  return PC_OK;
}
