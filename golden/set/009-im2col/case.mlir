func.func @main(%0: tensor<8x19xi8>) -> tensor<7x8x1xi8> {
  %1 = tensor.empty() : tensor<7x8x1xi8>
  %2 = iree_linalg_ext.im2col strides = [3] dilations = [1] kernel_size = [1]
      offsets = [0, 0, 0] output_sizes = [[7], [8], [1]]
      batch_pos = [] m_pos = [1] k_pos = [0] input_k_perm = [0, 1] output_perm = [0, 1, 2]
      ins(%0 : tensor<8x19xi8>) outs(%1 : tensor<7x8x1xi8>) -> tensor<7x8x1xi8>
  return %2 : tensor<7x8x1xi8>
}
