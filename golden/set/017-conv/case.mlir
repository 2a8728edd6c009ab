func.func @main(%0: tensor<3x4x4xf32>, %1: tensor<3x4x4xf32>, %2: tensor<3x4x4xf32>) -> tensor<3x4x4xf32> {
  %3 = linalg.batch_matmul ins(%0, %1 : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%2 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
  return %3 : tensor<3x4x4xf32>
}
