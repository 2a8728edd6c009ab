func.func @main(%0: tensor<7x17xf16>) -> (tensor<15x9xf16>, tensor<7x17xf16>, tensor<6x5xf16>) {
  %1 = arith.constant 1 : index
  %2 = arith.constant dense<[[true, true, true, true, true, true, true, true, true, true, true, true, true, true, true], [true, true, true, true, true, true, true, true, true, true, true, true, true, true, true], [true, true, true, true, true, true, true, true, true, true, true, true, true, true, true], [true, true, true, false, true, true, true, true, true, true, true, true, true, true, true], [true, true, true, true, true, false, true, true, true, true, true, true, true, true, true], [true, true, true, true, true, true, true, true, true, true, true, true, true, true, true], [false, false, false, false, false, false, false, false, false, false, false, false, false, false, false], [false, false, false, false, false, false, false, false, false, false, false, false, false, false, false], [false, false, false, false, false, false, false, false, false, false, false, false, false, false, false]]> : vector<9x15xi1>
  %3 = arith.constant -77.0 : f16
  %4 = vector.mask %2 { vector.transfer_read %0[%1, %1], %3 {in_bounds = [true, true], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : tensor<7x17xf16>, vector<15x9xf16> } : vector<9x15xi1> -> vector<15x9xf16>
  %6 = tensor.empty() : tensor<15x9xf16>
  %7 = arith.constant 0 : index
  %8 = vector.transfer_write %4, %6[%7, %7] {in_bounds = [true, true]} : vector<15x9xf16>, tensor<15x9xf16>
  %9 = arith.constant 14 : index
  %10 = vector.transfer_read %0[%7, %9], %3 {in_bounds = [false, true], permutation_map = affine_map<(d0, d1) -> (d0, 0)>} : tensor<7x17xf16>, vector<6x5xf16>
  %11 = arith.constant 7 : index
  %12 = arith.constant dense<[[false, true, true, true, true], [false, true, true, true, true], [true, false, false, false, false], [false, true, false, true, false], [false, true, false, false, false], [false, true, false, true, true]]> : vector<6x5xi1>
  %13 = vector.transfer_write %10, %0[%1, %11], %12 {in_bounds = [true, true]} : vector<6x5xf16>, tensor<7x17xf16>
  %14 = vector.constant_mask [2, 5] : vector<6x5xi1>
  %15 = vector.transfer_read %13[%1, %11], %3, %14 {in_bounds = [true, true]} : tensor<7x17xf16>, vector<6x5xf16>
  %16 = tensor.empty() : tensor<6x5xf16>
  %17 = vector.transfer_write %15, %16[%7, %7] {in_bounds = [true, true]} : vector<6x5xf16>, tensor<6x5xf16>
  return %8, %13, %17 : tensor<15x9xf16>, tensor<7x17xf16>, tensor<6x5xf16>
}
