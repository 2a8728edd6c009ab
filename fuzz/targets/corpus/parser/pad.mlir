func.func @main(%source: tensor<?xi8>, %low: index, %high: index) -> tensor<?xi8> {
  %value = arith.constant 9 : i8
  %0 = tensor.pad %source low[%low] high[%high] {
  ^bb0(%i: index):
    %position = arith.constant 0 : i8
    tensor.yield %value : i8
  } : tensor<?xi8> to tensor<?xi8>
  return %0 : tensor<?xi8>
}
