// Traits of one op on a backend. A backend names those that it lacks, and a campaign reports those
// that it reached. docs/plugins.md shows their use.
#ifndef PADCHECK_TRAITS_H
#define PADCHECK_TRAITS_H

#include "padcheck/types.h"

#define PC_BIT(index) ((uint64_t)1 << (index))

// TRAIT(id, ops, description). The ops are Im2col, Pad, transfer Read and Write, and Conv. A row is
// the innermost dim of the op's input, or of a transfer's memory. New traits go at the end.
// clang-format off
#define PC_TRAITS(TRAIT)                                                                           \
  TRAIT(STRIDED_VIEWS,       "IPRWC", "a view that is not dense")                                  \
  TRAIT(UNALIGNED_VIEWS,     "IPRWC", "a view that starts off the 16-byte grid")                   \
  TRAIT(EMPTY_SHAPES,        "IPRWC", "an extent of 0")                                            \
  TRAIT(WHOLE_ROWS,          "IPRWC", "rows of whole 16-byte vectors")                             \
  TRAIT(RAGGED_ROWS,         "IPRWC", "rows that end inside a 16-byte vector")                     \
  TRAIT(SPLIT_WORDS,         "IPRWC", "rows that end inside a 4-byte word")                        \
  TRAIT(LONG_DIMS,           "IPRWC", "an extent of 65535 or more")                                \
  TRAIT(HUGE_INDICES,        "IPRW",  "an attribute or index of 2^31 or more")                     \
  TRAIT(NEGATIVE_AMOUNTS,    "IPRW",  "a negative pad or start, or a step of 0")                   \
  TRAIT(HIGH_RANKS,          "IPRW",  "a rank above 5")                                            \
  TRAIT(RANK_ZERO,           "PRW",   "rank 0")                                                    \
  TRAIT(NONZERO_PADDING,     "IPRC",  "a pad value other than 0")                                  \
  TRAIT(LOW_PADDING,         "IPC",   "low input padding")                                         \
  TRAIT(HIGH_PADDING,        "IPC",   "high input padding")                                        \
  TRAIT(UNEVEN_PADDING,      "IPC",   "low and high padding that differ")                          \
  TRAIT(WIDE_PADDING,        "IPC",   "padding wider than the input")                              \
  TRAIT(CHANNEL_PADDING,     "I",     "padding of a batch or channel dim")                         \
  TRAIT(LOW_OUTPUT_PADDING,  "I",     "low output padding")                                        \
  TRAIT(HIGH_OUTPUT_PADDING, "I",     "high output padding")                                       \
  TRAIT(VOID_TILES,          "I",     "a tile that is all output padding")                         \
  TRAIT(TILES,               "I",     "a tile of the whole result")                                \
  TRAIT(STRIDES,             "IC",    "a stride above 1")                                          \
  TRAIT(DILATIONS,           "IC",    "a dilation above 1")                                        \
  TRAIT(STRIDE_REMAINDERS,   "IC",    "less than a stride of input left over")                     \
  TRAIT(UNUSED_INPUT,        "IC",    "a stride or more of input left over")                       \
  TRAIT(FULL_WINDOWS,        "IC",    "a window that fits only once")                              \
  TRAIT(OBLONG_WINDOWS,      "IC",    "a window whose sides differ")                               \
  TRAIT(MANY_TAPS,           "IC",    "a window of over 1024 taps")                                \
  TRAIT(SPATIAL_1D,          "IC",    "1 spatial dim")                                             \
  TRAIT(SPATIAL_2D,          "IC",    "2 spatial dims")                                            \
  TRAIT(SPATIAL_3D,          "IC",    "3 spatial dims")                                            \
  TRAIT(SPATIAL_OTHER,       "IC",    "no spatial dim, or over 3")                                 \
  TRAIT(CHANNELS_LAST,       "IC",    "channels last")                                             \
  TRAIT(CHANNELS_FIRST,      "IC",    "channels first")                                            \
  TRAIT(OTHER_LAYOUTS,       "IC",    "another layout")                                            \
  TRAIT(NO_BATCH_DIM,        "I",     "no batch dim")                                              \
  TRAIT(BATCHES,             "IC",    "a batch above 1")                                           \
  TRAIT(SEVERAL_K_DIMS,      "I",     "several k_pos dims")                                        \
  TRAIT(UNSORTED_DIMS,       "I",     "a position list out of order")                              \
  TRAIT(PERMUTED_K,          "IC",    "K or the filter in another order than the image")           \
  TRAIT(CYCLED_K,            "I",     "an input_k_perm that is not its own inverse")               \
  TRAIT(PERMUTED_OUTPUT,     "I",     "an output_perm")                                            \
  TRAIT(CYCLED_OUTPUT,       "I",     "an output_perm that is not its own inverse")                \
  TRAIT(EXPANDED_DIMS,       "I",     "M or K in several result dims")                             \
  TRAIT(GROUPS,              "C",     "several groups")                                            \
  TRAIT(MASKS,               "RW",    "a mask")                                                    \
  TRAIT(EMPTY_MASKS,         "RW",    "a mask with no lane set")                                   \
  TRAIT(SCATTERED_MASKS,     "RW",    "a mask that is no prefix")                                  \
  TRAIT(PERMUTING_MAPS,      "RW",    "a map other than the minor identity")                       \
  TRAIT(TRANSPOSED_MASKS,    "RW",    "a mask under a transposing map")                            \
  TRAIT(BROADCASTS,          "R",     "a broadcast dim")                                           \
  TRAIT(LOWER_RANK_VECTORS,  "RW",    "a memory dim that the vector does not walk")                \
  TRAIT(OFFSET_STARTS,       "RW",    "a start above 0")                                           \
  TRAIT(FLUSH_ENDS,          "RW",    "a vector that starts inside and ends at the end")           \
  TRAIT(OVERRUNS,            "RW",    "lanes past the end")                                        \
  TRAIT(MASKED_OVERRUNS,     "RW",    "masked-off lanes past the end of an in_bounds dim")         \
  TRAIT(STARTS_PAST_END,     "RW",    "a start at or past the end")
