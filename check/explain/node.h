// A function as a graph of ops with all their sizes and indices known, through which one element of
// an output can be followed back, or worked out anew after an op has been changed.
#ifndef PADCHECK_CHECK_EXPLAIN_NODE_H
#define PADCHECK_CHECK_EXPLAIN_NODE_H

#include "interp/base/checked.h"
#include "interp/ir/structured.h"
#include "interp/ops/arith.h"

typedef enum pc_node_kind {
  PC_NODE_DATA, // An input, or what an op that is not followed made.
  PC_NODE_FILL,
  PC_NODE_VIEW, // A reshape, a transpose, a slice or a cast.
  PC_NODE_PAD,
  PC_NODE_IM2COL,
  PC_NODE_READ,
  PC_NODE_WRITE,
  PC_NODE_CONV,
} pc_node_kind;

// A set of sides has two bits for each dim.
#define PC_LOW_SIDE(dim) (1U << 2 * (dim))
#define PC_HIGH_SIDE(dim) (2U << 2 * (dim))

// Ways to be wrong that no attribute can express. All zero for the op as it is written.
typedef struct pc_quirks {
  unsigned clamped, unchecked, narrowed; // Sides of the source.
  unsigned flipped;                      // A bit for each dim of the image.
  int64_t dropped[PC_MAX_RANK];          // Terms left off the end of each dim of the image.
  int64_t dropped_terms;                 // And off the end of the whole sum.
  bool overwrites_outs, masks_to_zero, is_unsigned;
} pc_quirks;

typedef struct pc_node {
  pc_node_kind kind;
  const pc_op *op;
  pc_view type; // Dense, and without data.
  // `under` is what shows where the op leaves off: a destination, `outs`, or a passthru.
  const struct pc_node *source, *under, *filter;
  pc_tensor held;    // The data; or a transfer's mask; or a convolution's result, while it is kept.
  double held_slack; // For the last of these.
  int input;         // Which input the data is, or -1.
  bool has_padding;
  pc_scalar padding; // Or the value filled with.
  double cost;       // About how many elements are read to work out one.
  pc_quirks quirks;
  // While they are kept: what each index of each of an im2col's dims adds to the coordinate.
  const struct pc_im2col_shares *shares;
  union {
    struct {
      int64_t offset, steps[PC_MAX_RANK]; // To the source's row-major index.
      bool moves, casts;
      pc_arith cast;
    } view;
    pc_pad_desc pad;
    pc_im2col_desc im2col;
    pc_transfer_desc transfer;
    pc_conv_form conv;
  };
} pc_node;

typedef enum pc_region {
  PC_REGION_NONE, // The node has no parts to tell apart.
  PC_REGION_DATA,
  PC_REGION_PADDING, // For a read: lanes past the end.
  PC_REGION_OUTPUT_PADDING,
  PC_REGION_MASKED_OFF,
  PC_REGION_WRITTEN,
  PC_REGION_UNTOUCHED,
  PC_REGION_BORDER, // Of a convolution: the window takes in padding.
  PC_REGION_INTERIOR,
  PC_REGION_STRAY, // A changed op reads outside its source here.
  PC_REGION_COUNT,
} pc_region;

// An element of a node, on the way back from an output.
typedef struct pc_spot {
  const pc_node *node;
  int64_t position[PC_MAX_RANK];
} pc_spot;

typedef struct pc_hop {
  pc_region region;
  unsigned sides; // Of the source that it lies beyond; for output padding, of the result.
  pc_spot next;   // Where the element comes from. The node is null if the way ends here.
} pc_hop;

void pc_step_back(const pc_node *node, const int64_t *position, pc_hop *step);
// Where the way back ends, and the last step on it that has a region.
typedef struct pc_way {
  pc_spot end;
  const pc_node *decider;
  pc_hop step;
  pc_region shown; // The region that a map is to show.
} pc_way;
pc_way pc_follow(const pc_node *node, const int64_t *position);

typedef struct pc_prediction {
  pc_scalar value;
  bool is_guess; // It rests on memory outside every tensor.
  double slack;  // How far rounding may move it.
} pc_prediction;
pc_prediction pc_predict(const pc_node *node, const int64_t *position);
// The same for any coordinate: outside, a pad goes on padding and all else is a guess.
pc_prediction pc_predict_anywhere(const pc_node *node, const int64_t *coordinate);

static inline bool pc_node_pads_with(const pc_node *node, pc_dtype dtype, uint64_t bits) {
  return node->has_padding && node->type.dtype == dtype && !node->padding.is_undefined &&
         node->padding.bits == bits;
}

static inline uint64_t pc_poison_bits(pc_dtype dtype) {
  return 0x0101010101010101 * (uint64_t)PC_POISON_BYTE >> (64 - 8 * pc_dtype_size(dtype));
}

// The sides of `view` that a coordinate lies beyond.
unsigned pc_sides_beyond(const pc_view *view, const int64_t *coordinate);

// ---- im2col_shares.c

// Makes many steps through an im2col cheap, until `shares` is cleared.
void pc_keep_im2col_shares(pc_arena *arena, pc_node *node);
// False if the definition has to be asked.
bool pc_add_im2col_shares(const pc_node *node, const int64_t *position, int64_t *coordinate);

// ---- conv_node.c

int64_t pc_conv_term_count(const pc_node *conv);
// The sides on which the window at `position` takes in padding.
unsigned pc_conv_padded_sides(const pc_node *conv, const int64_t *position);
pc_prediction pc_conv_predict(const pc_node *conv, const int64_t *position);
// Works out all of the result at once, into `held`. Guesses count as what they guess.
pc_status pc_conv_keep_result(pc_arena *arena, pc_node *conv, pc_diag *diag);

#endif
