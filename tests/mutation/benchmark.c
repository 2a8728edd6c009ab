// The quick form of scripts/mutation-bench: a few outputs of real passes, and their mutants.
#include "tests/peers/peers.h"

SCRATCH_SUITE(benchmark);

#define PYTHON                                                                                     \
  "OMP_NUM_THREADS=1 PYTHONPATH='" SOURCE_FOLDER "/bench/cpu' python3 -B '" SOURCE_FOLDER          \
  "/bench/mutation'"

static void make_cases(const char *names) {
  need_tool("mlir-opt-22");
  need_tool("iree-opt");
  shell(0, text_of(PYTHON "/make.py cases --half=tuning --library='" SHARED_LIBRARY "' --only='%s'",
                   names));
}

Test(benchmark, diff_catches_every_mutant_and_passes_every_output) {
  make_cases("pad_image-dynamic-tile|pad_amounts-static|im2col_nhwc-static-tile-canonicalize$|"
             "conv_nhwc-dynamic-tile|depthwise_memref-dynamic-forall|matmul-dynamic-tile-pad|"
             "matvec_strided-dynamic-tile-metadata|row_sum-static-split|argmax-static|"
             "bias_relu-dynamic-tile-peel|embedding-dynamic-bufferize|masked_read-dynamic-toscf");
  const char *report = shell(0, PYTHON "/score.py \"$(command -v padcheck)\" cases").out;
  CHECK_CONTAINS(report, " 12  unbroken outputs: passed");
  CHECK_CONTAINS(report, "(100.00%)");
}

Test(benchmark, a_diff_that_passes_everything_fails_it) {
  make_cases("dot-static-split");
  write_file("lenient", "#!/bin/sh\necho '{\"verdict\": \"pass\"}'\n");
  const char *report = shell(1, "chmod +x lenient && " PYTHON "/score.py ./lenient cases").out;
  CHECK_CONTAINS(report, "MISSED (exit 0): dot-static-split/");
  CHECK_CONTAINS(report, "caught 0 of ");
}
