// COMPILE: iree-compile --iree-hal-target-device=hip --iree-rocm-target=gfx942
// INPUTS: --input=16x32xi8=-1 --input=32x16xi8=1
// FIRST WRONG: GPUPackToIntrinsicsPass
// Right: all 8160. Compiled: all -32.
func.func @main(%a: tensor<16x32xi8>, %b: tensor<32x16xi8>) -> tensor<16x16xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<16x16xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<16x16xi32>) -> tensor<16x16xi32>
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<16x32xi8>, tensor<32x16xi8>)
      outs(%zeros : tensor<16x16xi32>) -> tensor<16x16xi32>
  return %0 : tensor<16x16xi32>
}
