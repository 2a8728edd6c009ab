// COMPILE: iree-compile --iree-hal-target-device=hip --iree-rocm-target=gfx942
// INPUTS: --input=17x32xi8=-1 --input=2x32x16xi8=1
// FIRST WRONG: ConvolutionToIGEMMPass
// Right: all 16320. Compiled: all -64.
func.func @main(%image: tensor<17x32xi8>, %filter: tensor<2x32x16xi8>) -> tensor<16x16xi32> {
  %zeros = arith.constant dense<0> : tensor<16x16xi32>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(w, f, x, c) -> (w + x, c)>, affine_map<(w, f, x, c) -> (x, c, f)>,
                       affine_map<(w, f, x, c) -> (w, f)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%image, %filter : tensor<17x32xi8>, tensor<2x32x16xi8>) outs(%zeros : tensor<16x16xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %a_wide = arith.extui %a : i8 to i32
    %b_wide = arith.extsi %b : i8 to i32
    %product = arith.muli %a_wide, %b_wide : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<16x16xi32>
  return %0 : tensor<16x16xi32>
}
