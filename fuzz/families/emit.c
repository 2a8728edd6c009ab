// The function, its arguments and its scalars.
#include "fuzz/families/ir.h"
#include "interp/verify/verifier.h"

#include <math.h>

struct pc_emitted_scalar {
  uint64_t bits;
  pc_value *value;
};

// Values that a copy through arithmetic, or a test for "nothing here", would not keep.
static uint64_t edge_bits(pc_dtype dtype, uint64_t choice) {
  uint64_t sign = PC_BIT(pc_dtype_bits(dtype) - 1);
  uint64_t infinity = pc_dtype_is_float(dtype) ? pc_float_encode(dtype, INFINITY) : sign - 1;
  const uint64_t edges[] = {0, sign, 1, infinity, infinity + 1, (infinity + 3) | sign, UINT64_MAX};
  return pc_truncate(dtype, edges[choice % (uint64_t)PC_COUNT_OF(edges)]);
}

static void fill(pc_emitter *emitter, const pc_view *view) {
  pc_fill(&emitter->filler, view);
  uint64_t percent = (uint64_t)emitter->spec->edge_percent;
  for (int64_t i = percent ? pc_view_count(view) : 0; i-- > 0;) {
    uint64_t bits = pc_random_bits(&emitter->filler.random);
    if (bits % 100 < percent)
      pc_store_bits(view->data, pc_dtype_size(view->dtype), i, edge_bits(view->dtype, bits >> 32));
  }
}

const pc_view *pc_emitter_input(pc_emitter *emitter, pc_dtype dtype, int rank,
                                const int64_t *shape) {
  pc_tensors *inputs = emitter->inputs;
  pc_diag *diag = pc_arena_diag(emitter->arena);
  pc_status status = pc_tensors_grow(inputs, inputs->count + 1, diag);
  if (status == PC_OK)
    status = pc_tensor_create(dtype, rank, shape, &inputs->items[inputs->count - 1], diag);
  if (status != PC_OK)
    pc_arena_give_up(emitter->arena, status);
  return &inputs->items[inputs->count - 1].view;
}

pc_value *pc_emitter_argument(pc_emitter *emitter, pc_type_kind kind, pc_dtype dtype,
                              const pc_numbers *shape, const pc_view **data) {
  const pc_view *input = pc_emitter_input(emitter, dtype, shape->count, shape->at);
  if (data)
    *data = input;
  else
    fill(emitter, input);

  int64_t declared[PC_MAX_RANK];
  for (int d = 0; d < shape->count; d++)
    declared[d] = shape->forms[d] == PC_STATIC ? shape->at[d] : PC_DYNAMIC;
  return pc_block_add_argument(emitter->arena, emitter->builder.block,
                               pc_shaped_type(emitter->arena, kind, dtype, shape->count, declared));
}

pc_value *pc_emitter_scalar(pc_emitter *emitter, pc_dtype dtype, uint64_t bits, pc_form form) {
  for (int i = 0; i < emitter->scalar_count; i++) {
    pc_value *value = emitter->scalars[i].value;
    if (emitter->scalars[i].bits == bits && value->type->dtype == dtype &&
        !value->op == (form == PC_ARGUMENT))
      return value;
  }
  pc_value *value;
  if (form == PC_ARGUMENT) {
    const pc_view *data;
    value = pc_emitter_argument(emitter, PC_SCALAR, dtype, &(pc_numbers){0}, &data);
    pc_store_bits(data->data, pc_dtype_size(dtype), 0, bits);
  } else {
    value = pc_build_constant(&emitter->builder, pc_attr_scalar(emitter->arena, dtype, bits));
  }
  PC_APPEND(emitter->arena, emitter->scalars, emitter->scalar_count,
            ((struct pc_emitted_scalar){bits, value}));
  return value;
}

pc_indices pc_emitter_indices(pc_emitter *emitter, const pc_numbers *numbers) {
  pc_indices indices = {.count = numbers->count};
  for (int i = 0; i < numbers->count; i++)
    indices.items[i] = numbers->forms[i] == PC_STATIC
                           ? pc_static_index(numbers->at[i])
                           : pc_dynamic_index(pc_emitter_scalar(
                                 emitter, PC_INDEX, (uint64_t)numbers->at[i], numbers->forms[i]));
  return indices;
}

pc_value *pc_emitter_empty(pc_emitter *emitter, pc_dtype dtype, const pc_numbers *shape) {
  pc_indices extents = pc_emitter_indices(emitter, shape);
  return pc_build_empty(&emitter->builder, dtype, &extents);
}

pc_value *pc_emitter_padding(pc_emitter *emitter, const pc_step *step) {
  return pc_emitter_scalar(emitter, step->dtype, step->padding.bits, step->padding.form);
}

pc_value *pc_emitter_named(pc_emitter *emitter, pc_op_kind kind, pc_value *const *operands,
                           int count) {
  pc_op *op = pc_build(&emitter->builder, kind);
  for (int i = 0; i < count; i++)
    pc_values_append(emitter->arena, &op->operands[i == count - 1], operands[i]);
  return pc_op_add_result(emitter->arena, op, operands[count - 1]->type);
}

static pc_value *emit_input(pc_emitter *emitter, const pc_step *step) {
  if (step->is_zeros) {
    pc_value *zero = pc_emitter_padding(emitter, step);
    pc_value *empty = pc_emitter_empty(emitter, step->dtype, &step->shape);
    return pc_emitter_named(emitter, PC_OP_FILL, (pc_value *[]){zero, empty}, 2);
  }
  emitter->filler.argument = (int)(step - emitter->spec->steps);
  return pc_emitter_argument(emitter, step->is_memref ? PC_MEMREF : PC_TENSOR, step->dtype,
                             &step->shape, NULL);
}

pc_function *pc_spec_emit(const pc_case_spec *spec, pc_program *program, pc_tensors *inputs) {
  pc_arena *arena = &program->arena;
  pc_function *function = pc_function_create(program, "main");
  pc_emitter emitter = {spec, arena, pc_builder_at_end(arena, function->body), spec->filler,
                        .inputs = inputs};
  for (const pc_step *step = spec->steps; step < spec->steps + spec->count; step++)
    if (step->family && step->family->fit_data)
      step->family->fit_data(spec, step, &emitter.filler);
  pc_values results = {0};
  for (int i = 0; i < spec->count; i++) {
    const pc_step *step = &spec->steps[i];
    pc_value *value = emitter.values[i] =
        (step->family ? step->family->emit : emit_input)(&emitter, step);
    if (!step->is_result || step->is_memref)
      continue;
    value =
        step->family && step->is_vector ? step->family->emit_vector_result(&emitter, value) : value;
    pc_values_append(arena, &results, value);
    PC_APPEND(arena, function->result_types.items, function->result_types.count, value->type);
  }
  pc_build_terminator(&emitter.builder, PC_OP_RETURN, results.items, results.count);
  pc_function_finish(function);
  return function;
}
