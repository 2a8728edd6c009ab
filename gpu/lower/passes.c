#include "gpu/lower/passes.h"

const char *pc_pass_name(pc_pass pass) {
  static const char *const names[] = {"fold-pads",         "tile",          "decompose-im2col",
                                      "vectorize-im2col",  "vectorize-pad", "pad-borders",
                                      "pad-to-intrinsics", "conv-to-im2col"};
  return names[pass];
}

pc_status pc_apply_pass(pc_function *function, const char *spec, pc_remark_sink *remark,
                        void *context, int *applied, pc_diag *diag) {
  (void)function, (void)remark, (void)context;
  *applied = 0;
  return PC_FAIL(diag, PC_UNSUPPORTED, "the pass '%s' is not implemented", spec);
}
