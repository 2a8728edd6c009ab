func.func @main(%image: tensor<2x12x12x16xf16>, %filter: tensor<24x3x3x16xf16>)
    -> tensor<2x12x12x24xf16> {
  %padding = arith.constant 0.0 : f16
  %image_padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %padding : f16
  } : tensor<2x12x12x16xf16> to tensor<2x14x14x16xf16>
  %output_sums_zero = arith.constant 0.0 : f32
  %output_sums_empty = tensor.empty() : tensor<2x12x12x24xf32>
  %output_sums_zeros = linalg.fill ins(%output_sums_zero : f32)
      outs(%output_sums_empty : tensor<2x12x12x24xf32>) -> tensor<2x12x12x24xf32>
  %output_sums = linalg.generic {
      indexing_maps = [
        affine_map<(n, oh, ow, k, fh, fw, c) -> (n, oh + fh, ow + fw, c)>,
        affine_map<(n, oh, ow, k, fh, fw, c) -> (k, fh, fw, c)>,
        affine_map<(n, oh, ow, k, fh, fw, c) -> (n, oh, ow, k)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image_padded, %filter : tensor<2x14x14x16xf16>, tensor<24x3x3x16xf16>)
      outs(%output_sums_zeros : tensor<2x12x12x24xf32>) {
  ^bb0(%a: f16, %b: f16, %sum: f32):
    %a_wide = arith.extf %a : f16 to f32
    %b_wide = arith.extf %b : f16 to f32
    %product = arith.mulf %a_wide, %b_wide : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<2x12x12x24xf32>
  %output_rounded = arith.truncf %output_sums : tensor<2x12x12x24xf32> to tensor<2x12x12x24xf16>
  return %output_rounded : tensor<2x12x12x24xf16>
}
