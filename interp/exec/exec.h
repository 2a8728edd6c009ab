// What evaluators work with: the running function's values, and its blocks.
#ifndef PADCHECK_INTERP_EXEC_EXEC_H
#define PADCHECK_INTERP_EXEC_EXEC_H

#include "interp/base/checked.h"
#include "interp/exec/descriptor.h"
#include "interp/exec/observer.h"
#include "interp/exec/run.h"
#include "interp/exec/steps.h"
#include "interp/ir/ir.h"
#include "interp/tensor/tensor.h"

// What passes between two fused ops in place of a value (fusion_plan.h).
typedef struct pc_handover {
  const pc_op *user;
  bool is_made;     // Set when the first op runs, unless its data rules fusion out.
  pc_view type;     // The value's shape and element type.
  pc_tensor tensor; // A pad's source, a fill's splat, or a contraction's truncated result.
  pc_pad_desc pad;
} pc_handover;

// The part of a memref that its view does not show. Its views inherit it.
typedef struct pc_memref_base {
  int64_t start; // The element of the buffer from which the memref's offset counts.
  bool is_fat, checks_bounds;
  bool is_foreign; // Made fat outside the function, so it may have more valid bytes than these.
  uint32_t valid_bytes; // Of a fat raw buffer, from `start`.
} pc_memref_base;

// A value at run time. Tensors and vectors are dense; a memref may have any strides.
typedef struct pc_cell {
  pc_scalar scalar;
  pc_tensor tensor;
  pc_handover *handover; // Null unless fusion is planned.
  pc_memref_base base;
  const pc_diag *fault; // If the value could not be computed (speculation.h).
} pc_cell;

// What all frames of a run share. It starts zeroed.
typedef struct pc_run_context {
  struct pc_deferred_fault *faults;
  struct pc_scoped_buffer *scoped;
  struct pc_parallel_loop *parallel; // The innermost one that is checked for races.
  int64_t iterations;                // Of such loops, so far.
  struct pc_contested_write *contested;
  size_t contested_count, contested_room;
  bool checks_accesses;
  pc_status status; // Of the first access that broke a rule; `diag` has the message.
  pc_diag diag;
  struct pc_host *host; // What the ops of a host program keep (interp/host); or null.
  void (*close_host)(struct pc_host *host);
} pc_run_context;

struct pc_exec {
  const pc_function *function;
  pc_cell *cells; // By slot. They are released when the function ends, however it ends.
  const pc_backend *backend;
  const pc_run_options *options;
  const pc_run_observer *observer;
  pc_run_report *report;
  bool discards_report; // Then an op need not work out what only the report would say.
  pc_diag *diag;
  int call_depth, nesting; // The second also counts the regions around each call.
  bool inspects_ops;       // For an observer; or once a value or a buffer may not be used freely.
  const int64_t *loop_position; // Of the innermost linalg op.
  const pc_tensor *region_mask; // While a vector.mask runs.
  bool has_subspans; // The host program has set the result of each, before the function started.
  pc_steps *steps;   // Of the whole run.
  pc_run_context *state;
};

// A local tensor that is released on every way out.
#define PC_SCOPED __attribute__((cleanup(pc_tensor_drop)))

// The walk adds the op's name and place.
#define PC_UNDEFINED_BEHAVIOUR(exec, ...)                                                          \
  PC_FAIL((exec)->diag, PC_UNDEFINED, "undefined behaviour: " __VA_ARGS__)

#define OP(id, name, signature, syntax, verifier, evaluator, ...)                                  \
  pc_status pc_eval_##evaluator(pc_exec *exec, const pc_op *op);
#include "interp/ir/op_list.def"
#undef OP

