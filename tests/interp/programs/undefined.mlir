// Undefined elements spread through arithmetic, one by one.
func.func @main(%known: i8) -> tensor<3xi8> {
  %one = arith.constant 1 : index
  %zeros = arith.constant dense<0> : tensor<3xi8>
  %empty = tensor.empty() : tensor<3xi8>
  %partial = tensor.insert %known into %empty[%one] : tensor<3xi8>
  %0 = arith.addi %partial, %zeros : tensor<3xi8>
  return %0 : tensor<3xi8>
}
//> 5 => 3xi8=? 5 ?
//> `addi`=`muli` 5 => 3xi8=? 0 ?
//> `addi %partial`=`addi %empty` 5 => 3xi8=? ? ?
//> `dense<0>`=`dense<2>` `addi`=`divsi` 5 => 3xi8=? 2 ?
//> `addi %partial, %zeros`=`divsi %zeros, %partial` 5 => undefined `arith.divsi` zero or undefined
//> `arith.constant 1 : index`=`ub.poison : index` 5 => undefined `tensor.insert` an undefined value
//> `constant 1 :`=`constant 3 :` 5 => undefined `tensor.insert` coordinate [3] is outside 3xi8

// -----

// What a select does not choose does no harm.
func.func @main(%each: vector<2xi1>, %all: i1) -> (vector<2xi8>, vector<2xi8>) {
  %poison = ub.poison : vector<2xi8>
  %unknown = ub.poison : i1
  %known = arith.constant dense<[1, 2]> : vector<2xi8>
  %0 = arith.select %each, %known, %poison : vector<2xi1>, vector<2xi8>
  %1 = arith.select %all, %known, %poison : vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}
//> 2xi1=0 1 | true => 2xi8=? 2 | 2xi8=1 2
//> 2xi1=1 0 | false => 2xi8=1 ? | 2xi8=? ?
//> `select %all`=`select %unknown` 2xi1=1 | true => 2xi8=1 2 | 2xi8=? ?
//> `2xi1`=`3xi1` => invalid `arith.select` in the result's shape

// -----

// An element that is never read may be undefined; one that is copied stays so.
func.func @main(%at: index) -> tensor<3xi8> {
  %known = arith.constant dense<[1, 2]> : tensor<2xi8>
  %empty = tensor.empty() : tensor<4xi8>
  %partial = tensor.insert_slice %known into %empty[1] [2] [1] : tensor<2xi8> into tensor<4xi8>
  %slice = tensor.extract_slice %partial[%at] [2] [1] : tensor<4xi8> to tensor<2xi8>
  %nine = arith.constant 9 : i8
  %0 = tensor.pad %slice low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %nine : i8
  } : tensor<2xi8> to tensor<3xi8>
  return %0 : tensor<3xi8>
}
//> 0 => 3xi8=9 ? 1
//> 1 => 3xi8=9 1 2
//> 2 => 3xi8=9 2 ?

// -----

// A sum is undefined if one of its terms is.
func.func @main(%row: tensor<1x2xf32>) -> tensor<2x2xf32> {
  %empty = tensor.empty() : tensor<2x2xf32>
  %ones = arith.constant dense<1.0> : tensor<2x2xf32>
  %half = tensor.insert_slice %row into %empty[0, 0] [1, 2] [1, 1]
      : tensor<1x2xf32> into tensor<2x2xf32>
  %0 = linalg.matmul ins(%half, %ones : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%ones : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
//> 1x2xf32=2 3 => 2x2xf32=[6 6][? ?]
//> `%half, %ones`=`%ones, %half` 1x2xf32=2 3 => 2x2xf32=[? ?][? ?]
//> `%half, %ones`=`%ones, %ones` `outs(%ones`=`outs(%half` 1x2xf32=2 3 => 2x2xf32=[4 5][? ?]
//> `%half, %ones`=`%ones, %ones` `outs(%ones`=`outs(%empty` 1x2xf32=2 3 => 2x2xf32=[? ?][? ?]
