!a = tensor<70x64xf32>
!b = tensor<64x80xf32>
!c = tensor<70x80xf32>
func.func @main(%a: !a, %b: !b, %c: !c) -> !c {
  %0 = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
  return %0 : !c
}
