// Crossing between tensors and buffers.
func.func @main(%t: tensor<3xi8>, %m: memref<3xi8>) -> (tensor<3xi8>, tensor<3xi8>) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i8
  %buffer = bufferization.to_buffer %t : tensor<3xi8> to memref<3xi8, strided<[2], offset: 1>>
  %cast = memref.cast %buffer : memref<3xi8, strided<[2], offset: 1>> to memref<?xi8, strided<[?], offset: ?>>
  %size = memref.dim %cast, %c0 : memref<?xi8, strided<[?], offset: ?>>
  %clone = memref.alloc() : memref<3xi8>
  memref.copy %m, %clone : memref<3xi8> to memref<3xi8>
  %moved = memref.memory_space_cast %clone : memref<3xi8> to memref<3xi8, 1>
  %aligned = memref.assume_alignment %moved, 4 : memref<3xi8, 1>
  memref.store %nine, %aligned[%c0] : memref<3xi8, 1>
  %before = iree_codegen.load_from_buffer %clone : memref<3xi8> -> tensor<3xi8>
  %fresh = bufferization.alloc_tensor() copy(%t) : tensor<3xi8>
  bufferization.materialize_in_destination %fresh in writable %m : (tensor<3xi8>, memref<3xi8>) -> ()
  %last = tensor.splat %nine[%size] : tensor<?xi8>
  %known = tensor.cast %last : tensor<?xi8> to tensor<3xi8>
  iree_codegen.store_to_buffer %known, %clone : tensor<3xi8> into memref<3xi8>
  %after = bufferization.to_tensor %clone restrict : memref<3xi8> to tensor<3xi8>
  return %before, %after : tensor<3xi8>, tensor<3xi8>
}
//> 3xi8=1 2 3 | 3xi8=4 5 6 => 3xi8=9 5 6 | 3xi8=9 9 9 | 3xi8=1 2 3
//> `() copy(%t)`=`()` 3xi8=1 | 3xi8=4 => 3xi8=9 4 4 | 3xi8=9 9 9 | 3xi8=? ? ?
//> `%size =`=`%dense = memref.cast %cast : memref<?xi8, strided<[?], offset: ?>> to memref<3xi8> %size =` `dim %cast, %c0 : memref<?xi8, strided<[?], offset: ?>>`=`dim %dense, %c0 : memref<3xi8>`
//: 3xi8=1 | 3xi8=4 => undefined `memref.cast` the strides [2] are not those of memref<3xi8>

// -----

// Cannot be printed.
memref.global "private" constant @table : memref<2x2xi8> = dense<[[1, 2], [3, 4]]> {alignment = 64 : i64}
func.func @main(%i: index) -> i8 {
  %table = memref.get_global @table : memref<2x2xi8>
  %element = memref.load %table[%i, %i] : memref<2x2xi8>
  return %element : i8
}
//> 1 => i8=4
//> ` constant @`=` @` 1 => i8=4
//> `= dense<[[1, 2], [3, 4]]>`=`= uninitialized` 1 => unsupported `memref.get_global` given a value
//> `return`=`memref.store %element, %table[%i, %i] : memref<2x2xi8> return` 1
//: => undefined `memref.store` this writes to a constant global
//> ` constant @`=` @` `return`=`memref.store %element, %table[%i, %i] : memref<2x2xi8> return` 1
//: => unsupported `memref.store` outlasts the call
//> `return`=`memref.dealloc %table : memref<2x2xi8> return` 1 => undefined `memref.dealloc` the buffer is a global

// -----

func.func @main(%v: vector<2x3xi8>, %m: memref<4xi8, affine_map<(d0) -> (d0 * 1 + 2)>>, %i: index) -> vector<2xi8> {
  %slot = memref.alloca() : memref<vector<2x3xi8>>
  memref.store %v, %slot[] : memref<vector<2x3xi8>>
  %rows = vector.type_cast %slot : memref<vector<2x3xi8>> to memref<2xvector<3xi8>>
  %row = memref.load %rows[%i] : memref<2xvector<3xi8>>
  vector.store %row, %m[%i] : memref<4xi8, affine_map<(d0) -> (d0 * 1 + 2)>>, vector<3xi8>
  %lanes:3 = vector.to_elements %row : vector<3xi8>
  %ends = vector.from_elements %lanes#2, %lanes#0 : vector<2xi8>
  return %ends : vector<2xi8>
}
//> 2x3xi8=1 2 3 4 5 6 | 4xi8=0 | 1 => 2xi8=6 4 | 4xi8=0 4 5 6
//> 2x3xi8=1 | 4xi8=0 | 2 => undefined `memref.load` coordinate [2] is outside
//> `memref<4xi8`=`memref<3xi8` 2x3xi8=1 | 3xi8=0 | 1 => undefined `vector.store` touches coordinate [3]
