// Buffers, and views of them. As on a device, a view is an address and strides: what is checked is
// that each access lies in its buffer, not that each coordinate lies in its dim.
#include "interp/ir/shapes.h"
#include "interp/simt/lowering.h"

pc_memref pc_memref_of(const pc_lowering *lowering, const pc_value *value) {
  const pc_reg *regs = pc_regs_of(lowering, value).items;
  pc_memref memref = {value->type, regs[PC_MEMREF_BUFFER], regs[PC_MEMREF_LOW],
                      regs[PC_MEMREF_HIGH], .offset = regs[PC_MEMREF_OFFSET]};
  for (int d = 0, rank = value->type->rank; d < rank; d++) {
    memref.sizes[d] = regs[PC_MEMREF_SIZES + d];
    memref.strides[d] = regs[PC_MEMREF_SIZES + rank + d];
  }
  return memref;
}

void pc_define_memref(pc_lowering *lowering, const pc_value *value, const pc_memref *memref) {
  pc_reg *regs = pc_define_regs(lowering, value);
  regs[PC_MEMREF_BUFFER] = memref->buffer;
  regs[PC_MEMREF_LOW] = memref->low;
  regs[PC_MEMREF_HIGH] = memref->high;
  regs[PC_MEMREF_OFFSET] = memref->offset;
  for (int d = 0, rank = value->type->rank; d < rank; d++) {
    regs[PC_MEMREF_SIZES + d] = memref->sizes[d];
    regs[PC_MEMREF_SIZES + rank + d] = memref->strides[d];
  }
}

static pc_reg add(pc_lowering *lowering, pc_reg left, pc_reg right) {
  return pc_emit_index_op(lowering, PC_OP_ADDI, left, right);
}

static pc_reg multiply(pc_lowering *lowering, pc_reg left, pc_reg right) {
  return pc_emit_index_op(lowering, PC_OP_MULI, left, right);
}

static pc_reg add_buffer(pc_lowering *lowering, pc_buffer buffer) {
  pc_code *code = lowering->code;
  buffer.function = lowering->function;
  PC_APPEND(lowering->arena, code->buffers, code->buffer_count, buffer);
  return pc_int_reg(lowering, code->buffer_count - 1);
}

// Arguments that share storage share a buffer, so that races between them are seen.
static void lower_memref_argument(pc_lowering *lowering, const pc_value *argument,
                                  const pc_tensor *tensor) {
  const pc_code *code = lowering->code;
  int64_t start, number = 0;
  pc_tensor storage = pc_tensor_buffer(tensor, &start);
  while (number < code->buffer_count && code->buffers[number].storage.storage != storage.storage)
    number++;
  if (number == code->buffer_count)
    add_buffer(lowering, (pc_buffer){PC_GLOBAL, .argument = argument, .storage = storage});
  // A binding's range is in bytes, until a subspan gives it a type.
  int64_t scale = argument->binding ? (int64_t)pc_dtype_size(tensor->view.dtype) : 1;
  pc_memref memref = {argument->type, pc_int_reg(lowering, number),
                      pc_int_reg(lowering, start * scale),
                      .high = pc_int_reg(lowering, (start + pc_view_span(&tensor->view)) * scale)};
  memref.offset = memref.low;
  for (int d = 0; !argument->binding && d < argument->type->rank; d++) {
    memref.sizes[d] = pc_int_reg(lowering, tensor->view.shape[d]);
    memref.strides[d] = pc_int_reg(lowering, tensor->view.strides[d]);
  }
  pc_define_memref(lowering, argument, &memref);
}

