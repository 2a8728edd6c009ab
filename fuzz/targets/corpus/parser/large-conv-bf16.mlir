func.func @main(%image: tensor<2x8x16x16xbf16>, %filter: tensor<32x8x3x3xbf16>)
    -> tensor<2x32x8x8xbf16> {
  %padding = arith.constant 0.0 : bf16
  %image_padded = tensor.pad %image low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %padding : bf16
  } : tensor<2x8x16x16xbf16> to tensor<2x8x18x18xbf16>
  %output_sums_zero = arith.constant 0.0 : f32
  %output_sums_empty = tensor.empty() : tensor<2x32x8x8xf32>
  %output_sums_zeros = linalg.fill ins(%output_sums_zero : f32)
      outs(%output_sums_empty : tensor<2x32x8x8xf32>) -> tensor<2x32x8x8xf32>
  %output_sums = linalg.generic {
      indexing_maps = [
        affine_map<(n, k, oh, ow, c, fh, fw) -> (n, c, oh * 2 + fh, ow * 2 + fw)>,
        affine_map<(n, k, oh, ow, c, fh, fw) -> (k, c, fh, fw)>,
        affine_map<(n, k, oh, ow, c, fh, fw) -> (n, k, oh, ow)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image_padded, %filter : tensor<2x8x18x18xbf16>, tensor<32x8x3x3xbf16>)
      outs(%output_sums_zeros : tensor<2x32x8x8xf32>) {
  ^bb0(%a: bf16, %b: bf16, %sum: f32):
    %a_wide = arith.extf %a : bf16 to f32
    %b_wide = arith.extf %b : bf16 to f32
    %product = arith.mulf %a_wide, %b_wide : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<2x32x8x8xf32>
  %output_rounded = arith.truncf %output_sums : tensor<2x32x8x8xf32> to tensor<2x32x8x8xbf16>
  return %output_rounded : tensor<2x32x8x8xbf16>
}
