// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: '--input=8xf32=1 2 3 4 5 6 7 8'
// Right: -1 1 2 3 4 5 6 7. Compiled: -1 1 2 3 4 -4 6 7.
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = arith.negf %x : tensor<8xf32>
  %front = tensor.extract_slice %y[0] [7] [1] : tensor<8xf32> to tensor<7xf32>
  %negated = arith.negf %front : tensor<7xf32>
  %0 = tensor.insert_slice %negated into %y[1] [7] [1] : tensor<7xf32> into tensor<8xf32>
  return %0 : tensor<8xf32>
}
