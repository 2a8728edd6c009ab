// An elementwise op on many defined elements at once.
#include "interp/ops/arith.h"
#include "interp/exec/rounding/fastmath.h"
#include "interp/fast/convert.h"
#include "interp/fast/instruction_set.h"

// With a constant size, so that each loop is compiled for its element type.
#define FOR_EACH_SIZE(size, function, ...)                                                         \
  ((size) == 1   ? function(1, __VA_ARGS__)                                                        \
   : (size) == 2 ? function(2, __VA_ARGS__)                                                        \
   : (size) == 4 ? function(4, __VA_ARGS__)                                                        \
                 : function(8, __VA_ARGS__))

static inline void widen(size_t size, const void *elements, uint64_t *restrict bits, int count) {
  for (int i = 0; i < count; i++)
    bits[i] = pc_load_bits(elements, size, i);
}

static inline void narrow(size_t size, const uint64_t *bits, void *restrict elements, int count) {
  for (int i = 0; i < count; i++)
    pc_store_bits(elements, size, i, bits[i]);
}

static inline void choose(size_t size, const uint8_t *conditions, const void *yes, const void *no,
                          void *restrict results, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    uint64_t chosen = -(uint64_t)(conditions[i] != 0);
    pc_store_bits(results, size, i,
                  (pc_load_bits(yes, size, i) & chosen) | (pc_load_bits(no, size, i) & ~chosen));
  }
}

void pc_select_in_bulk(size_t size, const uint8_t *conditions, const void *yes, const void *no,
                       void *results, int64_t count) {
  FOR_EACH_SIZE(size, choose, conditions, yes, no, results, count);
}

// Whether pc_convert() gives just what the cast does. A NaN's bits are left to the plain way.
static bool is_conversion(const pc_arith *arith, const void *elements, int count) {
  if (arith->kind == PC_OP_EXTSI)
    return arith->from != PC_I1 && arith->to <= PC_I32;
  return (arith->kind == PC_OP_EXTF || arith->kind == PC_OP_TRUNCF) && !arith->flags &&
         (arith->from == PC_F32 || arith->to == PC_F32) &&
         pc_dtype_size(arith->from) + pc_dtype_size(arith->to) == 6 &&
         !pc_measure_elements(elements, arith->from, count).has_nonfinite;
}

// Returns how many results are NaN, or -1 if the op has to go element by element.
static int compute(const pc_op *op, const pc_arith *arith, const void *left, const void *right,
                   void *results, int count) {
  if (arith->from == PC_F32 && arith->kind == PC_OP_CMPF) {
    pc_kernels_in_use()->float_compare(arith->predicate, left, right, results, count);
    return 0;
  }
  if (!arith->flags &&
      pc_kernels_in_use()->integer_arith(arith->kind, arith->from, left, right, results, count))
    return 0;
  if (is_conversion(arith, left, count)) {
    pc_convert(results, arith->to, left, arith->from, count);
    return 0;
  }
  int nans = arith->from == PC_F32
                 ? pc_kernels_in_use()->float_arith(arith->kind, left, right, results, count)
                 : -1;
  if (nans >= 0)
    return nans;
  uint64_t a[PC_BULK], b[PC_BULK], bits[PC_BULK];
  size_t right_size = pc_dtype_size(pc_operand_type(op, op->operands[1].count)->dtype);
  FOR_EACH_SIZE(pc_dtype_size(arith->from), widen, left, a, count);
  FOR_EACH_SIZE(right_size, widen, right, b, count);
  if (!pc_arith_loop_for(arith)(arith, a, b, bits, count))
    return -1;
  FOR_EACH_SIZE(pc_dtype_size(arith->to), narrow, bits, results, count);
  return 0;
}

bool pc_try_in_bulk(const pc_exec *exec, const pc_op *op, const void *left, const void *right,
                    void *results, int count) {
  const pc_arith arith = pc_arith_of(op);
  int nans = compute(op, &arith, left, right, results, count);
  if (nans < 0 || (nans > 0 && exec->options->marks_nans))
    return false;
  if (pc_dtype_is_float(arith.from) && arith.kind != PC_OP_BITCAST &&
      pc_may_relax(exec, arith.flags) &&
      !pc_note_fixed_results(exec, &(pc_float_steps){op, left, right, results, count}))
    return false;
  exec->report->computed_nans += nans;
  return true;
}
