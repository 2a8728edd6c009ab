// Loops, branches and calls. Blocks are laid out so that threads meet again as early as they can.
#include "interp/simt/lowering.h"

enum { CARRIED = 3 }; // The operand group of iter_args.

static int new_label(pc_lowering *lowering) {
  PC_APPEND(lowering->arena, lowering->labels, lowering->label_count, 0);
  return lowering->label_count - 1;
}

// The instruction before must end a block.
static void place_label(pc_lowering *lowering, int label) {
  lowering->labels[label] = lowering->code->instruction_count;
}

static void emit_jump(pc_lowering *lowering, int label) {
  pc_add_instruction(lowering, PC_DO_JUMP, NULL, 0, 0)->targets[0] = label;
}

static void emit_branch(pc_lowering *lowering, pc_reg condition, int if_true, int if_false) {
  pc_instruction *branch = pc_add_instruction(lowering, PC_DO_BRANCH, &condition, 1, 0);
  branch->targets[0] = if_true;
  branch->targets[1] = if_false;
}

void pc_emit_barrier(pc_lowering *lowering, bool fences_shared, bool fences_global) {
  pc_instruction *barrier = pc_add_instruction(lowering, PC_DO_BARRIER, NULL, 0, 0);
  barrier->fences[PC_SHARED] = fences_shared;
  barrier->fences[PC_GLOBAL] = fences_global;
}

// ---- Variables: the registers of a value that comes from several places

static pc_reg new_variable(pc_lowering *lowering) {
  return pc_new_reg(lowering, (pc_reg_facts){.is_variable = true});
}

static void emit_move(pc_lowering *lowering, pc_reg target, pc_reg source) {
  pc_instruction *move = pc_add_instruction(lowering, PC_DO_MOVE, &source, 1, 0);
  move->out = pc_new_regs(lowering, 1);
  move->out.items[0] = target;
}

static void define_variables(pc_lowering *lowering, const pc_value *value) {
  const pc_type *type = value->type;
  pc_reg *regs = pc_define_regs(lowering, value);
  for (int i = 0; i < pc_regs_of(lowering, value).count; i++)
    regs[i] = new_variable(lowering);
  for (int d = 0; type->kind == PC_MEMREF && d < type->rank; d++)
    if (type->shape[d] != PC_DYNAMIC)
      regs[PC_MEMREF_SIZES + d] = pc_int_reg(lowering, type->shape[d]);
}

static void define_all_variables(pc_lowering *lowering, const pc_values *values) {
  for (int i = 0; i < values->count; i++)
    define_variables(lowering, values->items[i]);
}

// All at once: a source may also be a target.
static void assign(pc_lowering *lowering, pc_value *const *targets, const pc_values *sources) {
  pc_regs moves = {0};
  for (int i = 0; i < sources->count; i++) {
    pc_regs to = pc_regs_of(lowering, targets[i]), from = pc_regs_of(lowering, sources->items[i]);
    for (int j = 0; j < to.count; j++) {
      pc_reg source = from.items[j];
      if (source == to.items[j] || lowering->code->regs[to.items[j]].is_constant)
        continue;
      if (lowering->code->regs[source].is_variable)
        source = pc_add_instruction(lowering, PC_DO_MOVE, &source, 1, 1)->out.items[0];
      PC_APPEND(lowering->arena, moves.items, moves.count, to.items[j]);
      PC_APPEND(lowering->arena, moves.items, moves.count, source);
    }
  }
  for (int i = 0; i < moves.count; i += 2)
    emit_move(lowering, moves.items[i], moves.items[i + 1]);
}

static void share_regs(pc_lowering *lowering, const pc_value *target, const pc_value *source) {
  lowering->values[target->slot] = pc_regs_of(lowering, source);
}

// ---- Loops

