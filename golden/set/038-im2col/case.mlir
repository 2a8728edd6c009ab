func.func @main(%0: tensor<2x7x5x8xf8E4M3FNUZ>) -> tensor<1x5x3x7xf8E4M3FNUZ> {
  %1 = tensor.empty() : tensor<1x5x3x7xf8E4M3FNUZ>
  %2 = arith.constant -7.0 : f8E4M3FNUZ
  %3 = iree_linalg_ext.im2col strides = [1, 3] dilations = [1, 1] kernel_size = [1, 1]
      offsets = [0, 0, 0, 0] output_sizes = [[2], [5], [3], [7, 1, 1]]
      batch_pos = [0] m_pos = [2, 3] k_pos = [1] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2, 3] pad_value(%2 : f8E4M3FNUZ)
      ins(%0 : tensor<2x7x5x8xf8E4M3FNUZ>) outs(%1 : tensor<1x5x3x7xf8E4M3FNUZ>) -> tensor<1x5x3x7xf8E4M3FNUZ>
  return %3 : tensor<1x5x3x7xf8E4M3FNUZ>
}
