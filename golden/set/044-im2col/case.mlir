func.func @main(%0: tensor<1x1x65529x1xi8>) -> tensor<1x65537x1x1xi8> {
  %1 = arith.constant -77 : i8
  %2 = tensor.pad %0 low[0, 0, 6, 0] high[0, 0, 1, 0] {
  ^bb0(%3: index, %4: index, %5: index, %6: index):
    tensor.yield %1 : i8
  } : tensor<1x1x65529x1xi8> to tensor<1x1x65536x1xi8>
  %7 = tensor.empty() : tensor<1x65537x1x1xi8>
  %8 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 3] kernel_size = [1, 1]
      offsets = [0, 0, 0, 0] output_sizes = [[1], [65537], [1], [1, 1, 1]]
      batch_pos = [0] m_pos = [2, 3] k_pos = [1] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2, 3]
      input_pad_low = [0, 0, 1, 0] input_pad_high = [0, 0, 0, 0] pad_value(%1 : i8)
      ins(%2 : tensor<1x1x65536x1xi8>) outs(%7 : tensor<1x65537x1x1xi8>) -> tensor<1x65537x1x1xi8>
  return %8 : tensor<1x65537x1x1xi8>
}