void pc_lower_arguments(pc_lowering *lowering, const pc_cell *arguments) {
  const pc_values *values = &lowering->function->body->arguments;
  for (int i = 0; i < values->count; i++) {
    const pc_value *value = values->items[i];
    if (value->type->kind == PC_MEMREF) {
      lower_memref_argument(lowering, value, &arguments[i].tensor);
      continue;
    }
    pc_reg *regs = pc_define_regs(lowering, value);
    for (int j = 0; j < pc_regs_of(lowering, value).count; j++)
      regs[j] = pc_constant_reg(lowering, value->type->kind == PC_SCALAR
                                              ? arguments[i].scalar
                                              : pc_tensor_get(&arguments[i].tensor, j));
  }
}

// Fills the sizes and strides from the type. Returns the elements from the first to the last.
static pc_reg lay_out(pc_lowering *lowering, const pc_values *sizes, pc_memref *memref) {
  const pc_type *type = memref->type;
  pc_reg zero = pc_int_reg(lowering, 0), one = pc_int_reg(lowering, 1), span = one, count = one;
  pc_list_regs(lowering, type->shape, type->rank, sizes, memref->sizes);
  for (int d = type->rank - 1; d >= 0; d--) {
    pc_emit_check(lowering, pc_emit_compare(lowering, PC_SGE, memref->sizes[d], zero),
                  "a size is negative");
    memref->strides[d] = type->has_layout && type->strides[d] != PC_DYNAMIC
                             ? pc_int_reg(lowering, type->strides[d])
                             : span;
    pc_reg steps = pc_emit_index_op(lowering, PC_OP_SUBI, memref->sizes[d], one);
    span = add(lowering, span, multiply(lowering, steps, memref->strides[d]));
    count = multiply(lowering, count, memref->sizes[d]);
  }
  return pc_emit_select(lowering, pc_emit_compare(lowering, PC_EQ, count, zero), zero, span);
}

static void lower_allocation(pc_lowering *lowering, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_address_space space = pc_memory_space_of(type) == PC_WORKGROUP_MEMORY ? PC_SHARED : PC_PRIVATE;
  pc_memref memref = {type, add_buffer(lowering, (pc_buffer){space, .allocation = op}),
                      .low = pc_int_reg(lowering, 0)};
  memref.offset =
      pc_int_reg(lowering, type->has_layout && type->offset != PC_DYNAMIC ? type->offset : 0);
  memref.high = add(lowering, memref.offset, lay_out(lowering, &op->operands[0], &memref));
  pc_add_instruction(lowering, PC_DO_ALLOCATE, (pc_reg[]){memref.buffer, memref.high}, 2, 0);
  lowering->allocates_in_loop |= lowering->loop_depth > 0;
  pc_define_memref(lowering, pc_result(op), &memref);
}

// A constant is a global buffer that nothing may write.
static void define_constant_buffer(pc_lowering *lowering, const pc_op *op, pc_view elements) {
  pc_memref memref = {pc_result(op)->type, .low = pc_int_reg(lowering, 0)};
  if (memref.type->has_layout || pc_count_dynamic(memref.type->shape, memref.type->rank))
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot see a constant with this layout");
  int64_t count = pc_view_count(&elements);
  pc_view dense = elements;
  dense.data = pc_arena_allocate(lowering->arena, (size_t)count, pc_dtype_size(dense.dtype));
  pc_view_set_dense_strides(&dense);
  pc_view_copy(&dense, &elements, NULL);
  pc_tensor storage = {.view = {dense.data, dense.dtype, 1, {count}, {1}}};
  memref.buffer =
      add_buffer(lowering, (pc_buffer){PC_GLOBAL, .allocation = op, .storage = storage});
  memref.offset = memref.low;
  memref.high = lay_out(lowering, &(pc_values){0}, &memref);
  pc_define_memref(lowering, pc_result(op), &memref);
}

static void lower_get_global(pc_lowering *lowering, const pc_op *op) {
  define_constant_buffer(lowering, op, pc_attr_view(op->value));
}

static void lower_to_buffer(pc_lowering *lowering, const pc_op *op) {
  const pc_op *constant = pc_defined_by(pc_operand(op, 0), PC_OP_CONSTANT);
  if (!constant || !(op->flags & PC_FLAG_READ_ONLY))
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "threads can run this op only read_only, on a constant");
  define_constant_buffer(lowering, op, pc_attr_view(constant->value));
}

