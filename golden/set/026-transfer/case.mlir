func.func @main(%0: tensor<81x4xindex>, %1: vector<81x4xi1>, %2: vector<81x4xi1>) -> tensor<81x4xindex> {
  %3 = arith.constant 4294967297 : index
  %4 = arith.constant 1 : index
  %5 = arith.constant -1602261913208883394 : index
  %6 = vector.mask %1 { vector.transfer_read %0[%3, %4], %5 {in_bounds = [true, true]} : tensor<81x4xindex>, vector<81x4xindex> } : vector<81x4xi1> -> vector<81x4xindex>
  %8 = vector.transfer_write %6, %0[%3, %4], %2 {in_bounds = [false, true]} : vector<81x4xindex>, tensor<81x4xindex>
  return %8 : tensor<81x4xindex>
}
