func.func @main(%0: memref<65537x1x1xi8>, %1: vector<1xi8>) -> vector<1xi8> {
  %2 = arith.constant 2426 : index
  %3 = arith.constant 0 : index
  %4 = arith.constant -77 : i8
  %5 = vector.transfer_read %0[%2, %3, %3], %4 {in_bounds = [true]} : memref<65537x1x1xi8>, vector<1xi8>
  %6 = arith.constant 58946 : index
  %7 = arith.constant 2 : index
  %8 = vector.create_mask %7 : vector<1xi1>
  vector.mask %8 { vector.transfer_write %1, %0[%6, %3, %3] {in_bounds = [false]} : vector<1xi8>, memref<65537x1x1xi8> } : vector<1xi1>
  return %5 : vector<1xi8>
}
