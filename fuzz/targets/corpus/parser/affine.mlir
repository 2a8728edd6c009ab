func.func @main(%index: index, %size: index) -> (index, index, index, index) {
  %0:3 = affine.delinearize_index %index into (2, %size, 4) : index, index, index
  %1 = affine.linearize_index [%0#2, %0#1, %0#0] by (4, %size, 2) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}
