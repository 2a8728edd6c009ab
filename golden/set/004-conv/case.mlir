func.func @main(%0: tensor<3x2x1x4xf32>, %1: tensor<2x1x4x5xf32>, %2: tensor<3x2x2x5xf32>) -> tensor<3x2x2x5xf32> {
  %3 = arith.constant -3.0 : f32
  %4 = tensor.pad %0 low[0, 0, 2, 0] high[0, 3, 1, 0] {
  ^bb0(%5: index, %6: index, %7: index, %8: index):
    tensor.yield %3 : f32
  } : tensor<3x2x1x4xf32> to tensor<3x5x4x4xf32>
  %9 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>} ins(%4, %1 : tensor<3x5x4x4xf32>, tensor<2x1x4x5xf32>) outs(%2 : tensor<3x2x2x5xf32>) -> tensor<3x2x2x5xf32>
  return %9 : tensor<3x2x2x5xf32>
}
