// Arguments, constants and the small ops that every family needs.
#include "fuzz/generate/generator.h"

static bool leave_to_run_time(pc_generator *generator) {
  return generator->dynamic_percent && pc_chance(generator->random, generator->dynamic_percent);
}

const pc_view *pc_last_input(const pc_generator *generator) {
  const pc_tensors *inputs = &generator->generated->inputs;
  return &inputs->items[inputs->count - 1].view;
}

pc_shaped pc_add_input(pc_generator *generator, pc_type_kind kind, pc_dtype dtype, int rank,
                       const int64_t *shape) {
  pc_tensors *inputs = &generator->generated->inputs;
  pc_diag *diag = pc_arena_diag(generator->arena);
  pc_status status = pc_tensors_grow(inputs, inputs->count + 1, diag);
  if (status == PC_OK)
    status = pc_tensor_create(dtype, rank, shape, &inputs->items[inputs->count - 1], diag);
  if (status != PC_OK)
    pc_arena_give_up(generator->arena, status);
  pc_fill(&generator->filler, pc_last_input(generator));

  pc_shaped input = {.rank = rank};
  int64_t declared[PC_MAX_RANK];
  for (int d = 0; d < rank; d++) {
    input.shape[d] = shape[d];
    declared[d] = kind != PC_VECTOR && leave_to_run_time(generator) ? PC_DYNAMIC : shape[d];
  }
  input.value =
      pc_block_add_argument(generator->arena, generator->generated->function->body,
                            pc_shaped_type(generator->arena, kind, dtype, rank, declared));
  return input;
}

static pc_value *add_scalar_argument(pc_generator *generator, pc_dtype dtype, uint64_t bits) {
  pc_value *argument = pc_add_input(generator, PC_SCALAR, dtype, 0, NULL).value;
  pc_store_bits(pc_last_input(generator)->data, pc_dtype_size(dtype), 0, bits);
  return argument;
}

pc_value *pc_add_scalar(pc_generator *generator, pc_dtype dtype, uint64_t bits) {
  if (generator->recipe->audience != PC_FOR_RUNTIMES && leave_to_run_time(generator))
    return add_scalar_argument(generator, dtype, bits);
  return pc_build_constant(&generator->builder, pc_attr_scalar(generator->arena, dtype, bits));
}

pc_value *pc_add_pad_value(pc_generator *generator, pc_dtype dtype) {
  uint64_t bits = pc_pad_bits(dtype);
  // Bytes that all differ show a value that is spread over a wide store in the wrong way.
  if (pc_draw_corner(generator, 40))
    bits = pc_truncate(dtype, pc_random_bits(generator->random));
  else if (dtype != PC_I1 && pc_chance(generator->random, 25))
    bits ^= 2;
  return pc_add_scalar(generator, dtype, bits);
}

pc_index pc_add_index(pc_generator *generator, int64_t value) {
  if (!leave_to_run_time(generator))
    return pc_static_index(value);
  if (pc_chance(generator->random, 25))
    return pc_dynamic_index(pc_build_index(&generator->builder, pc_static_index(value)));
  return pc_dynamic_index(add_scalar_argument(generator, PC_INDEX, (uint64_t)value));
}

pc_indices pc_add_indices(pc_generator *generator, const int64_t *values, int count) {
  pc_indices indices = {.count = count};
  for (int i = 0; i < count; i++)
    indices.items[i] = pc_add_index(generator, values[i]);
  return indices;
}

pc_shaped pc_add_empty(pc_generator *generator, pc_dtype dtype, int rank, const int64_t *shape) {
  pc_indices extents = pc_add_indices(generator, shape, rank);
  pc_shaped empty = {pc_build_empty(&generator->builder, dtype, &extents), rank, {0}};
  memcpy(empty.shape, shape, (size_t)rank * sizeof *shape);
  return empty;
}

// IREE refuses a negative amount that is static.
static pc_indices add_pad_amounts(pc_generator *generator, const int64_t *values, int count) {
  pc_indices amounts = pc_add_indices(generator, values, count);
  for (int d = 0; d < count; d++)
    if (values[d] < 0)
      amounts.items[d] = pc_dynamic_index(pc_build_index(&generator->builder, amounts.items[d]));
  return amounts;
}

pc_shaped pc_add_pad(pc_generator *generator, const pc_shaped *source, const int64_t *low,
                     const int64_t *high, pc_value *padding) {
  pc_indices low_amounts = add_pad_amounts(generator, low, source->rank);
  pc_indices high_amounts = add_pad_amounts(generator, high, source->rank);
  pc_shaped padded = *source;
  padded.value =
      pc_build_pad(&generator->builder, source->value, &low_amounts, &high_amounts, padding);
  for (int d = 0; d < source->rank; d++)
    padded.shape[d] += low[d] + high[d];
  return padded;
}

pc_shaped pc_add_padded_input(pc_generator *generator, pc_dtype dtype, int rank,
                              const int64_t *shape, unsigned dims, pc_value *padding) {
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0}, inner[PC_MAX_RANK] = {0};
  for (int d = 0; d < rank; d++) {
    if (dims >> d & 1) {
      int64_t room = pc_draw_corner(generator, 3) ? shape[d] : pc_max(shape[d] - 1, 0);
      low[d] = pc_min(pc_draw_padding(generator), room);
      high[d] = pc_min(pc_draw_padding(generator), room - low[d]);
      if (pc_draw_corner(generator, 4))
        *(pc_chance(generator->random, 50) ? &low[d] : &high[d]) = -1;
    }
    inner[d] = shape[d] - low[d] - high[d];
  }
  pc_shaped source = pc_add_input(generator, PC_TENSOR, dtype, rank, inner);
  return pc_add_pad(generator, &source, low, high, padding);
}

void pc_add_result(pc_generator *generator, pc_value *value) {
  pc_values_append(generator->arena, &generator->results, value);
}
