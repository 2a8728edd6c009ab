// What the op verifiers share. A verifier also fills in what the text may leave out, such as a
// default map. It runs under the arena's guard and gives up at the first error.
#ifndef PADCHECK_INTERP_VERIFY_VERIFIER_H
#define PADCHECK_INTERP_VERIFY_VERIFIER_H

#include "interp/base/checked.h"
#include "interp/ir/structured.h"

typedef struct pc_verifier {
  pc_function *function;
  pc_arena *arena;
  pc_op *op;
  pc_values visible; // By slot; null once the value's block has ended.
} pc_verifier;

_Noreturn void pc_reject(pc_verifier *verifier, pc_status status, const char *format, ...)
    PC_PRINTF(3);
#define PC_REQUIRE(verifier, condition, ...)                                                       \
  ((condition) ? (void)0 : pc_reject(verifier, PC_INVALID, __VA_ARGS__))

const pc_attr *pc_require_attr(pc_verifier *verifier, const char *name, pc_attr_kind kind);
// An array<i64>, to which a list of integers is converted. A negative `count` takes any length.
const pc_attr *pc_require_ints(pc_verifier *verifier, const char *name, int count);
// An array<i64>, which becomes the op's list of that number.
const pc_attr *pc_require_list(pc_verifier *verifier, int list, const char *name, int count);
// The same, with an operand in `group` for each dynamic entry.
const pc_attr *pc_require_indices(pc_verifier *verifier, int group, const char *name, int count);
int64_t pc_require_integer(pc_verifier *verifier, const char *name);
void pc_require_type(pc_verifier *verifier, const char *what, const pc_type *type,
                     const pc_type *wanted);
// The op has the one result of `target`'s type if that is a tensor, and otherwise none.
void pc_require_result_for(pc_verifier *verifier, pc_value *target);
void pc_require_same_elements(pc_verifier *verifier, const pc_type *a, const pc_type *b);
void pc_require_same_types(pc_verifier *verifier, const char *what, const pc_values *values,
                           const pc_values *wanted);
// The block's terminator, which must be of this kind.
pc_op *pc_require_terminator(pc_verifier *verifier, const pc_block *block, pc_op_kind kind);
// The attribute `permutation`, which becomes list 0.
const int64_t *pc_require_permutation(pc_verifier *verifier, int rank);
bool pc_is_permutation(const int64_t *values, int count);
// Lists the dims below `rank` that `list` leaves out, and counts them. It must name each at most
// once.
int pc_other_dims(pc_verifier *verifier, const pc_attr *list, int rank, int *dims);

typedef struct pc_enum_case {
  const char *word;
  unsigned value;
} pc_enum_case;

// An attribute that is written head<word>; a bit set may have several words.
typedef struct pc_enum {
  const char *head;
  bool is_bit_set;
  const pc_enum_case *cases; // Up to a null word.
} pc_enum;

// An attribute that goes into an op's `flags`.
typedef struct pc_flag_attr {
  const char *name;
  const char *keyword; // In arith's custom syntax, or null.
  const pc_enum *type; // Or null for a unit attribute, which stands for `flag`.
  pc_op_flag flag;
} pc_flag_attr;

// Up to a null name. Those with keywords come first, in the order in which MLIR wants them.
extern const pc_flag_attr pc_flag_attrs[];

unsigned pc_require_enum(pc_verifier *verifier, const pc_attr *attr, const pc_enum *type);
void pc_decode_flags(pc_verifier *verifier, pc_op *op);

// The arith op that a `kind` attribute names; a null one adds.
pc_op_kind pc_decode_combiner(pc_verifier *verifier, const pc_attr *kind, pc_dtype dtype);
// Sets a forall's `mapping` and order.
void pc_decode_mapping(pc_verifier *verifier, pc_op *op, int rank);
bool pc_needs_launch(const pc_function *function);

// Finds each call's function, once all are read, and passes refusals on to callers.
void pc_link_calls(pc_program *program);

// Whether the op may have a resource, a buffer view or the like as an operand or a result.
bool pc_takes_handles(pc_op_kind kind);
// Gives the buffer views that an entry point takes and returns the types of their tensors.
void pc_retype_entry_points(pc_program *program);

// A bit for each element type that the function prints, or that a callee is known to (prints.c).
unsigned pc_printed_types(const pc_function *function);
// Gives a linked function a result for each of its `printed_types`, or else a refusal.
void pc_add_printed_results(pc_function *function);

// Fills each op's `dying` and `consumed` (lifetimes.c).
void pc_mark_lifetimes(pc_function *function);
// Sets each op's `is_lockstep` (tiling/barriers.c).
void pc_mark_lockstep(pc_function *function);
// What goes in a verified op's `measure`.
const pc_value *pc_measure_of_work(const pc_op *op);

// Gives a named op the body that its text leaves out.
void pc_add_implicit_body(pc_verifier *verifier, pc_op *op);
void pc_derive_named_maps(pc_verifier *verifier, const pc_op *op, pc_structured *structured);

// Read `iterator_types` and `indexing_maps`.
void pc_read_iterators(pc_verifier *verifier, pc_op *op, pc_structured *structured);
void pc_read_indexing_maps(pc_verifier *verifier, pc_structured *structured);
// Checks the maps against the operands' types, and gives the trip counts.
void pc_verify_loop_shapes(pc_verifier *verifier, const pc_structured *structured, int64_t *counts);

#define OP(id, name, signature, syntax, verifier_name, ...)                                        \
  void pc_verify_##verifier_name(pc_verifier *verifier, pc_op *op);
#include "interp/ir/op_list.def"
#undef OP

// Verifies the function, giving up at the first error, and prepares it for printing and running.
void pc_function_finish(pc_function *function);

#endif
