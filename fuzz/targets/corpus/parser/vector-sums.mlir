func.func @contract(%a: vector<2x3xf16>, %b: vector<3x2xf16>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  %0 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %a, %b, %c : vector<2x3xf16>, vector<3x2xf16> into vector<2x2xf32>
  return %0 : vector<2x2xf32>
}
func.func @reduce(%a: vector<4xf32>) -> (f32, f32, f32, f32) {
  %none = vector.constant_mask [0] : vector<4xi1>
  %0 = vector.reduction <add>, %a : vector<4xf32> into f32
  %1 = vector.reduction <mul>, %a : vector<4xf32> into f32
  %2 = vector.mask %none { vector.reduction <maximumf>, %a : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %3 = vector.mask %none { vector.reduction <minnumf>, %a : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}
