// Programs in memory: one op structure for every op, as in MLIR. Only scf.execute_region has
// several blocks in a region; a function with several is read as one such op. All of it lives in
// the program's arena, and attributes have their names from the generic syntax.
#ifndef PADCHECK_INTERP_IR_IR_H
#define PADCHECK_INTERP_IR_IR_H

#include "interp/ir/attr.h"
#include "interp/ir/properties.h"
#include "padcheck/padcheck.h"

#define PC_MAX_OPERAND_GROUPS 10
#define PC_MAX_REGIONS 2
#define PC_MAX_SUCCESSORS 2
#define PC_NO_LOCATION SIZE_MAX

typedef enum pc_op_kind {
#define OP(id, ...) PC_OP_##id,
#include "interp/ir/op_list.def"
#undef OP
  PC_OP_KIND_COUNT
} pc_op_kind;

extern const unsigned pc_op_properties[PC_OP_KIND_COUNT];
// Whether ops of this kind have any of these pc_op_property bits.
static inline bool pc_op_is(pc_op_kind kind, unsigned properties) {
  return pc_op_properties[kind] & properties;
}

// The operand groups of im2col, and then its lists that have no operands.
enum {
  PC_IM2COL_INPUT,
  PC_IM2COL_OUTPUT,
  PC_IM2COL_KERNEL_SIZE,
  PC_IM2COL_OFFSETS,
  PC_IM2COL_OUTPUT_SIZES,
  PC_IM2COL_INPUT_PAD_LOW,
  PC_IM2COL_INPUT_PAD_HIGH,
  PC_IM2COL_OUTPUT_PAD_LOW,
  PC_IM2COL_OUTPUT_PAD_HIGH,
  PC_IM2COL_PAD_VALUE,
  PC_IM2COL_STRIDES,
  PC_IM2COL_DILATIONS,
  PC_IM2COL_BATCH_POS,
  PC_IM2COL_M_POS,
  PC_IM2COL_K_POS,
  PC_IM2COL_INPUT_K_PERM,
  PC_IM2COL_OUTPUT_PERM,
  PC_MAX_LISTS
};

// The lists of a transfer. For each vector dim: its memory dim or PC_BROADCAST; and 1 or 0.
enum { PC_TRANSFER_MEMORY_DIMS, PC_TRANSFER_IN_BOUNDS };

// The list of a forall's dims, from the one that varies fastest among threads.
enum { PC_FORALL_ORDER = 3 };

// What a forall's iterations are dealt out to.
typedef enum pc_mapping {
  PC_UNMAPPED,
  PC_TO_WORKGROUPS,
  PC_TO_SUBGROUPS,
  PC_TO_THREADS,
  PC_TO_LANES
} pc_mapping;

typedef enum pc_shuffle_mode {
  PC_SHUFFLE_XOR,
  PC_SHUFFLE_UP,
  PC_SHUFFLE_DOWN,
  PC_SHUFFLE_IDX
} pc_shuffle_mode;

typedef struct pc_op pc_op;
typedef struct pc_block pc_block;

// What a value's `binding` counts from.
enum { PC_FIRST_BUFFER_BINDING = 1, PC_FIRST_CONSTANT_BINDING = 1 << 16 };

typedef struct pc_value {
  const pc_type *type;
  pc_op *op;       // What defines it, or null for a block argument.
  pc_block *block; // For a block argument.
  int binding;  // For an argument that stands for a dispatch's binding or constant: which; else 0.
  int slot;     // Its number in the function, set by pc_function_finish().
  pc_span name; // Of a block argument that was parsed, without the "%".
  bool is_noalias; // An argument with `llvm.noalias`.
} pc_value;

typedef struct pc_values {
  int count;
  pc_value **items;
} pc_values;

static inline bool pc_values_contain(const pc_values *values, const pc_value *value) {
  for (int i = 0; i < values->count; i++)
    if (values->items[i] == value)
      return true;
  return false;
}

typedef struct pc_named_attr {
  const char *name;
  size_t name_length;
  const pc_attr *attr;
} pc_named_attr;

typedef struct pc_attrs {
  int count;
  pc_named_attr *items;
} pc_attrs;

