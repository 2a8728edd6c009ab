func.func @main(%0: tensor<1x0x1x2xi8>) -> tensor<2x2x3x?xi8> {
  %1 = arith.constant -66 : i8
  %2 = arith.constant -4294967295 : index
  %3 = tensor.pad %0 low[0, 2, 0, %2] high[1, 0, 2, 4294967296] {
  ^bb0(%4: index, %5: index, %6: index, %7: index):
    tensor.yield %1 : i8
  } : tensor<1x0x1x2xi8> to tensor<2x2x3x?xi8>
  return %3 : tensor<2x2x3x?xi8>
}
