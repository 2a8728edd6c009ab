// Tracing walks a function once, callees and regions included, and gives each integer and each
// extent a term. What it cannot follow becomes an unknown, so an op that it does not know is safe.
#ifndef PADCHECK_CHECK_INPUTS_MODEL_TRACE_H
#define PADCHECK_CHECK_INPUTS_MODEL_TRACE_H

#include "check/inputs/model/model.h"

// What is known of a value.
typedef struct pc_symbol {
  const pc_term *value; // Of an integer scalar: sign-extended, or for an i1 a condition.
  const pc_term *shape[PC_MAX_RANK];
  const pc_term *offset, *strides[PC_MAX_RANK], *buffer_size; // Of a memref; may be null.
  // Where its elements come from: an op and that op's symbols, or an argument. May be null.
  const pc_op *op;
  struct pc_symbol *const *frame;
  pc_argument_model *argument;
  pc_argument_model *buffer; // The argument that a memref is a view of, or null.
  bool is_on_inputs;
} pc_symbol;

// The region that is being walked.
typedef struct pc_trace {
  pc_model *model;
  const pc_function *function;
  pc_symbol **frame; // By slot.
  bool is_subject;
  const pc_term *guard; // Holds where the region runs.
  int goal;             // That it runs; or -1.
  const pc_term *work;  // Of its ops so far, but for `fixed_work`.
  pc_wide fixed_work;
  const pc_value *mask;        // In a vector.mask.
  const pc_term *const *point; // In a structured op: its loops.
  const struct pc_trace *caller;
  struct pc_trace_limits *limits;
} pc_trace;

typedef struct pc_trace_limits {
  int ops_left, elements_left;
  bool has_open_inputs;
  unsigned written_dtypes; // Bits for the element types of the memrefs that some op writes.
  int summary_count;
  const pc_function **summaries; // Callees that were walked with unknown arguments.
} pc_trace_limits;

static inline pc_symbol *pc_symbol_of(const pc_trace *trace, const pc_value *value) {
  return trace->frame[value->slot];
}
static inline pc_symbol *pc_operand_symbol(const pc_trace *trace, const pc_op *op, int group) {
  return pc_symbol_of(trace, pc_operand(op, group));
}
static inline const pc_term *pc_number(const pc_trace *trace, pc_wide value) {
  return pc_term_constant(&trace->model->terms, value);
}

// ---- trace.c

// Gives the value a symbol that says no more than its type.
pc_symbol *pc_define_symbol(const pc_trace *trace, const pc_value *value, bool is_on_inputs);
void pc_define_block_arguments(const pc_trace *trace, const pc_block *block, bool is_on_inputs);
// A trace for a region that runs where `condition` holds. With `what`, that it runs is a goal.
pc_trace pc_enter_region(pc_trace *outer, const pc_op *op, const pc_block *block, const char *what,
                         const pc_term *condition);
void pc_trace_block(pc_trace *trace, const pc_block *block);
const pc_term *pc_work_of(const pc_trace *trace);

// ---- trace_control.c and trace_structured.c

void pc_trace_regions(pc_trace *trace, const pc_op *op, bool is_on_inputs);
void pc_trace_structured(pc_trace *trace, const pc_op *op, bool is_on_inputs);
void pc_trace_element_region(pc_trace *trace, const pc_op *op, const pc_value *domain);

// ---- trace_goals.c

// `condition` must hold, or the op has undefined behaviour. In the subject it is a goal to break
// it.
void pc_require_holds(pc_trace *trace, const pc_op *op, const pc_term *condition);
// The same for a distance from a bound, which is also to be met exactly. Only where `when` holds.
void pc_require_within(pc_trace *trace, const pc_op *op, const pc_term *when, const pc_term *room);
int pc_aim_at(pc_trace *trace, const pc_op *op, pc_goal_kind kind, const char *what,
              const pc_term *condition);
// Goals for `a` below, at and above `b`.
void pc_aim_around(pc_trace *trace, const pc_op *op, const pc_term *a, const pc_term *b);
// Goals for none, one and several.
void pc_aim_at_extent(pc_trace *trace, const pc_op *op, const pc_term *extent);
// Goals for the trips that cover `span` in steps of `step`.
void pc_aim_at_trips(pc_trace *trace, const pc_op *op, const pc_term *span, const pc_term *step);
// The op moves an element where `condition` holds.
void pc_note_move(pc_trace *trace, const pc_term *condition);
void pc_add_work(pc_trace *trace, const pc_term *work);

// An operand that is an index, a size or a bound.
const pc_term *pc_position_term(const pc_trace *trace, const pc_value *value);
// Static entries, with the dynamic ones taken from `values`.
void pc_fill_terms(const pc_trace *trace, const int64_t *entries, int count,
                   const pc_values *values, const pc_term **terms);
// An operand group with its list. Returns the length.
int pc_mixed_terms(const pc_trace *trace, const pc_op *op, int group, const pc_term **terms);
const pc_term *pc_product_term(const pc_trace *trace, const pc_term *const *factors, int count);
// That each of the extents is at least 1.
const pc_term *pc_all_positive(const pc_trace *trace, const pc_term *const *extents, int count);

// ---- trace_integers.c

const pc_term *pc_unknown_of(pc_model *model, pc_dtype dtype, bool is_on_inputs);
const pc_term *pc_constant_of(pc_model *model, pc_dtype dtype, uint64_t bits);
// Between a number and the term of a value of that type. They differ for an i1.
const pc_term *pc_value_of_number(pc_dtype dtype, const pc_term *number);
const pc_term *pc_unsigned_term(pc_dtype dtype, const pc_term *value);
// The result of an elementwise op on these operands, or null. With `aims` it adds the op's goals.
const pc_term *pc_arith_term(pc_trace *trace, const pc_op *op, const pc_term *const *operands,
                             bool aims);
// With a null `op` it adds no goals.
const pc_term *pc_affine_term(pc_trace *trace, const pc_op *op, const pc_expr *expr,
                              const pc_term *const *dims, const pc_term *const *symbols);
// False if the op is none of the affine dialect's or util.assume.int.
bool pc_trace_index_op(pc_trace *trace, const pc_op *op);

// ---- trace_elements.c

// The element of an integer tensor, vector or memref at a position; or a scalar itself.
const pc_term *pc_element_term(pc_trace *trace, const pc_symbol *symbol, const pc_type *type,
                               const pc_term *const *position);
// A position that takes every place in the shape.
void pc_any_position(const pc_trace *trace, const pc_symbol *symbol, int rank,
                     const pc_term **position);
// Gives a scalar integer result its term, and adds the goals of an elementwise op.
void pc_trace_elements(pc_trace *trace, const pc_op *op);

// ---- trace_sources.c

// Where a position of an extract_slice or a subview lies in its source.
void pc_locate_in_slice(const pc_trace *trace, const pc_op *op, const pc_term *const *position,
                        const pc_term **source);
// An element of the one result of a linalg op; or null if it is not made from single elements.
const pc_term *pc_structured_element(pc_trace *trace, const pc_op *op,
                                     const pc_term *const *position);

// ---- trace_shapes.c, trace_accesses.c and trace_buffers.c

void pc_trace_shapes(pc_trace *trace, const pc_op *op);
void pc_trace_accesses(pc_trace *trace, const pc_op *op);
// Follows views of arguments, and notes which of those are written, and which must not alias.
void pc_trace_buffers(pc_trace *trace, const pc_op *op);

#endif
