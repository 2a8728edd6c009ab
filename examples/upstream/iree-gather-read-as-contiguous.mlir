// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: '--input=8xf32=1 2 3 4 5 6 7 8'
// FIRST WRONG: GenericVectorizationPass
// Right: 2 3 4 1. Compiled: 2 3 4 5.
func.func @main(%x: tensor<8xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<4xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %next = affine.apply affine_map<(i) -> ((i + 1) mod 4)>(%i)
    %element = tensor.extract %x[%next] : tensor<8xf32>
    linalg.yield %element : f32
  } -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
