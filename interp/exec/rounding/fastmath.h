// What else one result of float arithmetic may be: by its fastmath flags, by the declared math, or
// because its definition leaves the sign of a zero open.
#ifndef PADCHECK_INTERP_EXEC_ROUNDING_FASTMATH_H
#define PADCHECK_INTERP_EXEC_ROUNDING_FASTMATH_H

#include "interp/exec/rounding/bound.h"

// Whether such an op needs pc_relax() in this run.
static inline bool pc_may_relax(const pc_exec *exec, unsigned flags) {
  return exec->options->bounds || flags & (PC_FLAG_NNAN | PC_FLAG_NINF);
}

typedef struct pc_float_step {
  const pc_op *op;
  pc_op_kind kind; // What it computes: an elementwise op, or PC_OP_FMA.
  pc_dtype from, to;
  double operands[3]; // An op of one operand has it twice, and only a fused one has three.
} pc_float_step;

// Whether the op has `nnan` or `ninf`, and an operand or the result is what it rules out.
bool pc_breaks_promise(const pc_float_step *step, uint64_t result);
// `*result` is defined. It becomes poison if it breaks `nnan` or `ninf`, and is pushed if the run
// wants that.
pc_status pc_relax(const pc_exec *exec, const pc_float_step *step, pc_scalar *result);

// An elementwise op on arrays of its own types.
typedef struct pc_float_steps {
  const pc_op *op;
  const void *left, *right, *results;
  int count;
} pc_float_steps;

// Does what pc_relax() would do for each, if that is sure to change no result and to list no
// further op. False, with nothing done, if it is not.
bool pc_note_fixed_results(const pc_exec *exec, const pc_float_steps *steps);

// The same for the addf, maximumf or minimumf of a reduction, whatever its data. If it has `nsz`,
// the caller marks the zeros.
bool pc_note_fixed_combiner(const pc_exec *exec, const pc_op *op);

// Whether a later op of its block divides this sum, and has flags that let a kernel divide or scale
// each term instead.
bool pc_sum_is_divided(const pc_op *sum);

// The multiply whose result `value` is, if it has lost something in this run; or null.
const pc_op *pc_rounded_product(const pc_sum_bounds *bounds, const pc_value *value);

#endif
