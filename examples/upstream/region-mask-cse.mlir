// COMMAND: mlir-opt-22 --cse
// INPUTS: '--input=4xf32=1 2 3 4' --input=2
// Right: 2 4 12 13. After the pass: 2 4 6 8.
func.func @k(%t: tensor<4xf32>, %n: index) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant 9.0 : f32
  %m = vector.create_mask %n : vector<4xi1>
  %a = vector.transfer_read %t[%c0], %p {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  %b = vector.mask %m {
    vector.transfer_read %t[%c0], %p {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  %r = arith.addf %a, %b : vector<4xf32>
  return %r : vector<4xf32>
}
