func.func @main(%d_output: tensor<4x16x12x12xf32>, %image: tensor<4x16x12x12xf32>)
    -> tensor<16x16x3x3xf32> {
  %padding = arith.constant 0.0 : f32
  %image_padded = tensor.pad %image low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %padding : f32
  } : tensor<4x16x12x12xf32> to tensor<4x16x14x14xf32>
  %d_filter_sums_zero = arith.constant 0.0 : f32
  %d_filter_sums_empty = tensor.empty() : tensor<16x16x3x3xf32>
  %d_filter_sums_zeros = linalg.fill ins(%d_filter_sums_zero : f32)
      outs(%d_filter_sums_empty : tensor<16x16x3x3xf32>) -> tensor<16x16x3x3xf32>
  %d_filter_sums = linalg.generic {
      indexing_maps = [
        affine_map<(k, c, fh, fw, n, oh, ow) -> (n, c, oh + fh, ow + fw)>,
        affine_map<(k, c, fh, fw, n, oh, ow) -> (n, k, oh, ow)>,
        affine_map<(k, c, fh, fw, n, oh, ow) -> (k, c, fh, fw)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image_padded, %d_output : tensor<4x16x14x14xf32>, tensor<4x16x12x12xf32>)
      outs(%d_filter_sums_zeros : tensor<16x16x3x3xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<16x16x3x3xf32>
  return %d_filter_sums : tensor<16x16x3x3xf32>
}
