func.func @main(%0: tensor<5x3x1x3x2x5xf8E5M2FNUZ>) -> tensor<3x2x2x8x2x1x3x2xf8E5M2FNUZ> {
  %1 = tensor.empty() : tensor<3x2x2x8x2x1x3x2xf8E5M2FNUZ>
  %2 = arith.constant -5.0 : f8E5M2FNUZ
  %3 = iree_linalg_ext.im2col strides = [1, 1, 1] dilations = [3, 1, 1] kernel_size = [1, 3, 3]
      offsets = [0, 0, 0, 4, 0, 0, 1, 1] output_sizes = [[3], [2], [2], [3, 4], [3], [1], [4], [3]]
      batch_pos = [1, 4] m_pos = [2, 3, 5] k_pos = [0] input_k_perm = [3, 1, 0, 2] output_perm = [0, 1, 2, 3, 4, 5, 6, 7]
      input_pad_low = [0, 0, 0, 2, 0, 0] input_pad_high = [0, 0, 1, 0, 0, 1] pad_value(%2 : f8E5M2FNUZ)
      ins(%0 : tensor<5x3x1x3x2x5xf8E5M2FNUZ>) outs(%1 : tensor<3x2x2x8x2x1x3x2xf8E5M2FNUZ>) -> tensor<3x2x2x8x2x1x3x2xf8E5M2FNUZ>
  return %3 : tensor<3x2x2x8x2x1x3x2xf8E5M2FNUZ>
}
