// Using an op's plain definition: for each thread, once on constants, or once on register numbers.
#include "interp/exec/speculation.h"
#include "interp/simt/batch.h"
#include "interp/simt/lowering.h"

typedef struct pc_plain_op {
  const pc_function *function;
  const pc_op *op;
  pc_values reads;          // Its operands, and what its regions use from outside.
  int first_slot, end_slot; // What it and its regions define.
} pc_plain_op;

// The elements of all that the op reads, or of all its results, one after another.
typedef struct element_port {
  pc_scalar (*get)(const void *context, int index);
  void (*set)(void *context, int index, pc_scalar value);
  void *context;
} element_port;

static pc_status run_on_cells(pc_exec *exec, const pc_plain_op *plain, const element_port *port) {
  for (int i = 0, next = 0; i < plain->reads.count; i++) {
    const pc_type *type = plain->reads.items[i]->type;
    pc_cell *cell = pc_cell_of(exec, plain->reads.items[i]);
    if (type->kind == PC_SCALAR) {
      cell->scalar = port->get(port->context, next++);
      continue;
    }
    PC_TRY(pc_tensor_create(type->dtype, type->rank, type->shape, &cell->tensor, exec->diag));
    for (int64_t j = 0, count = pc_reg_count_of(type); j < count; j++)
      PC_TRY(pc_tensor_set(&cell->tensor, j, port->get(port->context, next++), exec->diag));
  }
  PC_TRY(pc_run_op(exec, plain->op));
  for (int i = 0, next = 0; i < plain->op->results.count; i++) {
    const pc_value *result = plain->op->results.items[i];
    const pc_cell *cell = pc_cell_of(exec, result);
    for (int64_t j = 0, count = pc_reg_count_of(result->type); j < count; j++)
      port->set(port->context, next++,
                result->type->kind == PC_SCALAR ? cell->scalar : pc_tensor_get(&cell->tensor, j));
  }
  return PC_OK;
}

static pc_status run_plain(pc_exec *exec, const pc_plain_op *plain, const element_port *port) {
  exec->function = plain->function;
  pc_status status = run_on_cells(exec, plain, port);
  for (int i = 0; i < plain->reads.count; i++)
    pc_vacate(exec, plain->reads.items[i]);
  for (int slot = plain->first_slot; slot < plain->end_slot; slot++) {
    pc_tensor_drop(&exec->cells[slot].tensor);
    exec->cells[slot].fault = NULL;
  }
  pc_release_faults(exec->state);
  exec->state->faults = NULL;
  return status;
}

// ---- For each thread

typedef struct lane_job {
  pc_thread_batch *batch;
  const pc_instruction *instruction;
  int lane;
  uint64_t taint;
} lane_job;

static pc_scalar get_from_lane(const void *context, int index) {
  const lane_job *job = context;
  pc_scalar value = pc_lane_of(pc_input(job->batch, job->instruction, index), job->lane);
  return value.is_undefined ? (pc_scalar){.is_undefined = true} : value;
}

static void set_in_lane(void *context, int index, pc_scalar value) {
  const lane_job *job = context;
  value.bits = value.is_undefined ? job->taint : value.bits;
  pc_set_lane(&job->batch->registers[job->instruction->out.items[index]], job->lane, value);
}

pc_status pc_do_plain(pc_thread_batch *batch, const pc_instruction *instruction) {
  for (int i = 0; i < instruction->out.count; i++)
    pc_begin_write(batch, instruction->out.items[i]);
  PC_FOR_EACH_LANE (lane, batch) {
    lane_job job = {batch, instruction, lane, 0};
    for (int i = 0; i < instruction->in.count && !job.taint; i++) {
      pc_scalar value = pc_lane_of(pc_input(batch, instruction, i), lane);
      job.taint = value.is_undefined ? value.bits : 0;
    }
    batch->plain_steps = (pc_steps){0};
    pc_status status = run_plain(&batch->plain, instruction->plain,
                                 &(element_port){get_from_lane, set_in_lane, &job});
    if (status == PC_UNDEFINED)
      pc_diag_prefix(batch->diag, "in %s", pc_name_lane(batch, lane).text);
    PC_TRY(status);
    batch->unreported_work += batch->plain_steps.spent * PC_LANES_A_STEP;
  }
  return PC_OK;
}

