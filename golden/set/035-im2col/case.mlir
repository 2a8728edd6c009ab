func.func @main(%0: tensor<4x2x50xf8E4M3>) -> tensor<16x4x56xf8E4M3> {
  %1 = tensor.empty() : tensor<16x4x56xf8E4M3>
  %2 = arith.constant -7.0 : f8E4M3
  %3 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [4]
      offsets = [0, -3, -3] output_sizes = [[4], [47], [2, 4]]
      batch_pos = [0] m_pos = [2] k_pos = [1] input_k_perm = [0, 1] output_perm = [2, 0, 1]
      input_pad_low = [0, 0, 0] input_pad_high = [0, 0, 0]
      output_pad_low = [3, 0, 3] output_pad_high = [5, 0, 6] pad_value(%2 : f8E4M3)
      ins(%0 : tensor<4x2x50xf8E4M3>) outs(%1 : tensor<16x4x56xf8E4M3>) -> tensor<16x4x56xf8E4M3>
  return %3 : tensor<16x4x56xf8E4M3>
}
