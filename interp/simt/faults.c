// Saying which thread did what, and where.
#include "interp/simt/batch.h"

#include <inttypes.h>

static void split(const int64_t *sizes, int64_t index, int64_t *position) {
  position[0] = index % sizes[0];
  position[1] = index / sizes[0] % sizes[1];
  position[2] = index / sizes[0] / sizes[1];
}

void pc_workgroup_position(const pc_code *code, int64_t workgroup, int64_t *position) {
  split(code->grid.workgroup_count, workgroup, position);
}

void pc_thread_position(const pc_code *code, int thread, int64_t *position) {
  split(code->grid.workgroup_size, thread, position);
}

PC_PRINTF(1) static pc_fault_text phrase(const char *format, ...) {
  pc_fault_text result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

pc_fault_text pc_name_thread(const pc_code *code, int64_t workgroup, int thread) {
  int64_t group[3], within[3];
  pc_workgroup_position(code, workgroup, group);
  pc_thread_position(code, thread, within);
  return phrase("thread %s of workgroup %s", pc_format_list(within, 3).text,
                pc_format_list(group, 3).text);
}

pc_fault_text pc_name_lane(const pc_thread_batch *batch, int lane) {
  return pc_name_thread(batch->code, batch->first_workgroup + batch->slots[lane],
                        batch->threads[lane]);
}

static pc_fault_text name_accessor(const pc_code *code, pc_stamp access) {
  return pc_name_thread(code, access.workgroup - 1, pc_stamp_thread(access));
}

static pc_fault_text name_op(const pc_function *function, const pc_op *op) {
  pc_diag place = {0};
  if (op->location == PC_NO_LOCATION)
    return phrase("a %s", pc_op_name(op->kind));
  pc_diag_locate(&place, &function->program->source, op->location);
  return phrase("the %s on line %d", pc_op_name(op->kind), place.line);
}

pc_fault_text pc_name_instruction(const pc_instruction *instruction) {
  return name_op(instruction->function, instruction->op);
}

pc_fault_text pc_name_element(const pc_buffer *buffer, int64_t address) {
  if (buffer->argument && buffer->argument->binding)
    return phrase("element %" PRId64 " of the buffer of binding %d", address,
                  buffer->argument->binding - 1);
  if (buffer->argument)
    return phrase("element %" PRId64 " of argument %d", address, buffer->argument->slot);
  const pc_type *type = pc_result(buffer->allocation)->type;
  pc_fault_text element = phrase("%" PRId64, address);
  if (!type->has_layout && !pc_count_dynamic(type->shape, type->rank) && address >= 0 &&
      address < pc_shape_count(type->shape, type->rank)) {
    int64_t position[PC_MAX_RANK];
    pc_position_at(address, type->shape, type->rank, position);
    element = phrase("%s", pc_format_list(position, type->rank).text);
  }
  return phrase("element %s of %s memory from %s", element.text,
                (const char *[]){"constant", "shared", "private"}[buffer->space],
                name_op(buffer->function, buffer->allocation).text);
}

pc_status pc_lane_fault(const pc_thread_batch *batch, int lane, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(batch->diag, format, arguments);
  va_end(arguments);
  pc_diag_prefix(batch->diag, "undefined behaviour in %s", pc_name_lane(batch, lane).text);
  return PC_UNDEFINED;
}

static pc_fault_text name_source(const pc_code *code, int64_t workgroup, pc_taint taint) {
  const pc_instruction *load = &code->instructions[taint.instruction];
  const pc_reg_facts *buffer = &code->regs[load->in.items[PC_ACCESS_BUFFER]];
  pc_fault_text element = buffer->is_constant ? pc_name_element(&code->buffers[buffer->value.bits],
                                                                (int64_t)taint.address)
                                              : phrase("shared memory");
  return phrase("%s, which %s; %s loaded it with %s", element.text,
                taint.is_stray ? "is out of bounds" : "nothing wrote",
                pc_name_thread(code, workgroup, taint.thread).text, pc_name_instruction(load).text);
}

pc_status pc_undefined_fault(const pc_thread_batch *batch, int lane, const char *what,
                             pc_scalar value) {
  pc_taint taint = {value.bits};
  if (!taint.is_set)
    return pc_lane_fault(batch, lane, "%s is an undefined value", what);
  return pc_lane_fault(
      batch, lane, "%s comes from %s", what,
      name_source(batch->code, batch->first_workgroup + batch->slots[lane], taint).text);
}

pc_status pc_race_fault(const pc_thread_batch *batch, const pc_buffer *buffer, int64_t address,
                        pc_stamp now, pc_stamp earlier) {
  const pc_code *code = batch->code;
  const pc_instruction *this = &code->instructions[pc_stamp_instruction(now)],
                       *that = &code->instructions[pc_stamp_instruction(earlier)];
  return PC_FAIL(batch->diag, PC_UNDEFINED,
                 "undefined behaviour: a race on %s: %s %s it here, and %s %s it with %s; %s",
                 pc_name_element(buffer, address).text, name_accessor(code, now).text,
                 this->opcode == PC_DO_STORE ? "writes" : "reads",
                 name_accessor(code, earlier).text,
                 that->opcode == PC_DO_STORE ? "writes" : "reads", pc_name_instruction(that).text,
                 now.workgroup == earlier.workgroup ? "no barrier orders the two"
                                                    : "workgroups run in any order");
}

pc_status pc_taint_fault(const pc_code *code, const pc_buffer *buffer, int64_t byte,
                         const pc_access_history *history, pc_diag *diag) {
  const pc_instruction *store = &code->instructions[pc_stamp_instruction(history->write)];
  pc_diag_set(diag, "undefined behaviour in %s: what is stored to %s comes from %s",
              name_accessor(code, history->write).text,
              pc_name_element(buffer, byte / (int64_t)pc_dtype_size(store->dtype)).text,
              name_source(code, history->write.workgroup - 1, (pc_taint){history->taint}).text);
  pc_diag_blame(diag, store->function->program, store->op);
  return PC_UNDEFINED;
}
