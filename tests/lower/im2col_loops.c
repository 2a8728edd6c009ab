// decompose-im2col and vectorize-im2col, which walk the result in the same way.
#include "tests/lower/programs.h"

#define BOTH_PADS                                                                                  \
  "input_pad_low = [1, 0] input_pad_high = [1, 0] output_pad_low = [0, 0] output_pad_high = [3, "  \
  "4]"

static const char *const passes[] = {"decompose-im2col", "vectorize-im2col"};

// Both passes remove the op, as it is and inside tiles.
static void expect_both_lower(const text *source, const char *inputs) {
  for (int i = 0; i < 4; i++) {
    text sequence = format("%s%s", i < 2 ? "" : "tile=2,5 ", passes[i % 2]);
    outcome lowered = expect_rewrite(source->chars, sequence.chars, inputs);
    expect_count(&lowered, "iree_linalg_ext", 0);
  }
}

Test(im2col_loops, dynamic_operands) {
  text source = dynamic_im2col_function();
  expect_both_lower(&source, DYNAMIC_IM2COL_INPUTS);
}

Test(im2col_loops, unsorted_lists_and_permutations) {
  text source = permuted_im2col_function();
  expect_both_lower(&source, "");
}

Test(im2col_loops, huge_offsets) {
  text source = distant_im2col_function();
  expect_both_lower(&source, "");
}

Test(im2col_loops, an_offset_cancels_the_position_before_a_huge_stride_scales_it) {
  text source = im2col_function(
      "", (im2col_text){.steps = "strides = [576460752303423488] dilations = [1]",
                        .offsets = "-20, 0",
                        .sizes = "[2], [3, 4]",
                        .pads = "input_pad_low = [0, 0] input_pad_high = [576460752303423488, 0] "
                                "output_pad_low = [20, 0] output_pad_high = [0, 0]",
                        .to = "22x12"});
  expect_both_lower(&source, "");
}

Test(im2col_loops, no_index_is_computed_where_all_is_padding) {
  text source = im2col_function(
      ", %size: index, %high: index",
      (im2col_text){.sizes = "[3], [3, %size]",
                    .pads = "output_pad_low = [0, 0] output_pad_high = [%high, 0]"});
  expect_both_lower(&source, "0 3 | 4 1");
}

Test(im2col_loops, a_result_known_to_be_padding_is_a_fill) {
  text source = im2col_function(
      "", (im2col_text){.pads = "output_pad_low = [2, 0] output_pad_high = [1, 0]"});
  for (int i = 0; i < 2; i++) {
    outcome lowered = expect_rewrite(source.chars, passes[i], "");
    expect_count(&lowered, "linalg.fill", 1);
    expect_count(&lowered, "scf.", 0);
  }
}

Test(im2col_loops, refusals) {
  text memrefs = memref_im2col_function();
  text backwards = im2col_function("", (im2col_text){.steps = "strides = [-1] dilations = [1]"});
  text overflowing =
      im2col_function("", (im2col_text){.steps = "strides = [576460752303423488] dilations = [1]",
                                        .offsets = "100, 0",
                                        .sizes = "[200], [3, 4]",
                                        .to = "1x12"});
  expect_refusal(memrefs.chars, "tile=1", "memrefs");
  for (int i = 0; i < 2; i++) {
    expect_refusal(memrefs.chars, passes[i], "memrefs");
    expect_refusal(backwards.chars, passes[i], "strides must lie between 0 and 2^60");
    expect_refusal(overflowing.chars, passes[i], "would overflow");
  }
}

Test(decompose_im2col, without_padding_it_only_copies) {
  text source = im2col_function("", (im2col_text){0});
  outcome lowered = expect_rewrite(source.chars, "decompose-im2col", "");
  expect_count(&lowered, "linalg.copy", 1);
  expect_count(&lowered, "to tensor<4xi32>", 2);
  expect_count(&lowered, "linalg.fill", 0);
  expect_count(&lowered, "scf.if", 0);
}

Test(decompose_im2col, with_padding_it_fills_and_tests) {
  text source =
      im2col_function("", (im2col_text){.sizes = "[5], [3, 4]", .pads = BOTH_PADS, .to = "8x16"});
  outcome lowered = expect_rewrite(source.chars, "decompose-im2col", "");
  expect_count(&lowered, "linalg.fill", 1);
  expect_count(&lowered, "scf.if", 1);
}

Test(vectorize_im2col, without_padding_it_needs_no_mask) {
  text source = im2col_function("", (im2col_text){0});
  outcome lowered = expect_rewrite(source.chars, "vectorize-im2col", "");
  expect_count(&lowered, "vector<4xi32>", 2);
  expect_count(&lowered, "mask", 0);
}

Test(vectorize_im2col, one_mask_covers_input_and_output_padding) {
  text source =
      im2col_function("", (im2col_text){.sizes = "[5], [3, 4]", .pads = BOTH_PADS, .to = "8x16"});
  outcome lowered = expect_rewrite(source.chars, "vectorize-im2col", "");
  expect_count(&lowered, "vector.create_mask", 1);
  expect_count(&lowered, "vector<4xi32>", 2);
  expect_count(&lowered, "linalg.fill", 0);
}

Test(vectorize_im2col, a_vector_never_spans_two_taps) {
  text three_channels = im2col_function("", (im2col_text){.from = "7x3",
                                                          .steps = "strides = [1] dilations = [2]",
                                                          .sizes = "[3], [3, 3]",
                                                          .to = "3x9"});
  outcome lowered = expect_rewrite(three_channels.chars, "vectorize-im2col", "");
  expect_count(&lowered, "vector<3xi32>", 2);

  text off_grid =
      im2col_function(", %k: index", (im2col_text){.from = "7x4",
                                                   .steps = "strides = [1] dilations = [2]",
                                                   .offsets = "0, %k",
                                                   .to = "3x7"});
  lowered = expect_rewrite(off_grid.chars, "vectorize-im2col", "0 | 1 | 2 | 3 | 5");
  expect_count(&lowered, "vector<4xi32>", 2);
}

Test(vectorize_im2col, with_no_contiguous_dim_the_width_is_1) {
  text source = im2col_function("", (im2col_text){.sizes = "[3], [4, 3]", .k_perm = "1, 0"});
  outcome lowered = expect_rewrite(source.chars, "vectorize-im2col", "");
  expect_count(&lowered, "vector<1xi32>", 2);
}

Test(vectorize_im2col, m_is_contiguous_only_with_stride_1) {
  const char *cases[][2] = {{"strides = [1] dilations = [2]", "vector<5xi32>"},
                            {"strides = [2] dilations = [2]", "vector<1xi32>"}};
  for (int i = 0; i < 2; i++) {
    text source =
        im2col_function("", (im2col_text){.from = "6x1",
                                          .steps = cases[i][0],
                                          .sizes = "[5], [3, 1]",
                                          .pads = "input_pad_low = [2, 0] input_pad_high = [5, 0]",
                                          .to = "5x3"});
    outcome lowered = expect_rewrite(source.chars, "vectorize-im2col", "");
    expect_count(&lowered, cases[i][1], 2);
  }
}
