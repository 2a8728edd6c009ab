// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: '--input=2xf32=1 2'
// FIRST WRONG: FusionPreprocessingPass
// Right: 0 1 0 2 0. Compiled: 0 1 2 0 0.
func.func @main(%x: tensor<2xf32>) -> tensor<5xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<3xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<3xf32>) -> tensor<3xf32>
  %spread = tensor.insert_slice %x into %zeros[0] [2] [2] : tensor<2xf32> into tensor<3xf32>
  %padded = tensor.pad %spread low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<3xf32> to tensor<5xf32>
  return %padded : tensor<5xf32>
}
