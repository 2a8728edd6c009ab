func.func @main(%size: index, %dim: index) -> index {
  %empty = tensor.empty(%size) : tensor<?x5xi8>
  %cast = tensor.cast %empty : tensor<?x5xi8> to tensor<2x?xi8>
  %0 = tensor.dim %cast, %dim : tensor<2x?xi8>
  return %0 : index
}
