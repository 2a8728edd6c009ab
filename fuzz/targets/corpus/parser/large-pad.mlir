func.func @main(%x: tensor<3x20x2500xf64>) -> tensor<4x23x2503xf64> {
  %v = arith.constant -7.0 : f64
  %0 = tensor.pad %x low[1, 2, 1] high[0, 1, 2] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %v : f64
  } : tensor<3x20x2500xf64> to tensor<4x23x2503xf64>
  return %0 : tensor<4x23x2503xf64>
}
