// The fast form of im2col and pad: a dense result described as runs of source elements or padding.
#ifndef PADCHECK_OPS_GATHER_H
#define PADCHECK_OPS_GATHER_H

#include "interp/tensor/tensor.h"

// One place of a result dim's index, which is split row-major. It moves along one source dim.
typedef struct pc_digit {
  int64_t size, step;
  int source_dim;
} pc_digit;

typedef struct pc_gather_dim {
  int64_t begin, end; // Positions outside this range are output padding.
  int64_t offset;     // Added to a position to give the index.
  int first_digit, digit_count;
} pc_gather_dim;

// Every index lies within its digits, and every coordinate within PC_INDEX_LIMIT of the source.
typedef struct pc_gather {
  int rank;
  int64_t shape[PC_MAX_RANK];
  pc_gather_dim dims[PC_MAX_RANK];
  pc_digit digits[2 * PC_MAX_RANK];
  pc_view source;              // Its data is not used.
  int64_t origin[PC_MAX_RANK]; // The source coordinate when every digit is 0.
} pc_gather;

// `length` result elements from `at`. They are padding, or source elements from `from` by `step`.
typedef struct pc_span_run {
  int64_t at, length, from, step;
  bool is_padding;
} pc_span_run;

// `row_count` rows of the result that have the same runs. A run's `at` and `from` are relative to
// `target` and `source`, which advance by their steps from row to row.
typedef struct pc_rows {
  const pc_span_run *runs;
  int run_count;
  int64_t row_count, target, target_step, source, source_step;
} pc_rows;

// May be called on several threads at once.
typedef void pc_run_consumer(void *context, const pc_rows *rows);

// Covers each result element exactly once.
void pc_gather_runs(const pc_gather *gather, pc_run_consumer *consume, void *context);

// Write the dense `target`, which has storage, from `source`, which has the gather's strides.
void pc_gather_data(const pc_gather *gather, const pc_tensor *target, const pc_tensor *source,
                    uint64_t padding);
// For a target that is so far taken as defined.
pc_status pc_gather_undefined(const pc_gather *gather, const pc_tensor *target,
                              const pc_tensor *source, bool padding_is_undefined, pc_diag *diag);

#endif
