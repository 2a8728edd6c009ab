func.func @main(%0: tensor<2x6x5x6xf32>, %1: tensor<2x1x3x6xf32>) -> tensor<2x4x3x2xf32> {
  %2 = arith.constant 0.0 : f32
  %3 = tensor.pad %0 low[0, 0, 0, 0] high[0, 0, 0, 0] {
  ^bb0(%4: index, %5: index, %6: index, %7: index):
    tensor.yield %2 : f32
  } : tensor<2x6x5x6xf32> to tensor<2x6x5x6xf32>
  %8 = tensor.empty() : tensor<2x4x3x2xf32>
  %9 = linalg.fill ins(%2 : f32) outs(%8 : tensor<2x4x3x2xf32>) -> tensor<2x4x3x2xf32>
  %12 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 + d4 * 2, d2 + d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d4, d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%3, %1 : tensor<2x6x5x6xf32>, tensor<2x1x3x6xf32>) outs(%9 : tensor<2x4x3x2xf32>) {
  ^bb0(%13: f32, %14: f32, %15: f32):
    %16 = arith.mulf %13, %14 : f32
    %17 = arith.addf %15, %16 : f32
    linalg.yield %17 : f32
  } -> tensor<2x4x3x2xf32>
  return %12 : tensor<2x4x3x2xf32>
}
