// A function as a graph of ops with all their sizes and indices known, through which one element of
// an output can be traced back, or worked out anew after an op has been mutated.
#ifndef PADCHECK_CHECK_EXPLAIN_NODE_H
#define PADCHECK_CHECK_EXPLAIN_NODE_H

#include "interp/base/checked.h"
#include "interp/ir/ir.h"
#include "interp/tensor/tensor.h"

// A set of sides has two bits for each dim.
#define PC_LOW_SIDE(dim) (1U << 2 * (dim))
#define PC_HIGH_SIDE(dim) (2U << 2 * (dim))

// What an op does at the edges of its source, and so which shared mutations apply to it.
enum { PC_CHECKS_BOUNDS = 1, PC_PADS_HIGH = 2, PC_PADS_LOW = 4, PC_HAS_WINDOWS = 8 };

typedef struct pc_window {
  int64_t *stride, *dilation; // Null in a dim that the window does not slide over.
  int64_t taps;
} pc_window;

// The names of a tensor's dims. Both are empty if the dims have only numbers.
typedef struct pc_letters {
  char by_dim[PC_MAX_RANK + 1];  // "NHWK"
  char logical[PC_MAX_RANK + 1]; // "NKHW"
} pc_letters;

// Dims of a result that a tiled kernel takes as one, as the rows or the columns of a GEMM.
typedef struct pc_gemm_axis {
  const char *one, *many;        // "position", "positions"; null if there is no such axis.
  char letters[PC_MAX_RANK + 1]; // "NHW"
  int64_t period;                // How many make up one of what `whole` names: an "image".
  const char *whole;
} pc_gemm_axis;

enum { PC_GEMM_ROWS, PC_GEMM_COLUMNS };

// The first member of a struct that its class defines. The pointers to parameters lead into that
// struct, so that a mutation can edit them without knowing the op.
typedef struct pc_node {
  const struct pc_node_class *class;
  const pc_op *op;     // Null for an input, and in a problem.
  const char *op_name; // As the JSON has it. It outlives the graph.
  const char *name;    // In a problem: of the op, or of the tensor. Else null.
  pc_view type;        // Dense in some order of its dims, and without data.
  const struct pc_node *source;
  const struct pc_node *destination; // What the op writes over or adds to; may be null.
  const pc_value *written;           // The memref that an op with no result writes.
  pc_tensor held;                    // The data, a mask, or a cached result.
  int input;                         // Which input the data is, or -1.
  double cost;                       // About how many elements are read to work out one.
  bool keeps_positions;              // Of a view that only casts.
  bool has_padding;
  pc_scalar padding; // Or the value filled with.

  const char *roles[PC_MAX_RANK]; // Of each dim of the result: "batch", "K"; or null.
  bool is_spatial[PC_MAX_RANK];   // A map shows such dims first.
  pc_letters letters;             // These take the place of the roles.
  char source_letters[PC_MAX_RANK + 1];
  pc_gemm_axis gemm[2];
  bool has_border; // Whether some of its windows take in padding.

  unsigned features;
  pc_window windows[PC_MAX_RANK];        // By dim of the source.
  int64_t *low, *high;                   // The same, with PC_PADS_LOW.
  int64_t *offsets[PC_MAX_RANK];         // Where the op starts; may be null.
  unsigned clamped, unchecked, narrowed; // Sides of the source whose bounds check is mutated.
  unsigned fixed_dims;                   // Of the source: no shared mutation is about them.
  bool may_overflow;                     // Its indices, in 32 bits. Then no cause is named.
  bool pads_result_low;
  const char *window_note; // Follows the text of a mutation of `windows`; may be null.
} pc_node;

typedef enum pc_region {
  PC_REGION_NONE, // The node has no parts to tell apart.
  PC_REGION_DATA,
  PC_REGION_PADDING, // For a read: lanes past the end.
  PC_REGION_OUTPUT_PADDING,
  PC_REGION_MASKED_OFF,
  PC_REGION_WRITTEN,
  PC_REGION_UNTOUCHED,
  PC_REGION_BORDER, // The window takes in padding.
  PC_REGION_INTERIOR,
  PC_REGION_STRAY, // A mutated op reads outside its source here.
  PC_REGION_COUNT,
} pc_region;

typedef struct pc_element {
  const pc_node *node;
  int64_t position[PC_MAX_RANK];
} pc_element;

typedef struct pc_trace_step {
  pc_region region;
  unsigned sides;  // Of the source that it lies beyond; for output padding, of the result.
  pc_element next; // Where the element comes from. The node is null if the trace ends here.
} pc_trace_step;

