func.func @main(%0: tensor<3x3x2x5x5xf16>, %1: tensor<1x3x2x2x2xf16>) -> tensor<3x3x1x2x3xf32> {
  %2 = arith.constant 0.0 : f16
  %3 = tensor.pad %0 low[0, 0, 0, 0, 2] high[0, 0, 0, 0, 1] {
  ^bb0(%4: index, %5: index, %6: index, %7: index, %8: index):
    tensor.yield %2 : f16
  } : tensor<3x3x2x5x5xf16> to tensor<3x3x2x5x8xf16>
  %9 = arith.constant 0.0 : f32
  %10 = tensor.empty() : tensor<3x3x1x2x3xf32>
  %11 = linalg.fill ins(%9 : f32) outs(%10 : tensor<3x3x1x2x3xf32>) -> tensor<3x3x1x2x3xf32>
  %14 = linalg.conv_2d_ngchw_fgchw {dilations = dense<[3, 1]> : tensor<2xi64>, strides = dense<[1, 3]> : tensor<2xi64>} ins(%3, %1 : tensor<3x3x2x5x8xf16>, tensor<1x3x2x2x2xf16>) outs(%11 : tensor<3x3x1x2x3xf32>) -> tensor<3x3x1x2x3xf32>
  return %14 : tensor<3x3x1x2x3xf32>
}
