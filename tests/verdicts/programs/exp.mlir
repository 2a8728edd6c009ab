func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %y = math.exp %x : tensor<1xf32>
  return %y : tensor<1xf32>
}
