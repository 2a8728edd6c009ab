func.func @main(%0: memref<5x31x6xi8>, %1: vector<6x31x5xi8>, %2: vector<6xi1>) {
  %3 = arith.constant 0 : index
  %4 = arith.constant 1 : index
  vector.transfer_write %1, %0[%3, %4, %4] {in_bounds = [false, false, false], permutation_map = affine_map<(d0, d1, d2) -> (d2, d1, d0)>} : vector<6x31x5xi8>, memref<5x31x6xi8>
  %5 = arith.constant 4 : index
  %6 = arith.constant 9 : index
  %7 = arith.constant dense<[true, true, true, true, true, true]> : vector<6xi1>
  %8 = arith.constant -117 : i8
  %9 = vector.transfer_read %0[%5, %6, %3], %8, %7 {in_bounds = [true]} : memref<5x31x6xi8>, vector<6xi8>
  vector.mask %2 { vector.transfer_write %9, %0[%5, %6, %3] {in_bounds = [true]} : vector<6xi8>, memref<5x31x6xi8> } : vector<6xi1>
  return
}
