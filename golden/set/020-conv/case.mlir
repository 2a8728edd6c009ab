func.func @main(%0: tensor<1x63x16xbf16>, %1: tensor<1x27xbf16>) -> tensor<16x1x7xf32> {
  %2 = arith.constant 0.0 : bf16
  %3 = tensor.pad %0 low[0, 3, 0] high[0, 0, 0] {
  ^bb0(%4: index, %5: index, %6: index):
    tensor.yield %2 : bf16
  } : tensor<1x63x16xbf16> to tensor<1x66x16xbf16>
  %7 = arith.constant 0.0 : f32
  %8 = tensor.empty() : tensor<16x1x7xf32>
  %9 = linalg.fill ins(%7 : f32) outs(%8 : tensor<16x1x7xf32>) -> tensor<16x1x7xf32>
  %12 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d1, d2 * 2 + d3 * 2, d0)>, affine_map<(d0, d1, d2, d3) -> (d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%3, %1 : tensor<1x66x16xbf16>, tensor<1x27xbf16>) outs(%9 : tensor<16x1x7xf32>) {
  ^bb0(%13: bf16, %14: bf16, %15: f32):
    %16 = arith.extf %13 : bf16 to f32
    %17 = arith.extf %14 : bf16 to f32
    %18 = arith.mulf %16, %17 : f32
    %19 = arith.addf %15, %18 : f32
    linalg.yield %19 : f32
  } -> tensor<16x1x7xf32>
  return %12 : tensor<16x1x7xf32>
}
