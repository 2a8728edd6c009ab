// Running a dispatch function on bindings, which are ranges of bytes that may overlap.
//
// What a dispatch can reach is given by its subspans, not by its bindings: IREE often binds a whole
// resource where a small part is used. So the subspans are located first. Threads then work on the
// bytes themselves. The interpreter needs typed memory, and gets a typed copy of each resource.
#include "interp/host/host.h"
#include "interp/ops/subspan.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct subspan {
  const pc_op *op;
  bool is_writable;
  int64_t offset;   // In its binding.
  pc_view layout;   // Its type, shape and strides.
  pc_tensor bytes;  // Holds no reference.
  pc_tensor before; // A copy of them, if no binding lets the dispatch write them.
  pc_tensor typed;  // All of their storage. Subspans with elements of one size share it.
} subspan;

typedef struct run {
  pc_exec *caller;
  const pc_dispatch *dispatch;
  pc_exec frame;
  int *binding_of; // By slot, for arguments.
  bool *is_known;  // By slot.
  int subspan_count;
  subspan *subspans;
} run;

static bool is_subspan(const pc_op *op) {
  return op->kind == PC_OP_SUBSPAN || op->kind == PC_OP_STREAM_SUBSPAN;
}

// An argument that stands for a hal.interface op has a number, and the others come in order.
static pc_status bind_arguments(run *state) {
  const pc_dispatch *dispatch = state->dispatch;
  const pc_values *arguments = &dispatch->function->body->arguments;
  int next_binding = 0, next_scalar = 0;
  for (int i = 0; i < arguments->count; i++) {
    const pc_value *argument = arguments->items[i];
    pc_cell *cell = pc_cell_of(&state->frame, argument);
    bool is_scalar = argument->type->kind == PC_SCALAR;
    int index = !argument->binding ? (is_scalar ? next_scalar++ : next_binding++)
                : is_scalar        ? argument->binding - PC_FIRST_CONSTANT_BINDING
                                   : argument->binding - PC_FIRST_BUFFER_BINDING;
    if (index >= (is_scalar ? dispatch->scalar_count : dispatch->binding_count))
      return PC_UNDEFINED_BEHAVIOUR(state->caller, "@%s uses %s %d, which it is not given",
                                    dispatch->function->name, is_scalar ? "constant" : "binding",
                                    index);
    if (is_scalar ? !pc_type_equal(argument->type, dispatch->scalars[index]->type)
                  : !argument->binding && !pc_type_is_bytes(argument->type))
      return PC_FAIL(state->caller->diag, PC_UNSUPPORTED, "argument %d of @%s has another type", i,
                     dispatch->function->name);
    state->is_known[argument->slot] = true;
    state->binding_of[argument->slot] = index;
    if (is_scalar)
      cell->scalar = pc_cell_of(state->caller, dispatch->scalars[index])->scalar;
    else
      cell->tensor = pc_tensor_share(&dispatch->bindings[index].bytes);
  }
  return PC_OK;
}

static bool operands_are_known(const run *state, const pc_op *op) {
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      if (!state->is_known[op->operands[group].items[i]->slot])
        return false;
  return true;
}

static bool is_scalar_arithmetic(const pc_op *op) {
  return (pc_op_is(op->kind, PC_ELEMENTWISE) || op->kind == PC_OP_CONSTANT ||
          op->kind == PC_OP_CONSTANT_LOAD || op->kind == PC_OP_ASSUME_INT ||
          op->kind == PC_OP_WORKLOAD_ORDINAL || op->kind == PC_OP_AFFINE_APPLY ||
          op->kind == PC_OP_AFFINE_MIN || op->kind == PC_OP_AFFINE_MAX) &&
         pc_result(op)->type->kind == PC_SCALAR;
}

