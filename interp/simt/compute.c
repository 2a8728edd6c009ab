// Registers, and the instructions that work on each lane alone. What all lanes have in common is
// computed once.
#include "interp/fast/instruction_set.h"
#include "interp/simt/batch.h"

#include <math.h>

void pc_spread_first_lane(const pc_thread_batch *batch, pc_register *reg) {
  uint64_t *bits = reg->bits, first = bits[0];
  for (int lane = 1, count = batch->capacity; lane < count; lane++)
    bits[lane] = first;
  if (reg->has_undefined)
    memset(reg->is_undefined, true, (size_t)batch->capacity);
  reg->is_spread = true;
}

void pc_clear_active_lanes(const pc_thread_batch *batch, pc_reg reg) {
  pc_register *target = &batch->registers[reg];
  if (pc_is_replaced(batch, reg)) {
    memset(target->is_undefined, false, (size_t)batch->capacity);
    target->has_undefined = false;
  } else if (pc_spread(batch, target)->has_undefined) {
    PC_FOR_EACH_LANE (lane, batch)
      target->is_undefined[lane] = false;
  }
}

void pc_fill_active_lanes(const pc_thread_batch *batch, pc_reg reg, pc_scalar value) {
  pc_register *target = pc_begin_write(batch, reg);
  PC_FOR_EACH_LANE (lane, batch)
    pc_set_lane(target, lane, value);
}

static void copy_register(const pc_thread_batch *batch, pc_reg reg, const pc_register *source) {
  if (source->is_uniform) {
    pc_write_uniform(batch, reg, pc_lane_of(source, 0));
    return;
  }
  pc_register *target = pc_begin_write(batch, reg);
  target->has_undefined |= source->has_undefined;
  PC_FOR_EACH_RUN (run, batch) {
    size_t count = (size_t)(run->end - run->begin);
    memcpy(target->bits + run->begin, source->bits + run->begin, count * sizeof(uint64_t));
    if (source->has_undefined)
      memcpy(target->is_undefined + run->begin, source->is_undefined + run->begin, count);
  }
}

pc_status pc_do_move(pc_thread_batch *batch, const pc_instruction *instruction) {
  copy_register(batch, instruction->out.items[0], pc_input(batch, instruction, 0));
  return PC_OK;
}

void pc_bound_sum(const pc_thread_batch *batch, const pc_instruction *instruction, pc_dtype dtype,
                  bool is_exact, pc_scalar *sum) {
  _Atomic uint8_t *seen = &batch->sums[instruction - batch->code->instructions];
  uint8_t kind = is_exact ? PC_EXACT_SUM : PC_INEXACT_SUM;
  if (!(*seen & kind))
    *seen |= kind;
  pc_bound_mode mode = batch->bounds->mode;
  if (is_exact ? mode == PC_MARK_ZEROS && pc_float_decode(dtype, sum->bits) == 0
               : mode != PC_NEAREST)
    *sum = (pc_scalar){.is_undefined = true};
}

static bool is_exact_step(const pc_arith *arith, pc_scalar left, pc_scalar right) {
  double a = pc_float_decode(arith->to, left.bits), b = pc_float_decode(arith->to, right.bits);
  return arith->kind == PC_OP_ADDF
             ? pc_every_order_is_exact(arith->to, fabs(a) + fabs(b),
                                       fmin(pc_quantum_of(a), pc_quantum_of(b)))
             : pc_every_order_is_exact(arith->to, fabs(a * b), pc_quantum_of(a) * pc_quantum_of(b));
}

pc_status pc_apply_in_lane(pc_thread_batch *batch, const pc_instruction *instruction, int lane,
                           pc_scalar left, pc_scalar right, pc_scalar *result) {
  uint64_t taint = left.is_undefined && left.bits ? left.bits : right.is_undefined ? right.bits : 0;
  left.bits = left.is_undefined ? 0 : left.bits;
  right.bits = right.is_undefined ? 0 : right.bits;
  const char *fault = pc_arith_apply(&instruction->arith, left, right, result);
  if (fault)
    return pc_lane_fault(batch, lane, "%s", fault);
  if (instruction->arith.kind != PC_OP_BITCAST)
    pc_note_computed(&batch->plain, instruction->arith.to, result);
  if (batch->bounds && instruction->is_unordered && !result->is_undefined)
    pc_bound_sum(batch, instruction, instruction->arith.to,
                 is_exact_step(&instruction->arith, left, right), result);
  if (result->is_undefined)
    result->bits = taint;
  return PC_OK;
}

pc_status pc_do_arith(pc_thread_batch *batch, const pc_instruction *instruction) {
  pc_register *left = pc_input(batch, instruction, 0), *right = pc_input(batch, instruction, 1);
  bool is_usual = !left->has_undefined && !right->has_undefined &&
                  !(batch->bounds && instruction->is_unordered);
  uint64_t bits;
  if (left->is_uniform && right->is_uniform && is_usual &&
      instruction->loop(&instruction->arith, left->bits, right->bits, &bits, 1)) {
    pc_write_uniform(batch, instruction->out.items[0], (pc_scalar){.bits = bits});
    return PC_OK;
  }
  pc_spread(batch, left);
  pc_spread(batch, right);
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  PC_FOR_EACH_RUN (run, batch) {
    if (is_usual &&
        instruction->loop(&instruction->arith, left->bits + run->begin, right->bits + run->begin,
                          target->bits + run->begin, run->end - run->begin))
      continue;
    for (int lane = run->begin; lane < run->end; lane++) {
      pc_scalar result;
      PC_TRY(pc_apply_in_lane(batch, instruction, lane, pc_lane_of(left, lane),
                              pc_lane_of(right, lane), &result));
      pc_set_lane(target, lane, result);
    }
  }
  return PC_OK;
}

