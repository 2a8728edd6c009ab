func.func @main(%image: tensor<2x10x10x16xi8>, %filter: tensor<16x3x3x16xi8>)
    -> tensor<2x10x10x16xi32> {
  %padding = arith.constant 0 : i8
  %image_padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %padding : i8
  } : tensor<2x10x10x16xi8> to tensor<2x12x12x16xi8>
  %output_sums_zero = arith.constant 0 : i32
  %output_sums_empty = tensor.empty() : tensor<2x10x10x16xi32>
  %output_sums_zeros = linalg.fill ins(%output_sums_zero : i32)
      outs(%output_sums_empty : tensor<2x10x10x16xi32>) -> tensor<2x10x10x16xi32>
  %output_sums = linalg.generic {
      indexing_maps = [
        affine_map<(n, oh, ow, k, fh, fw, c) -> (n, oh + fh, ow + fw, c)>,
        affine_map<(n, oh, ow, k, fh, fw, c) -> (k, fh, fw, c)>,
        affine_map<(n, oh, ow, k, fh, fw, c) -> (n, oh, ow, k)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image_padded, %filter : tensor<2x12x12x16xi8>, tensor<16x3x3x16xi8>)
      outs(%output_sums_zeros : tensor<2x10x10x16xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %a_wide = arith.extsi %a : i8 to i32
    %b_wide = arith.extsi %b : i8 to i32
    %product = arith.muli %a_wide, %b_wide : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<2x10x10x16xi32>
  return %output_sums : tensor<2x10x10x16xi32>
}