static inline pc_cell *pc_cell_of(const pc_exec *exec, const pc_value *value) {
  return &exec->cells[value->slot];
}
// Null if the value is in its cell.
static inline const pc_handover *pc_handed_over(const pc_exec *exec, const pc_value *value) {
  const pc_handover *handover = pc_cell_of(exec, value)->handover;
  return handover && handover->is_made ? handover : NULL;
}
// For its shape and element type.
static inline const pc_view *pc_view_of(const pc_exec *exec, const pc_value *value) {
  const pc_handover *handover = pc_handed_over(exec, value);
  return handover ? &handover->type : &pc_cell_of(exec, value)->tensor.view;
}
static inline const pc_tensor *pc_tensor_operand(const pc_exec *exec, const pc_op *op, int group) {
  return &pc_cell_of(exec, pc_operand(op, group))->tensor;
}
static inline pc_scalar pc_scalar_operand(const pc_exec *exec, const pc_op *op, int group) {
  return pc_cell_of(exec, pc_operand(op, group))->scalar;
}
static inline void pc_set_index(const pc_exec *exec, const pc_value *value, int64_t index) {
  pc_cell_of(exec, value)->scalar = (pc_scalar){.bits = (uint64_t)index};
}

// Counts a result of arithmetic if it is a NaN, and makes it undefined in a run that marks those.
static inline void pc_note_computed(const pc_exec *exec, pc_dtype dtype, pc_scalar *result) {
  if (!result->is_undefined && pc_is_nan(dtype, result->bits)) {
    exec->report->computed_nans++;
    result->is_undefined = exec->options->marks_nans;
  }
}

// The value's tensor, emptied for a new one.
pc_tensor *pc_vacate(const pc_exec *exec, const pc_value *value);
// Gives the first result a tensor of this shape, or with a null `shape` of its type's.
pc_status pc_create_result(const pc_exec *exec, const pc_op *op, const int64_t *shape,
                           pc_tensor **result);
// Gives `target` the contents of `op`'s operand, which loses them if nothing else needs them.
void pc_take(const pc_exec *exec, const pc_op *op, const pc_value *operand, pc_cell *target);
// What `op` writes to: a memref operand itself, or else `result` as a private form of the operand.
pc_status pc_take_destination(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                              const pc_value *result, pc_tensor **destination);

// The candidate on `value` or its destination, as a dense view of this shape; reshapes on the way
// out are seen through. Only a result that is wholly defined may borrow it, as `(pc_tensor){.view =
// *memory}`.
bool pc_callers_memory(const pc_exec *exec, const pc_value *value, const int64_t *shape,
                       pc_view *memory);

// Copy between part of a tensor and a value, which is a scalar or has the part's shape.
pc_status pc_read_part(const pc_exec *exec, const pc_tensor *part, const pc_value *value);
pc_status pc_write_part(const pc_exec *exec, const pc_tensor *part, const pc_value *value);

// Do what memref.load and memref.store do, for an op whose first operands are as theirs.
pc_status pc_load_at(const pc_exec *exec, const pc_op *op, const int64_t *position);
pc_status pc_store_at(const pc_exec *exec, const pc_op *op, const int64_t *position);

// Integer operands, sign-extended. An undefined one is undefined behaviour.
pc_status pc_read_indices(const pc_exec *exec, const pc_values *values, int64_t *indices);
// `count` static entries, with the PC_DYNAMIC ones taken in order from `values`.
pc_status pc_fill_dynamic(const pc_exec *exec, const int64_t *entries, int count,
                          const pc_values *values, int64_t *indices);
// The same for an operand group and the list of static entries that goes with it. An absent list
// writes nothing.
static inline pc_status pc_read_mixed(const pc_exec *exec, const pc_op *op, int group,
                                      int64_t *indices) {
  const pc_attr *list = pc_op_list(op, group);
  return pc_fill_dynamic(exec, list->ints, list->count, &op->operands[group], indices);
}
// A list that has only static entries, all small. Returns its length.
static inline int pc_read_dims(const pc_op *op, int which, int *dims) {
  const pc_attr *list = pc_op_list(op, which);
  for (int i = 0; i < list->count; i++)
    dims[i] = (int)list->ints[i];
  return list->count;
}
// PC_LIMIT if one is too large to compute with.
pc_status pc_check_index_limit(const pc_exec *exec, const char *what, const int64_t *indices,
                               int count);
// Undefined behaviour if the shape is negative, or differs from the static part of `type`.
pc_status pc_check_result_shape(const pc_exec *exec, const pc_type *type, const int64_t *shape);