// ---- While lowering

typedef struct scalar_lists {
  pc_scalar *in, *out;
} scalar_lists;

static pc_scalar get_from_list(const void *context, int index) {
  return ((const scalar_lists *)context)->in[index];
}

static void set_in_list(void *context, int index, pc_scalar value) {
  ((scalar_lists *)context)->out[index] = value;
}

// The cells are shared by all such runs, and are empty between them.
static pc_status run_now(pc_lowering *lowering, const pc_plain_op *plain, int slot_count,
                         scalar_lists *lists) {
  if (slot_count > lowering->cell_count) {
    lowering->cell_count = slot_count;
    lowering->cells = PC_NEW(lowering->arena, pc_cell, slot_count);
  }
  pc_exec exec = {.cells = lowering->cells,
                  .options = &(pc_run_options){0},
                  .report = &(pc_run_report){0},
                  .diag = pc_arena_diag(lowering->arena),
                  .steps = &(pc_steps){0},
                  .state = &(pc_run_context){0}};
  return run_plain(&exec, plain, &(element_port){get_from_list, set_in_list, lists});
}

static void require_registers(pc_lowering *lowering, const pc_value *value) {
  const pc_type *type = value->type;
  if (type->kind == PC_MEMREF || pc_count_dynamic(type->shape, type->rank))
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot run this op on %s",
                    pc_type_format(type).text);
}

static void survey(pc_lowering *lowering, const pc_op *op, pc_plain_op *plain) {
  if (pc_op_is(op->kind, PC_THREADS))
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot run '%s' here", pc_op_name(op->kind));
  for (int i = 0; i < op->results.count; i++)
    plain->end_slot = (int)pc_max(plain->end_slot, op->results.items[i]->slot + 1);
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      pc_value *value = op->operands[group].items[i];
      if (value->slot < plain->first_slot && !pc_values_contain(&plain->reads, value)) {
        require_registers(lowering, value);
        pc_values_append(lowering->arena, &plain->reads, value);
      }
    }
  }
  PC_FOR_EACH_BLOCK (block, op) {
    for (int i = 0; i < block->arguments.count; i++)
      plain->end_slot = (int)pc_max(plain->end_slot, block->arguments.items[i]->slot + 1);
    PC_FOR_EACH_OP (inner, block)
      survey(lowering, inner, plain);
  }
}

// The op is copied so that it keeps a result that nothing uses.
static pc_plain_op *describe(pc_lowering *lowering, const pc_op *op, pc_regs *in, int *out_count) {
  pc_op *copy = PC_NEW(lowering->arena, pc_op, 1);
  *copy = *op;
  copy->dying = (pc_values){0};
  pc_plain_op *plain = PC_NEW(lowering->arena, pc_plain_op, 1);
  // Slots are numbered in the order of the text, with an op's results before its regions.
  int first_slot = op->results.count ? pc_result(op)->slot : lowering->function->slot_count;
  *plain =
      (pc_plain_op){lowering->function, copy, .first_slot = first_slot, .end_slot = first_slot};
  if (op->regions[0] && !op->results.count)
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot run this op");
  survey(lowering, op, plain);

  int64_t count = 0;
  for (int i = 0; i < op->results.count; i++) {
    require_registers(lowering, op->results.items[i]);
    count += pc_new_regs(lowering, pc_reg_count_of(op->results.items[i]->type)).count;
  }
  *out_count = pc_new_regs(lowering, count).count;
  *in = (pc_regs){0};
  for (int i = 0; i < plain->reads.count; i++) {
    pc_regs regs = pc_regs_of(lowering, plain->reads.items[i]);
    for (int j = 0; j < regs.count; j++)
      PC_APPEND(lowering->arena, in->items, in->count, regs.items[j]);
  }
  return plain;
}

