// Cannot be printed. What is printed follows the results, a tensor for each element type.
func.func private @show(%v: vector<2xi8>) {
  vector.print str "lanes: "
  vector.print %v : vector<2xi8> punctuation <comma>
  return
}
func.func @main(%t: tensor<2xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = arith.index_cast %i : index to i8
    %is_later = arith.cmpi ugt, %i, %c0 : index
    scf.if %is_later {
      %v = vector.broadcast %x : i8 to vector<2xi8>
      func.call @show(%v) : (vector<2xi8>) -> ()
    }
    vector.print %x : i8
  }
  %u = tensor.cast %t : tensor<2xf32> to tensor<*xf32>
  %m = bufferization.to_buffer %u : tensor<*xf32> to memref<*xf32>
  call @printMemrefF32(%m) : (memref<*xf32>) -> ()
  return %n : index
}
//> 2xf32=1.5 2 | 3 => index=3 | 7xi8=0 1 1 1 2 2 2 | 2xf32=1.5 2
//> 2xf32=1.5 2 | 1 => index=1 | 1xi8=0 | 2xf32=1.5 2
//> `scf.for %i = %c0 to %n step %c1`=`scf.forall (%i) in (%n)` 2xf32=1 | 1
//: => unsupported `scf.forall` printing inside this op

// -----

// Cannot be printed. Both sides of an expectation are results.
func.func @main(%t: tensor<2xi8>, %x: tensor<f32>) {
  check.expect_eq_const(%t, dense<[3, 4]> : tensor<2xi8>) : tensor<2xi8>
  check.expect_almost_eq(%x, %x, atol 0.1, rtol 1.0e-3) : tensor<f32>
  return
}
//> 2xi8=1 2 | f32=5 => 4xi8=1 2 3 4 | 2xf32=5 5
