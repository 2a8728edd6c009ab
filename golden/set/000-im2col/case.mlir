func.func @main(%0: tensor<1x3x10x3xf32>) -> tensor<1x1x3x8x4x2xf32> {
  %1 = tensor.empty() : tensor<1x1x3x8x1x2xf32>
  %2 = arith.constant -77.0 : f32
  %3 = iree_linalg_ext.im2col strides = [1, 3] dilations = [1, 3] kernel_size = [2, 2]
      offsets = [0, 0, 0, 0, 0, 0] output_sizes = [[1], [2], [2], [2], [2], [3]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2, 3, 4, 5]
      output_pad_low = [0, 0, 0, 0, 0, 0] output_pad_high = [0, 0, 1, 6, 0, 0] pad_value(%2 : f32)
      ins(%0 : tensor<1x3x10x3xf32>) outs(%1 : tensor<1x1x3x8x1x2xf32>) -> tensor<1x1x3x8x1x2xf32>
  %4 = tensor.pad %3 low[0, 0, 0, 0, 2, 0] high[0, 0, 0, 0, 1, 0] {
  ^bb0(%5: index, %6: index, %7: index, %8: index, %9: index, %10: index):
    tensor.yield %2 : f32
  } : tensor<1x1x3x8x1x2xf32> to tensor<1x1x3x8x4x2xf32>
  return %4 : tensor<1x1x3x8x4x2xf32>
}
