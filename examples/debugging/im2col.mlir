// The 3x3 windows of a 6x8 image with 2 channels, padded by 1 on each side.
// docs/debugging.md finds the bug in a kernel for it.
func.func @main(%image: tensor<1x6x8x2xf32>) -> tensor<1x48x18xf32> {
  %zero = arith.constant 0.0 : f32
  %init = tensor.empty() : tensor<1x48x18xf32>
  %columns = iree_linalg_ext.im2col
      strides = [1, 1] dilations = [1, 1] kernel_size = [3, 3]
      offsets = [0, 0, 0] output_sizes = [[1], [6, 8], [3, 3, 2]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3]
      input_k_perm = [0, 1, 2] output_perm = [0, 1, 2]
      input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 1, 1, 0]
      pad_value(%zero : f32)
      ins(%image : tensor<1x6x8x2xf32>)
      outs(%init : tensor<1x48x18xf32>) -> tensor<1x48x18xf32>
  return %columns : tensor<1x48x18xf32>
}
