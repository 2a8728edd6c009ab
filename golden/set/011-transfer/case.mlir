func.func @main(%0: tensor<5xf32>, %1: tensor<7xf32>) -> (tensor<5xf32>, tensor<5xf32>, tensor<5xf32>) {
  %2 = arith.constant 7 : index
  %3 = vector.constant_mask [0] : vector<7xi1>
  %4 = arith.constant 0.0 : f32
  %5 = arith.constant 0 : index
  %6 = vector.transfer_read %1[%5], %4 {in_bounds = [true]} : tensor<7xf32>, vector<7xf32>
  %7 = vector.transfer_write %6, %0[%2], %3 {in_bounds = [true]} : vector<7xf32>, tensor<5xf32>
  %8 = arith.constant 6 : index
  %9 = vector.create_mask %5 : vector<5xi1>
  %10 = arith.constant -77.0 : f32
  %11 = vector.transfer_read %7[%8], %10, %9 {in_bounds = [true]} : tensor<5xf32>, vector<5xf32>
  %12 = tensor.empty() : tensor<5xf32>
  %13 = vector.transfer_write %11, %12[%5] {in_bounds = [true]} : vector<5xf32>, tensor<5xf32>
  %14 = vector.transfer_read %7[%5], %10 {in_bounds = [false]} : tensor<5xf32>, vector<5xf32>
  %15 = tensor.empty() : tensor<5xf32>
  %16 = vector.transfer_write %14, %15[%5] {in_bounds = [true]} : vector<5xf32>, tensor<5xf32>
  return %7, %13, %16 : tensor<5xf32>, tensor<5xf32>, tensor<5xf32>
}
