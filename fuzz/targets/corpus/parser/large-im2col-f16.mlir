func.func @main(%0: tensor<2x12x12x16xf16>, %1: tensor<24x3x3x16xf16>) -> tensor<2x12x12x24xf16> {
  %2 = arith.constant 0.0 : f16
  %3 = arith.constant 0.0 : f32
  %4 = tensor.empty() : tensor<2x12x12x24xf32>
  %5 = linalg.fill ins(%3 : f32) outs(%4 : tensor<2x12x12x24xf32>) -> tensor<2x12x12x24xf32>
  %8 = tensor.empty() : tensor<2x12x12x144xf16>
  %9 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [3, 3]
      offsets = [0, 0, 0, 0] output_sizes = [[2], [12], [12], [3, 3, 16]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2, 3]
      input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 1, 1, 0] pad_value(%2 : f16)
      ins(%0 : tensor<2x12x12x16xf16>) outs(%8 : tensor<2x12x12x144xf16>) -> tensor<2x12x12x144xf16>
  %10 = tensor.collapse_shape %1 [[0], [1, 2, 3]] : tensor<24x3x3x16xf16> into tensor<24x144xf16>
  %11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%9, %10 : tensor<2x12x12x144xf16>, tensor<24x144xf16>) outs(%5 : tensor<2x12x12x24xf32>) {
  ^bb0(%12: f16, %13: f16, %14: f32):
    %15 = arith.extf %12 : f16 to f32
    %16 = arith.extf %13 : f16 to f32
    %17 = arith.mulf %15, %16 : f32
    %18 = arith.addf %14, %17 : f32
    linalg.yield %18 : f32
  } -> tensor<2x12x12x24xf32>
  %19 = arith.truncf %11 : tensor<2x12x12x24xf32> to tensor<2x12x12x24xf16>
  return %19 : tensor<2x12x12x24xf16>
}
