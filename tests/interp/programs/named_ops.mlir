func.func @main(%x: tensor<1x5x1xi8>, %init: tensor<1x2x1xi16>) -> tensor<1x2x1xi16> {
  %window = tensor.empty() : tensor<2xf32>
  %r = linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
    ins(%x, %window : tensor<1x5x1xi8>, tensor<2xf32>) outs(%init : tensor<1x2x1xi16>) -> tensor<1x2x1xi16>
  return %r : tensor<1x2x1xi16>
}
//> 1x5x1xi8=-1 9 -3 9 5 | 1x2x1xi16=-9 => 1x2x1xi16=[[-1][5]]
//> `_max`=`_min` 1x5x1xi8=-1 9 -3 9 5 | 1x2x1xi16=0 => 1x2x1xi16=[[-3][-3]]
//> `_max`=`_sum` 1x5x1xi8=-1 9 -3 9 5 | 1x2x1xi16=1 => 1x2x1xi16=[[-3][3]]
//> `_max`=`_max_unsigned` 1x5x1xi8=-1 9 -3 9 5 | 1x2x1xi16=0 => 1x2x1xi16=[[255][253]]

// -----

func.func @main(%a: tensor<1x2xi8>, %b: tensor<2x1xi8>, %za: i32, %zb: i32, %c: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %r = linalg.quantized_matmul ins(%a, %b, %za, %zb : tensor<1x2xi8>, tensor<2x1xi8>, i32, i32)
    outs(%c : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %r : tensor<1x1xi32>
}
//> 1x2xi8=-1 2 | 2x1xi8=3 4 | 1 | -2 | 1x1xi32=100 => 1x1xi32=[96]
//> `quantized_matmul`=`matmul` => invalid `linalg.matmul` takes 2 inputs

// -----

func.func @main(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.sub ins(%a, %b : tensor<2xf32>, tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %s = linalg.negf ins(%r : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %s : tensor<2xf32>
}
//> 2xf32=1 8 | 2xf32=4 2 => 2xf32=3 -6
//> `.sub`=`.div` `.negf`=`.reciprocal` 2xf32=1 8 | 2xf32=4 2 => 2xf32=4 0.25
//> `.sub`=`.max` `.negf`=`.square` 2xf32=1 8 | 2xf32=4 2 => 2xf32=16 64
//> `.sub`=`.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]`
//: 2xf32=3 8 | 2xf32=4 2 => 2xf32=-12 -6
//> `.sub`=`.div_unsigned` => invalid `linalg.div_unsigned` does not take f32

// -----

func.func @main(%a: tensor<2x2xi8>, %init: tensor<2xi8>) -> tensor<2xi8> {
  %r = linalg.reduce { arith.subi } ins(%a : tensor<2x2xi8>) outs(%init : tensor<2xi8>) dimensions = [0]
  return %r : tensor<2xi8>
}
//> 2x2xi8=1 2 3 4 | 2xi8=10 => 2xi8=6 4
//> `{ arith.subi }`=`` `[0]`=`[1] (%x: i8, %y: i8) { %z = arith.subi %x, %y : i8 linalg.yield %z : i8 }`
//: 2x2xi8=1 2 3 4 | 2xi8=10 => 2xi8=11 11
//> `reduce { arith.subi }`=`contract indexing_maps = [affine_map<(k, m) -> (m, k)>, affine_map<(k, m) -> (k)>, affine_map<(k, m) -> (m)>]`
//: `(%a : tensor<2x2xi8>)`=`(%a, %init : tensor<2x2xi8>, tensor<2xi8>)` `dimensions = [0]`=`-> tensor<2xi8>`
//: 2x2xi8=1 2 3 4 | 2xi8=1 2 => 2xi8=6 13

// -----

func.func @main(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x?xf32>) outs(%x : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}
//> 2x2xf32=500 500 0 -inf => 2x2xf32=[0.5 0.5][1 0]
//> `dimension(1)`=`dimension(0)` 2x2xf32=500 7 0 7 => 2x2xf32=[1 0.5][0 0.5]
