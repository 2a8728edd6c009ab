// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-linalg-ext-decompose-im2col{unroll=false}))'
// INPUTS: '--input=1x3xf32=1 2 3'
// Right: 1 3. After the pass: 1 2.
func.func @k(%s: tensor<1x3xf32>) -> tensor<1x2xf32> {
  %e = tensor.empty() : tensor<1x2xf32>
  %r = iree_linalg_ext.im2col strides = [1] dilations = [2] kernel_size = [2]
      offsets = [0, 0] output_sizes = [[1], [1, 2]]
      batch_pos = [] m_pos = [1] k_pos = [0] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%s : tensor<1x3xf32>) outs(%e : tensor<1x2xf32>) -> tensor<1x2xf32>
  return %r : tensor<1x2xf32>
}
