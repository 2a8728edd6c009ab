// Plain kernels with one fault planted in them.
#ifndef PADCHECK_TESTS_EXPLAIN_PLANTED_H
#define PADCHECK_TESTS_EXPLAIN_PLANTED_H

#include "fuzz/families/generate.h"

enum { IM2COL = 1, PAD = 2, READ = 4, WRITE = 8, CONV = 16, GATHERS = IM2COL | PAD | READ };

// FAULT(name, kernels, cause): the id of the one cause that a report may name; "" if it has none.
#define PLANTED_FAULTS(FAULT)                                                                      \
  FAULT(DILATION_IGNORED, IM2COL | CONV, "dilation_ignored")                                       \
  FAULT(STRIDE_IGNORED, IM2COL | CONV, "stride_ignored")                                           \
  FAULT(STRIDES_SWAPPED, IM2COL, "strides_swapped")                                                \
  FAULT(SIDES_SWAPPED, IM2COL | PAD, "low_and_high_swapped")                                       \
  FAULT(LOW_IGNORED, IM2COL | PAD | CONV, "low_padding_ignored")                                   \
  FAULT(K_PERM_INVERTED, IM2COL, "input_k_perm_inverted")                                          \
  FAULT(OUTPUT_PERM_INVERTED, IM2COL, "output_perm_inverted")                                      \
  FAULT(OFFSET_IGNORED, IM2COL, "offset_ignored")                                                  \
  FAULT(PADS_WITH_ZERO, GATHERS | CONV, "pad_value_zero")                                          \
  FAULT(CLAMPS, GATHERS, "clamped_to_edge")                                                        \
  FAULT(LAST_DIM_UNCHECKED, GATHERS, "bounds_unchecked")                                           \
  FAULT(MASK_IGNORED, READ | WRITE, "mask_ignored")                                                \
  FAULT(MASK_IN_VECTOR_ORDER, READ | WRITE, "mask_transposed")                                     \
  FAULT(INDEX_ONE_ON, READ | WRITE, "index_off_by_one")                                            \
  FAULT(FILTER_FLIPPED, CONV, "filter_flipped")                                                    \
  FAULT(OUTS_OVERWRITTEN, CONV, "outs_overwritten")                                                \
  FAULT(CHANNEL_TAIL_DROPPED, CONV, "sum_cut_short")                                               \
  FAULT(PADDING_UNWRITTEN, GATHERS, "")                                                            \
  FAULT(TAIL_UNWRITTEN, GATHERS | WRITE | CONV, "")                                                \
  FAULT(EVERY_4TH_ZERO, GATHERS | WRITE | CONV, "")                                                \
  FAULT(PAIRS_SWAPPED, GATHERS | WRITE, "")                                                        \
  FAULT(TAIL_READS_NEIGHBOUR, GATHERS, "")                                                         \
  FAULT(LAST_ELEMENT_FLIPPED, GATHERS | WRITE | CONV, "")

typedef enum fault {
#define FAULT(name, kernels, cause) name,
  PLANTED_FAULTS(FAULT)
#undef FAULT
      FAULT_COUNT
} fault;

typedef struct plant {
  fault fault;
  int kernel; // The others are left to the interpreter.
} plant;

pc_backend planted_backend(plant *state);

#endif