struct pc_op {
  pc_op_kind kind;
  size_t location; // An offset in the program's source, or PC_NO_LOCATION.
  pc_values operands[PC_MAX_OPERAND_GROUPS];
  pc_values results;
  pc_attrs attrs;
  pc_block *regions[PC_MAX_REGIONS];       // Null for an empty region.
  pc_block *successors[PC_MAX_SUCCESSORS]; // Of a branch.
  pc_block *parent;
  pc_op *previous, *next;

  // The attributes, decoded by pc_function_finish(). Evaluators read these and never `attrs`.
  unsigned flags;    // Of pc_op_flag.
  int64_t alignment; // Or 0.
  union {
    const pc_attr *value; // Of a constant or a global.
    const pc_map *map;    // Of affine.apply, min and max.
    int predicate;        // Of a comparison.
    pc_op_kind combiner;  // The arith op that a PC_COMBINES op reduces with.
    int loop;             // Of linalg.index.
    const struct pc_inner_tiled *tiled;
    pc_mapping mapping; // Of a forall.
    int axis;           // Of a thread's or a workgroup's number: 0 for x.
    unsigned fences;    // Of a barrier: a bit for each pc_memory_space that it orders.
    pc_shuffle_mode shuffle;
    struct pc_host_types *host;            // Of an op in host_ops.def. The parser sets it.
    const struct pc_matrix_layout *layout; // Of a matrix instruction.
  };
  const pc_attr *lists[PC_MAX_LISTS]; // See pc_op_list().

  // Also set by pc_function_finish().
  const struct pc_structured *structured;
  const pc_function *callee;
  bool is_lockstep; // The threads of a forall wait for each other at it, or inside it.
  // Whose elements it makes or moves; null if its evaluator counts, or none.
  const pc_value *measure;
  pc_values dying;    // Tensors, vectors and memrefs that nothing needs after this op.
  pc_values consumed; // Those of them that it uses just once, and so may change in place.
};

struct pc_block {
  pc_values arguments;
  pc_op *first, *last;
  pc_op *parent;  // Null for a function's body.
  pc_block *next; // In its region,
  int index;      // where they count from 0.
};

// How a function is launched, for x, y and z. Zeros are for what is not known.
typedef struct pc_launch_grid {
  int64_t workgroup_count[3], workgroup_size[3], subgroup_size;
} pc_launch_grid;

typedef struct pc_types {
  int count;
  const pc_type **items;
} pc_types;

struct pc_function {
  const char *name;
  size_t location;
  pc_program *program;
  int module;        // Names are unique, and calls resolve, among functions with the same number.
  int region;        // Or else among those with this number, which "// -----" does not divide.
  const char *scope; // The named modules around it, as in "@a::@b::"; or null.
  bool is_private, is_declaration;
  pc_block *body;
  pc_types result_types;
  pc_launch_grid grid; // What its attributes say.
  bool needs_launch;   // Whether only threads can run it. Set when it is finished.
  int slot_count;
  pc_values outputs; // The returned values, then the memref arguments. Set when it is finished.
  unsigned printed_types; // A bit for each element type that it prints; each has a result.
  const pc_diag *refusal; // Why it cannot be used, if it cannot. It may then have no body.
  const char *comment;    // A line that is printed above it, or null.
  const struct pc_problem *problem; // What it was written from, or null: see pc_find_problem().
};

struct pc_program {
  pc_arena arena;
  pc_source source;
  int function_count;
  pc_function **functions;
  struct pc_host_parts *host; // Exports, globals and initializers; null if there are none.
};

#define PC_FOR_EACH_OP(op, block) for (pc_op * (op) = (block)->first; op; (op) = (op)->next)

// The blocks of all of an op's regions.
#define PC_FOR_EACH_BLOCK(block, op)                                                               \
  for (pc_block * (block) = (op)->regions[0]; block; (block) = pc_block_after(block))
static inline pc_block *pc_block_after(const pc_block *block) {
  return block->next                          ? block->next
         : block == block->parent->regions[0] ? block->parent->regions[1]
                                              : NULL;
}

// Also the ops in their regions, each after the op that holds it.
#define PC_WALK(op, block) for (pc_op * (op) = (block)->first; op; (op) = pc_walk_on(op, block))
pc_op *pc_walk_on(const pc_op *op, const pc_block *root);

