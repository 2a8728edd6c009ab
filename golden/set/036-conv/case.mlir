func.func @main(%0: tensor<1x33x32x1xf16>, %1: tensor<33x33x1x1xf16>, %2: tensor<1x1x2x1xf32>) -> tensor<1x1x2x1xf32> {
  %3 = arith.constant 0.0 : f16
  %4 = tensor.pad %0 low[0, 0, 2, 0] high[0, 0, 0, 0] {
  ^bb0(%5: index, %6: index, %7: index, %8: index):
    tensor.yield %3 : f16
  } : tensor<1x33x32x1xf16> to tensor<1x33x34x1xf16>
  %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 + d4, d2 + d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d4, d5, d6, d3)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%4, %1 : tensor<1x33x34x1xf16>, tensor<33x33x1x1xf16>) outs(%2 : tensor<1x1x2x1xf32>) {
  ^bb0(%10: f16, %11: f16, %12: f32):
    %13 = arith.extf %10 : f16 to f32
    %14 = arith.extf %11 : f16 to f32
    %15 = arith.mulf %13, %14 : f32
    %16 = arith.addf %12, %15 : f32
    linalg.yield %16 : f32
  } -> tensor<1x1x2x1xf32>
  return %9 : tensor<1x1x2x1xf32>
}