// Declares `loop`, which is open until its scope ends. Each trip starts with pc_begin_trip().
#define PC_OPEN_LOOP(loop, exec, loop_op, trip_count)                                              \
  __attribute__((cleanup(pc_close_loop))) pc_open_loop loop = {                                    \
      (exec)->steps, (exec)->steps->innermost, (exec)->function, loop_op, .trips = (trip_count)};  \
  (exec)->steps->innermost = &(loop);                                                              \
  PC_NOTIFY(exec, loop, loop_op, (loop).trips)

static inline pc_status pc_begin_trip(const pc_exec *exec, pc_open_loop *loop) {
  PC_NOTIFY(exec, trip, loop->op, loop->begun);
  loop->begun++;
  return pc_spend(loop->steps, 1, exec->diag);
}

// Runs the frame's function on the grid that its attributes give (interp/simt).
pc_status pc_launch_frame(const pc_exec *frame);

// Whether pc_report_access() has anything to do.
#define PC_WANTS_ACCESSES(exec)                                                                    \
  __builtin_expect((exec)->state->checks_accesses || PC_OBSERVES(exec, access), 0)
// Tells the observer, and applies the memory rules, whose verdict comes once the op has ended. A
// write is reported before it is made.
void pc_report_access(const pc_exec *exec, const pc_access *access);
#define PC_NOTIFY_ACCESS(exec, ...)                                                                \
  (PC_WANTS_ACCESSES(exec) ? pc_report_access(exec, &(pc_access){__VA_ARGS__}) : (void)0)
#define PC_NOTIFY_READ(exec, op, operand, elements, mask)                                          \
  PC_NOTIFY_ACCESS(exec, op, false, operand, elements, mask)
#define PC_NOTIFY_WRITE(exec, op, operand, elements, mask)                                         \
  PC_NOTIFY_ACCESS(exec, op, true, operand, elements, mask)

// A frame for a function that `op` calls, with no argument set. With PC_OK it must be left.
pc_status pc_enter_function(const pc_exec *exec, const pc_op *op, const pc_function *function,
                            pc_exec *frame);
void pc_leave_function(pc_exec *exec, const pc_exec *frame);
pc_status pc_run_body(pc_exec *frame);
// Runs all but the terminator.
pc_status pc_run_block(pc_exec *exec, const pc_block *block);
// Hands the operands of a block's terminator to `targets`.
void pc_yield(const pc_exec *exec, const pc_block *block, const pc_values *targets);
// Runs a region that gives one element from its position, as tensor.pad's does.
pc_status pc_run_element_region(pc_exec *exec, const pc_block *block, const int64_t *position,
                                pc_scalar *element);

// ---- Handing an op to the backend, and counting what it ran and what it declined.

// For a run that has a backend. `*ran` is false if it declines; then the caller evaluates.
pc_status pc_offload(const pc_exec *exec, const pc_op *op, pc_descriptor *descriptor, bool *ran);
// Notes that the backend, if there is one, cannot have this op. Always PC_OK.
pc_status pc_decline(const pc_exec *exec, const pc_op *op, const char *reason);
// Poisons a fresh result that a backend is to write, so that a skipped element shows.
void pc_poison_for_backend(const pc_tensor *result);

// ---- Stepping through a function's own ops, in order. Each value is made, but for a tensor.empty
// that only gives a shape.

typedef struct pc_stepper {
  pc_exec exec;
  pc_steps steps;
  pc_run_report report;
  pc_run_context state;
} pc_stepper;

// Binds the inputs. Whatever the status, the stepper stays where it is until it is closed.
pc_status pc_stepper_open(pc_stepper *stepper, const pc_function *function,
                          const pc_tensors *inputs, pc_diag *diag);
// Does nothing to a stepper that is zeroed or closed.
void pc_stepper_close(pc_stepper *stepper);
// Undefined behaviour is not deferred past this op.
pc_status pc_run_op(pc_exec *exec, const pc_op *op);
// In place of running an op: gives its result this valid shape and undefined elements, which cost
// nothing.
pc_status pc_leave_undefined(const pc_exec *exec, const pc_value *result, const int64_t *shape);

#endif
