// COMMAND: mlir-opt-22 --one-shot-bufferize
// INPUTS: '--input=2x2xf32=1 2 3 4' --input=2xf32=9
// Right: 9 9 3 4. After the pass: 9 9 and two elements of a fresh allocation.
func.func @k(%t: tensor<2x2xf32>, %v: vector<2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true]} : vector<2xf32>, tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
