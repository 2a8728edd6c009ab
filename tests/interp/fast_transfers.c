// The transfer evaluators against pc_transfer_origin().
#include "tests/interp/definitions.h"

DEFINITION_SUITE(fast_transfers);

static pc_origin origin_of(const void *op, const int64_t *lane) {
  return pc_transfer_origin(op, lane);
}

static void shape_mask(pc_transfer_desc *op) {
  op->mask = (pc_view){.dtype = PC_I1};
  for (int d = 0; d < op->memory.rank; d++)
    for (int j = 0; j < op->vector.rank; j++)
      if (op->memory_dim[j] == d)
        op->mask.shape[op->mask.rank++] = op->vector.shape[j];
  op->has_mask &= op->mask.rank > 0;
}

static pc_transfer_desc draw_op(pc_random *random, bool is_read) {
  pc_transfer_desc op = {.has_mask = pc_chance(random, 60)};
  op.memory.dtype = op.vector.dtype = draw_dtype(random);
  op.memory.rank = pc_below(random, 5);
  op.vector.rank = pc_below(random, op.memory.rank + 1);
  for (int d = 0; d < op.memory.rank; d++) {
    int64_t extent = op.memory.shape[d] = pc_chance(random, 3) ? 0 : pc_between(random, 1, 6);
    op.indices[d] = pc_chance(random, 15) ? pc_between(random, -2, extent + 1)
                                          : pc_between(random, 0, extent / 2);
  }
  pc_shuffled(random, op.memory_dim, op.memory.rank);
  for (int j = 0; j < op.vector.rank; j++) {
    op.vector.shape[j] = pc_between(random, 1, 4);
    op.in_bounds[j] = pc_chance(random, 30);
    if (is_read && pc_chance(random, 15))
      op.memory_dim[j] = PC_BROADCAST;
  }
  return op;
}

// A tensor, or a memref whose dims lie in reverse order with gaps between its elements.
static const char *memory_type(const pc_view *memory, bool is_memref) {
  int64_t strides[PC_MAX_RANK] = {0};
  for (int d = 0; d < memory->rank; d++)
    strides[d] = d ? strides[d - 1] * (memory->shape[d - 1] + 1) : 2;
  return is_memref ? text_of("memref<%s, strided<%s>>", pc_view_format_type(memory).text,
                             list_text(strides, memory->rank))
                   : type_text("tensor", memory);
}

// The inputs are the memory, the padding or the vector, and the mask.
static const char *program_of(pc_random *random, const pc_transfer_desc *op, bool is_read) {
  bool is_memref = pc_chance(random, 40), is_region = op->has_mask && pc_chance(random, 50);
  const char *constants = "", *indices = "", *dims = "", *results = "", *in_bounds = "";
  for (int d = 0; d < op->memory.rank; d++) {
    constants =
        text_of("%s  %%i%d = arith.constant %" PRId64 " : index\n", constants, d, op->indices[d]);
    indices = text_of("%s%s%%i%d", indices, d ? ", " : "", d);
    dims = text_of("%s%sd%d", dims, d ? ", " : "", d);
  }
  for (int j = 0; j < op->vector.rank; j++) {
    results = text_of("%s%s%s", results, j ? ", " : "",
                      op->memory_dim[j] == PC_BROADCAST ? "0" : text_of("d%d", op->memory_dim[j]));
    in_bounds = text_of("%s%s%s", in_bounds, j ? ", " : "", op->in_bounds[j] ? "true" : "false");
  }
  const char *memory = memory_type(&op->memory, is_memref),
             *vector = type_text("vector", &op->vector), *mask = type_text("vector", &op->mask);
  const char *guards =
      text_of("%s {in_bounds = [%s], permutation_map = affine_map<(%s) -> (%s)>}",
              op->has_mask && !is_region ? ", %mask" : "", in_bounds, dims, results);
  const char *transfer = is_read ? text_of("vector.transfer_read %%memory[%s], %%value%s : %s, %s",
                                           indices, guards, memory, vector)
                                 : text_of("vector.transfer_write %%value, %%memory[%s]%s : %s, %s",
                                           indices, guards, vector, memory);
  const char *result = is_read ? vector : is_memref ? NULL : memory;
  const char *arrow = result ? text_of("-> %s", result) : "";
  if (is_region)
    transfer = text_of("vector.mask %%mask { %s } : %s %s", transfer, mask, arrow);
  return text_of("func.func @main(%%memory: %s, %%value: %s, %%mask: %s) %s {\n%s  %s%s\n  %s\n}",
                 memory, is_read ? pc_dtype_name(op->vector.dtype) : vector, mask, arrow, constants,
                 result ? "%0 = " : "", transfer,
                 result ? text_of("return %%0 : %s", result) : "return");
}

