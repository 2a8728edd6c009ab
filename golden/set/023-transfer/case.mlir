func.func @main(%0: tensor<0x1x2xf64>, %1: vector<3x3x2xf64>, %2: vector<3x3x2xf64>, %3: vector<3x3x2xi1>, %4: vector<3x3x2xf64>) -> (vector<3x3x2xf64>, tensor<0x1x2xf64>) {
  %5 = arith.constant 0 : index
  %6 = arith.constant -1 : index
  %7 = arith.constant dense<[[[false, false], [false, false], [false, false]], [[false, false], [false, false], [false, false]], [[false, false], [false, false], [false, false]]]> : vector<3x3x2xi1>
  %8 = vector.mask %7 { vector.transfer_write %1, %0[%5, %6, %5] {in_bounds = [true, true, true]} : vector<3x3x2xf64>, tensor<0x1x2xf64> } : vector<3x3x2xi1> -> tensor<0x1x2xf64>
  %10 = arith.constant dense<[[[false, false], [false, false], [false, false]], [[false, false], [true, true], [false, false]], [[false, false], [false, true], [false, false]]]> : vector<3x3x2xi1>
  %11 = vector.mask %10 { vector.transfer_write %2, %8[%5, %6, %5] {in_bounds = [false, true, true]} : vector<3x3x2xf64>, tensor<0x1x2xf64> } : vector<3x3x2xi1> -> tensor<0x1x2xf64>
  %13 = arith.constant dense<[[[false, false], [false, false], [false, false]], [[false, false], [false, false], [false, false]], [[false, false], [false, false], [false, false]]]> : vector<3x3x2xi1>
  %14 = arith.constant -4.865292577887192e-222 : f64
  %15 = vector.transfer_read %11[%5, %6, %5], %14, %13 {in_bounds = [true, true, true]} : tensor<0x1x2xf64>, vector<3x3x2xf64>
  %16 = vector.transfer_write %4, %11[%5, %6, %5], %3 {in_bounds = [true, true, false]} : vector<3x3x2xf64>, tensor<0x1x2xf64>
  return %15, %16 : vector<3x3x2xf64>, tensor<0x1x2xf64>
}
