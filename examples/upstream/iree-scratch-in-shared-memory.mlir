// COMPILE: iree-compile --iree-hal-target-device=hip --iree-rocm-target=gfx942
// Every thread keeps its own part of %start in the same four elements of shared memory.
func.func @main(%a: tensor<16x8xf32>, %b: tensor<8x20xf32>, %c: tensor<16x20xf32>) -> tensor<17x20xf32> {
  %zero = arith.constant 0.0 : f32
  %start = arith.negf %c : tensor<16x20xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<16x8xf32>, tensor<8x20xf32>)
      outs(%start : tensor<16x20xf32>) -> tensor<16x20xf32>
  %padded = tensor.pad %0 low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<16x20xf32> to tensor<17x20xf32>
  return %padded : tensor<17x20xf32>
}
