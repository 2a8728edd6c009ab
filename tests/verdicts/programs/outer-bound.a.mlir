func.func @main(%i: index) -> (index, index) {
  %r:2 = affine.delinearize_index %i into (1, 4) : index, index
  return %r#0, %r#1 : index, index
}
