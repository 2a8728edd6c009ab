func.func @in_order(%a: tensor<6xf32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%a : tensor<6xf32>) outs(%b : tensor<f32>) {
  ^bb0(%x: f32, %s: f32):
    %t = arith.addf %s, %x : f32
    linalg.yield %t : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
func.func @bent(%a: tensor<4xi16>, %b: tensor<2xi16>, %c: tensor<4xi16>) -> tensor<4xi16> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i mod 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a, %b : tensor<4xi16>, tensor<2xi16>) outs(%c : tensor<4xi16>) {
  ^bb0(%x: i16, %y: i16, %s: i16):
    %p = arith.muli %x, %y : i16
    %t = arith.addi %s, %p : i16
    linalg.yield %t : i16
  } -> tensor<4xi16>
  return %0 : tensor<4xi16>
}
func.func @short(%a: memref<3x3xi16>, %b: memref<3x3xi16>) {
  linalg.matmul ins(%a, %b : memref<3x3xi16>, memref<3x3xi16>) outs(%b : memref<3x3xi16>)
  memref.copy %a, %a : memref<3x3xi16> to memref<3x3xi16>
  return
}
func.func @wrapping(%a: tensor<2x2xi64>) -> tensor<2x2xi64> {
  %big = arith.constant dense<4611686018427387905> : tensor<2x2xi64>
  %0 = linalg.matmul ins(%a, %big : tensor<2x2xi64>, tensor<2x2xi64>) outs(%a : tensor<2x2xi64>) -> tensor<2x2xi64>
  return %0 : tensor<2x2xi64>
}
func.func @twice(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %tenth = arith.constant dense<0.1> : tensor<2x2xf32>
  %0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%s = %a) -> tensor<2x2xf32> {
    %t = linalg.matmul ins(%a, %tenth : tensor<2x2xf32>, tensor<2x2xf32>) outs(%s : tensor<2x2xf32>) -> tensor<2x2xf32>
    scf.yield %t : tensor<2x2xf32>
  }
  return %0 : tensor<2x2xf32>
}
