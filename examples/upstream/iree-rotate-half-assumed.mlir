// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: '--input=6xf32=1 2 3 4 5 6' --input=6xf32=0
// FIRST WRONG: RaiseSpecialOpsPass
// Right: -3 -4 1 2 0 0. Compiled: -4 -5 -6 1 2 3.
func.func @main(%x: tensor<6xf32>, %y: tensor<6xf32>) -> tensor<6xf32> {
  %first = tensor.extract_slice %x[0] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %second = tensor.extract_slice %x[2] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %negated = arith.negf %second : tensor<2xf32>
  %rest = arith.addf %y, %y : tensor<6xf32>
  %0 = tensor.insert_slice %negated into %rest[0] [2] [1] : tensor<2xf32> into tensor<6xf32>
  %1 = tensor.insert_slice %first into %0[2] [2] [1] : tensor<2xf32> into tensor<6xf32>
  return %1 : tensor<6xf32>
}
