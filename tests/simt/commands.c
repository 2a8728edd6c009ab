// Kernels on the command line.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(commands);

Test(commands, the_example_runs_and_races_without_a_barrier) {
  const char *inputs = "--input=128x128xf32=1 --input=128x128xf32=2 --input=128x128xf32=0";
  CHECK_CONTAINS(shell(0, text_of("padcheck run $EXAMPLES/tiled_matmul.mlir %s", inputs)).out,
                 "128x128xf32=[256 256 ");
  shell(0, "sed 28d $EXAMPLES/tiled_matmul.mlir > racy.mlir");
  CHECK_CONTAINS(shell(3, text_of("padcheck run racy.mlir %s", inputs)).err,
                 "a race on element [0, 0] of shared memory");
  CHECK_CONTAINS(shell(1, "padcheck diff $EXAMPLES/tiled_matmul.mlir racy.mlir").out, "a race on");
}

static void write_kernel(const char *path, const char *dump, int threads, int lanes) {
  const char *text = file_text(text_of(SOURCE_FOLDER "/tests/simt/dumps/%s.mlir", dump));
  write_file(
      path,
      replaced(text, "xf32() {",
               text_of("xf32() attributes {gpu.known_grid_size = array<i32: 3>, translation_info = "
                       "#iree_codegen.translation_info<pipeline = None workgroup_size = [%d] "
                       "subgroup_size = %d>} {",
                       threads, lanes)));
}

// The two add up 32 and 16 products at a time.
Test(commands, a_kernel_as_the_reference_allows_another_order_of_its_sums) {
  write_kernel("a.mlir", "forward-gfx950", 128, 64);
  write_kernel("b.mlir", "forward-gfx1201", 64, 32);
  CHECK_CONTAINS(shell(0, "padcheck diff a.mlir b.mlir").out, "agrees");
}

Test(commands, a_kernel_as_the_reference_gets_data_that_shows_a_lost_term) {
  write_kernel("a.mlir", "weights-gfx942", 256, 64);
  write_file("b.mlir", replaced(file_text("a.mlir"), "constant 289 ", "constant 288 "));
  CHECK_CONTAINS(shell(1, "padcheck diff a.mlir b.mlir").out, "wrong value");
}
