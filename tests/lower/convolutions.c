// pad-to-intrinsics and conv-to-im2col
#include "interp/base/checked.h"
#include "tests/lower/programs.h"

#define STEPS                                                                                      \
  " {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 2]> : tensor<2xi64>}"
#define PARALLEL "\"parallel\", "
#define REDUCTION "\"reduction\""

typedef struct named_case {
  const char *op, *image, *filter, *output;
  const char *padded_output; // By 4x4x4.
} named_case;

static const named_case named_cases[] = {
    {"conv_2d_nhwc_hwcf" STEPS, "2x6x12x3xf32", "2x3x3x5xf32", "2x2x3x5xf32", "2x2x4x8xf32"},
    {"conv_2d_nhwc_fhwc" STEPS, "2x6x12x3xi8", "5x2x3x3xi8", "2x2x3x5xi32", "2x2x4x8xi32"},
    {"conv_2d_nchw_fchw" STEPS, "2x3x6x11xf16", "5x3x2x3xf16", "2x5x2x3xf32", "2x8x2x4xf32"},
    {"conv_2d_ngchw_gfchw", "1x2x3x4x6xi32", "2x2x3x2x2xi32", "1x2x2x3x5xi32", "1x2x4x3x8xi32"},
    {"depthwise_conv_2d_nhwc_hwc", "1x4x6x3xi32", "2x2x3xi32", "1x3x5x3xi32", "1x3x8x3xi32"},
    {"conv_3d", "3x4x6xi32", "2x2x2xi32", "2x3x5xi32", "2x3x8xi32"},
};

static text function_for(const named_case *conv) {
  return named_conv_function(conv->op, conv->image, conv->filter, conv->output);
}

// The filter comes first, and neither its K dims nor the output's spatial dims are neighbours.
static text scattered_conv(const char *product) {
  return generic_conv_function("h, w, f, p, q, c",
                               (const char *[]){"q, f, c, p", "h * 2 + p, c, w + q * 2", "w, f, h"},
                               PARALLEL PARALLEL PARALLEL REDUCTION "," REDUCTION "," REDUCTION,
                               (const char *[]){"2x5x3x3", "5x3x5", "3x5x2"}, product);
}

static text dynamic_conv(void) {
  return named_conv_function("conv_2d_nhwc_hwcf" STEPS, "?x?x?x?xi32", "?x?x?x?xi32",
                             "?x?x?x?xi32");
}

// Ragged; multiples with rows to spare; no features or no channels, and so any image.
#define DYNAMIC_CONV_INPUTS                                                                        \
  "2x6x11x3 2x3x3x5 2x2x3x5 | 1x4x20x4 2x2x4x4 1x1x4x4 | 1x1x1x3 2x3x3x0 1x2x3x0 |"                \
  "1x1x1x0 2x3x0x2 1x2x3x2"

Test(pad_to_intrinsics, pads_each_layout_and_keeps_its_op) {
  for (int i = 0; i < PC_COUNT_OF(named_cases); i++) {
    text source = function_for(&named_cases[i]);
    outcome padded = expect_rewrite(source.chars, "pad-to-intrinsics=4x4x4", "");
    text slice =
        format(": tensor<%s> to tensor<%s>", named_cases[i].padded_output, named_cases[i].output);
    expect_count(&padded, slice.chars, 1);
    expect_count(&padded, "linalg.generic", 0);
  }
}

Test(pad_to_intrinsics, the_image_grows_by_what_the_last_window_lacks) {
  text source = function_for(&named_cases[0]);
  outcome padded = expect_rewrite(source.chars, "pad-to-intrinsics=4x1x1", "");
  expect_count(&padded, "tensor<2x6x12x3xf32> to tensor<2x6x14x3xf32>", 1);
  expect_count(&padded, "tensor.pad", 2);
}

Test(pad_to_intrinsics, k_is_padded_in_both_factors_and_needs_no_slice) {
  text source = function_for(&named_cases[0]);
  outcome padded = expect_rewrite(source.chars, "pad-to-intrinsics=1x1x8", "");
  expect_count(&padded, "tensor<2x6x12x8xf32>, tensor<2x3x8x5xf32>", 1);
  expect_count(&padded, "tensor.extract_slice", 0);
}

