func.func @main(%image: tensor<1x12x12x32xf32>, %filter: tensor<32x3x3x1xf32>)
    -> tensor<1x12x12x32xf32> {
  %image_groups = tensor.expand_shape %image [[0], [1], [2], [3, 4]] output_shape [1, 12, 12, 32, 1]
      : tensor<1x12x12x32xf32> into tensor<1x12x12x32x1xf32>
  %filter_groups = tensor.expand_shape %filter [[0, 1], [2], [3], [4]] output_shape [32, 1, 3, 3, 1]
      : tensor<32x3x3x1xf32> into tensor<32x1x3x3x1xf32>
  %padding = arith.constant 0.0 : f32
  %image_padded = tensor.pad %image_groups low[0, 1, 1, 0, 0] high[0, 1, 1, 0, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index, %i4: index):
    tensor.yield %padding : f32
  } : tensor<1x12x12x32x1xf32> to tensor<1x14x14x32x1xf32>
  %output_sums_zero = arith.constant 0.0 : f32
  %output_sums_empty = tensor.empty() : tensor<1x12x12x32x1xf32>
  %output_sums_zeros = linalg.fill ins(%output_sums_zero : f32)
      outs(%output_sums_empty : tensor<1x12x12x32x1xf32>) -> tensor<1x12x12x32x1xf32>
  %output_sums = linalg.generic {
      indexing_maps = [
        affine_map<(n, oh, ow, g, k, fh, fw, c) -> (n, oh + fh, ow + fw, g, c)>,
        affine_map<(n, oh, ow, g, k, fh, fw, c) -> (g, k, fh, fw, c)>,
        affine_map<(n, oh, ow, g, k, fh, fw, c) -> (n, oh, ow, g, k)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image_padded, %filter_groups : tensor<1x14x14x32x1xf32>, tensor<32x1x3x3x1xf32>)
      outs(%output_sums_zeros : tensor<1x12x12x32x1xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<1x12x12x32x1xf32>
  %output = tensor.collapse_shape %output_sums [[0], [1], [2], [3, 4]]
      : tensor<1x12x12x32x1xf32> into tensor<1x12x12x32xf32>
  return %output : tensor<1x12x12x32xf32>
}
