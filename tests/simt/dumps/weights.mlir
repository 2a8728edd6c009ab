// A dispatch as IREE 3.14 starts to compile it, without pipeline layouts.
func.func @main_dispatch_1_conv_3x32x2x16x17x17_f16xf16xf32() {
  %cst = arith.constant 0.000000e+00 : f32
  %c0 = arith.constant 0 : index
  %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<17x18x3x16xf16, #hal.descriptor_type<storage_buffer>>
  %1 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : !iree_tensor_ext.dispatch.tensor<readonly:tensor<17x18x3x16xf16>>
  %2 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<17x17x3x32xf16, #hal.descriptor_type<storage_buffer>>
  %3 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : !iree_tensor_ext.dispatch.tensor<readonly:tensor<17x17x3x32xf16>>
  %4 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) : memref<3x32x2x16xf16, #hal.descriptor_type<storage_buffer>>
  %5 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) : !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3x32x2x16xf16>>
  %6 = iree_codegen.load_from_buffer %0 : memref<17x18x3x16xf16, #hal.descriptor_type<storage_buffer>> -> tensor<17x18x3x16xf16>
  %7 = iree_codegen.load_from_buffer %2 : memref<17x17x3x32xf16, #hal.descriptor_type<storage_buffer>> -> tensor<17x17x3x32xf16>
  %8 = tensor.empty() : tensor<3x32x2x16xf16>
  %9 = tensor.empty() : tensor<3x32x2x16xf32>
  %10 = linalg.fill ins(%cst : f32) outs(%9 : tensor<3x32x2x16xf32>) -> tensor<3x32x2x16xf32>
  %11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d2 + d5, d0, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5, d0, d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%6, %7 : tensor<17x18x3x16xf16>, tensor<17x17x3x32xf16>) outs(%10 : tensor<3x32x2x16xf32>) {
  ^bb0(%in: f16, %in_0: f16, %out: f32):
    %13 = arith.extf %in : f16 to f32
    %14 = arith.extf %in_0 : f16 to f32
    %15 = arith.mulf %13, %14 : f32
    %16 = arith.addf %out, %15 : f32
    linalg.yield %16 : f32
  } -> tensor<3x32x2x16xf32>
  %12 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11 : tensor<3x32x2x16xf32>) outs(%8 : tensor<3x32x2x16xf16>) {
  ^bb0(%in: f32, %out: f16):
    %13 = arith.truncf %in : f32 to f16
    linalg.yield %13 : f16
  } -> tensor<3x32x2x16xf16>
  iree_codegen.store_to_buffer %12, %4 : tensor<3x32x2x16xf16> into memref<3x32x2x16xf16, #hal.descriptor_type<storage_buffer>>
  return
}
