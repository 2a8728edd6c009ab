// A structured op at run time: trip counts, and its operands as tensors.
#ifndef PADCHECK_INTERP_OPS_LOOP_NEST_H
#define PADCHECK_INTERP_OPS_LOOP_NEST_H

#include "interp/exec/exec.h"
#include "interp/ir/structured.h"

typedef struct pc_loop_nest {
  const pc_structured *structured;
  int64_t counts[PC_MAX_MAP_SIZE];
  const pc_tensor *tensors[PC_MAX_STRUCTURED_OPERANDS]; // Null for a scalar; outputs are writable.
} pc_loop_nest;

// For an op whose operands are ready; its outputs are the operands as they stand.
pc_status pc_read_loop_nest(const pc_exec *exec, const pc_op *op, pc_loop_nest *nest);
// Why a multiply-add is no contraction; or null.
const char *pc_obstacle_to_contraction(const pc_loop_nest *nest);

// The element offset in `view`, under an operand's map, as a linear function of the loops, which
// all run at least once. False if its map is not linear.
bool pc_linear_offset(const pc_loop_nest *nest, int operand, const pc_view *view,
                      pc_linear *offset);

// Runs the body at one point, and writes what it yields.
pc_status pc_run_point(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                       const int64_t *point);
// The same at all points, for an op without a floating-point sum (bulk/body.c). Leaves `*is_done`
// false if they have to go one by one.
pc_status pc_try_body_in_bulk(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                              bool *is_done);

// For a body that yields a tensor.extract (bulk/linear_extract.c), and its output with a dim for
// each loop. Leaves `*is_done` false unless the indices are linear in the loops, and in bounds.
pc_status pc_try_copying_extracts(const pc_exec *exec, const pc_block *body,
                                  const pc_tensor *target, bool *is_done);
// Gives its result to an op that multiplies and adds after it has subtracted zero points
// (bulk/zero_points.c). Leaves `*is_done` false for any other.
pc_status pc_try_quantized_contraction(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                                       bool *is_done);

// The same for a body that only adds an element to the output's, or keeps an extreme
// (bulk/reduction.c).
pc_status pc_try_reduction(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest, bool *is_done);

// For a multiply-add of tensors whose maps are linear (contraction.c). The first adds into the
// nest's output. The second starts from the op's output operand, and gives the op its result.
pc_status pc_contract(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest);
pc_status pc_contract_to_result(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest);
// Offers a multiply-add to the backend, if there is one (offload_conv.c).
pc_status pc_offload_conv(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest, bool *ran);

#endif
