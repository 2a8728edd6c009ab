// The limits that pc_set_limits() sets, and the count of memory that is held against one of them.
#ifndef PADCHECK_INTERP_BASE_LIMITS_H
#define PADCHECK_INTERP_BASE_LIMITS_H

#include "interp/base/diag.h"

#include <stdatomic.h>

// LIMIT(id, field of pc_limits, name on the command line, default, ceiling). The ceiling of nesting
// is what a stack of 8 MiB holds. A default of 0 is looked up when it is first needed.
#define PC_LIMITS(LIMIT)                                                                           \
  LIMIT(RANK, rank, "rank", PC_MAX_RANK, PC_MAX_RANK)                                              \
  LIMIT(NESTING, nesting, "nesting", 200, 500)                                                     \
  LIMIT(TENSOR, tensor_bytes, "tensor", PC_DEFAULT_TENSOR_BYTES, (int64_t)1 << 50)                 \
  LIMIT(MEMORY, memory_bytes, "memory", 0, (int64_t)1 << 60)                                       \
  LIMIT(STEPS, steps, "steps", 100000000000, (int64_t)1 << 60)

#define PC_DEFAULT_TENSOR_BYTES ((int64_t)1 << 36)

typedef enum pc_limit_kind {
#define LIMIT(id, ...) PC_LIMIT_##id,
  PC_LIMITS(LIMIT)
#undef LIMIT
      PC_LIMIT_KIND_COUNT
} pc_limit_kind;

extern _Atomic int64_t pc_limit_values[PC_LIMIT_KIND_COUNT];

// Not for memory, whose default may not be known yet.
static inline int64_t pc_limit(pc_limit_kind kind) {
  return atomic_load_explicit(&pc_limit_values[kind], memory_order_relaxed);
}

// "64 GiB", "1.5e+11", "200"
typedef struct pc_amount_text {
  char text[32];
} pc_amount_text;
pc_amount_text pc_format_amount(pc_limit_kind kind, double amount);

// "WHAT, past the limit of 64 GiB; raise it with ..."
void pc_describe_excess(pc_diag *diag, pc_limit_kind kind, const char *format, ...) PC_PRINTF(3);
#define PC_PAST_LIMIT(diag, kind, ...) (pc_describe_excess(diag, kind, __VA_ARGS__), PC_LIMIT)

// Smaller blocks are left out of the count, so that small cases share nothing between threads.
enum { PC_BYTES_WORTH_COUNTING = 64 << 10 };

// Counts memory that is about to be written, or refuses it. What was counted is given back later.
pc_status pc_count_memory(size_t bytes, pc_diag *diag);
void pc_uncount_memory(size_t bytes);

#endif
