// COMMAND: mlir-opt-22 --canonicalize
// INPUTS: --input=4xf32=7 '--input=4xf32=1 2 3 4' --input=4xf32=9 --input=2
// Right: 9 9 3 4. After the pass: 9 9 7 7.
func.func @k(%t: tensor<4xf32>, %a: vector<4xf32>, %b: vector<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %m = vector.create_mask %n : vector<4xi1>
  %w = vector.transfer_write %a, %t[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %r = vector.mask %m {
    vector.transfer_write %b, %w[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  } : vector<4xi1> -> tensor<4xf32>
  return %r : tensor<4xf32>
}
