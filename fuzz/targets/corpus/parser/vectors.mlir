func.func @main(%mask: vector<2x2xi1>) -> (vector<2xi32>, vector<2xi32>, vector<2x2xi32>, i32) {
  %matrix = arith.constant dense<[[1, 2], [3, -4]]> : vector<2x2xi32>
  %column = arith.constant dense<[10, 100]> : vector<2xi32>
  %0 = vector.contract {
      indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
      iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>}
      %matrix, %column, %column : vector<2x2xi32>, vector<2xi32> into vector<2xi32>
  %1 = vector.mask %mask {
    vector.multi_reduction <add>, %matrix, %column [0] : vector<2x2xi32> to vector<2xi32>
  } : vector<2x2xi1> -> vector<2xi32>
  %2 = vector.outerproduct %column, %1, %matrix : vector<2xi32>, vector<2xi32>
  %3 = vector.reduction <minsi>, %0 : vector<2xi32> into i32
  return %0, %1, %2, %3 : vector<2xi32>, vector<2xi32>, vector<2x2xi32>, i32
}
