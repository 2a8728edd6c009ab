func.func @main(%0: tensor<2x8x16x16xbf16>, %1: tensor<32x8x3x3xbf16>) -> tensor<2x32x8x8xbf16> {
  %2 = arith.constant 0.0 : bf16
  %3 = arith.constant 0.0 : f32
  %4 = tensor.empty() : tensor<2x32x8x8xf32>
  %5 = linalg.fill ins(%3 : f32) outs(%4 : tensor<2x32x8x8xf32>) -> tensor<2x32x8x8xf32>
  %8 = tensor.empty() : tensor<2x8x8x72xbf16>
  %9 = iree_linalg_ext.im2col strides = [2, 2] dilations = [1, 1] kernel_size = [3, 3]
      offsets = [0, 0, 0, 0] output_sizes = [[2], [8], [8], [8, 3, 3]]
      batch_pos = [0] m_pos = [2, 3] k_pos = [1] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2, 3]
      input_pad_low = [0, 0, 1, 1] input_pad_high = [0, 0, 1, 1] pad_value(%2 : bf16)
      ins(%0 : tensor<2x8x16x16xbf16>) outs(%8 : tensor<2x8x8x72xbf16>) -> tensor<2x8x8x72xbf16>
  %10 = tensor.collapse_shape %1 [[0], [1, 2, 3]] : tensor<32x8x3x3xbf16> into tensor<32x72xbf16>
  %11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d2, d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d1, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%9, %10 : tensor<2x8x8x72xbf16>, tensor<32x72xbf16>) outs(%5 : tensor<2x32x8x8xf32>) {
  ^bb0(%12: bf16, %13: bf16, %14: f32):
    %15 = arith.extf %12 : bf16 to f32
    %16 = arith.extf %13 : bf16 to f32
    %17 = arith.mulf %15, %16 : f32
    %18 = arith.addf %14, %17 : f32
    linalg.yield %18 : f32
  } -> tensor<2x32x8x8xf32>
  %19 = arith.truncf %11 : tensor<2x32x8x8xf32> to tensor<2x32x8x8xbf16>
  return %19 : tensor<2x32x8x8xbf16>
}
