func.func @main(%0: tensor<7x4x2x3x4xf8E4M3B11FNUZ>) -> tensor<48x48xf8E4M3B11FNUZ> {
  %1 = tensor.empty() : tensor<48x48xf8E4M3B11FNUZ>
  %2 = arith.constant -6.0 : f8E4M3B11FNUZ
  %3 = iree_linalg_ext.im2col strides = [3, 1, 1] dilations = [1, 2, 3] kernel_size = [2, 1, 2]
      offsets = [0, 0] output_sizes = [[3, 4, 4], [1, 2, 2, 3, 4]]
      batch_pos = [] m_pos = [0, 2, 4] k_pos = [1, 3] input_k_perm = [2, 4, 0, 3, 1] output_perm = [1, 0]
      input_pad_low = [1, 0, 0, 0, 0] input_pad_high = [0, 0, 2, 0, 3]
      output_pad_low = [0, 0] output_pad_high = [0, 0] pad_value(%2 : f8E4M3B11FNUZ)
      ins(%0 : tensor<7x4x2x3x4xf8E4M3B11FNUZ>) outs(%1 : tensor<48x48xf8E4M3B11FNUZ>) -> tensor<48x48xf8E4M3B11FNUZ>
  return %3 : tensor<48x48xf8E4M3B11FNUZ>
}