static void check_write(const char *text, const pc_tensors *inputs, const pc_transfer_desc *op,
                        outcomes *seen) {
  pc_tensor expected;
  CHECK_OK(pc_tensor_clone(&inputs->items[0], &expected, &diag));
  pc_tensors outputs;
  if (check_definedness(run_text(text, inputs, &outputs), origin_of, op, &op->vector, seen)) {
    PC_FOR_EACH_POSITION (lane, &op->vector) {
      pc_origin origin = pc_transfer_origin(op, lane);
      if (origin.kind == PC_FROM_SOURCE)
        CHECK_OK(pc_tensor_set(&expected, pc_view_offset(&expected.view, origin.coordinate),
                               element_at(&inputs->items[1], lane), &diag));
    }
    check_same_tensors(&outputs, &(pc_tensors){1, &expected});
  }
  pc_tensors_release(&outputs);
  pc_tensor_release(&expected);
}

static void check_op(pc_random *random, pc_transfer_desc *op, bool is_read, outcomes *seen) {
  shape_mask(op);
  pc_tensors inputs = {0};
  add_input(random, &op->memory, &inputs);
  add_input(random, is_read ? &(pc_view){.dtype = op->vector.dtype} : &op->vector, &inputs);
  add_input(random, &op->mask, &inputs);
  op->mask = inputs.items[2].view;
  const char *text = program_of(random, op, is_read);
  if (is_read)
    check_gather(text, &inputs, origin_of, op, &op->vector, seen);
  else
    check_write(text, &inputs, op, seen);
  pc_tensors_release(&inputs);
}

static void check_small_ops(bool is_read) {
  outcomes seen = {0};
  for (uint64_t i = 0; i < 2000; i++) {
    pc_random random = pc_random_for(is_read, i);
    pc_transfer_desc op = draw_op(&random, is_read);
    check_op(&random, &op, is_read, &seen);
  }
  CHECK(seen.defined > 1000 && seen.undefined > 200);
  CHECK(seen.by_origin[PC_FROM_SOURCE] > 1000 && seen.by_origin[PC_INPUT_PADDING] > 1000 &&
        seen.by_origin[PC_MASKED_OFF] > 1000);
}

Test(fast_transfers, reads_agree_on_every_lane_and_on_what_is_undefined) { check_small_ops(true); }
Test(fast_transfers, writes_agree_on_every_element_and_on_what_is_undefined) {
  check_small_ops(false);
}

Test(fast_transfers, large_vectors_are_shared_among_threads) {
  outcomes seen = {0};
  for (int variant = 0; variant < 4; variant++) {
    pc_random random = pc_random_for(3, (uint64_t)variant);
    pc_transfer_desc op = {.memory = {NULL, PC_I64, 3, .shape = {43, 31, 47}},
                           .vector = {NULL, PC_I64, 3, .shape = {29, 47, 44}},
                           .indices = {1, 1, 2},
                           .memory_dim = {1, 2, 0},
                           .has_mask = variant & 1};
    check_op(&random, &op, variant & 2, &seen);
  }
  CHECK_EQUAL(seen.defined, 4);
  CHECK(seen.by_origin[PC_FROM_SOURCE] + seen.by_origin[PC_MASKED_OFF] >= 4 * LARGE_BYTES / 8);
}
