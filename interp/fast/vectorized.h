// For loops that the compiler is to vectorize.
#ifndef PADCHECK_INTERP_FAST_VECTORIZED_H
#define PADCHECK_INTERP_FAST_VECTORIZED_H

#include "interp/fast/kernels/kernels.h"

// For static functions only: clang 14 cannot link to the clones of any other. The choice among
// them is made before ThreadSanitizer is ready.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_ISA __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_ISA
#endif

#endif
