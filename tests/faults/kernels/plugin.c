#include "tests/faults/kernels/kernels.h"

const pc_backend plain_kernels = {PC_BACKEND_VERSION,
                                  "plain kernels",
                                  "the CPU",
                                  .im2col = plain_im2col,
                                  .pad = plain_pad,
                                  .transfer_read = plain_read,
                                  .transfer_write = plain_write,
                                  .conv = plain_conv};

const pc_backend *pc_plugin(pc_diag *diag) {
  (void)diag;
  return &plain_kernels;
}
