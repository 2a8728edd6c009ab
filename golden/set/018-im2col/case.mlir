func.func @main(%0: tensor<3x6x35xf16>) -> tensor<3x1x302xf16> {
  %1 = arith.constant 714.5 : f16
  %2 = tensor.pad %0 low[0, 0, 0] high[0, 3, 0] {
  ^bb0(%3: index, %4: index, %5: index):
    tensor.yield %1 : f16
  } : tensor<3x6x35xf16> to tensor<3x9x35xf16>
  %6 = tensor.empty() : tensor<3x1x302xf16>
  %7 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [9]
      offsets = [0, 1, 0] output_sizes = [[3], [2], [9, 33]]
      batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] output_perm = [0, 1, 2]
      input_pad_low = [0, 1, 0] input_pad_high = [0, 0, 0]
      output_pad_low = [0, 0, 0] output_pad_high = [0, 0, 5] pad_value(%1 : f16)
      ins(%2 : tensor<3x9x35xf16>) outs(%6 : tensor<3x1x302xf16>) -> tensor<3x1x302xf16>
  return %7 : tensor<3x1x302xf16>
}