// pc_program_parse() for a source that may have `lines`, which must outlive the program.
pc_status pc_program_parse_source(const pc_source *source, pc_program **program, pc_diag *diag);
// The same into a program that is still empty.
pc_status pc_program_parse_into(const pc_source *source, pc_program *program, pc_diag *diag);

// PC_UNSUPPORTED, with the reason, if the function cannot be used.
pc_status pc_function_check_usable(const pc_function *function, pc_diag *diag);

const char *pc_op_name(pc_op_kind kind);
// Puts the op's name before the message, and its place if it has one.
void pc_diag_blame(pc_diag *diag, const pc_program *program, const pc_op *op);

static inline pc_value *pc_operand(const pc_op *op, int group) {
  return op->operands[group].count ? op->operands[group].items[0] : NULL;
}
static inline const pc_type *pc_operand_type(const pc_op *op, int group) {
  return op->operands[group].items[0]->type;
}
static inline pc_value *pc_result(const pc_op *op) { return op->results.items[0]; }
static inline pc_block *pc_defining_block(const pc_value *value) {
  return value->op ? value->op->parent : value->block;
}
static inline const pc_values *pc_passed_to_successor(const pc_op *branch, int successor) {
  return &branch->operands[branch->kind == PC_OP_COND_BR ? 1 + successor : 0];
}
// The op that defines `value`, if it is of that kind.
static inline pc_op *pc_defined_by(const pc_value *value, pc_op_kind kind) {
  return value->op && value->op->kind == kind ? value->op : NULL;
}

// Null if absent.
static inline const pc_attr *pc_attrs_get(const pc_attrs *attrs, const char *name) {
  size_t length = strlen(name);
  for (int i = 0; i < attrs->count; i++)
    if (attrs->items[i].name_length == length && memcmp(attrs->items[i].name, name, length) == 0)
      return attrs->items[i].attr;
  return NULL;
}
static inline const pc_attr *pc_op_attr(const pc_op *op, const char *name) {
  return pc_attrs_get(&op->attrs, name);
}
static inline const pc_attr *pc_list_or_empty(const pc_attr *list) {
  static const int64_t nothing[1];
  static const pc_attr empty = {.kind = PC_ATTR_INTS, .ints = nothing};
  return list ? list : &empty;
}
// A list of integers by its name, for code that reads ops while it builds or prints them.
static inline const pc_attr *pc_op_ints(const pc_op *op, const char *name) {
  return pc_list_or_empty(pc_op_attr(op, name));
}
// A finished op's list of integers, or of such lists; an absent one is empty. A list with dynamic
// entries has the number of the operand group that fills them. Any other is number 0, unless it is
// named above: a permutation, a mask's sizes, a shuffle's mask, a strided slice's offsets, the
// lengths of a reassociation's groups, or the cases of util.assume.int.
static inline const pc_attr *pc_op_list(const pc_op *op, int list) {
  return pc_list_or_empty(op->lists[list]);
}

// Whether `value` is a scalar arith.constant.
bool pc_match_constant(const pc_value *value, uint64_t *bits);
// How often `op` and the ops inside it use `value`.
int pc_count_uses(const pc_op *op, const pc_value *value);

// A transfer's operands by role, since reads and writes order them differently.
typedef struct pc_transfer_parts {
  pc_value *memory, *vector, *padding, *mask; // The last two may be null.
  pc_values indices;
} pc_transfer_parts;
pc_transfer_parts pc_transfer_parts_of(const pc_op *op);

// The operands of a vector load, store, gather or scatter by role. Some may be null.
typedef struct pc_lane_access_parts {
  pc_value *memory, *offsets, *mask, *lanes; // `lanes` is what is stored, or the passthru.
  pc_values indices;
  bool is_store;
} pc_lane_access_parts;
pc_lane_access_parts pc_lane_access_parts_of(const pc_op *op);

// The offsets, sizes and strides of a slice op are operand groups from this one on.
int pc_slice_first_group(const pc_op *op);

static inline const pc_type *pc_function_output_type(const pc_function *function, int index) {
  return function->outputs.items[index]->type;
}

#endif
