func.func @main(%0: tensor<20x6xf64>) -> tensor<24x17xf64> {
  %1 = tensor.empty() : tensor<24x17xf64>
  %2 = arith.constant 0.0 : f64
  %3 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [4]
      offsets = [0, 0] output_sizes = [[17], [4, 6]]
      batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [1, 0]
      output_pad_low = [0, 0] output_pad_high = [0, 0] pad_value(%2 : f64)
      ins(%0 : tensor<20x6xf64>) outs(%1 : tensor<24x17xf64>) -> tensor<24x17xf64>
  return %3 : tensor<24x17xf64>
}
