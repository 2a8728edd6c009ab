// Running into the caller's memory.
#include "interp/exec/destinations.h"

#include "interp/exec/fusion_plan.h"
#include "interp/ir/structured.h"
#include "interp/tensor/lending.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- Which values may lie there

int pc_overwritable_input(const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_block *body = op->regions[0];
  int output = loops->input_count;
  if (op->results.count != 1 || body->first == body->last || loops->is_multiply_add ||
      memchr(loops->is_reduction, true, (size_t)loops->loop_count) ||
      !pc_map_is_identity(loops->maps[output]))
    return -1;
  for (int i = 0; i < output; i++) {
    const pc_value *input = loops->operands[i];
    if (input->type->kind == PC_TENSOR && input->type->dtype == pc_result(op)->type->dtype &&
        pc_map_is_identity(loops->maps[i]) && pc_values_contain(&op->consumed, input))
      return pc_count_uses(op, body->arguments.items[output]) ? -1 : i;
  }
  return -1;
}

// The value with the same elements in the same order, under its first shape.
static const pc_value *before_reshapes(const pc_value *value) {
  while (pc_defined_by(value, PC_OP_EXPAND_SHAPE) || pc_defined_by(value, PC_OP_COLLAPSE_SHAPE) ||
         pc_defined_by(value, PC_OP_TENSOR_CAST))
    value = pc_operand(value->op, 0);
  return value;
}

// The operand whose memory the op's result takes over; or null. Contractions and casts place their
// own results.
static const pc_value *updated_operand(const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_value *operand = op->kind == PC_OP_INSERT_SLICE ? pc_operand(op, 1) : NULL;
  if (loops && op->results.count == 1 && pc_result(op)->type->kind == PC_TENSOR &&
      !loops->is_multiply_add && !pc_is_whole_cast(op)) {
    int input = pc_overwritable_input(op);
    operand = loops->operands[input < 0 ? loops->input_count : input];
  }
  return operand && pc_values_contain(&op->consumed, operand) ? operand : NULL;
}

static const pc_value *first_of_chain(const pc_value *output) {
  const pc_value *first = before_reshapes(output), *earlier;
  while (first->op && (earlier = updated_operand(first->op)))
    first = before_reshapes(earlier);
  return first;
}

const pc_view *pc_callers_view(const pc_run_options *options, int output) {
  return options->plain          ? NULL
         : options->candidates   ? &options->candidates[output].view
         : options->destinations ? &options->destinations[output]
                                 : NULL;
}

// Gives `view`, which may be null, the shape of a value, if it is dense and just has room for that.
static bool reshape_for(const pc_view *view, const pc_type *type, const int64_t *shape,
                        pc_view *memory) {
  int64_t count;
  if (!view || view->dtype != type->dtype || !pc_checked_product(shape, type->rank, &count) ||
      count != pc_view_count(view) || count == 0 || !pc_view_is_dense(view))
    return false;
  *memory = (pc_view){view->data, view->dtype, type->rank, {0}, {0}};
  memcpy(memory->shape, shape, (size_t)memory->rank * sizeof *shape);
  pc_view_set_dense_strides(memory);
  return true;
}

bool pc_callers_memory(const pc_exec *exec, const pc_value *value, const int64_t *shape,
                       pc_view *memory) {
  const pc_values *returned = &exec->function->body->last->operands[0];
  for (int i = 0; exec->call_depth == 0 && i < returned->count; i++) {
    // An earlier value of the chain may lie in the destination, and still be needed.
    if (before_reshapes(returned->items[i]) == value &&
        (exec->options->candidates || first_of_chain(value) == value) &&
        reshape_for(pc_callers_view(exec->options, i), value->type, shape, memory))
      return true;
  }
  return false;
}

