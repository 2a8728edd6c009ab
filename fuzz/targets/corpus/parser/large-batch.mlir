func.func @main(%x: tensor<33x1000x16xf64>, %w: tensor<2x16x2xf64>, %y: tensor<33x1001x2xf64>) -> tensor<33x1001x2xf64> {
  %zero = arith.constant 0.0 : f64
  %p = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f64
  } : tensor<33x1000x16xf64> to tensor<33x1002x16xf64>
  %0 = linalg.conv_1d_nwc_wcf ins(%p, %w : tensor<33x1002x16xf64>, tensor<2x16x2xf64>) outs(%y : tensor<33x1001x2xf64>) -> tensor<33x1001x2xf64>
  return %0 : tensor<33x1001x2xf64>
}