static void define_results(pc_lowering *lowering, const pc_op *op, pc_reg *regs) {
  for (int i = 0; i < op->results.count; i++) {
    int count = (int)pc_reg_count_of(op->results.items[i]->type);
    memcpy(pc_define_regs(lowering, op->results.items[i]), regs, (size_t)count * sizeof *regs);
    regs += count;
  }
}

void pc_lower_plainly(pc_lowering *lowering, const pc_op *op) {
  pc_regs in;
  int out_count;
  const pc_plain_op *plain = describe(lowering, op, &in, &out_count);
  scalar_lists lists = {PC_NEW(lowering->arena, pc_scalar, in.count),
                        PC_NEW(lowering->arena, pc_scalar, out_count)};
  // What computes floats is left to the run, which counts the NaNs.
  bool folds = !op->regions[0] && !pc_op_is(op->kind, PC_ROUNDS | PC_COMBINES | PC_ELEMENTWISE);
  for (int i = 0; i < in.count; i++) {
    folds &= lowering->code->regs[in.items[i]].is_constant;
    lists.in[i] = lowering->code->regs[in.items[i]].value;
  }
  // A fault counts only if a thread gets here.
  pc_status status =
      folds ? run_now(lowering, plain, lowering->function->slot_count, &lists) : PC_UNDEFINED;
  if (status == PC_OK) {
    pc_regs out = pc_new_regs(lowering, out_count);
    for (int i = 0; i < out_count; i++)
      out.items[i] = pc_constant_reg(lowering, lists.out[i]);
    define_results(lowering, op, out.items);
    return;
  }
  if (status != PC_UNDEFINED)
    pc_arena_give_up(lowering->arena, status);
  pc_arena_diag(lowering->arena)->line = 0;
  pc_instruction *instruction =
      pc_add_instruction(lowering, PC_DO_PLAIN, in.items, in.count, out_count);
  instruction->plain = plain;
  define_results(lowering, op, instruction->out.items);
  pc_code *code = lowering->code;
  code->plain_slot_count = (int)pc_max(code->plain_slot_count, lowering->function->slot_count);
}

// Values like these, but of i32, in the next slots.
static pc_values stand_ins(pc_arena *arena, const pc_values *values, int *slot_count) {
  pc_values copies = {0};
  for (int i = 0; i < values->count; i++) {
    pc_value *copy = PC_NEW(arena, pc_value, 1);
    copy->type = pc_type_with_dtype(arena, values->items[i]->type, PC_I32);
    copy->slot = (*slot_count)++;
    pc_values_append(arena, &copies, copy);
  }
  return copies;
}

void pc_lower_by_renaming(pc_lowering *lowering, const pc_op *op) {
  pc_arena *arena = lowering->arena;
  pc_op copy = *op;
  copy.dying = copy.consumed = (pc_values){0};
  copy.measure = NULL;
  pc_plain_op plain = {lowering->function, &copy, .first_slot = 0};
  scalar_lists lists = {0};
  int in_count = 0;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    copy.operands[group] = stand_ins(arena, &op->operands[group], &plain.end_slot);
    for (int i = 0; i < op->operands[group].count; i++) {
      pc_values_append(arena, &plain.reads, copy.operands[group].items[i]);
      pc_regs regs = pc_regs_of(lowering, op->operands[group].items[i]);
      for (int j = 0; j < regs.count; j++)
        PC_APPEND(arena, lists.in, in_count, ((pc_scalar){.bits = (uint64_t)regs.items[j]}));
    }
  }
  copy.results = stand_ins(arena, &op->results, &plain.end_slot);
  pc_regs out = pc_new_regs(lowering, op->results.count * pc_reg_count_of(pc_result(op)->type));
  lists.out = PC_NEW(arena, pc_scalar, out.count);
  pc_status status = run_now(lowering, &plain, plain.end_slot, &lists);
  if (status != PC_OK)
    pc_arena_give_up(arena, status);
  for (int i = 0; i < out.count; i++)
    out.items[i] = lists.out[i].is_undefined ? pc_constant_reg(lowering, lists.out[i])
                                             : (pc_reg)lists.out[i].bits;
  define_results(lowering, op, out.items);
}
