#same = affine_map<(d0) -> (d0)>
#trait = {indexing_maps = [#same, affine_map<(d0) -> ()>], iterator_types = ["reduction"]}
#dot = {indexing_maps = [#same, #same, affine_map<(d0) -> ()>], iterator_types = ["reduction"]}
func.func @main(%t: tensor<2xi8>, %v: vector<2xi8>) -> (tensor<i8>, i8) {
  %one = arith.constant 1 : i8
  %empty = tensor.empty() : tensor<i8>
  %init = linalg.fill ins(%one : i8) outs(%empty : tensor<i8>) {after} -> tensor<i8>
  %sum = linalg.generic #trait {second} ins(%t : tensor<2xi8>) outs(%init : tensor<i8>) attrs = {third} {
  ^bb0(%x: i8, %s: i8):
    %0 = arith.addi %x, %s : i8
    linalg.yield %0 : i8
  } -> tensor<i8>
  %dot = vector.contract #dot %v, %v, %one : vector<2xi8>, vector<2xi8> into i8
  return %sum, %dot : tensor<i8>, i8
}
