// COMMAND: iree-opt --canonicalize
// INPUTS: '--input=4x1xf32=1 2 3 4'
// Right: 9 1 2 3. After the pass: 9 2 3 4.
func.func @k(%s: tensor<4x1xf32>) -> tensor<4x1xf32> {
  %p = arith.constant 9.0 : f32
  %e = tensor.empty() : tensor<3x1xf32>
  %c = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [1]
      offsets = [0, 0] output_sizes = [[4], [1, 1]]
      batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%s : tensor<4x1xf32>) outs(%e : tensor<3x1xf32>) -> tensor<3x1xf32>
  %r = tensor.pad %c low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %p : f32
  } : tensor<3x1xf32> to tensor<4x1xf32>
  return %r : tensor<4x1xf32>
}