Test(pad_to_intrinsics, a_sum_of_negative_zero_keeps_its_sign) {
  const char *cases[][3] = {
      {"f32", "0.0", "-1.0"}, {"i8", "0", "-1"}, {"f8E4M3FNUZ", "0.0", "-1.0"}};
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    const char *type = cases[i][0];
    text body = format("%%x = arith.constant dense<%s> : tensor<3x%s>\n"
                       "%%w = arith.constant dense<%s> : tensor<3x%s>\n"
                       "%%y = arith.constant dense<-0.0> : tensor<f32>\n"
                       "%%r = linalg.dot ins(%%x, %%w : tensor<3x%s>, tensor<3x%s>) "
                       "outs(%%y : tensor<f32>) -> tensor<f32>",
                       cases[i][1], type, cases[i][2], type, type, type);
    text source = function_of("", body.chars, "tensor<f32>");
    outcome padded = expect_rewrite(source.chars, "pad-to-intrinsics=1x1x4", "");
    expect_count(&padded, "tensor.pad", 2);
  }
}

Test(pad_to_intrinsics, generic_and_dynamic_ops) {
  text generic = scattered_conv("arith.muli"), dynamic = dynamic_conv();
  outcome padded = expect_rewrite(generic.chars, "pad-to-intrinsics=4x4x4", "");
  expect_count(&padded, "tensor<2x8x4x3xi32>, tensor<9x4x5xi32>", 1);
  padded = expect_rewrite(dynamic.chars, "pad-to-intrinsics=4x4x4", DYNAMIC_CONV_INPUTS);
  expect_count(&padded, "mod 4", 3);
}

Test(pad_to_intrinsics, refusals) {
  text depthwise = function_for(&named_cases[4]);
  expect_refusal(depthwise.chars, "pad-to-intrinsics=5x8x8", "a multiple already");
  text far_apart = named_conv_function("conv_1d_nwc_wcf {strides = dense<2000000> : tensor<1xi64>}",
                                       "1x2x1xi32", "2x1x1xi32", "1x1x1xi32");
  expect_refusal(far_apart.chars, "pad-to-intrinsics=4x1x1", "stride or dilation");
  text no_zero = named_conv_function("dot", "3xf8E8M0FNU", "3xf8E8M0FNU", "f32");
  expect_refusal(no_zero.chars, "pad-to-intrinsics=1x1x4", "has no zero");
  expect_refusal("func.func @main(%x: tensor<3xi32>, %y: tensor<f32>) -> tensor<f32> {\n"
                 "%r = linalg.generic {indexing_maps = [affine_map<(k) -> (k)>, "
                 "affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [" REDUCTION
                 "]}\n"
                 "ins(%x, %x : tensor<3xi32>, tensor<3xi32>) outs(%y : tensor<f32>) {\n"
                 "^bb0(%a: i32, %b: i32, %c: f32):\n"
                 "%u = arith.bitcast %a : i32 to f32\n %v = arith.bitcast %b : i32 to f32\n"
                 "%p = arith.mulf %u, %v : f32\n %s = arith.addf %c, %p : f32\n"
                 "linalg.yield %s : f32\n} -> tensor<f32>\nreturn %r : tensor<f32>\n}",
                 "pad-to-intrinsics=1x1x4", "bitcast");
}

Test(conv_to_im2col, each_layout_becomes_a_contraction_that_can_be_padded) {
  for (int i = 0; i < 2 * PC_COUNT_OF(named_cases); i++) {
    text source = function_for(&named_cases[i / 2]);
    text passes = format("conv-to-im2col%s pad-to-intrinsics=7x7x7", i % 2 ? "=flatten" : "");
    outcome lowered = expect_rewrite(source.chars, passes.chars, "");
    expect_count(&lowered, "iree_linalg_ext.im2col", 1);
    expect_count(&lowered, "linalg.generic", 1);
    expect_count(&lowered, "tensor.expand_shape", i % 2);
  }
}

