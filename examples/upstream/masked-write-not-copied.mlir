// COMMAND: mlir-opt-22 --one-shot-bufferize
// INPUTS: '--input=4xf32=1 2 3 4' --input=4xf32=9 --input=2
// Right: 9 9 3 4. After the pass: 9 9 and two elements of a fresh allocation.
func.func @k(%t: tensor<4xf32>, %v: vector<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %m = vector.create_mask %n : vector<4xi1>
  %r = vector.transfer_write %v, %t[%c0], %m {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  return %r : tensor<4xf32>
}
