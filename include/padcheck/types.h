// Plain data shared by the C API and the backend interface.
#ifndef PADCHECK_TYPES_H
#define PADCHECK_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What stands between these two is exported, with C linkage.
#ifdef __cplusplus
#define PC_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define PC_END_API                                                                                 \
  }                                                                                                \
  _Pragma("GCC visibility pop")
#else
#define PC_BEGIN_API _Pragma("GCC visibility push(default)")
#define PC_END_API _Pragma("GCC visibility pop")
#endif

#define PC_MAX_RANK 12

typedef enum pc_status {
  PC_OK,
  PC_WRONG,       // The code under test is at fault: a stray access, a failed launch.
  PC_INVALID,     // Bad usage, or malformed input.
  PC_UNSUPPORTED, // Well-formed, but not something that padcheck or this backend does.
  PC_LIMIT,       // Past a stated limit, or out of memory.
  PC_SYSTEM,      // A file, library or device could not be used.
  PC_UNDEFINED,   // The program has undefined behaviour on these inputs.
  PC_CRASHED,     // The code under test, in a process of its own, died.
  PC_HUNG,        // The same did not answer in time.
} pc_status;

// Owned by the caller. Filled whenever a function returns anything but PC_OK.
typedef struct pc_diag {
  int line, column;   // 1-based place in the program text, or 0.
  char message[1024]; // Ready to print; has the source line and a caret when there is a place.
} pc_diag;

// An i1 takes one byte that holds 0 or 1, and an index takes eight.
typedef enum pc_dtype {
  PC_I1,
  PC_I8,
  PC_I16,
  PC_I32,
  PC_I64,
  PC_INDEX,
  PC_F16,
  PC_BF16,
  PC_F32,
  PC_F64,
  PC_F8E5M2,
  PC_F8E4M3,
  PC_F8E4M3FN,
  PC_F8E5M2FNUZ,
  PC_F8E4M3FNUZ,
  PC_F8E4M3B11FNUZ,
  PC_F8E3M4,
  PC_F8E8M0FNU,
  PC_DTYPE_COUNT,
} pc_dtype;

static inline size_t pc_dtype_size(pc_dtype dtype) {
  switch (dtype) {
  case PC_I16:
  case PC_F16:
  case PC_BF16:
    return 2;
  case PC_I32:
  case PC_F32:
    return 4;
  case PC_I64:
  case PC_INDEX:
  case PC_F64:
    return 8;
  default:
    return 1;
  }
}

// What a kernel may do beyond what the program says, as `--math` declares it. These are bits, and
// docs/rounding.md gives the error that each allows.
typedef enum pc_math {
  PC_MATH_TF32 = 1 << 0,      // It rounds the f32 factors of a contraction to 11 bits.
  PC_MATH_PARTIAL16 = 1 << 1, // It rounds partial sums to the factors' 16-bit type.
  PC_MATH_FLUSH = 1 << 2,     // It takes subnormal inputs as 0.
  PC_MATH_WINOGRAD = 1 << 3,  // It convolves through a Winograd or Fourier transform.
  PC_MATH_FMA = 1 << 4,       // Every op has fastmath<contract>.
  PC_MATH_REASSOC = 1 << 5,   // Every op has fastmath<reassoc>.
} pc_math;

// A window on host memory that owns nothing. `data` points at element [0, ..., 0] and is aligned
// to the element size only. Rank and extents may be 0.
typedef struct pc_view {
  void *data;
  pc_dtype dtype;
  int rank;
  int64_t shape[PC_MAX_RANK];
  int64_t strides[PC_MAX_RANK]; // In elements, never negative.
} pc_view;

#endif