// clang-format on

typedef enum pc_trait {
#define PC_TRAIT_ID(id, ops, description) PC_##id,
  PC_TRAITS(PC_TRAIT_ID)
#undef PC_TRAIT_ID
      PC_TRAIT_COUNT
} pc_trait;

// What a backend handles. Zeroed, it handles everything.
typedef struct pc_support {
  uint64_t dtypes; // PC_BIT(PC_F16) | ...: the element types of its input; 0 for all.
  uint64_t lacks;  // PC_BIT(PC_DILATIONS) | ...: it never gets an op with one of these.
} pc_support;

// Sets for `lacks`. A kernel that takes only dense, aligned, non-empty tensors and small,
// non-negative attributes:
#define PC_UNUSUAL_OPERANDS                                                                        \
  (PC_BIT(PC_STRIDED_VIEWS) | PC_BIT(PC_UNALIGNED_VIEWS) | PC_BIT(PC_EMPTY_SHAPES) |               \
   PC_BIT(PC_HUGE_INDICES) | PC_BIT(PC_NEGATIVE_AMOUNTS) | PC_BIT(PC_RANK_ZERO))
// One that takes only a whole NHWC image, padded in H and W, to [N, OH * OW, KH * KW * C]; or for a
// convolution, with an FHWC filter:
#define PC_BEYOND_NHWC                                                                             \
  (PC_BIT(PC_SPATIAL_1D) | PC_BIT(PC_SPATIAL_3D) | PC_BIT(PC_SPATIAL_OTHER) |                      \
   PC_BIT(PC_CHANNELS_FIRST) | PC_BIT(PC_OTHER_LAYOUTS) | PC_BIT(PC_NO_BATCH_DIM) |                \
   PC_BIT(PC_PERMUTED_K) | PC_BIT(PC_PERMUTED_OUTPUT) | PC_BIT(PC_EXPANDED_DIMS) |                 \
   PC_BIT(PC_TILES) | PC_BIT(PC_CHANNEL_PADDING) | PC_BIT(PC_LOW_OUTPUT_PADDING) |                 \
   PC_BIT(PC_HIGH_OUTPUT_PADDING) | PC_BIT(PC_GROUPS) | PC_BIT(PC_HIGH_RANKS))

#endif
