#include "interp/fast/instruction_set.h"

#include "padcheck/padcheck.h"

#include <stdatomic.h>

extern const pc_kernels pc_kernels_portable, pc_kernels_avx2, pc_kernels_avx512;

static const pc_kernels *_Atomic in_use;

// The features are those that interp/CMakeLists.txt lets each set use.
const pc_kernels *pc_runnable_kernels(int place) {
#ifdef __x86_64__
  __builtin_cpu_init();
  // Every processor with these has F16C, which clang 14 cannot ask about.
  bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi2");
  bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512vnni");
  if (has_avx512 && place-- == 0)
    return &pc_kernels_avx512;
  if (has_avx2 && place-- == 0)
    return &pc_kernels_avx2;
#endif
  return place == 0 ? &pc_kernels_portable : NULL;
}

const pc_kernels *pc_kernels_in_use(void) {
  const pc_kernels *kernels = atomic_load_explicit(&in_use, memory_order_relaxed);
  if (!kernels) {
    kernels = pc_runnable_kernels(0);
    pc_use_kernels(kernels);
  }
  return kernels;
}

void pc_use_kernels(const pc_kernels *kernels) { atomic_store(&in_use, kernels); }

const char *pc_instruction_set(void) { return pc_kernels_in_use()->name; }
