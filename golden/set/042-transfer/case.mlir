func.func @main(%0: tensor<99xi8>, %1: vector<101xi8>) -> vector<101xi8> {
  %2 = arith.constant -79 : i8
  %3 = tensor.pad %0 low[0] high[2] {
  ^bb0(%4: index):
    tensor.yield %2 : i8
  } : tensor<99xi8> to tensor<101xi8>
  %5 = arith.constant 0 : index
  %6 = arith.constant dense<[true, false, false, false, false, true, false, false, true, false, false, false, true, false, true, false, false, false, false, true, true, false, true, false, true, false, false, false, true, false, false, true, false, false, true, true, false, true, false, false, false, true, true, false, true, false, false, false, false, false, false, true, false, false, true, true, true, false, true, true, false, true, true, true, false, false, true, true, false, true, true, false, false, true, false, true, false, true, true, false, false, false, true, false, false, true, false, true, false, true, true, false, false, true, true, false, false, true, false, true, true]> : vector<101xi1>
  %7 = vector.mask %6, %1 { vector.transfer_read %3[%5], %2 {in_bounds = [false]} : tensor<101xi8>, vector<101xi8> } : vector<101xi1> -> vector<101xi8>
  return %7 : vector<101xi8>
}
