func.func @main(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<?x?xi8>, tensor<?x?xi8>)
      outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
//> 2x2xi8=1 2 3 4 | 2x2xi8=5 6 7 8 | 2x2xi32=100 => 2x2xi32=[119 122][143 150]
//> 1x1xi8=-128 | 1x1xi8=127 | 1x1xi32=0 => 1x1xi32=[-16256]
//> 1x1xi8=1 | 1x1xi8=1 | 1x1xi32=2147483647 => 1x1xi32=[-2147483648]
//> 1x0xi8= | 0x2xi8= | 1x2xi32=7 8 => 1x2xi32=[7 8]
//> `matmul`=`matmul {cast = #linalg.type_fn<cast_unsigned>}` 1x1xi8=-128 | 1x1xi8=2 | 1x1xi32=0
//: => 1x1xi32=[256]
//> `matmul`=`matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
//: affine_map<(m, n, k) -> (m, n)>]` 2x2xi8=1 2 3 4 | 2x2xi8=5 6 7 8 | 2x2xi32=0
//: => 2x2xi32=[17 23][39 53]
//> `i8`=`f16` `i32`=`f32` 1x1xf16=2047 | 1x1xf16=2047 | 1x1xf32=0 => 1x1xf32=[4190209]
// The sum is rounded once: adding the ones to 2048 one at a time would lose both.
//> `i8`=`f16` `i32`=`f16` 1x2xf16=1 | 2x1xf16=1 | 1x1xf16=2048 => 1x1xf16=[2050]
//> 1x2xi8=0 | 3x1xi8=0 | 1x1xi32=0 => undefined `linalg.matmul`
//: dim 0 of operand 1 has extent 3, but its loop runs 2 times
//> `?x?xi8`=`2x3xi8` => invalid `linalg.matmul` has extent 2, but its loop runs 3 times
//> `?x?xi8`=`?xi8` => invalid `linalg.matmul` operand 0 has rank 1, but must have 2
//> `%a, %b : tensor<?x?xi8>,`=`%a :` => invalid `linalg.matmul` takes 2 inputs
//> `tensor<?x?xi8>`=`memref<?x?xi8>` => invalid `linalg.matmul` all tensors or all memrefs

// -----

func.func @main(%image: tensor<1x?x1xf32>, %filter: tensor<2x1x1xf32>) -> tensor<1x2x1xf32> {
  %start = arith.constant 0.5 : f32
  %empty = tensor.empty() : tensor<1x2x1xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x?x1xf32>, tensor<2x1x1xf32>)
      outs(%init : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}
//> 1x4x1xf32=1 2 3 4 | 2x1x1xf32=10 1 => 1x2x1xf32=[[12.5][34.5]]
//> `dense<1>`=`dense<3>` 1x6x1xf32=1 2 3 4 5 6 | 2x1x1xf32=10 1 => 1x2x1xf32=[[14.5][36.5]]
//> 1x3x1xf32=0 | 2x1x1xf32=0 => undefined `linalg.conv_1d_nwc_wcf`
//: the loops reach outside dim 1 of operand 0, whose extent is 3
//> `1x?x1`=`1x3x1` => invalid `linalg.conv_1d_nwc_wcf` the loops reach outside dim 1
//> `tensor<1xi64>`=`tensor<2xi64>` => invalid `linalg.conv_1d_nwc_wcf` must have the type tensor<1xi64>

// -----

func.func @main(%source: tensor<2x3xindex>, %init: tensor<2xindex>) -> tensor<2xindex> {
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%source : tensor<2x3xindex>) outs(%init : tensor<2xindex>) {
  ^bb0(%in: index, %sum: index):
    %j = linalg.index 1 : index
    %term = arith.muli %in, %j : index
    %next = arith.addi %sum, %term : index
    linalg.yield %next : index
  } -> tensor<2xindex>
  return %0 : tensor<2xindex>
}
//> 2x3xindex=1 2 3 4 5 6 | 2xindex=100 200 => 2xindex=108 217
//> `-> (i, j)>`=`-> ((i + 1) mod 2, j)>` 2x3xindex=1 2 3 4 5 6 | 2xindex=0 => 2xindex=17 8
//> `-> (i, j)>`=`-> (i + j floordiv 2, j)>` 2x3xindex=0 | 2xindex=0 => undefined `linalg.generic`
//: at loop position [1, 2], coordinate [2, 2] is outside operand 0
//> `-> (i, j)>`=`-> (i, i)>` `2x3x`=`2x2x` => invalid `linalg.generic` no operand gives the extent of loop d1
//> `linalg.index 1`=`linalg.index 2` => invalid `linalg.index` no such loop
//> `, affine_map<(i, j) -> (i)>`=`` => invalid `linalg.generic` 1 indexing maps for 2 operands
//> `"reduction"`=`"window"` => invalid `linalg.generic` an iterator is
//> `%sum: index)`=`%sum: index, %extra: index)` => invalid `linalg.generic` 3 arguments for 2 operands

// -----

// Bodies that only pass a value on.
func.func @main(%source: tensor<2x3xi8>, %other: i8) -> (tensor<3x2xi8>, tensor<3x2xi16>) {
  %empty = tensor.empty() : tensor<3x2xi8>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%source : tensor<2x3xi8>) outs(%empty : tensor<3x2xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<3x2xi8>
  %wide = tensor.empty() : tensor<3x2xi16>
  %1 = linalg.copy ins(%0 : tensor<3x2xi8>) outs(%wide : tensor<3x2xi16>) -> tensor<3x2xi16>
  return %0, %1 : tensor<3x2xi8>, tensor<3x2xi16>
}
//> 2x3xi8=1 2 3 4 5 -6 | 0 => 3x2xi8=[1 4][2 5][3 -6] | 3x2xi16=[1 4][2 5][3 -6]
//> `(j, i)`=`(j, 2 - i)` 2x3xi8=1 2 3 4 5 6 | 0 => 3x2xi8=[3 6][2 5][1 4] | 3x2xi16=[3 6][2 5][1 4]
//> `(j, i)`=`(1, i)` 2x3xi8=1 2 3 4 5 6 | 0 => 3x2xi8=[4 4][5 5][6 6] | 3x2xi16=[4 4][5 5][6 6]
//> `yield %in`=`yield %other` 2x3xi8=0 | 7 => 3x2xi8=[7 7][7 7][7 7] | 3x2xi16=[7 7][7 7][7 7]
//> `yield %in`=`yield %out` 2x3xi8=0 | 7 => 3x2xi8=[? ?][? ?][? ?] | 3x2xi16=[? ?][? ?][? ?]
