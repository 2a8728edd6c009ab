// COMPILE: iree-compile --iree-hal-target-device=cuda --iree-cuda-target=sm_80
// FIRST WRONG: DistributeInnerTiledToLanesPass
// Half of the elements are wrong.
func.func @main(%a: tensor<32x48xf16>, %b: tensor<32x8xf16>) -> tensor<8x48xf32> {
  %zeros = arith.constant dense<0.0> : tensor<8x48xf32>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (k, m)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<32x48xf16>, tensor<32x8xf16>) outs(%zeros : tensor<8x48xf32>) {
  ^bb0(%x: f16, %y: f16, %sum: f32):
    %x_wide = arith.extf %x : f16 to f32
    %y_wide = arith.extf %y : f16 to f32
    %product = arith.mulf %x_wide, %y_wide : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<8x48xf32>
  return %0 : tensor<8x48xf32>
}
