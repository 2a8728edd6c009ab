// Running an op on copies of its views, which lie in one block between guard bytes. Each copy has
// its view's strides, and starts as far off the 16-byte grid.
#ifndef PADCHECK_FUZZ_RUNNER_STAGING_H
#define PADCHECK_FUZZ_RUNNER_STAGING_H

#include "gpu/runtime/device_memory.h"
#include "interp/exec/descriptor.h"
#include "interp/tensor/tensor.h"

enum { PC_VECTOR_BYTES = 16 };

static inline int pc_hostile_byte(uint64_t turn) { return turn % 2 ? PC_HUGE_BYTE : PC_NAN_BYTE; }

static inline size_t pc_span_bytes(const pc_view *view) {
  return (size_t)pc_view_span(view) * pc_dtype_size(view->dtype);
}

// pc_descriptor_views(), with the names that a problem has for its tensors.
pc_view_list pc_named_views(pc_descriptor *op);

// PC_WRONG for an access at this byte from the view's first. `what` is such as "a stray write".
pc_status pc_fail_as_stray(pc_diag *diag, const char *what, int64_t offset, const char *name,
                           const pc_view *view);

// Where the copies lie in a block that is aligned to 16 bytes.
typedef struct pc_staging {
  size_t bytes, guard_bytes, offsets[PC_MAX_DESCRIPTOR_VIEWS];
} pc_staging;

// The guards are wider than the `overread` that the backend declares.
pc_staging pc_plan_staging(pc_descriptor *op, size_t overread);
void pc_fill_block(const pc_staging *staging, pc_descriptor *op, char *block);
// `block` may be in device memory.
pc_descriptor pc_op_in_block(const pc_staging *staging, const pc_descriptor *op, char *block);
// Takes the results out. If anything else has changed, that is PC_WRONG.
pc_status pc_collect_block(const pc_staging *staging, pc_descriptor *op, const char *block,
                           pc_diag *diag);

// pc_relay_like(), for a relay that gives `inner` the memory that it asks for.
pc_backend pc_staging_relay(pc_relay *relay, const pc_backend *inner);

typedef struct pc_stager {
  pc_backend table;
  pc_relay relay;
  const pc_backend *inner;
  gpu_memory device; // Opened at the first op.
} pc_stager;

// A backend that takes any views in host memory. That is `inner` itself, which may be null, unless
// it wants device memory or over-reads. The result lives as long as `stager` stays where it is.
const pc_backend *pc_stage_views(pc_stager *stager, const pc_backend *inner);
// The same for a caller whose views have room for an over-read.
static inline const pc_backend *pc_stage_on_device(pc_stager *stager, const pc_backend *inner) {
  return inner->memory == PC_HOST_MEMORY ? inner : pc_stage_views(stager, inner);
}

#endif
