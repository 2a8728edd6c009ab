func.func @main(%0: tensor<61xf8E4M3FN>) -> tensor<1x63xf8E4M3FN> {
  %1 = arith.constant -6.0 : f8E4M3FN
  %2 = tensor.pad %0 low[0] high[2] {
  ^bb0(%3: index):
    tensor.yield %1 : f8E4M3FN
  } : tensor<61xf8E4M3FN> to tensor<63xf8E4M3FN>
  %4 = tensor.empty() : tensor<1x63xf8E4M3FN>
  %5 = "iree_linalg_ext.im2col"(%2, %4) {batch_pos = array<i64>, dilations = array<i64>, input_k_perm = array<i64: 0>, k_pos = array<i64: 0>, m_pos = array<i64>, output_perm = array<i64: 0, 1>, static_kernel_size = array<i64>, static_offsets = array<i64: 0, 0>, static_output_sizes = [array<i64>, array<i64: 63>], strides = array<i64>, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<63xf8E4M3FN>, tensor<1x63xf8E4M3FN>) -> (tensor<1x63xf8E4M3FN>)
  return %5 : tensor<1x63xf8E4M3FN>
}
