// Points that reached goals in earlier searches with the same reference.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_POOL_H
#define PADCHECK_CHECK_INPUTS_SEARCH_POOL_H

// Starts zeroed.
typedef struct pc_point_pool {
  int count;
  struct pc_pooled_value *values;
} pc_point_pool;

void pc_point_pool_release(pc_point_pool *pool);

#endif
