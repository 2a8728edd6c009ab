func.func @main(%source: tensor<?xi8>, %low: index, %high: index) -> tensor<?xi8> {
  %value = arith.constant 9 : i8
  %0 = tensor.pad %source low[%low] high[%high] {
  ^bb0(%i: index):
    %position = arith.constant 0 : i8
    tensor.yield %value : i8
  } : tensor<?xi8> to tensor<?xi8>
  return %0 : tensor<?xi8>
}
//> 3xi8=1 2 3 | 2 | 1 => 6xi8=9 9 1 2 3 9
//> 3xi8=1 2 3 | 0 | 0 => 3xi8=1 2 3
//> 0xi8= | 1 | 1 => 2xi8=9 9
//> 3xi8=1 2 3 | -1 | 1 => 3xi8=2 3 9
//> 3xi8=1 2 3 | 1 | -2 => 2xi8=9 1
//> 3xi8=1 2 3 | -5 | 4 => 2xi8=9 9
//> 3xi8=1 2 3 | -2 | -1 => 0xi8=
//> `arith.constant 9`=`ub.poison` 1xi8=1 | 1 | 1 => 3xi8=? 1 ?
// The region's arguments are coordinates of the result.
//> `arith.constant 0 : i8`=`arith.index_cast %i : index to i8` `yield %value`=`yield %position`
//: 2xi8=7 7 | 2 | 1 => 5xi8=0 1 7 7 4
//> 3xi8=1 2 3 | -2 | -2 => undefined `tensor.pad` the shape [-1] is not one that tensor<?xi8> can have
//> `to tensor<?xi8>`=`to tensor<5xi8>` `-> tensor<?`=`-> tensor<5` `%0 : tensor<?`=`%0 : tensor<5`
//: 3xi8=0 | 2 | 1 => undefined `tensor.pad` the shape [6] is not one that tensor<5xi8> can have
//> 3xi8=0 | 9223372036854775807 | 1 => limit `tensor.pad` 2^60
//> 3xi8=0 | 1099511627776 | 1 => limit `tensor.pad` 64 GiB

// -----

func.func @main(%source: tensor<2x2xi8>, %wide: i16) -> tensor<3x4xi8> {
  %value = arith.constant 9 : i8
  %0 = tensor.pad %source nofold low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : i8
  } : tensor<2x2xi8> to tensor<3x4xi8>
  return %0 : tensor<3x4xi8>
}
//> 2x2xi8=1 2 3 4 | 0 => 3x4xi8=[9 9 9 9][1 2 9 9][3 4 9 9]
//> `3x4x`=`3x5x` => invalid `tensor.pad` dim 1 of tensor<3x5xi8> is not low + source + high = 0 + 2 + 2
//> `3x4x`=`3x4x1x` => invalid `tensor.pad` the source has rank 2, but the result 3
//> `3x4xi8`=`3x4xi16` => invalid `tensor.pad` the element types i8 and i16 differ
//> `low[1, 0]`=`low[1]` => invalid `tensor.pad` 'static_low' has 1 entries, but needs 2
//> `, %j: index`=`` => invalid `tensor.pad` the region has 1 arguments
//> `%j: index`=`%j: i64` => invalid `tensor.pad` has type i64, but must have index
//> `%value : i8`=`%wide : i16` => invalid `tensor.pad` the yielded value has type i16
//> `tensor.yield`=`scf.yield` => invalid `tensor.pad` must end in tensor.yield
