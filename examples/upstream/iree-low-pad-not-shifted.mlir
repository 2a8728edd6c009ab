// COMPILE: iree-compile --iree-hal-target-device=hip --iree-rocm-target=gfx942 --iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops
// FIRST WRONG: GPUCombineLayoutTransformationPass
// The rows of x land one too early, and the last padded row is never written.
func.func @main(%x: tensor<2x2xf32>, %weights: tensor<3xf32>) -> tensor<2xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %padded = tensor.pad %x low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<2x2xf32> to tensor<3x2xf32>
  %0 = linalg.vecmat ins(%weights, %padded : tensor<3xf32>, tensor<3x2xf32>)
      outs(%zeros : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
