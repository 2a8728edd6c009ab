func.func @main(%0: tensor<1x1x1x4x15xi16>) -> tensor<1x1x128xi16> {
  %1 = tensor.empty() : tensor<1x1x128xi16>
  %2 = arith.constant -77 : i16
  %3 = iree_linalg_ext.im2col strides = [1, 1, 1] dilations = [1, 1, 3] kernel_size = [2, 2, 2]
      offsets = [0, 0, 0] output_sizes = [[1], [1, 1, 1], [2, 16, 2, 2]]
      batch_pos = [0] m_pos = [1, 2, 3] k_pos = [4] input_k_perm = [0, 3, 1, 2] output_perm = [1, 0, 2]
      input_pad_low = [0, 1, 0, 0, 1] input_pad_high = [0, 0, 1, 0, 0] pad_value(%2 : i16)
      ins(%0 : tensor<1x1x1x4x15xi16>) outs(%1 : tensor<1x1x128xi16>) -> tensor<1x1x128xi16>
  return %3 : tensor<1x1x128xi16>
}
