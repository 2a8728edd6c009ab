// A loop nest over part of a gather's result, and boxes of it that are all source or all padding.
#ifndef PADCHECK_INTERP_FAST_GATHER_NEST_H
#define PADCHECK_INTERP_FAST_GATHER_NEST_H

#include "interp/fast/gather.h"
#include "interp/fast/kernels/kernels.h"

enum { PC_MAX_WAITING_BOXES = 64 };

typedef struct pc_range {
  int64_t begin, end;
} pc_range;

typedef struct pc_box {
  bool is_padding;
  pc_range ranges[PC_MAX_DELINEARIZED]; // One for each loop; none is empty.
} pc_box;

// May be called on several threads at once.
typedef void pc_run_consumer(void *context, const pc_runs *runs);

typedef struct pc_nest {
  pc_run_consumer *consume;
  void *context;
  int64_t element_size;

  // Outermost first. Source offsets and steps wrap, and come out right inside the source.
  int rank;
  pc_loop loops[PC_MAX_DELINEARIZED];
  int64_t target, source;

  // Set by pc_nest_start(). A block is `tile` turns of loop `tiled_loop`, which is -1 in a nest
  // that is one block.
  int tiled_loop;
  int64_t tile, block_bytes;
  int box_count;
  pc_box boxes[PC_MAX_WAITING_BOXES];
} pc_nest;

static inline int64_t pc_wrapping_step(int64_t start, int64_t count, int64_t step) {
  return (int64_t)((uint64_t)start + (uint64_t)count * (uint64_t)step);
}

// For a nest whose loops are set. `whole` gets all of it.
void pc_nest_start(pc_nest *nest, pc_box *whole);
// The box's runs reach the consumer by the end of the next pc_nest_flush().
void pc_nest_add(pc_nest *nest, const pc_box *box);
void pc_nest_flush(pc_nest *nest);

#endif
