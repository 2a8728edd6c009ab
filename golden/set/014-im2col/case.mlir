func.func @main(%0: tensor<2x4x6x8xf32>) -> tensor<1x1x5x1x8x2xf32> {
  %1 = tensor.empty() : tensor<1x1x5x1x8x2xf32>
  %2 = arith.constant -77.0 : f32
  %3 = iree_linalg_ext.im2col strides = [1, 3] dilations = [1, 1] kernel_size = [3, 1]
      offsets = [0, 0, 1, 2, 0, 8] output_sizes = [[2], [2], [2], [3], [1], [8]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [2, 4, 5, 3, 1, 0]
      output_pad_low = [0, 0, 0, 0, 0, 0] output_pad_high = [0, 0, 5, 0, 6, 0] pad_value(%2 : f32)
      ins(%0 : tensor<2x4x6x8xf32>) outs(%1 : tensor<1x1x5x1x8x2xf32>) -> tensor<1x1x5x1x8x2xf32>
  return %3 : tensor<1x1x5x1x8x2xf32>
}
