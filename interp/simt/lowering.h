// Turning ops into flat code. All of it runs under the arena's guard.
#ifndef PADCHECK_INTERP_SIMT_LOWERING_H
#define PADCHECK_INTERP_SIMT_LOWERING_H

#include "interp/ir/build.h"
#include "interp/ir/predicates.h"
#include "interp/simt/code.h"

typedef struct pc_lowering {
  pc_arena *arena;
  pc_code *code;
  const pc_function *function; // Calls are inlined, so this is not always the code's.
  const pc_op *op;
  pc_regs *values; // By slot.
  int depth;

  pc_names *constants;
  pc_names *computed; // The register of each instruction that need not be repeated here,
  pc_span *scope;     // and their keys, oldest first.
  int scope_size;
  int label_count;
  int *labels; // The instruction at each.

  int cell_count;
  pc_cell *cells; // For running plain definitions.

  const pc_reg *loop_position;                  // Of the innermost linalg op.
  const pc_regs *region_mask, *region_passthru; // Inside a vector.mask.
  int loop_depth;
  bool skips_range_checks; // After a fat raw buffer with boundsCheck(false).
  bool allocates_in_loop, carries_memrefs;
  const pc_matrix_product *last_product;
  const float *float_values[PC_DTYPE_COUNT];
  bool has_counts, has_hint; // Whether the workgroup counts are known; and from a hint.
  bool uses_workgroup_ids;
  int64_t most_workgroup_trips; // Of the foralls that are mapped to workgroups.
} pc_lowering;

// A memref's registers. Its sizes and then its strides follow these.
enum { PC_MEMREF_BUFFER, PC_MEMREF_LOW, PC_MEMREF_HIGH, PC_MEMREF_OFFSET, PC_MEMREF_SIZES };

typedef struct pc_memref {
  const pc_type *type;
  pc_reg buffer, low, high, offset;
  pc_reg sizes[PC_MAX_RANK], strides[PC_MAX_RANK];
} pc_memref;

// ---- Instructions (emit.c). Integer work on constants is folded, and repeats are shared.

_Noreturn void pc_cannot_lower(pc_lowering *lowering, pc_status status, const char *format, ...)
    PC_PRINTF(3);
pc_regs pc_new_regs(pc_lowering *lowering, int64_t count);
pc_reg pc_new_reg(pc_lowering *lowering, pc_reg_facts facts);
pc_reg pc_constant_reg(pc_lowering *lowering, pc_scalar value);
pc_reg pc_int_reg(pc_lowering *lowering, int64_t value);
// False unless the register is a constant that is defined.
bool pc_known_int(const pc_lowering *lowering, pc_reg reg, int64_t *value);

// Copies the inputs, and makes new registers for the outputs. Valid until the next is emitted.
pc_instruction *pc_add_instruction(pc_lowering *lowering, pc_opcode opcode, const pc_reg *in,
                                   int in_count, int out_count);
pc_reg pc_emit_arith(pc_lowering *lowering, pc_arith arith, pc_reg left, pc_reg right);
// Arithmetic on indices, in which overflow gives an undefined value.
pc_reg pc_emit_index_op(pc_lowering *lowering, pc_op_kind kind, pc_reg left, pc_reg right);
pc_reg pc_emit_compare(pc_lowering *lowering, int predicate, pc_reg left, pc_reg right);
pc_reg pc_emit_and(pc_lowering *lowering, pc_reg left, pc_reg right);
pc_reg pc_emit_select(pc_lowering *lowering, pc_reg condition, pc_reg if_true, pc_reg if_false);
// Adds the terms that are constant to `*constant`, and gives the sum of the others.
pc_reg pc_emit_linear(pc_lowering *lowering, const pc_reg *terms, const int64_t *factors, int count,
                      int64_t *constant);
pc_reg pc_emit_to_index(pc_lowering *lowering, pc_dtype from, pc_reg reg);
void pc_emit_check(pc_lowering *lowering, pc_reg condition, const char *fault);
// Forgets what was computed since `scope_size` was `size`: not every path has run it.
void pc_leave_scope(pc_lowering *lowering, int size);

// ---- Values and ops (lower.c)

static inline pc_regs pc_regs_of(const pc_lowering *lowering, const pc_value *value) {
  return lowering->values[value->slot];
}
static inline pc_reg pc_reg_of(const pc_lowering *lowering, const pc_value *value) {
  return lowering->values[value->slot].items[0];
}
int64_t pc_reg_count_of(const pc_type *type);
pc_reg pc_index_operand(pc_lowering *lowering, const pc_value *value);
// Gives the value a list of registers, for the caller to fill.
pc_reg *pc_define_regs(pc_lowering *lowering, const pc_value *value);
// The entries of a list, with each PC_DYNAMIC one taken in order from `values`.
void pc_list_regs(pc_lowering *lowering, const int64_t *entries, int count, const pc_values *values,
                  pc_reg *regs);
