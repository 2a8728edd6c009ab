// The simulator's record of which bytes a launch may touch. It is made from the op's descriptor and
// never from the plan's addressing, so that it can catch a wrong plan.
#ifndef PADCHECK_GPU_RUNTIME_SIM_TENSOR_H
#define PADCHECK_GPU_RUNTIME_SIM_TENSOR_H

#include "gpu/kernels/sim_thread.h"
#include "interp/base/diag.h"

// Room for the states of one tensor's bytes, kept from op to op. Starts zeroed.
typedef struct sim_shadow {
  uint8_t *bytes;
  uint64_t capacity, counted; // The second is against the memory limit.
} sim_shadow;

// `view` may be null for a tensor that the op does not have. With `partial_write`, only the
// elements of its active lanes are open.
pc_status sim_bind_tensor(sim_tensor *tensor, sim_shadow *shadow, const pc_view *view,
                          bool is_target, const pc_transfer_desc *partial_write, pc_diag *diag);

pc_status sim_check_all_written(const sim_tensor *target, pc_diag *diag);

void sim_free_shadow(sim_shadow *shadow);

// The index of the target's element that holds a byte.
pc_list_text sim_element_at(const pc_view *view, uint64_t offset);

#endif
