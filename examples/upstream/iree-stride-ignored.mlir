// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-linalg-ext-decompose-im2col{unroll=false}))'
// INPUTS: '--input=1x1x4xf32=1 2 3 4'
// Right: 1 3. After the pass: 1 2.
func.func @k(%s: tensor<1x1x4xf32>) -> tensor<2x1xf32> {
  %e = tensor.empty() : tensor<2x1xf32>
  %r = iree_linalg_ext.im2col strides = [1, 2] dilations = [1, 1] kernel_size = [1, 1]
      offsets = [0, 0] output_sizes = [[1, 2], [1, 1, 1]]
      batch_pos = [] m_pos = [1, 2] k_pos = [0] input_k_perm = [0, 1, 2] output_perm = [0, 1]
      ins(%s : tensor<1x1x4xf32>) outs(%e : tensor<2x1xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}
