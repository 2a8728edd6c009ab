func.func @main(%0: tensor<f64>) -> tensor<f64> {
  %1 = arith.constant -6.007060789297102e+207 : f64
  %2 = tensor.pad %0 low[] high[] {
    tensor.yield %1 : f64
  } : tensor<f64> to tensor<f64>
  return %2 : tensor<f64>
}
