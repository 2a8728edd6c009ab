func.func @main(%0: tensor<123xi64>, %1: tensor<73xi64>, %2: tensor<73xi64>) -> tensor<125xi64> {
  %3 = arith.constant -77 : i64
  %4 = tensor.pad %0 low[2] high[0] {
  ^bb0(%5: index):
    tensor.yield %3 : i64
  } : tensor<123xi64> to tensor<125xi64>
  %6 = arith.constant 53 : index
  %7 = arith.constant 72 : index
  %8 = vector.create_mask %7 : vector<73xi1>
  %9 = arith.constant 0 : i64
  %10 = arith.constant 0 : index
  %11 = vector.transfer_read %1[%10], %9 {in_bounds = [true]} : tensor<73xi64>, vector<73xi64>
  %12 = vector.transfer_write %11, %4[%6], %8 {in_bounds = [true]} : vector<73xi64>, tensor<125xi64>
  %13 = arith.constant dense<[true, false, true, true, false, true, true, true, false, false, true, false, true, false, true, false, false, false, false, false, false, false, true, false, false, false, false, true, false, false, true, true, false, true, false, true, true, false, true, true, true, true, false, false, false, true, true, true, true, false, true, true, true, false, true, true, true, false, true, false, true, true, false, true, true, true, false, true, false, false, false, false, false]> : vector<73xi1>
  %14 = vector.transfer_read %12[%6], %3, %13 {in_bounds = [true]} : tensor<125xi64>, vector<73xi64>
  %15 = arith.constant 57 : index
  %16 = arith.constant 68 : index
  %17 = vector.create_mask %16 : vector<73xi1>
  %18 = vector.transfer_write %14, %12[%15], %17 {in_bounds = [true]} : vector<73xi64>, tensor<125xi64>
  %19 = vector.constant_mask [18] : vector<73xi1>
  %20 = vector.transfer_read %2[%10], %9 {in_bounds = [true]} : tensor<73xi64>, vector<73xi64>
  %21 = vector.transfer_write %20, %18[%15], %19 {in_bounds = [true]} : vector<73xi64>, tensor<125xi64>
  return %21 : tensor<125xi64>
}
