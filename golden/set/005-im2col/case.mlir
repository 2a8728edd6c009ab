func.func @main(%0: tensor<2x1x?x?x1x4x2xi64>, %1: index) -> tensor<2x3x2x2x2x16xi64> {
  %2 = tensor.empty() : tensor<2x3x2x2x2x16xi64>
  %3 = arith.constant 2 : index
  %4 = arith.constant 0 : index
  %5 = arith.constant -77 : i64
  %6 = iree_linalg_ext.im2col strides = [2, 2, 3] dilations = [1, 1, 2] kernel_size = [2, 1, 2]
      offsets = [0, 0, -1, 0, 0, 0] output_sizes = [[2], [1], [1], [2], [2], [2, 2, %3, %3, 1]]
      batch_pos = [6, 4] m_pos = [1, 3, 5] k_pos = [0, 2] input_k_perm = [1, 0, 2, 4, 3] output_perm = [0, 1, 2, 3, 4, 5]
      input_pad_low = [%1, 0, %4, 1, 0, 3, 0] input_pad_high = [0, 2, 0, 1, %1, 0, 0]
      output_pad_low = [%4, 0, 1, 0, %1, 0] output_pad_high = [%1, 2, 0, 0, 0, 0] pad_value(%5 : i64)
      ins(%0 : tensor<2x1x?x?x1x4x2xi64>) outs(%2 : tensor<2x3x2x2x2x16xi64>) -> tensor<2x3x2x2x2x16xi64>
  return %6 : tensor<2x3x2x2x2x16xi64>
}
