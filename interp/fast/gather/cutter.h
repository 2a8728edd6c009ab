// The state of cutting a gather into loop nests, and each of those into boxes or tiles.
#ifndef PADCHECK_INTERP_FAST_GATHER_CUTTER_H
#define PADCHECK_INTERP_FAST_GATHER_CUTTER_H

#include "interp/fast/gather/nest.h"

// How a nest moves along one source dim: from `start`, by up to two of its loops.
typedef struct pc_source_walk {
  int64_t start, steps[2];
  int loop_count, loops[2];
} pc_source_walk;

typedef struct pc_cutter {
  const pc_gather *gather;
  const pc_view *source;
  const pc_kernels *kernels;
  pc_gather_operands *operands;
  int64_t result_strides[PC_MAX_RANK];
  pc_range index_values[PC_MAX_DELINEARIZED];

  // The nest in hand, in which each delinearized index takes its `index_values`.
  pc_source_walk reaches[PC_MAX_RANK];
  int loop_indices[PC_MAX_DELINEARIZED]; // The delinearized index of each loop.
  pc_box box;
  pc_nest nest;
} pc_cutter;

// The turns of a loop at which `start + turn * step` lies in [0, extent). If none, begin == end.
static inline pc_range pc_turns_inside(int64_t start, int64_t step, int64_t count, int64_t extent) {
  int64_t last = start + (count - 1) * step;
  if (last < 0 || start >= extent)
    return (pc_range){0, 0};
  if (step == 1)
    return (pc_range){pc_max(-start, 0), pc_min(extent - start, count)};
  return (pc_range){start < 0 ? pc_ceil_div(-start, step) : 0,
                    last < extent ? count : pc_ceil_div(extent - start, step)};
}

// Moves the nest that `index_values` gives, in the best way.
void pc_move_nest(pc_cutter *cut);
// Sets the nest in hand from `index_values`.
void pc_set_up_nest(pc_cutter *cut);
// Hands the nest in hand to its consumer, as runs.
void pc_cut_into_runs(pc_cutter *cut);
// Moves the nest in hand with shuffles (tiles.c). False, with nothing moved, if runs are quicker.
bool pc_try_tiles(pc_cutter *cut);

// Makes the table for a tile, from the source offset of each of its elements, which is -1 for
// padding (shuffles.c). False if that takes more than `most_windows`, or there is no memory. With
// true the caller frees `picks`.
bool pc_make_shuffles(const pc_kernels *kernels, const int32_t *offsets, int count, int size,
                      int most_windows, pc_shuffles *shuffles);

#endif
