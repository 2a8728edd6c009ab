func.func @main(%image: tensor<3x6xf32>, %filter: tensor<3xf32>) -> tensor<3x6xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<3x6xf32> to tensor<3x8xf32>
  %empty = tensor.empty() : tensor<3x6xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<3x6xf32>) -> tensor<3x6xf32>
  %output = linalg.generic {
      indexing_maps = [affine_map<(n, w, k) -> (n, w + k)>, affine_map<(n, w, k) -> (k)>,
                       affine_map<(n, w, k) -> (n, w)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%padded, %filter : tensor<3x8xf32>, tensor<3xf32>) outs(%zeros : tensor<3x6xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<3x6xf32>
  return %output : tensor<3x6xf32>
}
