// The ops that read and write memrefs, as loads and stores of single elements.
#include "interp/ir/structured.h"
#include "interp/ops/masks.h"
#include "interp/simt/lowering.h"

pc_address pc_emit_address(pc_lowering *lowering, const pc_memref *memref, const pc_reg *position,
                           int count) {
  pc_reg terms[PC_MAX_RANK + 1] = {memref->offset};
  int64_t factors[PC_MAX_RANK + 1] = {1};
  for (int d = 0; d < count; d++) {
    terms[d + 1] = position[d];
    if (pc_known_int(lowering, memref->strides[d], &factors[d + 1]))
      continue;
    if (pc_known_int(lowering, position[d], &factors[d + 1])) {
      terms[d + 1] = memref->strides[d];
      continue;
    }
    factors[d + 1] = 1;
    terms[d + 1] =
        pc_emit_arith(lowering, (pc_arith){.kind = PC_OP_MULI, .from = PC_INDEX, .to = PC_INDEX},
                      position[d], memref->strides[d]);
  }
  pc_address address = {0};
  address.base = pc_emit_linear(lowering, terms, factors, count + 1, &address.displacement);
  return address;
}

static void note_use(pc_lowering *lowering, pc_buffer *buffer, pc_dtype dtype, bool is_store) {
  size_t size = pc_dtype_size(dtype);
  buffer->is_written |= is_store && (buffer->space != PC_GLOBAL || buffer->argument);
  buffer->granule = buffer->granule && buffer->granule < size ? buffer->granule : size;
  if (buffer->space == PC_GLOBAL && size < pc_dtype_size(buffer->storage.view.dtype))
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "a buffer of %s cannot be seen as %s",
                    pc_dtype_name(buffer->storage.view.dtype), pc_dtype_name(dtype));
}

static pc_instruction *emit_access(pc_lowering *lowering, pc_opcode opcode, const pc_memref *memref,
                                   pc_address address, pc_reg enabled, pc_reg value) {
  const pc_code *code = lowering->code;
  pc_dtype dtype = memref->type->dtype;
  int64_t number;
  if (pc_known_int(lowering, memref->buffer, &number))
    note_use(lowering, &code->buffers[number], dtype, opcode == PC_DO_STORE);
  else
    for (int i = 0; i < code->buffer_count; i++)
      if (code->buffers[i].space == PC_GLOBAL &&
          pc_dtype_size(dtype) >= pc_dtype_size(code->buffers[i].storage.view.dtype))
        note_use(lowering, &code->buffers[i], dtype, opcode == PC_DO_STORE);
  pc_reg in[] = {memref->buffer, memref->low, memref->high, address.base, enabled, value};
  pc_instruction *access =
      pc_add_instruction(lowering, opcode, in, PC_COUNT_OF(in), opcode == PC_DO_LOAD);
  access->dtype = dtype;
  access->access_number = lowering->code->access_count++;
  access->displacement = address.displacement;
  access->is_range_checked =
      pc_memory_space_of(memref->type) == PC_FAT_BUFFER_MEMORY && !lowering->skips_range_checks;
  access->run_lane = address.run_lane;
  access->run_length = address.run_length ? address.run_length : 1;
  return access;
}

pc_reg pc_emit_load(pc_lowering *lowering, const pc_memref *memref, pc_address address,
                    pc_reg enabled, pc_reg otherwise) {
  return emit_access(lowering, PC_DO_LOAD, memref, address, enabled, otherwise)->out.items[0];
}

void pc_emit_store(pc_lowering *lowering, const pc_memref *memref, pc_address address,
                   pc_reg enabled, pc_reg value) {
  emit_access(lowering, PC_DO_STORE, memref, address, enabled, value);
}

// ---- Vectors of elements

// What all of these ops come to.
typedef struct vector_access {
  pc_memref memref;
  pc_reg start[PC_MAX_RANK];
  const pc_value *vector; // Or a scalar. It is defined by a load.
  bool is_store;
  int memory_dim[PC_MAX_RANK]; // For each vector dim, or PC_BROADCAST.
  bool may_overrun[PC_MAX_RANK];
  const pc_value *offsets, *mask, *otherwise; // Any may be null.
} vector_access;

