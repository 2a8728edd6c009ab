// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-spirv-vectorize-load-store))'
// INPUTS: '--input=4xf32=1 2 3 4' --input=2
// Right: 3 4 9. After the pass, the last lane is read out of bounds.
func.func @k(%m: memref<4xf32>, %i: index) -> vector<3xf32> {
  %p = arith.constant 9.0 : f32
  %v = vector.transfer_read %m[%i], %p : memref<4xf32>, vector<3xf32>
  return %v : vector<3xf32>
}
