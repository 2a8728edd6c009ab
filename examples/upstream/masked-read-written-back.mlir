// COMMAND: mlir-opt-22 --canonicalize
// INPUTS: '--input=5xf32=1 2 3 4 5' --input=2
// Right: 1 2 9 9 5. After the pass: 1 2 3 4 5.
func.func @k(%t: tensor<5xf32>, %n: index) -> tensor<5xf32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant 9.0 : f32
  %m = vector.create_mask %n : vector<4xi1>
  %v = vector.mask %m {
    vector.transfer_read %t[%c0], %p {in_bounds = [true]} : tensor<5xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  %r = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<5xf32>
  return %r : tensor<5xf32>
}