Test(conv_to_im2col, flatten_makes_one_m) {
  text source = function_for(&named_cases[2]);
  outcome lowered = expect_rewrite(source.chars, "conv-to-im2col", "");
  expect_count(&lowered, "output_sizes = [[2], [2], [3], [3, 2, 3]]", 1);
  lowered = expect_rewrite(source.chars, "conv-to-im2col=flatten", "");
  expect_count(&lowered, "output_sizes = [[2], [2, 3], [3, 2, 3]]", 1);
}

Test(conv_to_im2col, dims_that_lie_apart_are_transposed_together) {
  text source = scattered_conv("arith.muli");
  outcome lowered = expect_rewrite(source.chars, "conv-to-im2col=flatten", "");
  expect_count(&lowered, "input_k_perm = [2, 1, 0]", 1);
  expect_count(&lowered, "linalg.generic", 4);
}

Test(conv_to_im2col, dynamic_shapes) {
  text source = dynamic_conv();
  outcome lowered = expect_rewrite(source.chars, "conv-to-im2col=flatten", DYNAMIC_CONV_INPUTS);
  expect_count(&lowered, "linalg.conv", 0);
  lowered = expect_rewrite(source.chars, "conv-to-im2col pad-to-intrinsics=4x4x4 fold-pads",
                           DYNAMIC_CONV_INPUTS);
  expect_count(&lowered, "iree_linalg_ext.im2col", 1);
}

Test(conv_to_im2col, refuses_a_result_of_rank_13) {
  text source = generic_conv_function(
      "a, b, c, d, e, f, g, i, j, k, l, h, p",
      (const char *[]){"a, b, c, d, e, f, g, i, j, k, l, h + p", "p",
                       "a, b, c, d, e, f, g, i, j, k, l, h"},
      PARALLEL PARALLEL PARALLEL PARALLEL PARALLEL PARALLEL PARALLEL PARALLEL PARALLEL PARALLEL
          PARALLEL PARALLEL REDUCTION,
      (const char *[]){"1x1x1x1x1x1x1x1x1x1x1x3", "2", "1x1x1x1x1x1x1x1x1x1x1x2"}, "arith.muli");
  expect_refusal(source.chars, "conv-to-im2col", "rank limit");
}

Test(convolutions, both_passes_refuse_what_is_no_convolution_of_tensors) {
  text other_body = scattered_conv("arith.maxsi");
  text other_map =
      generic_conv_function("w, q", (const char *[]){"w + q + 1", "q", "w"}, PARALLEL REDUCTION,
                            (const char *[]){"5", "2", "3"}, "arith.muli");
  const char *memrefs =
      "func.func @main(%x: memref<4xi32>, %w: memref<2xi32>, %y: memref<3xi32>) {\n"
      "linalg.conv_1d ins(%x, %w : memref<4xi32>, memref<2xi32>) "
      "outs(%y : memref<3xi32>)\nreturn\n}";
  const char *passes[] = {"conv-to-im2col", "pad-to-intrinsics=4x4x4"};
  for (int i = 0; i < 2; i++) {
    expect_refusal(other_body.chars, passes[i], "not a plain multiply-add");
    expect_refusal(other_map.chars, passes[i], "indexing maps");
    expect_refusal(memrefs, passes[i], "memrefs");
  }
}

Test(convolutions, a_vector_contraction_is_not_of_their_kind) {
  text source = function_of(
      "",
      "%v = arith.constant dense<2> : vector<3xi32>\n"
      "%r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, "
      "affine_map<(k) -> ()>], iterator_types = [" REDUCTION "]} %v, %v, %pad "
      ": vector<3xi32>, vector<3xi32> into i32",
      "i32");
  outcome result = apply_passes(source.chars, "conv-to-im2col pad-to-intrinsics=4x4x4");
  CHECK_EQUAL(result.applied, 0);
  CHECK_TEXT(result.remarks.chars, "");
}
