func.func @main(%m: memref<6xi8>, %n: index) -> i8 {
  %zero = arith.constant 0 : i8
  %sum = affine.for %i = 0 to %n step 2 iter_args(%total = %zero) -> i8 {
    %x = affine.load %m[%i + 1] : memref<6xi8>
    affine.if affine_set<(d)[s] : (d - 2 >= 0)>(%i)[%n] {
      affine.store %total, %m[%i] : memref<6xi8>
    }
    %more = arith.addi %total, %x : i8
    affine.yield %more : i8
  }
  return %sum : i8
}
//> 6xi8=1 2 3 4 5 6 | 6 => i8=12 | 6xi8=1 2 2 4 6 6
//> 6xi8=1 2 3 4 5 6 | 0 => i8=0 | 6xi8=1 2 3 4 5 6
//> 6xi8=1 | 7 => undefined `affine.load` coordinate [7] is outside
//> `0 to %n`=`max affine_map<()[s] -> (1, s - 9)>()[%n] to min affine_map<(d) -> (d, 4)>(%n)`
//: 6xi8=1 2 3 4 5 6 | 6 => i8=8 | 6xi8=1 2 3 3 5 6
//> `d - 2 >= 0`=`d == s - 4, d <= 9` 6xi8=1 2 3 4 5 6 | 6 => i8=12 | 6xi8=1 2 2 4 5 6
//> `[%i + 1]`=`[(symbol(%n) - %i) floordiv 2]` 6xi8=1 2 3 4 5 6 | 2 => i8=2 | 6xi8=1 2 3 4 5 6
//> `[%i + 1]`=`[%i, 0]` => invalid `affine.load` 2 indices for rank 1

// -----

func.func @main(%m: memref<4xi8>, %n: index) -> i8 {
  %one = arith.constant 1 : i8
  "affine.for"(%n) <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 1, 0>,
                     step = 1 : index, upperBoundMap = affine_map<()[s] -> (s)>}> ({
  ^bb0(%i: index):
    %v = "affine.vector_load"(%m, %i) <{map = affine_map<(d) -> (d + 2)>}> : (memref<4xi8>, index) -> vector<2xi8>
    affine.vector_store %v, %m[%i] : memref<4xi8>, vector<2xi8>
    "affine.yield"() : () -> ()
  }) : (index) -> ()
  %r = affine.if affine_set<()[s] : (s == 1)>()[%n] -> i8 {
    affine.yield %one : i8
  } else {
    %x = affine.load %m[0] : memref<4xi8>
    affine.yield %x : i8
  }
  return %r : i8
}
//> 4xi8=5 6 7 8 | 1 => i8=1 | 4xi8=7 8 7 8
//> 4xi8=5 6 7 8 | 0 => i8=5 | 4xi8=5 6 7 8

// -----

func.func @main(%m: memref<3xindex>, %step: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%i) = (%c0) to (%c3) step (%step) {
    memref.store %i, %m[%i] : memref<3xindex>
    scf.reduce
  }
  return
}
//> 3xindex=9 | 2 => 3xindex=0 9 2
//> `%m[%i]`=`%m[%c0]` 3xindex=9 | 2 => undefined `memref.store` a race
//> `(%step)`=`(%step) init (%c0) -> index` => unsupported `scf.parallel` reductions

// -----

func.func @main(%a: tensor<2x?xi8>, %b: tensor<2x1xi8>) -> tensor<2x?xi8> {
  %r = tensor.concat dim(1) %b, %a, %b : (tensor<2x1xi8>, tensor<2x?xi8>, tensor<2x1xi8>) -> tensor<2x?xi8>
  return %r : tensor<2x?xi8>
}
//> 2x2xi8=1 2 3 4 | 2x1xi8=8 9 => 2x4xi8=[8 1 2 8][9 3 4 9]
//> `2x1xi8`=`3x1xi8` => invalid `tensor.concat` differs from the result in another dim
//> `2x?xi8`=`2x2xi8` => invalid `tensor.concat` do not add up
