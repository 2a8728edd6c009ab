// The last steps of lowering. Few registers matter for speed: each takes 8 bytes a thread of cache.
#include "interp/simt/lowering.h"

static bool has_effects(const pc_instruction *instruction) {
  if (instruction->opcode == PC_DO_ARITH)
    return pc_op_is(instruction->arith.kind, PC_DIVIDES) ||
           pc_dtype_is_float(instruction->arith.to);
  return instruction->opcode != PC_DO_SELECT && instruction->opcode != PC_DO_LINEAR;
}

// Compilers turn a masked load from a fat raw buffer into a load and a select, since it cannot
// fault. What the select drops must not count as a race, so its condition goes back on the load.
static void mask_selected_loads(pc_lowering *lowering) {
  const pc_code *code = lowering->code;
  int *uses = PC_NEW(lowering->arena, int, code->reg_count);
  pc_reg *conditions = PC_NEW(lowering->arena, pc_reg, code->reg_count);
  for (int i = 0; i < code->instruction_count; i++) {
    const pc_regs *in = &code->instructions[i].in;
    for (int j = 0; j < in->count; j++)
      uses[in->items[j]]++;
    if (code->instructions[i].opcode == PC_DO_SELECT)
      conditions[in->items[1]] = in->items[0];
  }
  for (int i = 0; i < code->instruction_count; i++) {
    const pc_instruction *load = &code->instructions[i];
    if (load->opcode != PC_DO_LOAD || !load->is_range_checked)
      continue;
    // Registers are numbered in the order in which they are computed, but for variables.
    pc_reg result = load->out.items[0], condition = conditions[result];
    int64_t buffer, is_enabled;
    if (uses[result] == 1 && condition >= PC_PRESET_REG_COUNT && condition < result &&
        !code->regs[condition].is_variable &&
        pc_known_int(lowering, load->in.items[PC_ACCESS_BUFFER], &buffer) &&
        code->buffers[buffer].is_written &&
        pc_known_int(lowering, load->in.items[PC_ACCESS_ENABLED], &is_enabled) && is_enabled)
      load->in.items[PC_ACCESS_ENABLED] = condition;
  }
}

static void drop_unused_work(pc_lowering *lowering) {
  pc_code *code = lowering->code;
  bool *is_used = PC_NEW(lowering->arena, bool, code->reg_count);
  bool *is_kept = PC_NEW(lowering->arena, bool, code->instruction_count);
  for (int i = code->instruction_count - 1; i >= 0; i--) {
    const pc_instruction *instruction = &code->instructions[i];
    is_kept[i] = has_effects(instruction) || is_used[instruction->out.items[0]];
    for (int j = 0; is_kept[i] && j < instruction->in.count; j++)
      is_used[instruction->in.items[j]] = true;
  }

  int *moved_to = PC_NEW(lowering->arena, int, code->instruction_count), kept = 0;
  for (int i = 0; i < code->instruction_count; i++) {
    moved_to[i] = kept;
    if (is_kept[i])
      code->instructions[kept++] = code->instructions[i];
  }
  code->instruction_count = kept;
  for (int label = 0; label < lowering->label_count; label++)
    lowering->labels[label] = moved_to[lowering->labels[label]];
}

typedef struct lifetime {
  bool outlives_block;
  int block, last_use; // Blocks count from 1, so 0 is for what no instruction writes.
  pc_reg assigned;
} lifetime;

static lifetime *find_lifetimes(pc_lowering *lowering) {
  const pc_code *code = lowering->code;
  lifetime *lifetimes = PC_NEW(lowering->arena, lifetime, code->reg_count);
  for (int i = 0, block = 1; i < code->instruction_count; i++) {
    const pc_instruction *instruction = &code->instructions[i];
    for (int j = 0; j < instruction->in.count; j++) {
      lifetime *life = &lifetimes[instruction->in.items[j]];
      life->outlives_block |= life->block != block;
      life->last_use = i;
    }
    for (int j = 0; j < instruction->out.count; j++) {
      lifetime *life = &lifetimes[instruction->out.items[j]];
      life->outlives_block |= code->regs[instruction->out.items[j]].is_variable;
      life->block = block;
      life->last_use = i;
    }
    block += instruction->opcode >= PC_DO_JUMP;
  }
  return lifetimes;
}

// Gives each register its new number, and puts those that end here on the list of free ones.
static void rename_and_free(const pc_regs *regs, int at, lifetime *lifetimes, pc_regs *free) {
  for (int j = 0; j < regs->count; j++) {
    lifetime *life = &lifetimes[regs->items[j]];
    regs->items[j] = life->assigned;
    if (!life->outlives_block && life->last_use == at) {
      free->items[free->count++] = life->assigned;
      life->last_use = -1;
    }
  }
}

// An output never shares a register with an input of its own instruction.
static void assign_registers(pc_lowering *lowering) {
  pc_code *code = lowering->code;
  lifetime *lifetimes = find_lifetimes(lowering);
  pc_reg_facts *facts = PC_NEW(lowering->arena, pc_reg_facts, code->reg_count);
  pc_regs free = {0, PC_NEW(lowering->arena, pc_reg, code->reg_count)};
  pc_reg count = 0;
  for (pc_reg reg = 0; reg < code->reg_count; reg++) {
    lifetimes[reg].outlives_block |= reg < PC_PRESET_REG_COUNT;
    if (lifetimes[reg].outlives_block) {
      facts[count] = code->regs[reg];
      lifetimes[reg].assigned = count++;
    }
  }
  code->first_temporary = count;
  for (int i = 0; i < code->instruction_count; i++) {
    const pc_instruction *instruction = &code->instructions[i];
    for (int j = 0; j < instruction->out.count; j++) {
      lifetime *life = &lifetimes[instruction->out.items[j]];
      if (!life->outlives_block)
        life->assigned = free.count ? free.items[--free.count] : count++;
    }
    rename_and_free(&instruction->in, i, lifetimes, &free);
    rename_and_free(&instruction->out, i, lifetimes, &free);
  }
  code->regs = facts;
  code->reg_count = count;
}

void pc_finish_code(pc_lowering *lowering) {
  mask_selected_loads(lowering);
  drop_unused_work(lowering);
  const pc_code *code = lowering->code;
  for (int i = 0; i < code->instruction_count; i++) {
    pc_instruction *instruction = &code->instructions[i];
    for (int j = 0; j < 2; j++)
      if (instruction->opcode == PC_DO_JUMP || instruction->opcode == PC_DO_BRANCH)
        instruction->targets[j] = lowering->labels[instruction->targets[j]];
  }
  assign_registers(lowering);
}
