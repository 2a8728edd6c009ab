func.func @main(%at: index) -> (vector<2x3xi8>, vector<2x2xi8>, vector<3xi8>) {
  %all = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %row = vector.extract %all[%at] : vector<3xi8> from vector<2x3xi8>
  %0 = vector.insert %row, %all[0] : vector<3xi8> into vector<2x3xi8>
  %right = vector.extract_strided_slice %all {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]}
      : vector<2x3xi8> to vector<2x2xi8>
  %pair = arith.constant dense<[8, 9]> : vector<2xi8>
  %1 = vector.insert_strided_slice %pair, %right {offsets = [1, 0], strides = [1]}
      : vector<2xi8> into vector<2x2xi8>
  %2 = vector.shuffle %row, %pair [4, -1, 0] : vector<3xi8>, vector<2xi8>
  return %0, %1, %2 : vector<2x3xi8>, vector<2x2xi8>, vector<3xi8>
}
//> 1 => 2x3xi8=[4 5 6][4 5 6] | 2x2xi8=[2 3][8 9] | 3xi8=9 ? 4
//> 2 => 2x3xi8=[? ? ?][4 5 6] | 2x2xi8=[2 3][8 9] | 3xi8=9 ? ?
//> `%all[%at]`=`%all[%at, 0]` => invalid `vector.extract` do not leave vector<3xi8>
//> `offsets = [0, 1]`=`offsets = [0, 2]` => invalid `vector.extract_strided_slice` runs out of dim 1
//> `[4, -1, 0]`=`[5, -1, 0]` => invalid `vector.shuffle` out of range

// -----

func.func @main(%memory: memref<4xi8>, %at: index, %mask: vector<3xi1>) -> vector<3xi8> {
  %lanes = arith.constant dense<[10, 20, 30]> : vector<3xi8>
  %0 = vector.maskedload %memory[%at], %mask, %lanes
      : memref<4xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  vector.maskedstore %memory[%at], %mask, %lanes : memref<4xi8>, vector<3xi1>, vector<3xi8>
  return %0 : vector<3xi8>
}
//> 4xi8=1 2 3 4 | 2 | 3xi1=0 1 0 => 3xi8=10 4 30 | 4xi8=1 2 3 20
//> 4xi8=0 | 2 | 3xi1=1 => undefined `vector.maskedload` position [2] touches coordinate [4], outside 4xi8
//> `3xi1`=`2xi1` => invalid `vector.maskedload` must have vector<3xi1>

// -----

func.func @main(%memory: memref<4xi8>, %offsets: vector<2xi32>, %mask: vector<2xi1>) -> vector<2xi8> {
  %one = arith.constant 1 : index
  %lanes = vector.load %memory[%one] : memref<4xi8>, vector<2xi8>
  %0 = vector.gather %memory[%one] [%offsets], %mask, %lanes
      : memref<4xi8>, vector<2xi32>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  vector.scatter %memory[%one] [%offsets], %mask, %lanes
      : memref<4xi8>, vector<2xi32>, vector<2xi1>, vector<2xi8>
  return %0 : vector<2xi8>
}
//> 4xi8=1 2 3 4 | 2xi32=2 -1 | 2xi1=1 => 2xi8=4 1 | 4xi8=3 2 3 2
//> 4xi8=1 2 3 4 | 2xi32=2 99 | 2xi1=1 0 => 2xi8=4 3 | 4xi8=1 2 3 2
//> 4xi8=0 | 2xi32=0 3 | 2xi1=1 => undefined `vector.gather` active lane 1
//> `constant 1`=`constant 3` 4xi8=0 | 2xi32=0 | 2xi1=0 => undefined `vector.load` coordinate [4]

// -----

func.func @main(%mask: vector<2x2xi1>) -> (vector<2xi32>, vector<2xi32>, vector<2x2xi32>, i32) {
  %matrix = arith.constant dense<[[1, 2], [3, -4]]> : vector<2x2xi32>
  %column = arith.constant dense<[10, 100]> : vector<2xi32>
  %0 = vector.contract {
      indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
      iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>}
      %matrix, %column, %column : vector<2x2xi32>, vector<2xi32> into vector<2xi32>
  %1 = vector.mask %mask {
    vector.multi_reduction <add>, %matrix, %column [0] : vector<2x2xi32> to vector<2xi32>
  } : vector<2x2xi1> -> vector<2xi32>
  %2 = vector.outerproduct %column, %1, %matrix : vector<2xi32>, vector<2xi32>
  %3 = vector.reduction <minsi>, %0 : vector<2xi32> into i32
  return %0, %1, %2, %3 : vector<2xi32>, vector<2xi32>, vector<2x2xi32>, i32
}
//> 2x2xi1=1 1 1 0 => 2xi32=220 -270 | 2xi32=14 102 | 2x2xi32=[141 1022][1403 10196] | i32=-270
//> `<minsi>`=`<minui>` 2x2xi1=0 => 2xi32=220 -270 | 2xi32=10 100 | 2x2xi32=[101 1002][1003 9996] | i32=220
//> `<minsi>`=`<minimumf>` => invalid `vector.reduction` cannot combine i32

// -----

// The product is not rounded: 4097 * 4097 = 2^24 + 8193, which f32 cannot hold.
func.func @main(%a: vector<1xf32>, %c: vector<1xf32>) -> vector<1xf32> {
  %0 = vector.fma %a, %a, %c : vector<1xf32>
  return %0 : vector<1xf32>
}
//> 1xf32=4097 | 1xf32=-16777216 => 1xf32=8193

// -----

// A reduction of no lanes gives the neutral element.
func.func @main(%mask: vector<2xi1>) -> i8 {
  %lanes = arith.constant dense<[3, -5]> : vector<2xi8>
  %0 = vector.mask %mask { vector.reduction <add>, %lanes : vector<2xi8> into i8 } : vector<2xi1> -> i8
  return %0 : i8
}
//> 2xi1=0 1 => i8=-5
//> 2xi1=0 => i8=0
//> `<add>`=`<mul>` 2xi1=0 => i8=1
//> `<add>`=`<minsi>` 2xi1=0 => i8=127
//> `<add>`=`<maxsi>` 2xi1=0 => i8=-128
//> `<add>`=`<and>` 2xi1=0 => i8=-1
