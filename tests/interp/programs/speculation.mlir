// An op that may be hoisted is at fault only once its result is needed.
func.func @main(%t: tensor<?xi8>, %trips: index, %divisor: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i8
  %slice = tensor.extract_slice %t[0] [2] [1] : tensor<?xi8> to tensor<2xi8>
  %x = tensor.extract %slice[%c1] : tensor<2xi8>
  %y = arith.addi %x, %x : i8
  %r = scf.for %i = %c0 to %trips step %c1 iter_args(%sum = %zero) -> i8 {
    %more = arith.addi %sum, %y : i8
    scf.yield %more : i8
  }
  return %r : i8
}
//> 2xi8=1 2 | 2 | 1 => i8=8
//> 1xi8=1 | 0 | 1 => i8=0
//> 1xi8=1 | 1 | 1 => undefined `tensor.extract_slice` is not inside 1xi8
//> `%slice[%c1]`=`%slice[%trips]` `to %trips`=`to %c0` 2xi8=1 | 5 | 1 => i8=0
//> `addi %x, %x`=`divsi %x, %divisor` 2xi8=1 | 0 | 0 => undefined `arith.divsi` the divisor is zero
//> `addi %x, %x`=`divsi %x, %divisor` 1xi8=1 | 0 | 1 => undefined `tensor.extract_slice` is not inside
//> `%r = scf`=`%no = arith.constant false %z = arith.select %no, %y, %zero : i8 %r = scf` `return %r`=`return %z`
//: 1xi8=1 | 0 | 1 => undefined `tensor.extract_slice` is not inside

// -----

// A fault in one trip does not stay for the next.
func.func @main(%m: memref<2xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i8
  scf.for %i = %c0 to %c3 step %c1 {
    %j = arith.subi %i, %c1 : index
    %view = memref.subview %m[%j] [1] [1] : memref<2xi8> to memref<1xi8, strided<[1], offset: ?>>
    %is_inside = arith.cmpi sge, %j, %c0 : index
    scf.if %is_inside {
      memref.store %seven, %view[%c0] : memref<1xi8, strided<[1], offset: ?>>
    }
  }
  return
}
//> 2xi8=1 => 2xi8=7 7
//> `sge, %j`=`sge, %i` 2xi8=1 => undefined `memref.subview` the slice at [-1]
