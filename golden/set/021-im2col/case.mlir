func.func @main(%0: tensor<5x23x6x1xf32>) -> tensor<6x35x1x2x4xf32> {
  %1 = tensor.empty() : tensor<6x35x1x2x4xf32>
  %2 = arith.constant -77.0 : f32
  %3 = iree_linalg_ext.im2col strides = [3, 1] dilations = [1, 4] kernel_size = [2, 2]
      offsets = [0, 17179869180, 1, 0, 0] output_sizes = [[6], [4294967304, 4], [2], [2], [5]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2, 3, 4]
      input_pad_low = [2, 12884901885, 1, 3] input_pad_high = [-1, 3, 1, 1] pad_value(%2 : f32)
      ins(%0 : tensor<5x23x6x1xf32>) outs(%1 : tensor<6x35x1x2x4xf32>) -> tensor<6x35x1x2x4xf32>
  return %3 : tensor<6x35x1x2x4xf32>
}
