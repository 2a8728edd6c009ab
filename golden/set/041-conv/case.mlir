func.func @main(%0: tensor<4x1x0x7xf32>, %1: tensor<1x1x7x2xf32>, %2: tensor<4x2x5x2xf32>) -> tensor<4x2x5x2xf32> {
  %3 = arith.constant 0.0 : f32
  %4 = tensor.pad %0 low[0, 0, 5, 0] high[0, 1, 0, 0] {
  ^bb0(%5: index, %6: index, %7: index, %8: index):
    tensor.yield %3 : f32
  } : tensor<4x1x0x7xf32> to tensor<4x2x5x7xf32>
  %9 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[1, 1]> : tensor<2xi64>, strides = dense<[1, 1]> : tensor<2xi64>} ins(%4, %1 : tensor<4x2x5x7xf32>, tensor<1x1x7x2xf32>) outs(%2 : tensor<4x2x5x2xf32>) -> tensor<4x2x5x2xf32>
  return %9 : tensor<4x2x5x2xf32>
}
