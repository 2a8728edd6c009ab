func.func @main(%0: tensor<1x2031xf8E3M4>) -> tensor<1x1025xf8E3M4> {
  %1 = arith.constant 0.02 : f8E3M4
  %2 = tensor.pad %0 low[0, 0] high[0, 2] {
  ^bb0(%3: index, %4: index):
    tensor.yield %1 : f8E3M4
  } : tensor<1x2031xf8E3M4> to tensor<1x2033xf8E3M4>
  %5 = tensor.empty() : tensor<1x1025xf8E3M4>
  %6 = iree_linalg_ext.im2col strides = [2] dilations = [2] kernel_size = [1025]
      offsets = [0, 0] output_sizes = [[1], [1, 1025]]
      batch_pos = [] m_pos = [1] k_pos = [0] input_k_perm = [0, 1] output_perm = [0, 1]
      input_pad_low = [0, 0] input_pad_high = [0, 16] pad_value(%1 : f8E3M4)
      ins(%2 : tensor<1x2033xf8E3M4>) outs(%5 : tensor<1x1025xf8E3M4>) -> tensor<1x1025xf8E3M4>
  return %6 : tensor<1x1025xf8E3M4>
}
