func.func @main(%0: tensor<1x1x2xf16>, %1: tensor<65536x1x1xf16>) -> tensor<1x65536x1xf32> {
  %2 = arith.constant 0.0 : f32
  %3 = tensor.empty() : tensor<1x65536x1xf32>
  %4 = linalg.fill ins(%2 : f32) outs(%3 : tensor<1x65536x1xf32>) -> tensor<1x65536x1xf32>
  %7 = linalg.conv_1d_ncw_fcw {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%0, %1 : tensor<1x1x2xf16>, tensor<65536x1x1xf16>) outs(%4 : tensor<1x65536x1xf32>) -> tensor<1x65536x1xf32>
  return %7 : tensor<1x65536x1xf32>
}
