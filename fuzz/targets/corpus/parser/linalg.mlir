func.func @main(%image: tensor<1x?x1xf32>, %filter: tensor<2x1x1xf32>) -> tensor<1x2x1xf32> {
  %start = arith.constant 0.5 : f32
  %empty = tensor.empty() : tensor<1x2x1xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x?x1xf32>, tensor<2x1x1xf32>)
      outs(%init : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}
