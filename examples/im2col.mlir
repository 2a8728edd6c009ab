// The 2x2 windows of a 3x3 image that has one row of padding above it. The result has a row for
// each of the 3x2 window positions, and K is padded from 4 to 6.
func.func @main(%image: tensor<1x3x3x1xf32>) -> tensor<1x6x6xf32> {
  %pad = arith.constant -1.0 : f32
  %init = tensor.empty() : tensor<1x6x6xf32>
  %columns = iree_linalg_ext.im2col
      strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2]
      offsets = [0, 0, 0] output_sizes = [[1], [3, 2], [2, 2, 1]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3]
      input_k_perm = [0, 1, 2] output_perm = [0, 1, 2]
      input_pad_low = [0, 1, 0, 0] input_pad_high = [0, 0, 0, 0]
      output_pad_low = [0, 0, 0] output_pad_high = [0, 0, 2]
      pad_value(%pad : f32)
      ins(%image : tensor<1x3x3x1xf32>)
      outs(%init : tensor<1x6x6xf32>) -> tensor<1x6x6xf32>
  return %columns : tensor<1x6x6xf32>
}
