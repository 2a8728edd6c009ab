func.func @main(%i: index, %j: index, %rows: index, %columns: index) -> vector<2x3xi8> {
  %source = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi8>
  %pad = arith.constant -1 : i8
  %mask = vector.create_mask %rows, %columns : vector<2x3xi1>
  %0 = vector.transfer_read %source[%i, %j], %pad, %mask
      {in_bounds = [false, false], permutation_map = affine_map<(d0, d1) -> (d0, d1)>}
      : tensor<3x3xi8>, vector<2x3xi8>
  return %0 : vector<2x3xi8>
}
//> 0 | 0 | 2 | 3 => 2x3xi8=[1 2 3][4 5 6]
//> 2 | 1 | 2 | 3 => 2x3xi8=[8 9 -1][-1 -1 -1]
//> 9223372036854775807 | 0 | 2 | 3 => 2x3xi8=[-1 -1 -1][-1 -1 -1]
//> 0 | 0 | 1 | 2 => 2x3xi8=[1 2 -1][-1 -1 -1]
//> `arith.constant -1`=`ub.poison` 1 | 1 | 1 | 3 => 2x3xi8=[5 6 ?][? ? ?]
// create_mask clamps signed 64-bit bounds.
//> 0 | 0 | 4294967296 | 4294967297 => 2x3xi8=[1 2 3][4 5 6]
//> 0 | 0 | 2 | -1 => 2x3xi8=[-1 -1 -1][-1 -1 -1]
//> `create_mask %rows, %columns`=`constant_mask [2, 1]` 0 | 0 | 0 | 0 => 2x3xi8=[1 -1 -1][4 -1 -1]
// The mask is in the source's order, and in_bounds in the vector's.
//> `-> (d0, d1)`=`-> (d1, d0)` `2x3xi1`=`3x2xi1` 0 | 0 | 2 | 1 => 2x3xi8=[1 4 -1][-1 -1 -1]
//> `-> (d0, d1)`=`-> (d1, d0)` `2x3xi1`=`3x2xi1` `[false, false]`=`[true, false]`
//: 1 | 1 | 3 | 2 => 2x3xi8=[5 8 -1][6 9 -1]
//> `-> (d0, d1)`=`-> (0, d0)` `%rows, %columns : vector<2x3xi1>`=`%rows : vector<3xi1>`
//: 0 | 1 | 2 | 0 => 2x3xi8=[2 5 -1][2 5 -1]

// Only active lanes are held to a promise.
//> `[false, false]`=`[true, true]` 2 | 1 | 1 | 2 => 2x3xi8=[8 9 -1][-1 -1 -1]
//> `[false, false]`=`[true, true]` 2 | 1 | 1 | 3 => undefined `vector.transfer_read`
//: lane at position [0, 2] touches coordinate [2, 3], which in dim 1 is outside the 3x3xi8 source
//> -1 | 0 | 2 | 3 => undefined `vector.transfer_read` position [0, 0] touches coordinate [-1, 0]
//> -1 | 0 | 0 | 3 => 2x3xi8=[-1 -1 -1][-1 -1 -1]
//> `-> (d0, d1)`=`-> (0, d0)` `%rows, %columns : vector<2x3xi1>`=`%rows : vector<3xi1>`
//: 0 | 3 | 1 | 0 => undefined `vector.transfer_read` touches coordinate [0, 3], which in dim 1
// A lane that one dim makes padding is not held to the promise of another.
//> `[false, false]`=`[false, true]` 3 | 1 | 2 | 3 => 2x3xi8=[-1 -1 -1][-1 -1 -1]
//> `vector.create_mask %rows, %columns`=`ub.poison` 0 | 0 | 0 | 0
//: => undefined `vector.transfer_read` the mask is undefined at [0, 0]

//> `-> (d0, d1)`=`-> (d1, d0)` => invalid `vector.transfer_read` but must have vector<3x2xi1>
//> `-> (d0, d1)`=`-> (d1, d1)` => invalid `vector.transfer_read` no dim may repeat
//> `-> (d0, d1)`=`-> (d0, d1 + 1)` => invalid `vector.transfer_read` must be 0 or a dim
//> `-> (d0, d1)`=`-> (d1)` => invalid `vector.transfer_read` has 1 results, but the vector has rank 2
//> `<(d0, d1)`=`<(d0, d1, d2)` => invalid `vector.transfer_read` must have 2 dims
//> `[%i, %j]`=`[%i]` => invalid `vector.transfer_read` 1 indices for rank 2
//> `[false, false]`=`[false]` => invalid `vector.transfer_read` in_bounds has 1 entries
//> `[false, false]`=`[0, 1]` => invalid `vector.transfer_read` in_bounds must hold true or false
//> `-1 : i8`=`-1 : i16` => invalid `vector.transfer_read` the padding has type i16
//> `2x3xi8`=`2x3xi16` => unsupported `vector.transfer_read` between i8 and i16
//> `%rows, %columns :`=`%rows :` => invalid `vector.create_mask` takes 2 bounds, but has 1
//> `create_mask %rows, %columns`=`constant_mask [3, 1]` => invalid `vector.constant_mask` outside dim 0
//> `create_mask %rows, %columns`=`constant_mask [0, 1]` => invalid `vector.constant_mask` all must be

// -----

