// Loops over an im2col's result in runs: stretches of one result dim that come from consecutive
// elements of one input dim. A position is live if it is not output padding.
#ifndef PADCHECK_GPU_LOWER_IM2COL_WALK_H
#define PADCHECK_GPU_LOWER_IM2COL_WALK_H

#include "gpu/lower/im2col_op.h"

#define PC_NO_DIM (-1)

// A delinearized index, for one entry of output_sizes. One step of it moves `step` elements along
// an input dim.
typedef struct pc_walk_index {
  int input_dim;
  int64_t step;
} pc_walk_index;

typedef struct pc_walk_dim {
  pc_index_expr extent, live_begin, live_end;
  int first_index, index_count;
} pc_walk_dim;

typedef struct pc_walk {
  pc_im2col im2col;
  int rank;
  pc_walk_dim dims[PC_MAX_RANK];
  pc_walk_index indices[PC_MAX_INDICES];
  pc_index_expr basis[PC_MAX_INDICES];
  // With no live position nothing bounds the offsets and sizes, so no index may be computed.
  pc_emitted_condition has_live_position;
} pc_walk;

pc_walk pc_plan_walk(pc_rewriter *rewriter, const pc_op *op);

typedef enum pc_run_use {
  PC_RUNS_FOR_SLICES,  // Along any input dim, over the live positions.
  PC_RUNS_FOR_VECTORS, // Contiguous in the input and of one short width, over all positions.
} pc_run_use;

typedef struct pc_vector_run {
  int result_dim, input_dim; // PC_NO_DIM if the run is a single element.
  int64_t width;             // For slices, 0 if the run is the whole of its dim.
  // Where lane 0 lies. Only the lanes from `first` to before `end` need lie inside.
  pc_index_expr position[PC_MAX_RANK], coordinate[PC_MAX_RANK];
  // Those lanes come from the input if the condition holds. All others are padding.
  pc_index_expr first, end;
  pc_emitted_condition reads_input;
} pc_vector_run;

// Opens the loops, which carry `*result`, and describes the run of one turn.
pc_vector_run pc_open_runs(pc_rewriter *rewriter, const pc_walk *walk, pc_run_use use,
                           pc_value **result);

#endif