static pc_status locate_subspan(const run *state, const pc_op *op, subspan *found) {
  const pc_exec *frame = &state->frame;
  const pc_value *argument = pc_operand(op, 0);
  if (!operands_are_known(state, op) || argument->op)
    return PC_FAIL(frame->diag, PC_UNSUPPORTED,
                   "a subspan whose place does not follow from the constants is not supported");
  const pc_binding *binding = &state->dispatch->bindings[state->binding_of[argument->slot]];
  int64_t start = pc_byte_offset(&binding->bytes);
  *found = (subspan){op, .is_writable = binding->is_writable};
  PC_TRY(pc_read_subspan(frame, op, &found->offset, &found->layout));
  int64_t size = (int64_t)pc_dtype_size(found->layout.dtype);
  if (found->layout.dtype == PC_INDEX)
    return PC_FAIL(frame->diag, PC_UNSUPPORTED, "a binding of indices is not supported");
  if (start % pc_max(op->alignment, size) != 0)
    return PC_UNDEFINED_BEHAVIOUR(
        frame, "the binding starts at byte %" PRId64 ", which is not aligned", start);
  return pc_byte_range(frame, &binding->bytes, found->offset, pc_view_span(&found->layout) * size,
                       &found->bytes);
}

// Runs just the scalar ops that can be run before any thread or loop has started.
static pc_status locate_subspans(run *state) {
  const pc_block *body = state->dispatch->function->body;
  const pc_block *entry =
      body->first->kind == PC_OP_EXECUTE_REGION ? body->first->regions[0] : body;
  PC_WALK (op, body) {
    if (is_subspan(op)) {
      pc_status status = locate_subspan(state, op, &state->subspans[state->subspan_count++]);
      if (status != PC_OK)
        pc_diag_blame(state->frame.diag, state->frame.function->program, op);
      PC_TRY(status);
    } else if ((op->parent == entry || op->kind == PC_OP_CONSTANT) && is_scalar_arithmetic(op) &&
               operands_are_known(state, op)) {
      PC_TRY(pc_run_op(&state->frame, op));
      for (int i = 0; i < op->results.count; i++)
        state->is_known[op->results.items[i]->slot] = true;
    }
  }
  return PC_OK;
}

static pc_status note_accesses(const run *state) {
  bool is_command = state->dispatch->op->kind == PC_OP_CMD_DISPATCH;
  if (is_command)
    PC_TRY(pc_begin_command(state->caller));
  PC_FOR_EACH (own, state->subspans, state->subspan_count) {
    if (is_command)
      PC_TRY(pc_note_access(state->caller, state->dispatch->op, &own->bytes, own->is_writable));
    bool may_change = false;
    for (int i = 0; i < state->subspan_count; i++)
      may_change |= state->subspans[i].is_writable &&
                    pc_bytes_overlap(&state->subspans[i].bytes, &own->bytes);
    if (!may_change)
      PC_TRY(pc_tensor_clone(&own->bytes, &own->before, state->frame.diag));
  }
  return PC_OK;
}

static pc_status check_read_only(const run *state) {
  PC_FOR_EACH (own, state->subspans, state->subspan_count) {
    if (!own->before.storage ||
        memcmp(own->before.view.data, own->bytes.view.data, (size_t)own->bytes.view.shape[0]) == 0)
      continue;
    pc_status status =
        PC_UNDEFINED_BEHAVIOUR(&state->frame, "this binding is read-only, but is written");
    pc_diag_blame(state->frame.diag, state->frame.function->program, own->op);
    return status;
  }
  return PC_OK;
}

// ---- On the interpreter

static pc_status make_typed(const run *state, subspan *own) {
  size_t size = pc_dtype_size(own->layout.dtype);
  for (const subspan *other = state->subspans; other < own; other++) {
    if (other->bytes.storage == own->bytes.storage && pc_dtype_size(other->layout.dtype) == size) {
      own->typed = pc_tensor_share(&other->typed);
      return PC_OK;
    }
    if ((other->is_writable || own->is_writable) && pc_bytes_overlap(&other->bytes, &own->bytes))
      return PC_FAIL(state->frame.diag, PC_UNSUPPORTED,
                     "writing memory that has elements of two sizes is not supported");
  }
  pc_tensor storage = pc_tensor_buffer(&own->bytes, &(int64_t){0});
  pc_view like = {.dtype = size == 1 ? PC_I8 : own->layout.dtype,
                  .rank = 1,
                  .shape = {storage.view.shape[0] / (int64_t)size}};
  return pc_decode_bytes(&state->frame, &storage, &like, &own->typed);
}

