// Watching a run. An observer reads values with pc_cell_of(), and changes no result.
#ifndef PADCHECK_INTERP_EXEC_OBSERVER_H
#define PADCHECK_INTERP_EXEC_OBSERVER_H

#include "interp/ir/ir.h"
#include "interp/tensor/tensor.h"

typedef struct pc_exec pc_exec;

// Elements that an op reads or writes. Every access to a memref is reported, and so are those that
// the same ops make to a tensor. A bulk access may list an element more than once.
typedef struct pc_access {
  const pc_op *op;
  bool is_write;
  const pc_value *operand;   // The memref or tensor.
  const pc_tensor *elements; // Its storage identifies the buffer; see pc_tensor_buffer().
  const pc_view *mask;       // Null, or an i1 view of the same shape that is set where accessed.
} pc_access;

// Any of the functions may be null.
typedef struct pc_run_observer {
  void *state;
  // Around every op but a terminator, in callees and regions too. A contraction is defined as a
  // whole, so its body does not run. A status other than PC_OK ends the run. If `before` sets
  // `*skip` the op does not run, and its results are left to pc_leave_undefined(). In `after`, an
  // operand in `op->consumed` may be gone. An op that meets undefined behaviour has no `after`;
  // the run may go on, without the ops that need its results (speculation.h).
  pc_status (*before)(void *state, pc_exec *exec, const pc_op *op, bool *skip);
  pc_status (*after)(void *state, const pc_exec *exec, const pc_op *op);
  void (*branch)(void *state, const pc_op *op, bool condition);
  // An op is about to run its region `trips` times, perhaps 0; and then each trip, from 0.
  void (*loop)(void *state, const pc_op *op, double trips);
  void (*trip)(void *state, const pc_op *op, int64_t trip);
  void (*access)(void *state, const pc_access *access);
} pc_run_observer;

#define PC_OBSERVES(exec, event) __builtin_expect((exec)->observer && (exec)->observer->event, 0)

// This evaluates its arguments only for an observer that wants the event.
#define PC_NOTIFY(exec, event, ...)                                                                \
  (PC_OBSERVES(exec, event) ? (exec)->observer->event((exec)->observer->state, __VA_ARGS__)        \
                            : (void)0)

// For `elements`: the one that lies `offset` elements from the start of `tensor`.
#define PC_ELEMENT_AT(tensor, offset)                                                              \
  (&(pc_tensor){                                                                                   \
      {(char *)(tensor)->view.data + (offset) * (int64_t)pc_dtype_size((tensor)->view.dtype),      \
       .dtype = (tensor)->view.dtype},                                                             \
      (tensor)->storage})

#endif
