func.func @main(%x: tensor<1x2x3xi8>, %a: i8, %b: i8) -> (tensor<2x3x1xi8>, tensor<2x3x1xi8>) {
  %init = tensor.empty() : tensor<2x3x1xi8>
  %turned = linalg.transpose ins(%x : tensor<1x2x3xi8>) outs(%init : tensor<2x3x1xi8>) permutation = [1, 2, 0]
  %pair = tensor.from_elements %a, %b : tensor<2xi8>
  %spread = linalg.broadcast ins(%pair : tensor<2xi8>) outs(%init : tensor<2x3x1xi8>) dimensions = [1, 2]
  %difference = linalg.map { arith.subi } ins(%spread, %turned : tensor<2x3x1xi8>, tensor<2x3x1xi8>) outs(%init : tensor<2x3x1xi8>)
  %columns = linalg.map outs(%init : tensor<2x3x1xi8>) (%old: i8) {
    %column = linalg.index 1 : index
    %narrow = arith.index_cast %column : index to i8
    linalg.yield %narrow : i8
  }
  return %difference, %columns : tensor<2x3x1xi8>, tensor<2x3x1xi8>
}
