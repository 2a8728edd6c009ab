// COMPILE: iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// INPUTS: --input=2x2x2xi8=0
// FIRST WRONG: ElementwiseOpFusionPass
// Right: 1 0. Compiled: 0 0.
func.func @main(%x: tensor<2x2x2xi8>) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<2x2x2xi32>
  %table = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (j, k, i)>],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x : tensor<2x2x2xi8>) outs(%empty : tensor<2x2x2xi32>) {
  ^bb0(%in: i8, %out: i32):
    %wide = arith.extsi %in : i8 to i32
    %j = linalg.index 1 : index
    %offset = arith.index_cast %j : index to i32
    %sum = arith.addi %wide, %offset : i32
    linalg.yield %sum : i32
  } -> tensor<2x2x2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = tensor.empty() : tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%result : tensor<2xi32>) {
  ^bb0(%out: i32):
    %i = linalg.index 0 : index
    %flipped = arith.subi %c1, %i : index
    %element = tensor.extract %table[%flipped, %c0, %c0] : tensor<2x2x2xi32>
    linalg.yield %element : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
