#include "tests/lower/programs.h"

Test(tile, even_tiles_are_static) {
  text source = im2col_function("", (im2col_text){0});
  outcome tiled = expect_rewrite(source.chars, "tile=1,4", "");
  expect_count(&tiled, "scf.for", 2);
  expect_count(&tiled, "-> tensor<1x4xi32>", 1);
  expect_count(&tiled, "affine.", 0);
}

Test(tile, ragged_tiles_are_dynamic) {
  text source = im2col_function("", (im2col_text){0});
  outcome tiled = expect_rewrite(source.chars, "tile=0,5", "");
  expect_count(&tiled, "scf.for", 1);
  expect_count(&tiled, "(d0) -> (5, 12 - d0)", 1);
  expect_count(&tiled, "-> tensor<3x?xi32>", 1);
}

Test(tile, some_tiles_are_all_padding) {
  text source =
      im2col_function("", (im2col_text){.offsets = "-5, -1",
                                        .pads = "output_pad_low = [5, 1] output_pad_high = [5, 7]",
                                        .to = "13x20"});
  outcome tiled = expect_rewrite(source.chars, "tile=2,3", "");
  expect_count(&tiled, "output_pad_low = [%", 1);
  expect_count(&tiled, "output_pad_high = [%", 1);
}

Test(tile, offsets_follow_the_output_permutation) {
  text source = permuted_im2col_function();
  outcome tiled = expect_rewrite(source.chars, "tile=4", "");
  expect_count(&tiled, "offsets = [0, %", 1);
  expect_rewrite(source.chars, "tile=4,5,1", "");
}

Test(tile, tiles_dynamic_ops_and_its_own_tiles) {
  text source = dynamic_im2col_function();
  outcome tiled = expect_rewrite(source.chars, "tile=4,7 tile=3,2", DYNAMIC_IM2COL_INPUTS);
  expect_count(&tiled, "scf.for", 4);
  expect_count(&tiled, "iree_linalg_ext.im2col", 1);
}

Test(tile, refuses_sizes_that_do_not_suit) {
  text source = im2col_function("", (im2col_text){0});
  expect_refusal(source.chars, "tile=1,1,1", "3 tile sizes, but the result has rank 2");
  expect_refusal(source.chars, "tile=0,12", "one tile already covers");
}
