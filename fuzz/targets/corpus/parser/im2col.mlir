func.func @main() -> tensor<3x4xi8> {
  %image = arith.constant dense<[[10, 11], [20, 21], [30, 31], [40, 41]]> : tensor<4x2xi8>
  %pad = arith.constant -1 : i8
  %init = tensor.empty() : tensor<3x4xi8>
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [2]
      offsets = [0, 0] output_sizes = [[3], [2, 2]]
      batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      input_pad_low = [0, 0] input_pad_high = [0, 0]
      output_pad_low = [0, 0] output_pad_high = [0, 0]
      pad_value(%pad : i8)
      ins(%image : tensor<4x2xi8>) outs(%init : tensor<3x4xi8>) -> tensor<3x4xi8>
  return %0 : tensor<3x4xi8>
}
