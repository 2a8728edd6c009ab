// A plain convolution for problems, in every direction, with one fault planted in it.
#ifndef PADCHECK_TESTS_EXPLAIN_FAULTY_CONV_H
#define PADCHECK_TESTS_EXPLAIN_FAULTY_CONV_H

#include "padcheck/problem.h"

typedef enum conv_fault {
  NO_FAULT,
  STRIDE_IGNORED,
  STRIDE_ONE_MORE,
  DILATION_IGNORED,
  PADDING_IGNORED,
  FILTER_FLIPPED,
  FILTER_ROWS_AS_COLUMNS,
  FIRST_GROUP_FOR_ALL,
  OUTPUT_PADDING_LOW,
  CHANNEL_TAIL_DROPPED, // After whole tiles of 16.
  LAST_TAP_DROPPED,
  SPLIT_CHUNK_TWICE,     // The second of three, with the channel running fastest.
  POSITION_TAIL_DROPPED, // After whole tiles of 16.
  FILTER_TAIL_UNWRITTEN, // These four are about the filters after whole tiles of 16.
  FILTER_TAIL_FROM_FIRST_TILE,
  FILTER_TAIL_WITHOUT_BIAS,
  FILTER_TAIL_WITHOUT_BIAS_BUT_ONCE,
  POSITION_TAIL_UNWRITTEN, // After whole tiles of 32.
  ACCUMULATES,
  BIAS_MISSING,
  BIAS_TWICE,
  BIAS_BY_TILE, // Of 8.
  RELU_MISSING,
  RELU_FIRST,
  IMAGE_ZERO_POINT_IGNORED,
  PADS_WITH_ZERO,
  TRUNCATES,
  OPERANDS_AS_BF16,
  ODD_FILTERS_ONE_MORE, // No mutation does these two.
  NEIGHBOURS_MIXED_IN,
  CONV_FAULT_COUNT
} conv_fault;

void faulty_conv(conv_fault fault, const pc_problem_desc *desc);

#endif