pc_status pc_do_fma(pc_thread_batch *batch, const pc_instruction *instruction) {
  pc_dtype dtype = instruction->arith.to;
  const pc_register *in[] = {pc_input(batch, instruction, 0), pc_input(batch, instruction, 1),
                             pc_input(batch, instruction, 2)};
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  PC_FOR_EACH_LANE (lane, batch) {
    double terms[3];
    pc_scalar undefined = {0};
    for (int i = 0; i < 3; i++) {
      pc_scalar term = pc_lane_of(in[i], lane);
      terms[i] = pc_float_decode(dtype, term.bits);
      undefined = term.is_undefined && !undefined.bits ? term : undefined;
    }
    pc_scalar result = {pc_fused_multiply_add(dtype, terms), undefined.is_undefined};
    pc_note_computed(&batch->plain, dtype, &result);
    pc_set_lane(target, lane, result.is_undefined ? (pc_scalar){undefined.bits, true} : result);
  }
  return PC_OK;
}

pc_status pc_do_select(pc_thread_batch *batch, const pc_instruction *instruction) {
  const pc_register *condition = pc_input(batch, instruction, 0);
  if (condition->is_uniform && !condition->has_undefined) {
    copy_register(batch, instruction->out.items[0],
                  pc_input(batch, instruction, condition->bits[0] ? 1 : 2));
    return PC_OK;
  }
  const pc_register *yes = pc_spread(batch, pc_input(batch, instruction, 1)),
                    *no = pc_spread(batch, pc_input(batch, instruction, 2));
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  if (!condition->has_undefined && !yes->has_undefined && !no->has_undefined) {
    PC_FOR_EACH_LANE (lane, batch) {
      uint64_t chosen = -condition->bits[lane];
      target->bits[lane] = (yes->bits[lane] & chosen) | (no->bits[lane] & ~chosen);
    }
    return PC_OK;
  }
  PC_FOR_EACH_LANE (lane, batch) {
    pc_scalar which = pc_lane_of(condition, lane);
    pc_set_lane(target, lane, which.is_undefined ? which : pc_lane_of(which.bits ? yes : no, lane));
  }
  return PC_OK;
}

static void mark_undefined_terms(const pc_thread_batch *batch, const pc_instruction *instruction,
                                 pc_register *target) {
  for (int i = 0; i < instruction->in.count; i++) {
    const pc_register *term = pc_input(batch, instruction, i);
    if (term->has_undefined)
      PC_FOR_EACH_LANE (lane, batch)
        if (pc_lane_of(term, lane).is_undefined)
          pc_set_lane(target, lane, pc_lane_of(term, lane));
  }
}

pc_status pc_do_linear(pc_thread_batch *batch, const pc_instruction *instruction) {
  uint64_t common = 0;
  bool varies = false, has_undefined = false;
  for (int i = 0; i < instruction->in.count; i++) {
    const pc_register *term = pc_input(batch, instruction, i);
    common += term->is_uniform ? term->bits[0] * (uint64_t)instruction->factors[i] : 0;
    varies |= !term->is_uniform;
    has_undefined |= term->has_undefined;
  }
  if (!varies && !has_undefined) {
    pc_write_uniform(batch, instruction->out.items[0], (pc_scalar){.bits = common});
    return PC_OK;
  }
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  const pc_kernels *kernels = pc_kernels_in_use();
  bool is_started = false;
  for (int i = 0; i < instruction->in.count; i++) {
    const uint64_t *terms = pc_input(batch, instruction, i)->bits;
    uint64_t factor = (uint64_t)instruction->factors[i];
    if (pc_input(batch, instruction, i)->is_uniform)
      continue;
    PC_FOR_EACH_RUN (run, batch) {
      uint64_t *sums = target->bits + run->begin;
      kernels->add_scaled(sums, is_started ? sums : NULL, common, terms + run->begin, factor,
                          run->end - run->begin);
    }
    is_started = true;
  }
  if (has_undefined)
    mark_undefined_terms(batch, instruction, target);
  return PC_OK;
}

// A choice outside the list gives poison.
pc_status pc_do_pick(pc_thread_batch *batch, const pc_instruction *instruction) {
  const pc_register *choice = pc_input(batch, instruction, 0);
  uint64_t count = (uint64_t)instruction->in.count - 1;
  if (choice->is_uniform && !choice->has_undefined && choice->bits[0] < count) {
    copy_register(batch, instruction->out.items[0],
                  pc_input(batch, instruction, 1 + (int)choice->bits[0]));
    return PC_OK;
  }
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  PC_FOR_EACH_LANE (lane, batch) {
    pc_scalar which = pc_lane_of(choice, lane);
    if (which.is_undefined)
      return pc_undefined_fault(batch, lane, "the position", which);
    pc_set_lane(target, lane,
                which.bits < count
                    ? pc_lane_of(pc_input(batch, instruction, 1 + (int)which.bits), lane)
                    : (pc_scalar){.is_undefined = true});
  }
  return PC_OK;
}

pc_status pc_do_check(pc_thread_batch *batch, const pc_instruction *instruction) {
  const pc_register *condition = pc_input(batch, instruction, 0);
  if (condition->is_uniform && !condition->has_undefined && condition->bits[0])
    return PC_OK;
  PC_FOR_EACH_LANE (lane, batch) {
    pc_scalar holds = pc_lane_of(condition, lane);
    if (holds.is_undefined)
      return pc_undefined_fault(batch, lane, "an operand", holds);
    if (!holds.bits)
      return pc_lane_fault(batch, lane, "%s", instruction->fault);
  }
  return PC_OK;
}
