// COMMAND: mlir-opt-22 --canonicalize
// INPUTS: --input=4xf32=7 '--input=4xf32=1 2 3 4' --input=2
// Right: 1 2 9 9. After the pass: 1 2 3 4.
func.func @k(%t: tensor<4xf32>, %v: vector<4xf32>, %n: index) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant 9.0 : f32
  %m = vector.create_mask %n : vector<4xi1>
  %w = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %r = vector.mask %m {
    vector.transfer_read %w[%c0], %p {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return %r : vector<4xf32>
}
