// Going through all elements of an output a block at a time. Most blocks of an im2col or a pad are
// plain copies, and for those no element has to be traced.
#ifndef PADCHECK_CHECK_EXPLAIN_BLOCKS_H
#define PADCHECK_CHECK_EXPLAIN_BLOCKS_H

#include "check/explain/analysis.h"

// Elements that follow each other.
typedef struct pc_element_block {
  pc_cursor first;
  int64_t count;
  // If each is data all the way to a defined tensor: element i is `data`[`start` + `offsets`[i]].
  const void *data;
  int64_t start;
  const int64_t *offsets;
} pc_element_block;

// Visits blocks on several threads, under the graph as it is now, until a visit gives false. True
// if none did. The output has a root.
bool pc_visit_blocks(pc_analysis *analysis, const pc_output *output,
                     bool (*visit)(void *context, const pc_element_block *block), void *context);

#define PC_FOR_EACH_IN_BLOCK(at, block, output)                                                    \
  for (pc_cursor at = (block)->first; (at).index < (block)->first.index + (block)->count;          \
       (at).index++, pc_next_position((at).position, (output)->expected->view.shape,               \
                                      (output)->expected->view.rank))

#endif
