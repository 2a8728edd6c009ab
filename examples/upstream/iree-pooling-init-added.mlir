// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: '--input=1x3x1xf32=1 2 3'
// FIRST WRONG: DetachElementwiseFromNamedOpsPass
// Right: 5 3. Compiled: 7 4.
func.func @main(%x: tensor<1x3x1xf32>) -> tensor<1x2x1xf32> {
  %window = tensor.empty() : tensor<2xf32>
  %start = arith.constant dense<[[[5.0], [1.0]]]> : tensor<1x2x1xf32>
  %0 = linalg.pooling_nwc_max ins(%x, %window : tensor<1x3x1xf32>, tensor<2xf32>)
      outs(%start : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}
