func.func @main(%i: index) -> index {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %r:2 = affine.delinearize_index %i into (2, 4) : index, index
  %is_inside = arith.cmpi ult, %i, %c8 : index
  %row = arith.select %is_inside, %r#0, %c0 : index
  return %row : index
}
