// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-codegen-combine-result-layout-transformation{scope=dispatch}))'
// INPUTS: '--input=3xf32=1 2 3' --input=4xf32=7
// Right: 9 1 2 3. After the pass: 9 2 3 and an undefined element.
func.func @k(%s: tensor<3xf32>, %out: memref<4xf32>) {
  %p = arith.constant 9.0 : f32
  %r = tensor.pad %s low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %p : f32
  } : tensor<3xf32> to tensor<4xf32>
  iree_codegen.store_to_buffer %r, %out : tensor<4xf32> into memref<4xf32>
  return
}
