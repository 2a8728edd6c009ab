// Merging some of a tensor's dims into one, and the linalg.generic ops that this and a contraction
// need.
#ifndef PADCHECK_GPU_LOWER_EMIT_RESHAPE_H
#define PADCHECK_GPU_LOWER_EMIT_RESHAPE_H

#include "gpu/lower/emit/tensors.h"

typedef struct pc_dim_list {
  int count, items[PC_MAX_RANK];
} pc_dim_list;

// The merged dims are moved together, in the order given, to where the first of them lay.
typedef struct pc_merge {
  pc_dim_list order;        // Dim i after that move is dim order[i] before it.
  int first, count;         // Where the merged dims then lie.
  int new_dim[PC_MAX_RANK]; // For each dim of the original.
} pc_merge;

// Of at least one dim.
pc_merge pc_plan_merge(int rank, const pc_dim_list *merged);
pc_value *pc_emit_merge(pc_rewriter *rewriter, pc_value *tensor, const pc_merge *merge);
// The reverse, into the shape of `original`.
pc_value *pc_emit_unmerge(pc_rewriter *rewriter, pc_value *tensor, const pc_merge *merge,
                          pc_value *original);

// The last operand is the output, whose loops come first and are the parallel ones. `loops` gives
// the loop of each dim of each operand. `*body` gets the region, which has only its arguments.
pc_value *pc_emit_generic(pc_rewriter *rewriter, pc_value *const *operands,
                          const pc_dim_list *loops, int operand_count, int loop_count,
                          pc_builder *body);

#endif
