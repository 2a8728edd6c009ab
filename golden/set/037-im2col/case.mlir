func.func @main(%0: tensor<2x10x10x1xf8E8M0FNU>) -> tensor<2x49x8xf8E8M0FNU> {
  %1 = tensor.empty() : tensor<2x49x8xf8E8M0FNU>
  %2 = iree_linalg_ext.im2col strides = [1, 1] dilations = [3, 1] kernel_size = [2, 4]
      offsets = [0, 0, 0] output_sizes = [[2], [7, 7], [2, 4, 1]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2]
      ins(%0 : tensor<2x10x10x1xf8E8M0FNU>) outs(%1 : tensor<2x49x8xf8E8M0FNU>) -> tensor<2x49x8xf8E8M0FNU>
  return %2 : tensor<2x49x8xf8E8M0FNU>
}
