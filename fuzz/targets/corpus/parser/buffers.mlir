func.func @main(%t: tensor<3xi8>, %m: memref<3xi8>) -> (tensor<3xi8>, tensor<3xi8>) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i8
  %buffer = bufferization.to_buffer %t : tensor<3xi8> to memref<3xi8, strided<[2], offset: 1>>
  %cast = memref.cast %buffer : memref<3xi8, strided<[2], offset: 1>> to memref<?xi8, strided<[?], offset: ?>>
  %size = memref.dim %cast, %c0 : memref<?xi8, strided<[?], offset: ?>>
  %clone = bufferization.clone %m : memref<3xi8> to memref<3xi8>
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
