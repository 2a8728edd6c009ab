func.func @main(%0: tensor<1x64x2xi8>, %1: tensor<2x1xi8>) -> tensor<1x64x2xi8> {
  %2 = arith.constant 0 : index
  %3 = arith.constant 51 : index
  %4 = arith.constant dense<[[true, true]]> : vector<1x2xi1>
  %5 = arith.constant 0 : i8
  %6 = vector.transfer_read %1[%2, %2], %5 {in_bounds = [true, true]} : tensor<2x1xi8>, vector<2x1xi8>
  %7 = vector.transfer_write %6, %0[%2, %3, %2], %4 {in_bounds = [true, true], permutation_map = affine_map<(d0, d1, d2) -> (d2, d0)>} : vector<2x1xi8>, tensor<1x64x2xi8>
  return %7 : tensor<1x64x2xi8>
}
