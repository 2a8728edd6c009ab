// Making registers and instructions.
#include "interp/simt/lowering.h"

void pc_cannot_lower(pc_lowering *lowering, pc_status status, const char *format, ...) {
  pc_diag *diag = pc_arena_diag(lowering->arena);
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(diag, format, arguments);
  va_end(arguments);
  if (lowering->op)
    pc_diag_blame(diag, lowering->function->program, lowering->op);
  pc_arena_give_up(lowering->arena, status);
}

static void check_size(pc_lowering *lowering, int64_t count) {
  if (count >= PC_MAX_INSTRUCTIONS)
    pc_cannot_lower(
        lowering, PC_LIMIT,
        "with its vectors written out, a thread's code is past the limit of %d operations",
        PC_MAX_INSTRUCTIONS);
}

pc_regs pc_new_regs(pc_lowering *lowering, int64_t count) {
  check_size(lowering, count);
  return (pc_regs){(int)count, PC_NEW(lowering->arena, pc_reg, count)};
}

pc_reg pc_new_reg(pc_lowering *lowering, pc_reg_facts facts) {
  pc_code *code = lowering->code;
  check_size(lowering, code->reg_count);
  PC_APPEND(lowering->arena, code->regs, code->reg_count, facts);
  return code->reg_count - 1;
}

static pc_span key_of(const int64_t *words, int count) {
  return (pc_span){(const char *)words, (size_t)count * sizeof *words};
}

// Returns the table's own copy of the key.
static pc_span remember(pc_lowering *lowering, pc_names **table, pc_span key, pc_reg reg) {
  pc_reg *held = PC_NEW(lowering->arena, pc_reg, 1);
  *held = reg;
  key.start = pc_arena_string(lowering->arena, key.start, key.length);
  pc_names_set(lowering->arena, table, key, held);
  return key;
}

pc_reg pc_constant_reg(pc_lowering *lowering, pc_scalar value) {
  value.bits = value.is_undefined ? 0 : value.bits;
  int64_t words[] = {(int64_t)value.bits, value.is_undefined};
  const pc_reg *known = pc_names_get(lowering->constants, key_of(words, 2));
  if (known)
    return *known;
  pc_reg reg = pc_new_reg(lowering, (pc_reg_facts){.is_constant = true, .value = value});
  remember(lowering, &lowering->constants, key_of(words, 2), reg);
  return reg;
}

pc_reg pc_int_reg(pc_lowering *lowering, int64_t value) {
  return pc_constant_reg(lowering, (pc_scalar){.bits = (uint64_t)value});
}

bool pc_known_int(const pc_lowering *lowering, pc_reg reg, int64_t *value) {
  const pc_reg_facts *facts = &lowering->code->regs[reg];
  *value = (int64_t)facts->value.bits;
  return facts->is_constant && !facts->value.is_undefined;
}

static bool is_int(const pc_lowering *lowering, pc_reg reg, int64_t wanted) {
  int64_t value;
  return pc_known_int(lowering, reg, &value) && value == wanted;
}

pc_instruction *pc_add_instruction(pc_lowering *lowering, pc_opcode opcode, const pc_reg *in,
                                   int in_count, int out_count) {
  pc_code *code = lowering->code;
  check_size(lowering, code->instruction_count);
  pc_instruction instruction = {opcode, pc_new_regs(lowering, in_count),
                                pc_new_regs(lowering, out_count), lowering->function,
                                .op = lowering->op};
  for (int i = 0; i < in_count; i++)
    instruction.in.items[i] = in[i];
  for (int i = 0; i < out_count; i++)
    instruction.out.items[i] = pc_new_reg(lowering, (pc_reg_facts){0});
  PC_APPEND(lowering->arena, code->instructions, code->instruction_count, instruction);
  return &code->instructions[code->instruction_count - 1];
}

// Emits an instruction of one output, or gives null if one with this key has run on every path
// here.
static pc_instruction *emit_once(pc_lowering *lowering, pc_span key, pc_opcode opcode, pc_regs in,
                                 pc_reg *result) {
  const pc_reg *known = pc_names_get(lowering->computed, key);
  if (known) {
    *result = *known;
    return NULL;
  }
  pc_instruction *instruction = pc_add_instruction(lowering, opcode, in.items, in.count, 1);
  *result = instruction->out.items[0];
  PC_APPEND(lowering->arena, lowering->scope, lowering->scope_size,
            remember(lowering, &lowering->computed, key, *result));
  return instruction;
}

void pc_leave_scope(pc_lowering *lowering, int size) {
  while (lowering->scope_size > size)
    pc_names_set(lowering->arena, &lowering->computed, lowering->scope[--lowering->scope_size],
                 NULL);
}

