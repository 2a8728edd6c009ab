func.func @main(%0: tensor<18x7x1x1x4x1xf8E5M2>) -> vector<5x5x1x1x4x1xf8E5M2> {
  %1 = arith.constant 3 : index
  %2 = arith.constant 0 : index
  %3 = arith.constant dense<[[[[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [false]]]]], [[[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]]], [[[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]]], [[[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]]], [[[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]], [[[[true], [true], [true], [true]]]]]]> : vector<5x5x1x1x4x1xi1>
  %4 = arith.constant -7.0 : f8E5M2
  %5 = vector.transfer_read %0[%1, %2, %2, %2, %2, %2], %4, %3 {in_bounds = [true, true, true, true, true, true]} : tensor<18x7x1x1x4x1xf8E5M2>, vector<5x5x1x1x4x1xf8E5M2>
  return %5 : vector<5x5x1x1x4x1xf8E5M2>
}
