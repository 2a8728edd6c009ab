func.func @main(%which: i1) -> (tensor<3xindex>, tensor<3xindex>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %start = tensor.generate {
  ^bb0(%i: index):
    %value = arith.addi %i, %three : index
    tensor.yield %value : index
  } : tensor<3xindex>
  %0 = scf.for %i = %zero to %three step %one iter_args(%t = %start) -> tensor<3xindex> {
    %mirror = affine.apply affine_map<(d0) -> (2 - d0)>(%i)
    %value = tensor.extract %start[%mirror] : tensor<3xindex>
    %next = tensor.insert %value into %t[%i] : tensor<3xindex>
    scf.yield %next : tensor<3xindex>
  }
  %1 = scf.if %which -> tensor<3xindex> {
    %changed = tensor.insert %zero into %0[%one] : tensor<3xindex>
    scf.yield %changed : tensor<3xindex>
  } else {
    scf.yield %0 : tensor<3xindex>
  }
  return %0, %1 : tensor<3xindex>, tensor<3xindex>
}
