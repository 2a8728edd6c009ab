// A dispatch as IREE 3.14 starts to compile it, without pipeline layouts.
func.func @main_dispatch_1_conv_16x6x7x16x3_bf16xbf16xf32() {
  %cst = arith.constant 0.000000e+00 : f32
  %c0 = arith.constant 0 : index
  %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : !iree_tensor_ext.dispatch.tensor<readonly:tensor<16x18x19xbf16>>
  %1 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : !iree_tensor_ext.dispatch.tensor<readonly:tensor<16x16x3xbf16>>
  %2 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) {iree_gpu.use_rocdl_buffer_instructions} : !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16x6x7xbf16>>
  %3 = iree_tensor_ext.dispatch.tensor.load %1, offsets = [0, 0, 0], sizes = [16, 16, 3], strides = [1, 1, 1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<16x16x3xbf16>> -> tensor<16x16x3xbf16>
  %4 = tensor.empty() : tensor<16x6x7xbf16>
  %5 = tensor.empty() : tensor<16x6x7xf32>
  %6 = iree_tensor_ext.dispatch.tensor.load %0, offsets = [0, 0, 0], sizes = [16, 18, 7], strides = [1, 1, 3] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<16x18x19xbf16>> -> tensor<16x18x7xbf16>
  %7 = linalg.fill ins(%cst : f32) outs(%5 : tensor<16x6x7xf32>) -> tensor<16x6x7xf32>
  %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d3, d1 * 3 + d4, d2)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%6, %3 : tensor<16x18x7xbf16>, tensor<16x16x3xbf16>) outs(%7 : tensor<16x6x7xf32>) {
  ^bb0(%in: bf16, %in_0: bf16, %out: f32):
    %10 = arith.extf %in : bf16 to f32
    %11 = arith.extf %in_0 : bf16 to f32
    %12 = arith.mulf %10, %11 : f32
    %13 = arith.addf %out, %12 : f32
    linalg.yield %13 : f32
  } -> tensor<16x6x7xf32>
  %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8 : tensor<16x6x7xf32>) outs(%4 : tensor<16x6x7xbf16>) {
  ^bb0(%in: f32, %out: bf16):
    %10 = arith.truncf %in : f32 to bf16
    linalg.yield %10 : bf16
  } -> tensor<16x6x7xbf16>
  iree_tensor_ext.dispatch.tensor.store %9, %2, offsets = [0, 0, 0], sizes = [16, 6, 7], strides = [1, 1, 1] : tensor<16x6x7xbf16> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16x6x7xbf16>>
  return
}
