func.func @main(%0: tensor<?x?x?x?x5xf32>, %1: tensor<2x?x?x?xf32>, %2: tensor<?x?x?x1x?xf32>) -> tensor<?x?x?x1x?xf32> {
  %3 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[3, 1, 1]> : tensor<3xi64>, strides = dense<[2, 1, 1]> : tensor<3xi64>} ins(%0, %1 : tensor<?x?x?x?x5xf32>, tensor<2x?x?x?xf32>) outs(%2 : tensor<?x?x?x1x?xf32>) -> tensor<?x?x?x1x?xf32>
  return %3 : tensor<?x?x?x1x?xf32>
}
