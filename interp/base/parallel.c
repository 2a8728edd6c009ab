#include "interp/base/parallel.h"

#include "interp/base/checked.h"

#ifdef _OPENMP
#include <omp.h>
#endif

void pc_share_among_threads(int64_t count, int64_t cost, pc_range_body *body, const void *context) {
#ifdef _OPENMP
  int64_t wanted = pc_min(count, cost / PC_COST_WORTH_A_THREAD);
  if (wanted > 1 && !omp_in_parallel() && omp_get_max_threads() > 1) {
    int threads = (int)pc_min(wanted, omp_get_max_threads());
    int64_t share = pc_ceil_div(count, threads);
#pragma omp parallel for num_threads(threads)
    for (int64_t begin = 0; begin < count; begin += share)
      body(context, begin, pc_min(begin + share, count));
    return;
  }
#endif
  (void)cost;
  body(context, 0, count);
}

void pc_parallel_opt_out(void) {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
}
