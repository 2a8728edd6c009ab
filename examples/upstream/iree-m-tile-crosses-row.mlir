// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-linalg-ext-decompose-im2col{unroll=false}))'
// INPUTS: '--input=1x2x4xf32=1 2 3 4 5 6 7 8'
// Right: 1 2 3 5. After the pass: 1 2 3 4.
func.func @k(%s: tensor<1x2x4xf32>) -> tensor<4x1xf32> {
  %e = tensor.empty() : tensor<4x1xf32>
  %r = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [1, 1]
      offsets = [0, 0] output_sizes = [[2, 3], [1, 1, 1]]
      batch_pos = [] m_pos = [1, 2] k_pos = [0] input_k_perm = [0, 1, 2] output_perm = [0, 1]
      ins(%s : tensor<1x2x4xf32>) outs(%e : tensor<4x1xf32>) -> tensor<4x1xf32>
  return %r : tensor<4x1xf32>
}