static pc_flat_loop begin_body(pc_lowering *lowering, pc_flat_loop loop, pc_reg is_entered) {
  int64_t known;
  loop.scope_size = lowering->scope_size;
  loop.is_inline = loop.is_single && pc_known_int(lowering, is_entered, &known) && known;
  lowering->loop_depth += !loop.is_single;
  if (loop.is_inline)
    return loop;
  loop.body = new_label(lowering);
  loop.exit = new_label(lowering);
  emit_branch(lowering, is_entered, loop.body, loop.exit);
  place_label(lowering, loop.body);
  return loop;
}

pc_flat_loop pc_begin_guard(pc_lowering *lowering, pc_reg condition) {
  return begin_body(lowering, (pc_flat_loop){.is_single = true}, condition);
}

// Whether the counter is more than a step from the end. This cannot overflow.
static pc_reg emit_has_more(pc_lowering *lowering, const pc_flat_loop *loop) {
  pc_dtype dtype = loop->dtype;
  pc_reg left = pc_emit_arith(lowering, (pc_arith){.kind = PC_OP_SUBI, .from = dtype, .to = dtype},
                              loop->upper, loop->counter);
  return pc_emit_arith(lowering, (pc_arith){PC_OP_CMPI, dtype, PC_I1, .predicate = PC_UGT}, left,
                       loop->step);
}

pc_flat_loop pc_begin_loop(pc_lowering *lowering, pc_dtype dtype, int predicate, pc_reg lower,
                           pc_reg upper, pc_reg step) {
  pc_flat_loop loop = {dtype, lower, upper, .step = step};
  int64_t has_more;
  loop.is_single = pc_known_int(lowering, emit_has_more(lowering, &loop), &has_more) && !has_more;
  if (!loop.is_single) {
    loop.counter = new_variable(lowering);
    emit_move(lowering, loop.counter, lower);
  }
  return begin_body(lowering, loop,
                    pc_emit_arith(lowering,
                                  (pc_arith){PC_OP_CMPI, dtype, PC_I1, .predicate = predicate},
                                  lower, upper));
}

void pc_end_loop(pc_lowering *lowering, const pc_flat_loop *loop) {
  lowering->loop_depth -= !loop->is_single;
  if (loop->is_inline)
    return;
  if (loop->is_single) {
    emit_jump(lowering, loop->exit);
  } else {
    pc_reg has_more = emit_has_more(lowering, loop);
    pc_arith add = {.kind = PC_OP_ADDI, .from = loop->dtype, .to = loop->dtype};
    emit_move(lowering, loop->counter, pc_emit_arith(lowering, add, loop->counter, loop->step));
    emit_branch(lowering, has_more, loop->body, loop->exit);
  }
  place_label(lowering, loop->exit);
  pc_leave_scope(lowering, loop->scope_size);
}

void pc_begin_nest(pc_lowering *lowering, const pc_reg *counts, int rank, pc_flat_loop *loops,
                   pc_reg *position) {
  for (int d = 0; d < rank; d++) {
    loops[d] = pc_begin_loop(lowering, PC_INDEX, PC_SLT, pc_int_reg(lowering, 0), counts[d],
                             pc_int_reg(lowering, 1));
    position[d] = loops[d].counter;
  }
}

void pc_end_nest(pc_lowering *lowering, const pc_flat_loop *loops, int rank) {
  for (int d = rank - 1; d >= 0; d--)
    pc_end_loop(lowering, &loops[d]);
}