static vector_access begin_access(pc_lowering *lowering, const pc_value *memory,
                                  const pc_values *indices, const pc_value *vector, bool is_store) {
  vector_access access = {pc_memref_of(lowering, memory), .vector = vector, .is_store = is_store};
  for (int d = 0; d < memory->type->rank; d++)
    access.start[d] =
        d < indices->count ? pc_reg_of(lowering, indices->items[d]) : pc_int_reg(lowering, 0);
  for (int j = 0; j < vector->type->rank; j++)
    access.memory_dim[j] = (int)pc_max(memory->type->rank - vector->type->rank + j, PC_BROADCAST);
  return access;
}

static pc_address displaced(pc_lowering *lowering, const pc_memref *memref, pc_address start,
                            const pc_reg *steps) {
  pc_memref moved = *memref;
  moved.offset = start.base;
  pc_address address = pc_emit_address(lowering, &moved, steps, memref->type->rank);
  address.displacement = (int64_t)((uint64_t)address.displacement + (uint64_t)start.displacement);
  return address;
}

// A mask's dims are in the memory's order.
static pc_view mask_order(const vector_access *access) {
  const pc_type *type = access->vector->type;
  pc_view vector = {.rank = type->rank}, mask = {0};
  memcpy(vector.shape, type->shape, sizeof vector.shape);
  pc_view_set_dense_strides(&vector);
  if (access->offsets)
    return vector;
  for (int d = 0; d < access->memref.type->rank; d++)
    for (int j = 0; j < type->rank; j++)
      if (access->memory_dim[j] == d)
        mask.shape[mask.rank++] = type->shape[j];
  pc_view_set_dense_strides(&mask);
  return pc_mask_in_vector_order(&mask, access->memory_dim, &vector);
}

pc_reg pc_emit_is_aligned(pc_lowering *lowering, const pc_memref *memref, pc_address address) {
  int64_t elements =
      pc_max(lowering->op->alignment / (int64_t)pc_dtype_size(memref->type->dtype), 1);
  pc_reg sum = pc_emit_index_op(lowering, PC_OP_ADDI, address.base,
                                pc_int_reg(lowering, address.displacement));
  return pc_emit_compare(
      lowering, PC_EQ, pc_emit_index_op(lowering, PC_OP_REMUI, sum, pc_int_reg(lowering, elements)),
      pc_int_reg(lowering, 0));
}

static void check_alignment(pc_lowering *lowering, const vector_access *access, pc_address address,
                            pc_reg enabled) {
  if (lowering->op->alignment)
    pc_emit_check(lowering,
                  pc_emit_select(lowering, enabled,
                                 pc_emit_is_aligned(lowering, &access->memref, address),
                                 pc_int_reg(lowering, true)),
                  "the address does not have the alignment that is promised");
}

static void finish_access(pc_lowering *lowering, const vector_access *access) {
  const pc_memref *memref = &access->memref;
  pc_reg *lanes = access->is_store ? pc_regs_of(lowering, access->vector).items
                                   : pc_define_regs(lowering, access->vector);
  pc_address start = pc_emit_address(lowering, memref, access->start, memref->type->rank);
  pc_view order = mask_order(access);
  pc_reg zero = pc_int_reg(lowering, 0);
  int index = 0, last = order.rank - 1;
  // Masked accesses are lowered lane by lane.
  bool is_wide = last >= 0 && !access->mask && !lowering->region_mask &&
                 !access->may_overrun[last] && access->memory_dim[last] == memref->type->rank - 1;
  PC_FOR_EACH_POSITION (lane, &order) {
    int64_t in_mask = pc_view_offset(&order, lane);
    pc_reg is_unmasked =
        lowering->region_mask ? lowering->region_mask->items[in_mask] : pc_int_reg(lowering, true);
    pc_reg enabled = is_unmasked, steps[PC_MAX_RANK];
    if (access->mask)
      enabled = pc_emit_and(lowering, enabled, pc_regs_of(lowering, access->mask).items[in_mask]);
    for (int d = 0; d < memref->type->rank; d++)
      steps[d] = zero;
    for (int j = 0; j < order.rank; j++) {
      int d = access->memory_dim[j];
      if (d == PC_BROADCAST || access->offsets)
        continue;
      steps[d] = pc_int_reg(lowering, lane[j]);
      if (access->may_overrun[j])
        enabled = pc_emit_and(
            lowering, enabled,
            pc_emit_compare(lowering, PC_SLT, access->start[d],
                            pc_emit_index_op(lowering, PC_OP_SUBI, memref->sizes[d], steps[d])));
    }
    if (access->offsets && memref->type->rank > 0)
      steps[memref->type->rank - 1] =
          pc_emit_to_index(lowering, access->offsets->type->dtype,
                           pc_regs_of(lowering, access->offsets).items[index]);
    pc_address address = displaced(lowering, memref, start, steps);
    if (is_wide) {
      address.run_lane = (int)lane[last];
      address.run_length = (int)order.shape[last];
    }
    check_alignment(lowering, access, access->offsets ? address : start, enabled);
    if (access->is_store) {
      pc_emit_store(lowering, memref, address, enabled, lanes[index++]);
      continue;
    }
    pc_regs otherwise =
        access->otherwise ? pc_regs_of(lowering, access->otherwise) : (pc_regs){1, &zero};
    lanes[index] = pc_emit_load(lowering, memref, address, enabled,
                                otherwise.items[otherwise.count > 1 ? index : 0]);
    if (lowering->region_passthru)
      lanes[index] = pc_emit_select(lowering, is_unmasked, lanes[index],
                                    lowering->region_passthru->items[index]);
    index++;
  }
}

