func.func @main(%0: tensor<0x1x6x3x4xf16>) -> tensor<2x14x2xf16> {
  %1 = tensor.empty() : tensor<2x14x2xf16>
  %2 = arith.constant -522.0 : f16
  %3 = iree_linalg_ext.im2col strides = [1, 2, 1] dilations = [2, 3, 1] kernel_size = [3, 1, 2]
      offsets = [0, 9, 4] output_sizes = [[2], [2, 2, 3], [3, 3, 1, 2]]
      batch_pos = [0] m_pos = [2, 3, 4] k_pos = [1] input_k_perm = [0, 1, 2, 3] output_perm = [1, 2, 0]
      input_pad_low = [2, 0, 0, 0, 0] input_pad_high = [0, 2, 0, 0, 0]
      output_pad_low = [0, 0, 0] output_pad_high = [0, 0, 0] pad_value(%2 : f16)
      ins(%0 : tensor<0x1x6x3x4xf16>) outs(%1 : tensor<2x14x2xf16>) -> tensor<2x14x2xf16>
  return %3 : tensor<2x14x2xf16>
}
