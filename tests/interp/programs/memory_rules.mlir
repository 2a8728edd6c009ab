// Alignments count from the start of the buffer.
func.func @main(%m: memref<8xi16>, %i: index) -> vector<2xi16> {
  %v = vector.load %m[%i] {alignment = 4} : memref<8xi16>, vector<2xi16>
  return %v : vector<2xi16>
}
//> 8xi16=1 | 2 => 2xi16=1 1 | 8xi16=1 1 1 1 1 1 1 1
//> 8xi16=1 | 3 => undefined `vector.load` byte 6 of the buffer does not have the alignment 4
//> `= 4`=`= 3` => invalid `vector.load` a power of 2
//> `return`=`%x = memref.load %m[%i] {alignment = 8} : memref<8xi16> return` 8xi16=1 | 2
//: => undefined `memref.load` byte 4 of the buffer does not have the alignment 8

// -----

// Casts and assumptions on a view's offset.
!view = memref<2xi16, strided<[1], offset: ?>>
func.func @main(%m: memref<8xi16>, %i: index) -> i16 {
  %c0 = arith.constant 0 : index
  %view = memref.subview %m[%i] [2] [1] : memref<8xi16> to !view
  %aligned = memref.assume_alignment %view, 4 : !view
  %known = memref.cast %aligned : !view to memref<2xi16, strided<[1], offset: 2>>
  %x = memref.load %known[%c0] : memref<2xi16, strided<[1], offset: 2>>
  return %x : i16
}
//> 8xi16=1 | 2 => i16=1 | 8xi16=1 1 1 1 1 1 1 1
//> 8xi16=1 | 1 => undefined `memref.assume_alignment` does not have the alignment 4
//> 8xi16=1 | 4 => undefined `memref.cast` the offset 4 is not that of

// -----

// The offsets of a gather go through memory.
!view = memref<2x2xi8, strided<[4, 1]>>
func.func @main(%m: memref<2x4xi8>, %at: vector<2xindex>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %on = arith.constant dense<true> : vector<2xi1>
  %else = arith.constant dense<9> : vector<2xi8>
  %view = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<2x4xi8> to !view
  %v = vector.gather %view[%c0, %c0] [%at], %on, %else
    : !view, vector<2xindex>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  vector.scatter %view[%c0, %c0] [%at], %on, %else : !view, vector<2xindex>, vector<2xi1>, vector<2xi8>
  return %v : vector<2xi8>
}
//> 2x4xi8=0 1 2 3 4 5 6 7 | 2xindex=2 5 => 2xi8=2 5 | 2x4xi8=[0 1 9 3][4 9 6 7]
//> 2x4xi8=1 | 2xindex=0 6 => undefined `vector.gather` lane 1 is undefined, or leads from [0, 0] out of
//> 2x4xi8=1 | 2xindex=1 1 => undefined `vector.scatter` two active lanes store to element 1
//> `<true>`=`<[true, false]>` 2x4xi8=1 | 2xindex=1 1 => 2xi8=1 9 | 2x4xi8=[1 9 1 1][1 1 1 1]

// -----

// What a gather is lowered to may run into the next row; a wider load may not.
func.func @main(%m: memref<2x2xi8>, %j: index) -> vector<1xi8> {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0, %j] : memref<2x2xi8>, vector<1xi8>
  return %v : vector<1xi8>
}
//> 2x2xi8=1 2 3 4 | 3 => 1xi8=4 | 2x2xi8=[1 2][3 4]
//> 2x2xi8=1 | 4 => undefined `vector.load` coordinate [0, 4]
//> `<1xi8>`=`<2xi8>` 2x2xi8=1 | 1 => undefined `vector.load` coordinate [0, 2]

// -----

// A stack buffer ends with its function, or its trip of a loop.
func.func private @make(%x: i8) -> memref<i8> {
  %made = memref.alloc() : memref<i8>
  memref.store %x, %made[] : memref<i8>
  return %made : memref<i8>
}
func.func @main(%x: i8, %n: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = func.call @make(%x) : (i8) -> memref<i8>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%held = %first) -> memref<i8> {
    %fresh = memref.alloca() : memref<i8>
    memref.copy %held, %fresh : memref<i8> to memref<i8>
    scf.yield %fresh : memref<i8>
  }
  %y = memref.load %last[] : memref<i8>
  return %y : i8
}
//> 5 | 0 => i8=5
//> 5 | 1 => undefined `memref.load` has been freed
//> `alloca()`=`alloc()` 5 | 2 => i8=5
//> `alloc()`=`alloca()` 5 | 0 => undefined `memref.load` has been freed
//> `scf.yield`=`memref.dealloc %fresh : memref<i8> scf.yield` 5 | 1 => undefined `memref.dealloc` on the stack

// -----

// A tensor may share its memory with the result of to_buffer.
func.func @main(%t: tensor<2xi8>, %x: i8) -> (tensor<2xi8>, tensor<2xi8>) {
  %c0 = arith.constant 0 : index
  %m = bufferization.to_buffer %t : tensor<2xi8> to memref<2xi8>
  memref.store %x, %m[%c0] : memref<2xi8>
  %u = bufferization.to_tensor %m : memref<2xi8> to tensor<2xi8>
  return %t, %u : tensor<2xi8>, tensor<2xi8>
}
//> 2xi8=1 2 | 9 => 2xi8=? ? | 2xi8=9 2
//> `return %t`=`return %u` 2xi8=1 2 | 9 => 2xi8=9 2 | 2xi8=9 2
//> `memref.store %x, %m[%c0] : memref<2xi8>`=`` 2xi8=1 2 | 9 => 2xi8=1 2 | 2xi8=1 2
//> `to_buffer %t`=`to_buffer %t read_only` 2xi8=1 | 9 => undefined `memref.store` a read_only

// -----

// So may a clone with its source, until the function that made it returns.
func.func private @copy(%m: memref<i8>) -> memref<i8> {
  %copy = bufferization.clone %m : memref<i8> to memref<i8>
  return %copy : memref<i8>
}
func.func @main(%m: memref<i8>, %x: i8) -> memref<i8> {
  %c = func.call @copy(%m) : (memref<i8>) -> memref<i8>
  memref.store %x, %c[] : memref<i8>
  return %c : memref<i8>
}
//> i8=1 | 9 => i8=9 | i8=1
//> `func.call @copy(%m) : (memref<i8>) ->`=`bufferization.clone %m : memref<i8> to` i8=1 | 9
//: => undefined `memref.store` of a bufferization.clone
//> `func.call @copy(%m) : (memref<i8>) ->`=`bufferization.clone %m : memref<i8> to` `%c[]`=`%m[]` i8=1 | 9
//: => undefined `memref.store` of a bufferization.clone