// The results are the variables. An inlined trip shares the scope around it, so its body must not
// read them: what it computed from them would be taken for current afterwards.
static void lower_for(pc_lowering *lowering, const pc_op *op) {
  const pc_block *body = op->regions[0];
  pc_dtype dtype = pc_operand_type(op, 0)->dtype;
  int predicate = op->flags & PC_FLAG_UNSIGNED_CMP ? PC_ULT : PC_SLT;
  pc_reg step = pc_reg_of(lowering, pc_operand(op, 2));
  pc_emit_check(lowering,
                pc_emit_arith(lowering,
                              (pc_arith){PC_OP_CMPI, dtype, PC_I1, .predicate = predicate},
                              pc_int_reg(lowering, 0), step),
                "the step is not positive");
  const pc_values *initial = &op->operands[CARRIED], *yielded = &body->last->operands[0];
  for (int i = 0; i < initial->count; i++) {
    if (yielded->items[i] == body->arguments.items[i + 1]) {
      share_regs(lowering, op->results.items[i], initial->items[i]);
      continue;
    }
    define_variables(lowering, op->results.items[i]);
    lowering->carries_memrefs |= initial->items[i]->type->kind == PC_MEMREF;
  }
  assign(lowering, op->results.items, initial);

  pc_flat_loop loop =
      pc_begin_loop(lowering, dtype, predicate, pc_reg_of(lowering, pc_operand(op, 0)),
                    pc_reg_of(lowering, pc_operand(op, 1)), step);
  *pc_define_regs(lowering, body->arguments.items[0]) = loop.counter;
  for (int i = 0; i < initial->count; i++)
    share_regs(lowering, body->arguments.items[i + 1],
               (loop.is_single ? initial : &op->results)->items[i]);
  pc_lower_block(lowering, body);
  assign(lowering, op->results.items, yielded);
  pc_end_loop(lowering, &loop);
}

// The iterations are numbered, and dealt out in turn to what they are mapped to. A loop over a
// workgroup's threads or subgroups starts and ends with a barrier.
static void lower_forall(pc_lowering *lowering, const pc_op *op) {
  const pc_block *body = op->regions[0];
  int rank = body->arguments.count;
  pc_reg lower[PC_MAX_INDICES], counts[PC_MAX_INDICES], steps[PC_MAX_INDICES];
  pc_reg zero = pc_int_reg(lowering, 0), total = pc_int_reg(lowering, 1), id, workers;
  pc_mixed_regs(lowering, op, 0, lower);
  pc_mixed_regs(lowering, op, 1, counts);
  pc_mixed_regs(lowering, op, 2, steps);
  for (int d = 0; d < rank; d++) {
    pc_emit_check(lowering, pc_emit_compare(lowering, PC_SGT, steps[d], zero),
                  "a step is not positive");
    pc_reg length = pc_emit_index_op(lowering, PC_OP_SUBI, counts[d], lower[d]);
    counts[d] = pc_emit_index_op(lowering, PC_OP_MAXSI, zero,
                                 pc_emit_index_op(lowering, PC_OP_CEILDIVSI, length, steps[d]));
    total = pc_emit_index_op(lowering, PC_OP_MULI, total, counts[d]);
  }
  int64_t trips;
  if (op->mapping == PC_TO_WORKGROUPS)
    lowering->most_workgroup_trips =
        pc_max(lowering->most_workgroup_trips, pc_known_int(lowering, total, &trips) ? trips : 1);
  bool synchronizes = op->mapping == PC_TO_THREADS || op->mapping == PC_TO_SUBGROUPS;
  if (synchronizes)
    pc_emit_barrier(lowering, true, true);

  pc_emit_place(lowering, op->mapping, &id, &workers);
  pc_flat_loop loop = pc_begin_loop(lowering, PC_INDEX, PC_SLT, id, total, workers);
  pc_reg rest = loop.counter;
  for (int i = 0; i < rank; i++) {
    int64_t d = pc_op_list(op, PC_FORALL_ORDER)->ints[i];
    pc_reg index = pc_emit_index_op(lowering, PC_OP_REMUI, rest, counts[d]);
    rest = pc_emit_index_op(lowering, PC_OP_DIVUI, rest, counts[d]);
    *pc_define_regs(lowering, body->arguments.items[d]) = pc_emit_index_op(
        lowering, PC_OP_ADDI, lower[d], pc_emit_index_op(lowering, PC_OP_MULI, index, steps[d]));
  }
  pc_lower_block(lowering, body);
  pc_end_loop(lowering, &loop);
  if (synchronizes)
    pc_emit_barrier(lowering, true, true);
}

// ---- Branches

