// Kernels that go element by element. With no fault planted they are right for every descriptor.
#ifndef PADCHECK_TESTS_FAULTS_KERNELS_KERNELS_H
#define PADCHECK_TESTS_FAULTS_KERNELS_KERNELS_H

#include "interp/base/checked.h"
#include "interp/tensor/view.h"
#include "tests/faults/planting/faults.h"

enum { MOST_BLOCKS = 65535, MOST_THREADS = 1024 };

pc_status plain_im2col(void *state, const pc_im2col_desc *op, pc_diag *diag);
pc_status plain_pad(void *state, const pc_pad_desc *given, pc_diag *diag);
pc_status plain_read(void *state, const pc_transfer_desc *op, pc_diag *diag);
pc_status plain_write(void *state, const pc_transfer_desc *op, pc_diag *diag);
pc_status plain_conv(void *state, const pc_conv_desc *op, pc_diag *diag);

static inline int64_t width_of(const pc_view *view) { return (int64_t)pc_dtype_size(view->dtype); }

// Neither tests its offset.
static inline uint64_t load(const pc_view *view, int64_t offset) {
  return pc_load_bits(view->data, pc_dtype_size(view->dtype), offset);
}

static inline void store(const pc_view *view, int64_t offset, uint64_t bits) {
  pc_store_bits(view->data, pc_dtype_size(view->dtype), offset, bits);
}

#endif