static void lower_subspan(pc_lowering *lowering, const pc_op *op) {
  pc_memref binding = pc_memref_of(lowering, pc_operand(op, 0));
  pc_memref memref = {pc_result(op)->type, .buffer = binding.buffer};
  pc_reg size = pc_int_reg(lowering, (int64_t)pc_dtype_size(memref.type->dtype));
  pc_reg start = pc_operand(op, 1)
                     ? add(lowering, binding.low, pc_reg_of(lowering, pc_operand(op, 1)))
                     : binding.low;
  pc_emit_check(lowering,
                pc_emit_compare(lowering, PC_EQ,
                                pc_emit_index_op(lowering, PC_OP_REMSI, start, size),
                                pc_int_reg(lowering, 0)),
                "the offset is not a whole number of elements");
  memref.offset = memref.low = pc_emit_index_op(lowering, PC_OP_FLOORDIVSI, start, size);
  memref.high = add(lowering, memref.low, lay_out(lowering, &op->operands[2], &memref));
  pc_reg ends_inside =
      pc_emit_compare(lowering, PC_SLE, multiply(lowering, memref.high, size), binding.high);
  pc_emit_check(
      lowering,
      pc_emit_and(lowering, ends_inside, pc_emit_compare(lowering, PC_SGE, start, binding.low)),
      "the subspan is not inside its binding");
  pc_define_memref(lowering, pc_result(op), &memref);
}

// The range that the hardware checks starts at the view or at its buffer. Without validBytes it is
// as long as the largest size times stride.
static void lower_fat_buffer_cast(pc_lowering *lowering, const pc_op *op) {
  pc_memref memref = pc_memref_of(lowering, pc_operand(op, 0));
  lowering->skips_range_checks |= op->flags & PC_FLAG_NO_BOUNDS_CHECK;
  if (op->flags & PC_FLAG_RESET_OFFSET)
    memref.low = memref.offset;
  pc_reg length = pc_int_reg(lowering, memref.type->rank == 0);
  for (int d = 0; d < memref.type->rank; d++)
    length = pc_emit_index_op(lowering, PC_OP_MAXSI, length,
                              multiply(lowering, memref.sizes[d], memref.strides[d]));
  if (pc_operand(op, 1))
    length = pc_emit_index_op(lowering, PC_OP_DIVUI, pc_reg_of(lowering, pc_operand(op, 1)),
                              pc_int_reg(lowering, (int64_t)pc_dtype_size(memref.type->dtype)));
  memref.high = add(lowering, memref.low, length);
  pc_define_memref(lowering, pc_result(op), &memref);
}

pc_reg pc_emit_offset(pc_lowering *lowering, const pc_memref *memref, const pc_reg *position) {
  pc_address address = pc_emit_address(lowering, memref, position, memref->type->rank);
  return pc_emit_arith(lowering, (pc_arith){.kind = PC_OP_ADDI, .from = PC_INDEX, .to = PC_INDEX},
                       address.base, pc_int_reg(lowering, address.displacement));
}

static void lower_subview(pc_lowering *lowering, const pc_op *op) {
  pc_memref whole = pc_memref_of(lowering, pc_operand(op, 0)), part = whole;
  pc_reg offsets[PC_MAX_RANK], sizes[PC_MAX_RANK], steps[PC_MAX_RANK];
  pc_mixed_regs(lowering, op, 1, offsets);
  pc_mixed_regs(lowering, op, 2, sizes);
  pc_mixed_regs(lowering, op, 3, steps);
  part.offset = pc_emit_offset(lowering, &whole, offsets);
  int kept[PC_MAX_RANK] = {0};
  pc_match_slice_shape(pc_op_list(op, 2), pc_result(op)->type, kept);
  for (int d = 0; d < pc_result(op)->type->rank; d++) {
    part.sizes[d] = sizes[kept[d]];
    part.strides[d] = multiply(lowering, whole.strides[kept[d]], steps[kept[d]]);
  }
  pc_define_memref(lowering, pc_result(op), &part);
}