typedef struct pc_prediction {
  pc_scalar value;
  bool is_guess;    // It rests on memory outside every tensor.
  double tolerance; // How far rounding may move it.
} pc_prediction;

// A result dim whose index, plus `offset`, is delinearized into several coordinates.
typedef struct pc_delinearized_dim {
  int first, count; // Among the coordinates of all dims.
  const int64_t *sizes;
  int64_t offset, begin, end; // Outside this range of indices lies output padding.
  const char *names[2 * PC_MAX_RANK];
} pc_delinearized_dim;

struct pc_analysis;
struct pc_fit;
struct pc_graph;
struct pc_problem;

// All that is particular to one kind of op. What follows `step_back` is optional.
typedef struct pc_node_class {
  size_t size; // Of the struct that starts with the node.
  bool (*matches)(const pc_op *op);
  // Called just before the op runs. It adds at most four nodes, its own last.
  pc_node *(*build)(struct pc_graph *graph, const pc_op *op);
  void (*step_back)(const pc_node *node, const int64_t *position, pc_trace_step *step);

  // For the class of problems: adds the nodes for the graph's problem, and gives the last; or
  // null, to have its ops followed one by one.
  pc_node *(*build_problem)(struct pc_graph *graph);
  // Whether the op, with the ops that make its operands, can be put as a problem.
  bool (*put_as_problem)(const pc_node *node, struct pc_problem *problem);

  // For an op that computes its elements. One that only moves them needs no more than `step_back`.
  pc_prediction (*predict)(const pc_node *node, const int64_t *position);
  // Works out all of the result into `held`. What then differs is checked again without it.
  pc_status (*cache)(pc_arena *arena, pc_node *node, pc_diag *diag);
  // For an op in which each dim of the position adds a part of its own to the coordinate in the
  // source: that coordinate, before any bounds check. False if the element has none.
  bool (*locate)(const pc_node *node, const int64_t *position, int64_t *coordinate);
  bool only_pads; // Its result is its source, in padding that goes on past its own edges.

  const char *name;                       // If it is shorter than the op's.
  const char *padding_id, *padding_words; // For PC_REGION_PADDING: "padding", "padding of".
  // "a sum of 18 products"
  const char *(*say_formula)(struct pc_analysis *analysis, const pc_node *node);
  // "batch 0, M [2, 1], K [0, 1, 3]"
  const char *(*say_coordinates)(struct pc_analysis *analysis, const pc_element *element);
  pc_delinearized_dim (*delinearize)(struct pc_analysis *analysis, const pc_node *node, int dim);

  const struct pc_mutation *mutations; // Besides the shared ones.
  // Whether a run of wrong elements lies along `dim`, as PC_BY_A_RUN asks.
  bool (*shows_run)(const pc_node *node, int dim, const struct pc_fit *fit);
} pc_node_class;

// Fills; and reshapes, transposes, slices and casts.
extern const pc_node_class pc_fill_nodes, pc_view_nodes;

void pc_step_back(const pc_node *node, const int64_t *position, pc_trace_step *step);
// Ends a step whose position in the source is set, with the bounds check as it has been mutated.
void pc_enter_source(const pc_node *node, bool may_pad, pc_trace_step *step);

// Where a trace ends, and the last step on it that has a region.
typedef struct pc_element_trace {
  pc_element end;
  const pc_node *decider;
  pc_trace_step step;
  pc_region shown; // The region that a map is to show.
} pc_element_trace;
pc_element_trace pc_follow(const pc_node *node, const int64_t *position);

pc_prediction pc_predict(const pc_node *node, const int64_t *position);
// The same for any coordinate: outside, a pad goes on padding and all else is a guess.
pc_prediction pc_predict_anywhere(const pc_node *node, const int64_t *coordinate);

// Whether its elements are worked out from many, so that a trace ends there.
static inline bool pc_node_computes(const pc_node *node) { return node->class->say_formula; }

static inline bool pc_node_pads_with(const pc_node *node, pc_dtype dtype, uint64_t bits) {
  return node->has_padding && node->type.dtype == dtype && !node->padding.is_undefined &&
         node->padding.bits == bits;
}

// A result that is filled with it shows whether a kernel skips an element, or adds to it.
#define PC_MODEST_BYTE 0x42

static inline uint64_t pc_repeat_byte(pc_dtype dtype, int byte) {
  return 0x0101010101010101 * (uint64_t)byte >> (64 - 8 * pc_dtype_size(dtype));
}

static inline uint64_t pc_poison_bits(pc_dtype dtype) {
  return pc_repeat_byte(dtype, PC_POISON_BYTE);
}

// The sides of `view` that a coordinate lies beyond.
unsigned pc_sides_beyond(const pc_view *view, const int64_t *coordinate);

#endif
