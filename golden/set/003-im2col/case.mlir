func.func @main(%0: tensor<1x1x1x2x33xf16>) -> tensor<4x132x1xf16> {
  %1 = tensor.empty() : tensor<4x132x1xf16>
  %2 = arith.constant -77.0 : f16
  %3 = iree_linalg_ext.im2col strides = [2, 1, 1] dilations = [1, 3, 1] kernel_size = [2, 1, 2]
      offsets = [0, 0, 0] output_sizes = [[1], [1, 1, 1], [1, 2, 2, 33]]
      batch_pos = [0] m_pos = [1, 2, 3] k_pos = [4] input_k_perm = [1, 2, 0, 3] output_perm = [1, 2, 0]
      input_pad_low = [0, 0, 0, 0, 0] input_pad_high = [0, 1, 0, 0, 0]
      output_pad_low = [0, 0, 0] output_pad_high = [3, 0, 0] pad_value(%2 : f16)
      ins(%0 : tensor<1x1x1x2x33xf16>) outs(%1 : tensor<4x132x1xf16>) -> tensor<4x132x1xf16>
  return %3 : tensor<4x132x1xf16>
}