static void lower_expand(pc_lowering *lowering, const pc_op *op) {
  pc_memref source = pc_memref_of(lowering, pc_operand(op, 0)), result = source;
  const pc_attr *groups = pc_op_list(op, 0);
  pc_mixed_regs(lowering, op, 1, result.sizes);
  int d = pc_result(op)->type->rank - 1;
  for (int group = groups->count - 1; group >= 0; group--) {
    pc_reg count = pc_int_reg(lowering, 1);
    for (int64_t i = 0; i < groups->ints[group]; i++, d--) {
      result.strides[d] = multiply(lowering, source.strides[group], count);
      count = multiply(lowering, count, result.sizes[d]);
    }
    pc_emit_check(lowering, pc_emit_compare(lowering, PC_EQ, count, source.sizes[group]),
                  "the sizes do not multiply to that of the dim that they expand");
  }
  for (; d >= 0; d--)
    result.strides[d] = pc_int_reg(lowering, 1);
  pc_define_memref(lowering, pc_result(op), &result);
}

// A dim of one element may have any stride.
static void lower_collapse(pc_lowering *lowering, const pc_op *op) {
  pc_memref source = pc_memref_of(lowering, pc_operand(op, 0)), result = source;
  const pc_attr *groups = pc_op_list(op, 0);
  pc_reg one = pc_int_reg(lowering, 1);
  for (int group = groups->count - 1, d = source.type->rank - 1; group >= 0; group--) {
    pc_reg count = one, stride = one;
    for (int64_t i = 0; i < groups->ints[group]; i++, d--) {
      stride = pc_emit_select(lowering, pc_emit_compare(lowering, PC_SLE, count, one),
                              source.strides[d], stride);
      pc_reg follows =
          pc_emit_compare(lowering, PC_EQ, source.strides[d], multiply(lowering, stride, count));
      count = multiply(lowering, count, source.sizes[d]);
      pc_reg is_trivial = pc_emit_compare(
          lowering, PC_SLE, pc_emit_index_op(lowering, PC_OP_MINSI, count, source.sizes[d]), one);
      pc_emit_check(lowering, pc_emit_select(lowering, is_trivial, one, follows),
                    "the dims to collapse are not contiguous");
    }
    result.sizes[group] = count;
    result.strides[group] = stride;
  }
  pc_define_memref(lowering, pc_result(op), &result);
}

// Where the offsets of the type count from: a subspan's include that of its bytes, and the cast to
// a fat buffer may have reset them.
static pc_reg origin_of(pc_lowering *lowering, const pc_value *value) {
  while (value->op && value->op->kind != PC_OP_SUBSPAN &&
         !(value->op->flags & PC_FLAG_RESET_OFFSET) &&
         (pc_op_is(value->op->kind, PC_VIEW) || value->op->kind == PC_OP_STRIDED_METADATA))
    value = pc_operand(value->op, 0);
  pc_memref root = pc_memref_of(lowering, value);
  if (pc_defined_by(value, PC_OP_SUBSPAN))
    return pc_emit_index_op(lowering, PC_OP_FLOORDIVSI,
                            pc_memref_of(lowering, pc_operand(value->op, 0)).low,
                            pc_int_reg(lowering, (int64_t)pc_dtype_size(root.type->dtype)));
  return value->op || value->block->parent ? root.low : pc_int_reg(lowering, 0);
}

static void lower_reinterpret_cast(pc_lowering *lowering, const pc_op *op) {
  pc_memref memref = pc_memref_of(lowering, pc_operand(op, 0));
  pc_mixed_regs(lowering, op, 1, &memref.offset);
  pc_mixed_regs(lowering, op, 2, memref.sizes);
  pc_mixed_regs(lowering, op, 3, memref.strides);
  memref.offset = add(lowering, origin_of(lowering, pc_operand(op, 0)), memref.offset);
  pc_define_memref(lowering, pc_result(op), &memref);
}

