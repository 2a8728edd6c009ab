// source.mlir after ExpandUndistributedInnerTiles in IREE 3.14, without layouts and configs.
func.func @main() attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [96, 1, 1] subgroup_size = 32>} {
  %cst = arith.constant 0.000000e+00 : f16
  %cst_0 = arith.constant 0.000000e+00 : f32
  %c0 = arith.constant 0 : index
  %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>>
  %1 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>>
  %collapse_shape = memref.collapse_shape %1 [[0], [1, 2, 3]] : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>> into memref<24x64xf16, #hal.descriptor_type<storage_buffer>>
  %2 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  %3 = iree_codegen.load_from_buffer %0 : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>> -> tensor<4x9x16xf16>
  %4 = iree_codegen.load_from_buffer %collapse_shape : memref<24x64xf16, #hal.descriptor_type<storage_buffer>> -> tensor<24x64xf16>
  %5 = tensor.empty() : tensor<3x16x24xf32>
  %6 = tensor.empty() : tensor<3x16x64xf16>
  %7 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2] offsets = [0, 0, 0] output_sizes = [[3], [16], [2, 2, 16]] batch_pos = [] m_pos = [0, 1] k_pos = [2] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2] input_pad_low = [0, 0, 0] input_pad_high = [0, 8, 0] pad_value(%cst : f16) ins(%3 : tensor<4x9x16xf16>) outs(%6 : tensor<3x16x64xf16>) -> tensor<3x16x64xf16>
  %8 = scf.forall (%arg0) = (0) to (24) step (8) shared_outs(%arg1 = %5) -> (tensor<3x16x24xf32>) {
    %extracted_slice_1 = tensor.extract_slice %4[%arg0, 0] [8, 64] [1, 1] : tensor<24x64xf16> to tensor<8x64xf16>
    %extracted_slice_2 = tensor.extract_slice %arg1[0, 0, %arg0] [3, 16, 8] [1, 1, 1] : tensor<3x16x24xf32> to tensor<3x16x8xf32>
    %9 = tensor.empty() : tensor<8x64xf16>
    %10 = linalg.copy ins(%extracted_slice_1 : tensor<8x64xf16>) outs(%9 : tensor<8x64xf16>) -> tensor<8x64xf16>
    %11 = tensor.empty() : tensor<3x1x4x16x16xf16>
    %pack = linalg.pack %7 inner_dims_pos = [1, 2] inner_tiles = [16, 16] into %11 : tensor<3x16x64xf16> -> tensor<3x1x4x16x16xf16>
    %12 = tensor.empty() : tensor<1x4x8x16xf16>
    %pack_3 = linalg.pack %10 inner_dims_pos = [0, 1] inner_tiles = [8, 16] into %12 : tensor<8x64xf16> -> tensor<1x4x8x16xf16>
    %13 = tensor.empty() : tensor<3x1x1x16x8xf32>
    %14 = linalg.fill ins(%cst_0 : f32) outs(%13 : tensor<3x1x1x16x8xf32>) -> tensor<3x1x1x16x8xf32>
    %expanded = tensor.expand_shape %pack [[0], [1], [2], [3, 4], [5, 6]] output_shape [3, 1, 4, 2, 8, 2, 8] : tensor<3x1x4x16x16xf16> into tensor<3x1x4x2x8x2x8xf16>
    %expanded_4 = tensor.expand_shape %pack_3 [[0], [1], [2], [3, 4]] output_shape [1, 4, 8, 2, 8] : tensor<1x4x8x16xf16> into tensor<1x4x8x2x8xf16>
    %expanded_5 = tensor.expand_shape %14 [[0], [1], [2], [3, 4], [5]] output_shape [3, 1, 1, 2, 8, 8] : tensor<3x1x1x16x8xf32> into tensor<3x1x1x2x8x8xf32>
    %15 = iree_codegen.inner_tiled ins(%expanded, %expanded_4) outs(%expanded_5) <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], kind = #iree_gpu.mma_layout<NV_MMA_SYNC_F32_16x8x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = false, opaque = true>, permutations = [array<i64: 0, 1, 2, 3>, array<i64: 2, 0, 1>, array<i64: 0, 1, 2>]> : tensor<3x1x4x2x8x2x8xf16>, tensor<1x4x8x2x8xf16> into tensor<3x1x1x2x8x8xf32>
    %collapsed = tensor.collapse_shape %15 [[0], [1], [2], [3, 4], [5]] : tensor<3x1x1x2x8x8xf32> into tensor<3x1x1x16x8xf32>
    %unpack = linalg.unpack %collapsed inner_dims_pos = [1, 2] inner_tiles = [16, 8] into %extracted_slice_2 : tensor<3x1x1x16x8xf32> -> tensor<3x16x8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %unpack into %arg1[0, 0, %arg0] [3, 16, 8] [1, 1, 1] : tensor<3x16x8xf32> into tensor<3x16x24xf32>
    }
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  %extracted_slice = tensor.extract_slice %8[0, 0, 0] [3, 8, 24] [1, 1, 1] : tensor<3x16x24xf32> to tensor<3x8x24xf32>
  iree_codegen.store_to_buffer %extracted_slice, %2 : tensor<3x8x24xf32> into memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  return
}
