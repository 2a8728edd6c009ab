func.func @main(%0: tensor<21x7x2xi8>, %1: tensor<1x21x4xi8>) -> tensor<2x7x4xi32> {
  %2 = arith.constant -3 : i8
  %3 = tensor.pad %0 low[0, 0, 0] high[0, 0, 0] {
  ^bb0(%4: index, %5: index, %6: index):
    tensor.yield %2 : i8
  } : tensor<21x7x2xi8> to tensor<21x7x2xi8>
  %7 = arith.constant 0 : i32
  %8 = tensor.empty() : tensor<2x7x4xi32>
  %9 = linalg.fill ins(%7 : i32) outs(%8 : tensor<2x7x4xi32>) -> tensor<2x7x4xi32>
  %12 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d4, d1 + d3 * 2, d0)>, affine_map<(d0, d1, d2, d3, d4) -> (d3, d4, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%3, %1 : tensor<21x7x2xi8>, tensor<1x21x4xi8>) outs(%9 : tensor<2x7x4xi32>) {
  ^bb0(%13: i8, %14: i8, %15: i32):
    %16 = arith.extsi %13 : i8 to i32
    %17 = arith.extsi %14 : i8 to i32
    %18 = arith.muli %16, %17 : i32
    %19 = arith.addi %15, %18 : i32
    linalg.yield %19 : i32
  } -> tensor<2x7x4xi32>
  return %12 : tensor<2x7x4xi32>
}