static void lower_strided_metadata(pc_lowering *lowering, const pc_op *op) {
  pc_memref memref = pc_memref_of(lowering, pc_operand(op, 0)), base = memref;
  pc_value *const *results = op->results.items;
  base.offset = origin_of(lowering, pc_operand(op, 0));
  pc_define_memref(lowering, results[0], &base);
  *pc_define_regs(lowering, results[1]) =
      pc_emit_index_op(lowering, PC_OP_SUBI, memref.offset, base.offset);
  for (int d = 0, rank = memref.type->rank; d < rank; d++) {
    *pc_define_regs(lowering, results[2 + d]) = memref.sizes[d];
    *pc_define_regs(lowering, results[2 + rank + d]) = memref.strides[d];
  }
}

static void lower_dim(pc_lowering *lowering, const pc_op *op) {
  pc_memref memref = pc_memref_of(lowering, pc_operand(op, 0));
  int64_t d;
  if (!pc_known_int(lowering, pc_reg_of(lowering, pc_operand(op, 1)), &d) || d < 0 ||
      d >= memref.type->rank)
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "threads can ask only for a constant dim that exists");
  *pc_define_regs(lowering, pc_result(op)) = memref.sizes[d];
}

static void lower_cast(pc_lowering *lowering, const pc_op *op) {
  pc_memref memref = pc_memref_of(lowering, pc_operand(op, 0));
  const pc_type *type = pc_result(op)->type;
  for (int d = 0; d < type->rank; d++)
    if (type->shape[d] != PC_DYNAMIC)
      pc_emit_check(
          lowering,
          pc_emit_compare(lowering, PC_EQ, memref.sizes[d], pc_int_reg(lowering, type->shape[d])),
          "a size is not that of the type");
  if (op->kind == PC_OP_ASSUME_ALIGNMENT)
    pc_emit_check(lowering,
                  pc_emit_is_aligned(lowering, &memref, (pc_address){.base = memref.offset}),
                  "the address does not have the alignment that is promised");
  pc_define_memref(lowering, pc_result(op), &memref);
}

typedef void op_lowering(pc_lowering *lowering, const pc_op *op);

bool pc_lower_views(pc_lowering *lowering, const pc_op *op) {
  static op_lowering *const lowerings[PC_OP_KIND_COUNT] = {
      [PC_OP_ALLOC] = lower_allocation,
      [PC_OP_ALLOCA] = lower_allocation,
      [PC_OP_GET_GLOBAL] = lower_get_global,
      [PC_OP_TO_BUFFER] = lower_to_buffer,
      [PC_OP_SUBSPAN] = lower_subspan,
      [PC_OP_FAT_BUFFER_CAST] = lower_fat_buffer_cast,
      [PC_OP_SUBVIEW] = lower_subview,
      [PC_OP_MEMREF_EXPAND] = lower_expand,
      [PC_OP_MEMREF_COLLAPSE] = lower_collapse,
      [PC_OP_REINTERPRET_CAST] = lower_reinterpret_cast,
      [PC_OP_STRIDED_METADATA] = lower_strided_metadata,
      [PC_OP_MEMREF_DIM] = lower_dim,
      [PC_OP_MEMREF_CAST] = lower_cast,
      [PC_OP_SPACE_CAST] = lower_cast,
      [PC_OP_TYPE_CAST] = lower_cast,
      [PC_OP_ASSUME_ALIGNMENT] = lower_cast,
  };
  if (lowerings[op->kind])
    lowerings[op->kind](lowering, op);
  // A device frees nothing until the workgroup ends.
  return lowerings[op->kind] || op->kind == PC_OP_DEALLOC;
}
