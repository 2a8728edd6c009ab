// Views share their buffer.
func.func @main(%whole: memref<2x4xi8>, %at: index) -> i8 {
  %one = arith.constant 1 : index
  %nine = arith.constant 9 : i8
  %row = memref.subview %whole[1, 1] [1, 2] [1, 2] : memref<2x4xi8> to memref<2xi8, strided<[2], offset: 5>>
  memref.store %nine, %row[%at] : memref<2xi8, strided<[2], offset: 5>>
  %flat = memref.collapse_shape %whole [[0, 1]] : memref<2x4xi8> into memref<8xi8>
  %pairs = memref.expand_shape %flat [[0, 1]] output_shape [4, 2] : memref<8xi8> into memref<4x2xi8>
  %last = arith.constant 3 : index
  %0 = memref.load %pairs[%last, %one] : memref<4x2xi8>
  return %0 : i8
}
//> 2x4xi8=1 2 3 4 5 6 7 8 | 0 => i8=8 | 2x4xi8=[1 2 3 4][5 9 7 8]
//> 2x4xi8=1 2 3 4 5 6 7 8 | 1 => i8=9 | 2x4xi8=[1 2 3 4][5 6 7 9]
//> 2x4xi8=0 | -1 => undefined `memref.store` coordinate [-1] is outside 2xi8
//> `constant 3`=`constant 4` 2x4xi8=0 | 0 => undefined `memref.load` coordinate [4, 1] is outside 4x2xi8
//> `store %nine`=`store %one` => invalid `memref.store` has type index, but must have i8

// -----

func.func @main(%whole: memref<2x3xi8>, %offset: index) -> (tensor<2xi8>, index, index) {
  %column = memref.reinterpret_cast %whole to offset: [%offset], sizes: [2], strides: [3]
      : memref<2x3xi8> to memref<2xi8, strided<[3], offset: ?>>
  %base, %start, %size, %stride = memref.extract_strided_metadata %column
      : memref<2xi8, strided<[3], offset: ?>> -> memref<i8>, index, index, index
  %0 = bufferization.to_tensor %column restrict : memref<2xi8, strided<[3], offset: ?>> to tensor<2xi8>
  return %0, %start, %stride : tensor<2xi8>, index, index
}
//> 2x3xi8=1 2 3 4 5 6 | 2 => 2xi8=3 6 | index=2 | index=3 | 2x3xi8=[1 2 3][4 5 6]
//> 2x3xi8=0 | 3 => undefined `memref.reinterpret_cast` is not inside its buffer of 6 elements

// -----

func.func @main(%source: memref<?xi8>, %size: index) -> memref<?xi8> {
  %fresh = memref.alloc(%size) : memref<?xi8>
  memref.copy %source, %fresh : memref<?xi8> to memref<?xi8>
  return %fresh : memref<?xi8>
}
//> 2xi8=1 2 | 2 => 2xi8=1 2 | 2xi8=1 2
//> `memref.copy %source, %fresh : memref<?xi8> to memref<?xi8>`=`` 1xi8=1 | 2 => 2xi8=? ? | 1xi8=1
//> `return`=`memref.dealloc %fresh : memref<?xi8> return` 1xi8=1 | 1 => 1xi8=? | 1xi8=1
//> `memref.copy`=`memref.dealloc %fresh : memref<?xi8> memref.copy` 1xi8=1 | 1
//: => undefined `memref.copy` has been freed
//> 2xi8=1 2 | 3 => undefined `memref.copy` 2xi8 is copied to 3xi8

// -----

// A dispatch function's arguments are its bindings by number, then its constants.
// Cannot be printed.
#layout = #hal.pipeline.layout<constants = 1, bindings = [
    #hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
func.func @main() {
  %zero = arith.constant 0 : index
  %word = hal.interface.constant.load layout(#layout) ordinal(0) : i32
  %index = arith.index_castui %word : i32 to index
  %at = util.assume.int %index<umin = 0, umax = 2, udiv = 2> : index
  %out = hal.interface.binding.subspan layout(#layout) binding(1) alignment(64) offset(%zero)
      : !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3xi8>>
  %in = hal.interface.binding.subspan layout(#layout) binding(0) alignment(64) offset(%zero)
      : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi8>>
  %0 = iree_tensor_ext.dispatch.tensor.load %in, offsets = [%at], sizes = [2], strides = [1]
      : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi8>> -> tensor<2xi8>
  iree_tensor_ext.dispatch.tensor.store %0, %out, offsets = [1], sizes = [2], strides = [1]
      : tensor<2xi8> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3xi8>>
  return
}
//> 4xi8=1 2 3 4 | 3xi8=0 | 2 => 4xi8=1 2 3 4 | 3xi8=0 3 4
//> 4xi8=0 | 3xi8=0 | 1 => undefined `util.assume.int` operand 0 is 1, against what is assumed
//> `offsets = [1]`=`offsets = [%at]` 4xi8=0 | 3xi8=0 | 2
//: => undefined `iree_tensor_ext.dispatch.tensor.store` is not inside 3xi8