// The same for an operand group and the op's list that goes with it.
void pc_mixed_regs(pc_lowering *lowering, const pc_op *op, int group, pc_reg *regs);
// All but the terminator.
void pc_lower_block(pc_lowering *lowering, const pc_block *block);

// ---- Control flow (lower_control.c)

typedef struct pc_flat_loop {
  pc_dtype dtype;
  pc_reg counter, upper, step;
  int body, exit, scope_size;
  bool is_single, is_inline; // At most one trip; exactly one.
} pc_flat_loop;

// What is emitted between the two is the body. The step must be positive.
pc_flat_loop pc_begin_loop(pc_lowering *lowering, pc_dtype dtype, int predicate, pc_reg lower,
                           pc_reg upper, pc_reg step);
void pc_end_loop(pc_lowering *lowering, const pc_flat_loop *loop);
// Loops from 0 to each count, whose counters go to `position`.
void pc_begin_nest(pc_lowering *lowering, const pc_reg *counts, int rank, pc_flat_loop *loops,
                   pc_reg *position);
void pc_end_nest(pc_lowering *lowering, const pc_flat_loop *loops, int rank);
// A loop of one trip where the condition holds, and none elsewhere.
pc_flat_loop pc_begin_guard(pc_lowering *lowering, pc_reg condition);

// Also ends the block.
void pc_emit_barrier(pc_lowering *lowering, bool fences_shared, bool fences_global);

// ---- Memory (lower_views.c, lower_access.c)

pc_memref pc_memref_of(const pc_lowering *lowering, const pc_value *value);
void pc_define_memref(pc_lowering *lowering, const pc_value *value, const pc_memref *memref);
void pc_lower_arguments(pc_lowering *lowering, const pc_cell *arguments);

bool pc_takes_memref(const pc_op *op);

typedef struct pc_address {
  pc_reg base;
  int64_t displacement;
  int run_lane, run_length; // See pc_instruction. A length of 0 stands for 1.
} pc_address;

// Of the element whose first `count` coordinates are given, and whose others are 0.
pc_address pc_emit_address(pc_lowering *lowering, const pc_memref *memref, const pc_reg *position,
                           int count);
// The whole of an address, in one register.
pc_reg pc_emit_offset(pc_lowering *lowering, const pc_memref *memref, const pc_reg *position);
// Whether the address has the alignment of the op in hand. Every buffer starts aligned.
pc_reg pc_emit_is_aligned(pc_lowering *lowering, const pc_memref *memref, pc_address address);
pc_reg pc_emit_load(pc_lowering *lowering, const pc_memref *memref, pc_address address,
                    pc_reg enabled, pc_reg otherwise);
void pc_emit_store(pc_lowering *lowering, const pc_memref *memref, pc_address address,
                   pc_reg enabled, pc_reg value);

// ---- The rest

pc_reg pc_emit_expr(pc_lowering *lowering, const pc_expr *expr, const pc_reg *dims,
                    const pc_reg *symbols);
// Refuses the op if the size is not known.
int64_t pc_subgroup_size(pc_lowering *lowering);
pc_reg pc_emit_lane(pc_lowering *lowering);
pc_reg pc_emit_by_constant(pc_lowering *lowering, pc_op_kind kind, pc_reg left, int64_t right);
// Which of how many workgroups, subgroups, threads or lanes is running.
void pc_emit_place(pc_lowering *lowering, pc_mapping level, pc_reg *id, pc_reg *count);

// Each of these takes some ops, and says whether `op` was one.
bool pc_lower_control(pc_lowering *lowering, const pc_op *op);
bool pc_lower_scalars(pc_lowering *lowering, const pc_op *op);
bool pc_lower_vectors(pc_lowering *lowering, const pc_op *op);
bool pc_lower_views(pc_lowering *lowering, const pc_op *op);
bool pc_lower_access(pc_lowering *lowering, const pc_op *op);
bool pc_lower_loop_nests(pc_lowering *lowering, const pc_op *op);
bool pc_lower_threads(pc_lowering *lowering, const pc_op *op);
bool pc_lower_subgroup(pc_lowering *lowering, const pc_op *op);
bool pc_lower_matrix(pc_lowering *lowering, const pc_op *op);
// For any op without memrefs or dynamic shapes; refuses others (plain.c).
void pc_lower_plainly(pc_lowering *lowering, const pc_op *op);
// For an op that only moves elements: its plain definition is run on the registers' numbers.
void pc_lower_by_renaming(pc_lowering *lowering, const pc_op *op);

// Drops unused work, resolves labels, and lets temporaries share registers (registers.c).
void pc_finish_code(pc_lowering *lowering);

#endif