pc_reg pc_emit_arith(pc_lowering *lowering, pc_arith arith, pc_reg left, pc_reg right) {
  const pc_reg_facts *regs = lowering->code->regs;
  pc_instruction *instruction;
  pc_reg result;
  // Floats are left to the run, which counts the NaNs that they give.
  if (pc_dtype_is_float(arith.to)) {
    instruction = pc_add_instruction(lowering, PC_DO_ARITH, (pc_reg[]){left, right}, 2, 1);
    result = instruction->out.items[0];
  } else {
    pc_scalar folded;
    if (regs[left].is_constant && regs[right].is_constant &&
        !pc_arith_apply(&arith, regs[left].value, regs[right].value, &folded) &&
        !folded.is_undefined)
      return pc_constant_reg(lowering, folded);
    int64_t words[] = {PC_DO_ARITH, left,     right,           arith.kind,
                       arith.from,  arith.to, arith.predicate, arith.flags};
    instruction = emit_once(lowering, key_of(words, PC_COUNT_OF(words)), PC_DO_ARITH,
                            (pc_regs){2, (pc_reg[]){left, right}}, &result);
  }
  if (instruction) {
    instruction->arith = arith;
    instruction->loop = pc_arith_loop_for(&arith);
  }
  return result;
}

pc_reg pc_emit_index_op(pc_lowering *lowering, pc_op_kind kind, pc_reg left, pc_reg right) {
  bool commutes = kind == PC_OP_ADDI || kind == PC_OP_MULI;
  bool can_overflow = commutes || kind == PC_OP_SUBI;
  int64_t neutral = kind == PC_OP_ADDI || kind == PC_OP_SUBI ? 0 : 1;
  if ((can_overflow || kind == PC_OP_FLOORDIVSI || kind == PC_OP_DIVUI) &&
      is_int(lowering, right, neutral))
    return left;
  if (commutes && is_int(lowering, left, neutral))
    return right;
  pc_arith arith = {kind, PC_INDEX, PC_INDEX, .flags = can_overflow ? PC_FLAG_NSW : 0};
  return pc_emit_arith(lowering, arith, left, right);
}

pc_reg pc_emit_compare(pc_lowering *lowering, int predicate, pc_reg left, pc_reg right) {
  return pc_emit_arith(lowering, (pc_arith){PC_OP_CMPI, PC_INDEX, PC_I1, .predicate = predicate},
                       left, right);
}

pc_reg pc_emit_and(pc_lowering *lowering, pc_reg left, pc_reg right) {
  if (is_int(lowering, left, true))
    return right;
  if (is_int(lowering, right, true))
    return left;
  return pc_emit_arith(lowering, (pc_arith){.kind = PC_OP_ANDI, .from = PC_I1, .to = PC_I1}, left,
                       right);
}

pc_reg pc_emit_select(pc_lowering *lowering, pc_reg condition, pc_reg if_true, pc_reg if_false) {
  int64_t known, words[] = {PC_DO_SELECT, condition, if_true, if_false};
  if (pc_known_int(lowering, condition, &known))
    return known ? if_true : if_false;
  pc_reg result;
  emit_once(lowering, key_of(words, PC_COUNT_OF(words)), PC_DO_SELECT,
            (pc_regs){3, (pc_reg[]){condition, if_true, if_false}}, &result);
  return result;
}

pc_reg pc_emit_linear(pc_lowering *lowering, const pc_reg *terms, const int64_t *factors, int count,
                      int64_t *constant) {
  enum { MOST = PC_MAX_RANK + 1 };
  pc_reg kept[MOST], result;
  int64_t words[1 + 2 * MOST] = {PC_DO_LINEAR}, value;
  int kept_count = 0;
  for (int i = 0; i < count; i++) {
    if (pc_known_int(lowering, terms[i], &value)) {
      *constant = (int64_t)((uint64_t)*constant + (uint64_t)value * (uint64_t)factors[i]);
      continue;
    }
    words[1 + 2 * kept_count] = kept[kept_count] = terms[i];
    words[2 + 2 * kept_count++] = factors[i];
  }
  if (kept_count == 0)
    return pc_int_reg(lowering, 0);
  if (kept_count == 1 && words[2] == 1)
    return kept[0];
  pc_instruction *instruction = emit_once(lowering, key_of(words, 1 + 2 * kept_count), PC_DO_LINEAR,
                                          (pc_regs){kept_count, kept}, &result);
  if (instruction) {
    int64_t *held = PC_NEW(lowering->arena, int64_t, kept_count);
    for (int i = 0; i < kept_count; i++)
      held[i] = words[2 + 2 * i];
    instruction->factors = held;
  }
  return result;
}

pc_reg pc_emit_to_index(pc_lowering *lowering, pc_dtype from, pc_reg reg) {
  if (pc_dtype_bits(from) == 64)
    return reg;
  return pc_emit_arith(lowering, (pc_arith){.kind = PC_OP_INDEX_CAST, .from = from, .to = PC_INDEX},
                       reg, reg);
}

void pc_emit_check(pc_lowering *lowering, pc_reg condition, const char *fault) {
  if (!is_int(lowering, condition, true))
    pc_add_instruction(lowering, PC_DO_CHECK, &condition, 1, 0)->fault = fault;
}
