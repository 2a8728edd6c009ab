func.func @main(%0: tensor<1x10x6xi32>) -> tensor<2x4x8xi32> {
  %1 = arith.constant -77 : i32
  %2 = arith.constant 0 : index
  %3 = arith.constant 3 : index
  %4 = tensor.pad %0 low[0, %2, 0] high[0, %3, 2] {
  ^bb0(%5: index, %6: index, %7: index):
    tensor.yield %1 : i32
  } : tensor<1x10x6xi32> to tensor<1x?x8xi32>
  %8 = arith.constant 9 : index
  %9 = arith.constant -79 : i32
  %10 = vector.transfer_read %4[%2, %8, %2], %9 {in_bounds = [false, true, true]} : tensor<1x?x8xi32>, vector<2x4x8xi32>
  %11 = tensor.empty() : tensor<2x4x8xi32>
  %12 = vector.transfer_write %10, %11[%2, %2, %2] {in_bounds = [true, true, true]} : vector<2x4x8xi32>, tensor<2x4x8xi32>
  return %12 : tensor<2x4x8xi32>
}