func.func @main(%outer: vector<4xi1>, %inner: vector<4xi1>, %i: index) -> vector<4xi8> {
  %source = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %through = arith.constant dense<[10, 20, 30, 40]> : vector<4xi8>
  %pad = arith.constant -1 : i8
  %0 = vector.mask %outer, %through {
    vector.transfer_read %source[%i], %pad : tensor<4xi8>, vector<4xi8>
  } : vector<4xi1> -> vector<4xi8>
  return %0 : vector<4xi8>
}
// A lane that is active but past the end takes the padding, not the passthru.
//> 4xi1=1 0 1 1 | 4xi1=0 | 1 => 4xi8=2 20 4 -1
//> `%outer, %through`=`%outer` 4xi1=1 0 1 1 | 4xi1=0 | 1 => 4xi8=2 -1 4 -1
//> `%pad :`=`%pad, %inner :` 4xi1=1 1 0 0 | 4xi1=1 0 1 0 | 0 => 4xi8=1 -1 30 40
//> 4xi1=0 1 1 1 | 4xi1=0 | -1 => 4xi8=10 1 2 3
//> 4xi1=1 | 4xi1=0 | -1 => undefined `vector.transfer_read` position [0] touches coordinate [-1]
//> `4xi1`=`5xi1` => invalid `vector.mask` but must have vector<4xi1>
//> `%outer, %through`=`%outer, %inner` => invalid `vector.mask` the passthru has type

// -----

func.func @main(%target: tensor<2x3xi8>, %i: index, %j: index, %mask: vector<2x2xi1>)
    -> (tensor<2x3xi8>, tensor<2x3xi8>) {
  %lanes = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %empty = tensor.empty() : tensor<2x3xi8>
  %0 = vector.transfer_write %lanes, %target[%i, %j], %mask
      {in_bounds = [false, false], permutation_map = affine_map<(d0, d1) -> (d0, d1)>}
      : vector<2x2xi8>, tensor<2x3xi8>
  return %0, %target : tensor<2x3xi8>, tensor<2x3xi8>
}
//> 2x3xi8=0 | 0 | 1 | 2x2xi1=1 => 2x3xi8=[0 1 2][0 3 4] | 2x3xi8=[0 0 0][0 0 0]
//> 2x3xi8=0 | 1 | 2 | 2x2xi1=1 => 2x3xi8=[0 0 0][0 0 1] | 2x3xi8=[0 0 0][0 0 0]
//> `-> (d0, d1)`=`-> (d1, d0)` 2x3xi8=0 | 0 | 0 | 2x2xi1=1 1 0 1
//: => 2x3xi8=[1 3 0][0 4 0] | 2x3xi8=[0 0 0][0 0 0]
//> `%target[`=`%empty[` 2x3xi8=0 | 0 | 0 | 2x2xi1=0 1 1 0
//: => 2x3xi8=[? 2 ?][3 ? ?] | 2x3xi8=[0 0 0][0 0 0]
//> `arith.constant dense<[[1, 2], [3, 4]]>`=`ub.poison` 2x3xi8=0 | 0 | 0 | 2x2xi1=0 1 1 0
//: => 2x3xi8=[0 ? 0][? 0 0] | 2x3xi8=[0 0 0][0 0 0]
//> `[false, false]`=`[true, false]` 2x3xi8=0 | 1 | 0 | 2x2xi1=1 1 0 1
//: => undefined `vector.transfer_write` position [1, 1] touches coordinate [2, 1], which in dim 0
//> `-> (d0, d1)`=`-> (0, d1)` `2x2xi1`=`2xi1` => invalid `vector.transfer_write` cannot broadcast

// -----

// Bounds are those of the view, though the buffer has room between its rows.
func.func @main(%target: memref<2x2xi8, strided<[8, 1]>>) {
  %zero = arith.constant 0 : index
  %lanes = arith.constant dense<[1, 2, 3]> : vector<3xi8>
  vector.transfer_write %lanes, %target[%zero, %zero] {in_bounds = [false]}
      : vector<3xi8>, memref<2x2xi8, strided<[8, 1]>>
  return
}
//> 2x2xi8=7 => 2x2xi8=[1 2][7 7]
//> `false`=`true` 2x2xi8=7 => undefined `vector.transfer_write` touches coordinate [0, 2]

// -----

func.func @main(%row: vector<1x3xi8>, %one: i8)
    -> (vector<2x3xi8>, vector<3x2xi8>, vector<6xi8>, vector<2xi8>, vector<3xindex>) {
  %rows = vector.broadcast %row : vector<1x3xi8> to vector<2x3xi8>
  %columns = vector.transpose %rows, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %flat = vector.shape_cast %columns : vector<3x2xi8> to vector<6xi8>
  %splat = vector.broadcast %one : i8 to vector<2xi8>
  %steps = vector.step : vector<3xindex>
  return %rows, %columns, %flat, %splat, %steps
      : vector<2x3xi8>, vector<3x2xi8>, vector<6xi8>, vector<2xi8>, vector<3xindex>
}
//> 1x3xi8=1 2 3 | 7
//: => 2x3xi8=[1 2 3][1 2 3] | 3x2xi8=[1 1][2 2][3 3] | 6xi8=1 1 2 2 3 3 | 2xi8=7 7 | 3xindex=0 1 2
//> `1x3xi8`=`1x2xi8` => invalid `vector.broadcast` cannot turn
//> `[1, 0]`=`[1, 1]` => invalid `vector.transpose` not a permutation
//> `[1, 0]`=`[0, 1]` => invalid `vector.transpose` must have vector<2x3xi8>
//> `<6xi8`=`<7xi8` => invalid `vector.shape_cast` cannot turn
//> `3xindex`=`3xf32` => invalid `vector.step` integers
