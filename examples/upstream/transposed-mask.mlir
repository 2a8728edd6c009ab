// COMMAND: mlir-opt-22 --convert-vector-to-scf
// INPUTS: '--input=2x2x1xf32=1 2 3 4' --input=2x2xf32=7
// Right: 1 9 2 9. After the pass: 1 3 9 9.
func.func @k(%s: memref<2x2x1xf32>, %t: memref<2x2xf32>) -> memref<2x2xf32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant 9.0 : f32
  %m = vector.constant_mask [1, 2] : vector<2x2xi1>
  %v = vector.transfer_read %s[%c0, %c0, %c0], %p, %m {in_bounds = [true, true], permutation_map = affine_map<(d0, d1, d2) -> (d1, d0)>} : memref<2x2x1xf32>, vector<2x2xf32>
  vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true, true]} : vector<2x2xf32>, memref<2x2xf32>
  return %t : memref<2x2xf32>
}
