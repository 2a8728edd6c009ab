func.func @main(%i: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  return %c0, %i : index, index
}
