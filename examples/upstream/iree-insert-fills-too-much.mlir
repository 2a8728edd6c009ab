// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: '--input=2x3xf32=1 2 3 4 5 6'
// FIRST WRONG: EncodeHostTensorsPass
// Right: [9 -2 -3][-4 -5 -6]. Compiled: [9 9 9][9 -5 -6].
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %negated = arith.negf %x : tensor<2x3xf32>
  %y = tensor.insert %nine into %negated[%c0, %c0] : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
