func.func @main(%0: tensor<152xi16>, %1: tensor<152xi16>, %2: tensor<152xi16>) -> (tensor<152xi16>, tensor<152xi16>) {
  %3 = arith.constant 0 : index
  %4 = arith.constant -77 : i16
  %5 = vector.transfer_read %0[%3], %4 {in_bounds = [true]} : tensor<152xi16>, vector<152xi16>
  %6 = tensor.empty() : tensor<152xi16>
  %7 = vector.transfer_write %5, %6[%3] {in_bounds = [true]} : vector<152xi16>, tensor<152xi16>
  %8 = arith.constant 7 : index
  %9 = arith.constant 1 : index
  %10 = vector.create_mask %9 : vector<152xi1>
  %11 = arith.constant 0 : i16
  %12 = vector.transfer_read %1[%3], %11 {in_bounds = [true]} : tensor<152xi16>, vector<152xi16>
  %13 = vector.transfer_write %12, %0[%8], %10 {in_bounds = [false]} : vector<152xi16>, tensor<152xi16>
  %14 = arith.constant dense<[false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, true, false, true, true, false, false, false, false, true, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, true, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, true, false, true, false, false, false, false, false]> : vector<152xi1>
  %15 = vector.mask %14 { vector.transfer_write %5, %2[%8] {in_bounds = [false]} : vector<152xi16>, tensor<152xi16> } : vector<152xi1> -> tensor<152xi16>
  return %7, %15 : tensor<152xi16>, tensor<152xi16>
}
