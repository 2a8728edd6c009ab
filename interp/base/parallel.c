#include "interp/base/parallel.h"

#include "interp/base/checked.h"
#include "interp/base/machine.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>

// OpenMP ends the process if it cannot start a thread. Each needs a stack, up to 128 MiB while
// malloc sets up its heap, and then room for its work.
static int threads_with_room(int wanted) {
  size_t stack = 0;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &stack);
  pthread_attr_destroy(&attributes);
  while (wanted > 1 && !pc_has_address_room((size_t)wanted * (stack + ((size_t)160 << 20))))
    wanted /= 2;
  return wanted;
}
#endif

void pc_share_among_threads(int64_t count, int64_t cost, pc_range_body *body, const void *context) {
#ifdef _OPENMP
  int64_t wanted = pc_min(count, cost / PC_COST_WORTH_A_THREAD);
  int threads = wanted < 2 || omp_in_parallel()
                    ? 1
                    : threads_with_room((int)pc_min(wanted, omp_get_max_threads()));
  if (threads > 1) {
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
