func.func @main(%0: tensor<4x4x4x17xi1>) -> tensor<6x4x5x20xi1> {
  %1 = arith.constant true
  %2 = tensor.pad %0 low[0, 0, 0, 0] high[2, 0, 1, 3] {
  ^bb0(%3: index, %4: index, %5: index, %6: index):
    tensor.yield %1 : i1
  } : tensor<4x4x4x17xi1> to tensor<6x4x5x20xi1>
  return %2 : tensor<6x4x5x20xi1>
}