static void lower_if(pc_lowering *lowering, const pc_op *op) {
  int labels[] = {new_label(lowering), new_label(lowering)}, scope_size = lowering->scope_size;
  int end = op->regions[1] ? new_label(lowering) : labels[1];
  define_all_variables(lowering, &op->results);
  emit_branch(lowering, pc_reg_of(lowering, pc_operand(op, 0)), labels[0], labels[1]);
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++) {
    place_label(lowering, labels[r]);
    pc_lower_block(lowering, op->regions[r]);
    assign(lowering, op->results.items, &op->regions[r]->last->operands[0]);
    emit_jump(lowering, end);
    pc_leave_scope(lowering, scope_size);
  }
  place_label(lowering, end);
}

// A block's label is `first_label` plus its index.
static void lower_branch(pc_lowering *lowering, const pc_op *op, int first_label) {
  int count = op->kind == PC_OP_COND_BR ? 2 : 1, edges[2];
  for (int i = 0; i < count; i++)
    edges[i] = count == 2 && pc_passed_to_successor(op, i)->count
                   ? new_label(lowering)
                   : first_label + op->successors[i]->index;
  if (count == 2)
    emit_branch(lowering, pc_reg_of(lowering, pc_operand(op, 0)), edges[0], edges[1]);
  for (int i = 0; i < count; i++) {
    const pc_block *target = op->successors[i];
    if (count == 2 && !target->arguments.count)
      continue;
    if (count == 2)
      place_label(lowering, edges[i]);
    assign(lowering, target->arguments.items, pc_passed_to_successor(op, i));
    emit_jump(lowering, first_label + target->index);
  }
}

static void lower_execute_region(pc_lowering *lowering, const pc_op *op) {
  int first_label = lowering->label_count, scope_size = lowering->scope_size;
  define_all_variables(lowering, &op->results);
  PC_FOR_EACH_BLOCK (block, op) {
    new_label(lowering);
    define_all_variables(lowering, &block->arguments);
    for (int i = 0; i < block->arguments.count; i++)
      lowering->carries_memrefs |= block->arguments.items[i]->type->kind == PC_MEMREF;
  }
  int end = new_label(lowering);
  PC_FOR_EACH_BLOCK (block, op) {
    place_label(lowering, first_label + block->index);
    lowering->loop_depth += block->index > 0;
    pc_lower_block(lowering, block);
    lowering->loop_depth -= block->index > 0;
    lowering->op = block->last;
    if (block->last->kind == PC_OP_SCF_YIELD) {
      assign(lowering, op->results.items, &block->last->operands[0]);
      emit_jump(lowering, end);
    } else {
      lower_branch(lowering, block->last, first_label);
    }
    // Every path has run the first block.
    scope_size = block->index == 0 ? lowering->scope_size : scope_size;
    pc_leave_scope(lowering, scope_size);
  }
  place_label(lowering, end);
}

static void lower_call(pc_lowering *lowering, const pc_op *op) {
  const pc_function *caller = lowering->function;
  const pc_block *body = op->callee->body;
  pc_regs *outer = lowering->values;
  pc_regs *inner = PC_NEW(lowering->arena, pc_regs, op->callee->slot_count);
  for (int i = 0; i < body->arguments.count; i++)
    inner[body->arguments.items[i]->slot] = pc_regs_of(lowering, op->operands[0].items[i]);
  lowering->function = op->callee;
  lowering->values = inner;
  pc_lower_block(lowering, body);
  for (int i = 0; i < op->results.count; i++)
    outer[op->results.items[i]->slot] = pc_regs_of(lowering, body->last->operands[0].items[i]);
  lowering->function = caller;
  lowering->values = outer;
}

bool pc_lower_control(pc_lowering *lowering, const pc_op *op) {
  switch (op->kind) {
  case PC_OP_FOR:
    lower_for(lowering, op);
    return true;
  case PC_OP_FORALL:
    if (op->results.count)
      pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot run a forall on tensors");
    lower_forall(lowering, op);
    return true;
  case PC_OP_IF:
    lower_if(lowering, op);
    return true;
  case PC_OP_EXECUTE_REGION:
    lower_execute_region(lowering, op);
    return true;
  case PC_OP_CALL:
    lower_call(lowering, op);
    return true;
  default:
    return false;
  }
}
