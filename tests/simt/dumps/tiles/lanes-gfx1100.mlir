// source.mlir after DistributeInnerTiledToLanes in IREE 3.14, without layouts and configs.
func.func @main() attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 32>} {
  %cst = arith.constant 0.000000e+00 : f16
  %cst_0 = arith.constant 0.000000e+00 : f32
  %c0 = arith.constant 0 : index
  %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>>
  %1 = amdgpu.fat_raw_buffer_cast %0 resetOffset : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>> to memref<4x9x16xf16, #amdgpu.address_space<fat_raw_buffer>>
  %2 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>>
  %3 = amdgpu.fat_raw_buffer_cast %2 resetOffset : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>> to memref<24x2x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>
  %collapse_shape = memref.collapse_shape %3 [[0], [1, 2, 3]] : memref<24x2x2x16xf16, #amdgpu.address_space<fat_raw_buffer>> into memref<24x64xf16, #amdgpu.address_space<fat_raw_buffer>>
  %4 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  %5 = amdgpu.fat_raw_buffer_cast %4 resetOffset : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>> to memref<3x8x24xf32, #amdgpu.address_space<fat_raw_buffer>>
  %6 = iree_codegen.load_from_buffer %1 : memref<4x9x16xf16, #amdgpu.address_space<fat_raw_buffer>> -> tensor<4x9x16xf16>
  %7 = iree_codegen.load_from_buffer %collapse_shape : memref<24x64xf16, #amdgpu.address_space<fat_raw_buffer>> -> tensor<24x64xf16>
  %8 = tensor.empty() : tensor<3x16x32xf32>
  %9 = scf.forall (%arg0) in (3) shared_outs(%arg1 = %8) -> (tensor<3x16x32xf32>) {
    %extracted_slice_1 = tensor.extract_slice %arg1[%arg0, 0, 0] [1, 16, 32] [1, 1, 1] : tensor<3x16x32xf32> to tensor<1x16x32xf32>
    %10 = tensor.empty() : tensor<1x1x2x8x2x16xf32>
    %11 = tensor.empty() : tensor<1x16x64xf16>
    %12 = scf.forall (%arg2, %arg3, %arg4) in (1, 16, 8) shared_outs(%arg5 = %11) -> (tensor<1x16x64xf16>) {
      %18 = affine.apply affine_map<(d0) -> (d0 * 8)>(%arg4)
      %extracted_slice_4 = tensor.extract_slice %arg5[0, %arg3, %18] [1, 1, 8] [1, 1, 1] : tensor<1x16x64xf16> to tensor<1x1x8xf16>
      %19 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2] offsets = [%arg0, %arg3, %18] output_sizes = [[3], [16], [2, 2, 16]] batch_pos = [] m_pos = [0, 1] k_pos = [2] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2] input_pad_low = [0, 0, 0] input_pad_high = [0, 8, 0] pad_value(%cst : f16) ins(%6 : tensor<4x9x16xf16>) outs(%extracted_slice_4 : tensor<1x1x8xf16>) -> tensor<1x1x8xf16>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %19 into %arg5[0, %arg3, %18] [1, 1, 8] [1, 1, 1] : tensor<1x1x8xf16> into tensor<1x16x64xf16>
      }
    } {mapping = [#gpu.thread<linear_dim_2>, #gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
    %expanded = tensor.expand_shape %12 [[0], [1, 2], [3, 4]] output_shape [1, 1, 16, 4, 16] : tensor<1x16x64xf16> into tensor<1x1x16x4x16xf16>
    %13 = tensor.empty() : tensor<32x64xf16>
    %14 = scf.forall (%arg2, %arg3) in (32, 8) shared_outs(%arg4 = %13) -> (tensor<32x64xf16>) {
      %18 = affine.apply affine_map<(d0) -> (d0 * 8)>(%arg3)
      %19 = affine.min affine_map<(d0) -> (24, d0)>(%arg2)
      %20 = affine.min affine_map<(d0) -> (-d0 + 24, 1)>(%19)
      %21 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%20)
      %extracted_slice_4 = tensor.extract_slice %7[%19, %18] [%20, 8] [1, 1] : tensor<24x64xf16> to tensor<?x8xf16>
      %padded = tensor.pad %extracted_slice_4 low[0, 0] high[%21, 0] {
      ^bb0(%arg5: index, %arg6: index):
        tensor.yield %cst : f16
      } : tensor<?x8xf16> to tensor<1x8xf16>
      %extracted_slice_5 = tensor.extract_slice %arg4[%arg2, %18] [1, 8] [1, 1] : tensor<32x64xf16> to tensor<1x8xf16>
      %22 = linalg.copy ins(%padded : tensor<1x8xf16>) outs(%extracted_slice_5 : tensor<1x8xf16>) -> tensor<1x8xf16>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %22 into %arg4[%arg2, %18] [1, 8] [1, 1] : tensor<1x8xf16> into tensor<32x64xf16>
      }
    } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
    %expanded_2 = tensor.expand_shape %14 [[0, 1], [2, 3]] output_shape [2, 16, 4, 16] : tensor<32x64xf16> into tensor<2x16x4x16xf16>
    %15 = scf.forall (%arg2, %arg3, %arg4) in (1, 1, 2) shared_outs(%arg5 = %10) -> (tensor<1x1x2x8x2x16xf32>) {
      %extracted_slice_4 = tensor.extract_slice %arg5[%arg2, %arg3, %arg4, 0, 0, 0] [1, 1, 1, 8, 2, 16] [1, 1, 1, 1, 1, 1] : tensor<1x1x2x8x2x16xf32> to tensor<1x1x1x8x2x16xf32>
      %18 = scf.forall (%arg6) in (32) shared_outs(%arg7 = %extracted_slice_4) -> (tensor<1x1x1x8x2x16xf32>) {
        %19:3 = affine.delinearize_index %arg6 into (16, 1) : index, index, index
        %20 = iree_codegen.index_hint %19#1(#iree_gpu.lane_increment<16, aligned>) : index
        %21 = iree_codegen.index_hint %19#2(#iree_gpu.lane_constant<16>) : index
        %22 = affine.linearize_index disjoint [%21, %c0] by (1, 16) : index
        %extracted_slice_5 = tensor.extract_slice %expanded[%arg2, %arg3, %20, 0, %22] [1, 1, 1, 4, 16] [1, 1, 1, 1, 1] : tensor<1x1x16x4x16xf16> to tensor<1x1x1x4x16xf16>
        %23 = tensor.empty() : tensor<1x1x4x1x16xf16>
        %transposed_6 = linalg.transpose ins(%extracted_slice_5 : tensor<1x1x1x4x16xf16>) outs(%23 : tensor<1x1x4x1x16xf16>) permutation = [0, 1, 3, 2, 4] 
        %24:3 = affine.delinearize_index %arg6 into (16, 1) : index, index, index
        %25 = iree_codegen.index_hint %24#1(#iree_gpu.lane_increment<16, aligned>) : index
        %26 = iree_codegen.index_hint %24#2(#iree_gpu.lane_constant<16>) : index
        %27 = affine.linearize_index disjoint [%26, %c0] by (1, 16) : index
        %extracted_slice_7 = tensor.extract_slice %expanded_2[%arg4, %25, 0, %27] [1, 1, 4, 16] [1, 1, 1, 1] : tensor<2x16x4x16xf16> to tensor<1x1x4x16xf16>
        %28 = tensor.empty() : tensor<1x4x1x16xf16>
        %transposed_8 = linalg.transpose ins(%extracted_slice_7 : tensor<1x1x4x16xf16>) outs(%28 : tensor<1x4x1x16xf16>) permutation = [0, 2, 1, 3] 
        %29:3 = affine.delinearize_index %arg6 into (2, 16) : index, index, index
        %30 = iree_codegen.index_hint %29#1(#iree_gpu.lane_constant<16>) : index
        %31 = iree_codegen.index_hint %29#2(#iree_gpu.lane_increment<16, aligned>) : index
        %extracted_slice_9 = tensor.extract_slice %arg7[0, 0, 0, 0, %30, %31] [1, 1, 1, 8, 1, 1] [1, 1, 1, 1, 1, 1] : tensor<1x1x1x8x2x16xf32> to tensor<1x1x1x8x1x1xf32>
        %32 = linalg.fill ins(%cst_0 : f32) outs(%extracted_slice_9 : tensor<1x1x1x8x1x1xf32>) -> tensor<1x1x1x8x1x1xf32>
        %33 = iree_codegen.inner_tiled ins(%transposed_6, %transposed_8) outs(%32) <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], kind = #iree_gpu.mma_layout<WMMAR3_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>> : tensor<1x1x4x1x16xf16>, tensor<1x4x1x16xf16> into tensor<1x1x1x8x1x1xf32>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %33 into %arg7[0, 0, 0, 0, %30, %31] [1, 1, 1, 8, 1, 1] [1, 1, 1, 1, 1, 1] : tensor<1x1x1x8x1x1xf32> into tensor<1x1x1x8x2x16xf32>
        }
      } {mapping = [#iree_gpu.lane_id<0>]}
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %18 into %arg5[%arg2, %arg3, %arg4, 0, 0, 0] [1, 1, 1, 8, 2, 16] [1, 1, 1, 1, 1, 1] : tensor<1x1x1x8x2x16xf32> into tensor<1x1x2x8x2x16xf32>
      }
    } {mapping = [#gpu.warp<linear_dim_2>, #gpu.warp<linear_dim_1>, #gpu.warp<linear_dim_0>]}
    %16 = tensor.empty() : tensor<1x1x8x2x2x16xf32>
    %transposed = linalg.transpose ins(%15 : tensor<1x1x2x8x2x16xf32>) outs(%16 : tensor<1x1x8x2x2x16xf32>) permutation = [0, 1, 3, 4, 2, 5] 
    %expanded_3 = tensor.expand_shape %extracted_slice_1 [[0], [1, 2, 3], [4, 5]] output_shape [1, 1, 8, 2, 2, 16] : tensor<1x16x32xf32> into tensor<1x1x8x2x2x16xf32>
    %17 = linalg.copy ins(%transposed : tensor<1x1x8x2x2x16xf32>) outs(%expanded_3 : tensor<1x1x8x2x2x16xf32>) -> tensor<1x1x8x2x2x16xf32>
    %collapsed = tensor.collapse_shape %17 [[0], [1, 2, 3], [4, 5]] : tensor<1x1x8x2x2x16xf32> into tensor<1x16x32xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %collapsed into %arg1[%arg0, 0, 0] [1, 16, 32] [1, 1, 1] : tensor<1x16x32xf32> into tensor<3x16x32xf32>
    }
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  %extracted_slice = tensor.extract_slice %9[0, 0, 0] [3, 8, 24] [1, 1, 1] : tensor<3x16x32xf32> to tensor<3x8x24xf32>
  iree_codegen.store_to_buffer %extracted_slice, %5 : tensor<3x8x24xf32> into memref<3x8x24xf32, #amdgpu.address_space<fat_raw_buffer>>
  return
}