static void lower_transfer(pc_lowering *lowering, const pc_op *op) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  vector_access access = begin_access(lowering, parts.memory, &parts.indices, parts.vector,
                                      op->kind == PC_OP_TRANSFER_WRITE);
  pc_read_dims(op, PC_TRANSFER_MEMORY_DIMS, access.memory_dim);
  for (int j = 0; j < parts.vector->type->rank; j++)
    access.may_overrun[j] = !pc_op_list(op, PC_TRANSFER_IN_BOUNDS)->ints[j];
  access.mask = parts.mask;
  access.otherwise = parts.padding;
  finish_access(lowering, &access);
}

static void lower_lane_access(pc_lowering *lowering, const pc_op *op) {
  pc_lane_access_parts parts = pc_lane_access_parts_of(op);
  vector_access access = begin_access(lowering, parts.memory, &parts.indices,
                                      parts.is_store ? parts.lanes : pc_result(op), parts.is_store);
  access.offsets = parts.offsets;
  access.mask = parts.mask;
  access.otherwise = parts.lanes;
  finish_access(lowering, &access);
}

static void lower_element_access(pc_lowering *lowering, const pc_op *op) {
  bool is_store = op->kind == PC_OP_STORE;
  vector_access access =
      begin_access(lowering, pc_operand(op, is_store), &op->operands[1 + is_store],
                   is_store ? pc_operand(op, 0) : pc_result(op), is_store);
  finish_access(lowering, &access);
}

static void lower_mask(pc_lowering *lowering, const pc_op *op) {
  const pc_block *body = op->regions[0];
  lowering->region_mask = &lowering->values[pc_operand(op, 0)->slot];
  lowering->region_passthru = pc_operand(op, 1) ? &lowering->values[pc_operand(op, 1)->slot] : NULL;
  pc_lower_block(lowering, body);
  lowering->region_mask = lowering->region_passthru = NULL;
  for (int i = 0; i < op->results.count; i++)
    lowering->values[op->results.items[i]->slot] =
        pc_regs_of(lowering, body->last->operands[0].items[i]);
}

bool pc_takes_memref(const pc_op *op) {
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    if (pc_operand(op, group) && pc_operand_type(op, group)->kind == PC_MEMREF)
      return true;
  return false;
}

bool pc_lower_access(pc_lowering *lowering, const pc_op *op) {
  if (!pc_takes_memref(op->kind == PC_OP_MASK ? op->regions[0]->first : op))
    return false;
  switch (op->kind) {
  case PC_OP_LOAD:
  case PC_OP_STORE:
    lower_element_access(lowering, op);
    return true;
  case PC_OP_TRANSFER_READ:
  case PC_OP_TRANSFER_WRITE:
    lower_transfer(lowering, op);
    return true;
  case PC_OP_VECTOR_LOAD:
  case PC_OP_VECTOR_STORE:
  case PC_OP_MASKED_LOAD:
  case PC_OP_MASKED_STORE:
  case PC_OP_GATHER:
  case PC_OP_SCATTER:
    lower_lane_access(lowering, op);
    return true;
  case PC_OP_MASK:
    lower_mask(lowering, op);
    return true;
  default:
    return false;
  }
}