// The subspan's part of the typed copy, as one dim.
static pc_tensor typed_part(const subspan *own) {
  pc_tensor part = own->typed;
  part.view.data = (char *)part.view.data + pc_byte_offset(&own->bytes);
  part.view.shape[0] = pc_view_span(&own->layout);
  return part;
}

static pc_status interpret(run *state) {
  pc_exec *frame = &state->frame;
  const pc_block *body = frame->function->body;
  for (int i = 0; i < state->subspan_count; i++) {
    subspan *own = &state->subspans[i];
    PC_TRY(make_typed(state, own));
    pc_tensor memref = typed_part(own);
    own->layout.data = memref.view.data;
    memref.view = own->layout;
    if (own->op->parent != body)
      return PC_FAIL(frame->diag, PC_UNSUPPORTED, "a subspan inside a region is not supported");
    *pc_vacate(frame, pc_result(own->op)) = pc_tensor_share(&memref);
    // What the type does not show of the offset is part of the base pointer.
    const pc_type *type = pc_result(own->op)->type;
    int64_t size = (int64_t)pc_dtype_size(type->dtype),
            shown = type->offset == PC_DYNAMIC ? own->offset / size : type->offset;
    pc_cell_of(frame, pc_result(own->op))->base.start =
        pc_max(pc_byte_offset(&own->bytes) / size - shown, 0);
  }
  frame->has_subspans = true;
  PC_TRY(pc_run_body(frame));
  for (int i = 0; i < state->subspan_count; i++) {
    pc_tensor part = typed_part(&state->subspans[i]);
    PC_TRY(pc_encode_bytes(frame, &part, &state->subspans[i].bytes));
  }
  return PC_OK;
}

// ---- On threads

static pc_status launch(const run *state) {
  const pc_function *function = state->dispatch->function;
  const pc_values *arguments = &function->body->arguments;
  pc_cell *cells = calloc((size_t)arguments->count + 1, sizeof *cells);
  if (!cells)
    return PC_OUT_OF_MEMORY(state->frame.diag);
  for (int i = 0; i < arguments->count; i++)
    cells[i] = *pc_cell_of(&state->frame, arguments->items[i]);
  pc_status status = pc_launch(state->caller, function, &state->dispatch->grid, cells,
                               pc_trace_watch(state->caller));
  free(cells);
  return status;
}

// A function that is given a grid runs once in each workgroup, even if it never asks which that is.
static bool needs_threads(const pc_dispatch *dispatch) {
  bool has_workgroup_loop = false;
  PC_WALK (op, dispatch->function->body)
    has_workgroup_loop |= op->kind == PC_OP_FORALL && op->mapping == PC_TO_WORKGROUPS;
  return dispatch->function->needs_launch ||
         dispatch->function->body->first->kind == PC_OP_EXECUTE_REGION ||
         (dispatch->grid.workgroup_count[0] && !has_workgroup_loop);
}

static pc_status run_function(run *state) {
  PC_TRY(bind_arguments(state));
  PC_TRY(locate_subspans(state));
  PC_TRY(note_accesses(state));
  PC_TRY(needs_threads(state->dispatch) ? launch(state) : interpret(state));
  return check_read_only(state);
}

pc_status pc_run_dispatch(pc_exec *exec, const pc_dispatch *dispatch) {
  const pc_function *function = dispatch->function;
  run state = {exec, dispatch, .subspan_count = 0};
  PC_TRY(pc_enter_function(exec, dispatch->op, function, &state.frame));
  size_t subspans = 1, slots = (size_t)function->slot_count + 1;
  PC_WALK (op, function->body)
    subspans += is_subspan(op);
  state.subspans = calloc(subspans, sizeof *state.subspans);
  state.binding_of = calloc(slots, sizeof *state.binding_of);
  state.is_known = calloc(slots, sizeof *state.is_known);
  pc_status status = state.subspans && state.binding_of && state.is_known
                         ? run_function(&state)
                         : PC_OUT_OF_MEMORY(exec->diag);
  for (int i = 0; i < state.subspan_count; i++) {
    pc_tensor_drop(&state.subspans[i].before);
    pc_tensor_drop(&state.subspans[i].typed);
  }
  free(state.subspans);
  free(state.binding_of);
  free(state.is_known);
  pc_leave_function(exec, &state.frame);
  return status;
}