pc_status pc_try_creating_in_destination(const pc_exec *exec, const pc_value *value,
                                         const int64_t *shape, bool is_undefined,
                                         pc_tensor *tensor) {
  const pc_function *function = exec->function;
  if (!exec->options->destinations || exec->options->candidates || exec->backend ||
      exec->call_depth > 0 || function->needs_launch || value->type->kind != PC_TENSOR ||
      pc_defining_block(value) != function->body)
    return PC_OK;
  const pc_values *returned = &function->body->last->operands[0];
  pc_view memory;
  for (int i = 0; i < returned->count; i++)
    if (reshape_for(pc_callers_view(exec->options, i), value->type, shape, &memory) &&
        first_of_chain(returned->items[i]) == value)
      return pc_tensor_create_on(&memory, is_undefined, tensor, exec->diag);
  return PC_OK;
}

// ---- pc_run_to()

// By their spans, so views that interleave count as overlapping.
static bool overlap(const pc_view *a, const pc_view *b) {
  uintptr_t a_start = (uintptr_t)a->data, b_start = (uintptr_t)b->data;
  size_t a_bytes = (size_t)pc_view_span(a) * pc_dtype_size(a->dtype),
         b_bytes = (size_t)pc_view_span(b) * pc_dtype_size(b->dtype);
  return a_bytes && b_bytes && a_start < b_start + b_bytes && b_start < a_start + a_bytes;
}

static pc_status check_destination(const pc_view *outputs, int index, const pc_tensor *inputs,
                                   int input_count, pc_diag *diag) {
  const pc_view *view = &outputs[index];
  PC_TRY(pc_check_callers_view(view, diag));
  if (!pc_view_is_dense(view) && !pc_view_elements_are_distinct(view))
    return PC_FAIL(diag, PC_INVALID, "with the strides %s, its elements overlap",
                   pc_format_list(view->strides, view->rank).text);
  // A malformed input is left for the run to report.
  for (int i = 0; i < input_count; i++)
    if (pc_check_callers_view(&inputs[i].view, diag) == PC_OK && overlap(view, &inputs[i].view))
      return PC_FAIL(diag, PC_INVALID, "it overlaps input %d", i);
  for (int i = 0; i < index; i++)
    if (overlap(view, &outputs[i]))
      return PC_FAIL(diag, PC_INVALID, "it overlaps output %d", i);
  return PC_OK;
}

static pc_status deliver(const pc_tensor *result, const pc_view *destination, pc_diag *diag) {
  if (result->view.dtype != destination->dtype || !pc_view_same_shape(&result->view, destination))
    return PC_FAIL(diag, PC_INVALID, "it is %s, but the view for it is %s",
                   pc_view_format_type(&result->view).text, pc_view_format_type(destination).text);
  int64_t first[PC_MAX_RANK], undefined = pc_tensor_count_undefined(result, first);
  if (undefined > 0)
    return PC_FAIL(diag, PC_UNDEFINED, "%" PRId64 " elements are undefined, the first at %s",
                   undefined, pc_format_list(first, destination->rank).text);
  if (result->view.data != destination->data)
    pc_view_copy(destination, &result->view, NULL);
  return PC_OK;
}

static pc_status blame_output(pc_status status, int index, pc_diag *diag) {
  if (status != PC_OK)
    pc_diag_prefix(diag, "output %d", index);
  return status;
}

pc_status pc_run_to(const pc_function *function, const pc_backend *backend, const pc_tensor *inputs,
                    int input_count, const pc_view *outputs, int output_count,
                    pc_run_report *report, pc_diag *diag) {
  if (output_count != pc_function_output_count(function))
    return PC_FAIL(diag, PC_INVALID, "@%s has %d outputs, but %d views are given", function->name,
                   pc_function_output_count(function), output_count);
  for (int i = 0; i < output_count; i++)
    PC_TRY(blame_output(check_destination(outputs, i, inputs, input_count, diag), i, diag));
  pc_tensor *results = malloc(((size_t)output_count + 1) * sizeof *results);
  if (!results)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = pc_run_with(function, backend, inputs, input_count,
                                 &(pc_run_options){.destinations = outputs}, results, report, diag);
  for (int i = 0; i < output_count; i++) {
    if (status == PC_OK)
      status = blame_output(deliver(&results[i], &outputs[i], diag), i, diag);
    pc_tensor_drop(&results[i]);
  }
  free(results);
  return status;
}
