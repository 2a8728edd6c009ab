func.func @main(%0: tensor<2x4x4x4x4x1x1x1xf32>, %1: vector<2x4x4x4x4x1x1x1xf32>) -> tensor<2x4x4x4x4x1x1x1xf32> {
  %2 = arith.constant 0 : index
  %3 = vector.constant_mask [2, 4, 1, 4, 1, 1, 1, 1] : vector<2x4x4x4x4x1x1x1xi1>
  %4 = vector.mask %3 { vector.transfer_write %1, %0[%2, %2, %2, %2, %2, %2, %2, %2] {in_bounds = [true, false, false, true, false, true, true, true]} : vector<2x4x4x4x4x1x1x1xf32>, tensor<2x4x4x4x4x1x1x1xf32> } : vector<2x4x4x4x4x1x1x1xi1> -> tensor<2x4x4x4x4x1x1x1xf32>
  return %4 : tensor<2x4x4x4x4x1x1x1xf32>
}
