func.func @main(%0: tensor<3x118x?xf16>) -> (vector<f16>, tensor<3x118x?xf16>) {
  %1 = arith.constant 2 : index
  %2 = arith.constant 69 : index
  %3 = arith.constant 0 : index
  %4 = arith.constant -77.0 : f16
  %5 = vector.transfer_read %0[%1, %2, %3], %4 {in_bounds = []} : tensor<3x118x?xf16>, vector<f16>
  %6 = vector.transfer_write %5, %0[%1, %2, %3] {in_bounds = []} : vector<f16>, tensor<3x118x?xf16>
  return %5, %6 : vector<f16>, tensor<3x118x?xf16>
}
