// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-linalg-ext-decompose-im2col{unroll=false}))'
// INPUTS: '--input=1x1xf32=1'
// Right: 9 9 1. After the pass: a 2x1 tensor is cast to 1x1, which is undefined behaviour.
func.func @k(%s: tensor<1x1xf32>) -> tensor<3x1xf32> {
  %p = arith.constant 9.0 : f32
  %t = tensor.pad %s low[2, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %p : f32
  } : tensor<1x1xf32> to tensor<3x1xf32>
  %e = tensor.empty() : tensor<3x1xf32>
  %r = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [1]
      offsets = [0, 0] output_sizes = [[3], [1, 1]]
      batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%t : tensor<3x1xf32>) outs(%e : tensor<3x1xf32>) -> tensor<3x1xf32>
  return %r : tensor<3x1xf32>
}
