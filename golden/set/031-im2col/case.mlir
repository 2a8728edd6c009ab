func.func @main(%0: tensor<3x5x7x1x1xindex>) -> tensor<1x1x15x4xindex> {
  %1 = tensor.empty() : tensor<1x1x15x4xindex>
  %2 = arith.constant 5959389291029760628 : index
  %3 = iree_linalg_ext.im2col strides = [2, 2] dilations = [2, 3] kernel_size = [1, 1]
      offsets = [0, 0, 0, 0] output_sizes = [[1], [1], [3, 5], [1, 1, 4]]
      batch_pos = [3, 4] m_pos = [0, 2] k_pos = [1] input_k_perm = [2, 0, 1] output_perm = [0, 1, 2, 3]
      input_pad_low = [1, 0, 3, 0, 0] input_pad_high = [1, 0, 0, 0, 0] pad_value(%2 : index)
      ins(%0 : tensor<3x5x7x1x1xindex>) outs(%1 : tensor<1x1x15x4xindex>) -> tensor<1x1x15x4xindex>
  return %3 : tensor<1x1x15x4xindex>
}
