func.func @main(%0: tensor<10x2x7x6xf16>, %1: tensor<2x2x3xf16>, %2: tensor<10x2x9x4xf32>) -> tensor<10x2x9x4xf32> {
  %3 = arith.constant 0.0 : f16
  %4 = tensor.pad %0 low[0, 0, 3, 0] high[0, 0, 0, 0] {
  ^bb0(%5: index, %6: index, %7: index, %8: index):
    tensor.yield %3 : f16
  } : tensor<10x2x7x6xf16> to tensor<10x2x10x6xf16>
  %9 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[1, 1]> : tensor<2xi64>, strides = dense<[1, 1]> : tensor<2xi64>} ins(%4, %1 : tensor<10x2x10x6xf16>, tensor<2x2x3xf16>) outs(%2 : tensor<10x2x9x4xf32>) -> tensor<10x2x9x4xf32>
  return %9 : tensor<10x2x9x4xf32>
}
