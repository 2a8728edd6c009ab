func.func private @printMemrefI32(memref<*xi32>)
func.func @main(%m: memref<2xi32>, %x: i32) {
  %y = arith.muli %x, %x : i32
  vector.print %y : i32
  %unranked = memref.cast %m : memref<2xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  return
}
