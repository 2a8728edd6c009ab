// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-linalg-ext-decompose-im2col{unroll=false}))'
// INPUTS: '--input=1x2x2xf32=1 2 3 4'
// Right: 1 3. After the pass: 1 2.
func.func @k(%s: tensor<1x2x2xf32>) -> tensor<1x2xf32> {
  %e = tensor.empty() : tensor<1x2xf32>
  %r = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [1]
      offsets = [0, 0] output_sizes = [[1], [1, 2, 2]]
      batch_pos = [] m_pos = [0] k_pos = [2, 1] input_k_perm = [0, 1, 2] output_perm = [0, 1]
      ins(%s : tensor<1x2x2xf32>) outs(%e : tensor<1x2xf32>) -> tensor<1x2xf32>
  return %r : tensor<1x2xf32>
}
