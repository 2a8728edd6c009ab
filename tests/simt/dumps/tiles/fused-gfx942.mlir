// source.mlir after GPUFuseAndHoistParallelLoops in IREE 3.14, without layouts and configs.
func.func @main() attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [128, 1, 1] subgroup_size = 64>} {
  %c256 = arith.constant 256 : index
  %c128 = arith.constant 128 : index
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
  %8 = tensor.empty() : tensor<3x8x24xf32>
  %9 = scf.forall (%arg0) in (3) shared_outs(%arg1 = %8) -> (tensor<3x8x24xf32>) {
    %10 = affine.max affine_map<(d0) -> (-d0 + 3, 0)>(%arg0)
    %11 = affine.min affine_map<(d0) -> (d0, 1)>(%10)
    %12 = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<workgroup>}> : tensor<1x16x64xf16>
    %13 = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<workgroup>}> : tensor<32x64xf16>
    %14 = tensor.empty(%11) : tensor<?x8x24xf32>
    %15 = scf.forall (%arg2, %arg3, %arg4, %arg5) in (1, 1, 2, 64) shared_outs(%arg6 = %14) -> (tensor<?x8x24xf32>) {
      %16 = iree_gpu.barrier_region ins(%12 : tensor<1x16x64xf16>) {
      ^bb0(%arg7: tensor<1x16x64xf16>):
        %38 = scf.for %arg8 = %c0 to %c128 step %c128 iter_args(%arg9 = %arg7) -> (tensor<1x16x64xf16>) {
          %39 = affine.apply affine_map<(d0, d1, d2, d3, d4) -> (d0 + d1 + d2 * 64 + d3 * 128 + d4 * 128)>(%arg8, %arg5, %arg4, %c0, %c0)
          %40:3 = affine.delinearize_index %39 into (1, 16, 8) : index, index, index
          %41 = affine.apply affine_map<(d0) -> (d0 * 8)>(%40#2)
          %extracted_slice_6 = tensor.extract_slice %arg9[0, %40#1, %41] [1, 1, 8] [1, 1, 1] : tensor<1x16x64xf16> to tensor<1x1x8xf16>
          %42 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2] offsets = [%arg0, %40#1, %41] output_sizes = [[3], [16], [2, 2, 16]] batch_pos = [] m_pos = [0, 1] k_pos = [2] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2] input_pad_low = [0, 0, 0] input_pad_high = [0, 8, 0] pad_value(%cst : f16) ins(%6 : tensor<4x9x16xf16>) outs(%extracted_slice_6 : tensor<1x1x8xf16>) -> tensor<1x1x8xf16>
          %inserted_slice = tensor.insert_slice %42 into %arg9[0, %40#1, %41] [1, 1, 8] [1, 1, 1] : tensor<1x1x8xf16> into tensor<1x16x64xf16>
          scf.yield %inserted_slice : tensor<1x16x64xf16>
        } {unroll_loop}
        iree_gpu.yield %38 : tensor<1x16x64xf16>
      } : tensor<1x16x64xf16>
      %17 = iree_gpu.barrier_region ins(%13 : tensor<32x64xf16>) {
      ^bb0(%arg7: tensor<32x64xf16>):
        %38 = scf.for %arg8 = %c0 to %c256 step %c128 iter_args(%arg9 = %arg7) -> (tensor<32x64xf16>) {
          %39 = affine.apply affine_map<(d0, d1, d2, d3, d4) -> (d0 + d1 + d2 * 64 + d3 * 128 + d4 * 128)>(%arg8, %arg5, %arg4, %c0, %c0)
          %40:2 = affine.delinearize_index %39 into (32, 8) : index, index
          %41 = affine.apply affine_map<(d0) -> (d0 * 8)>(%40#1)
          %extracted_slice_6 = tensor.extract_slice %arg9[%40#0, %41] [1, 8] [1, 1] : tensor<32x64xf16> to tensor<1x8xf16>
          %42 = affine.min affine_map<(d0) -> (24, d0)>(%40#0)
          %43 = affine.min affine_map<(d0) -> (-d0 + 24, 1)>(%42)
          %extracted_slice_7 = tensor.extract_slice %7[%42, %41] [%43, 8] [1, 1] : tensor<24x64xf16> to tensor<?x8xf16>
          %44 = affine.apply affine_map<(d0) -> (-d0 + 1)>(%43)
          %padded = tensor.pad %extracted_slice_7 low[0, 0] high[%44, 0] {
          ^bb0(%arg10: index, %arg11: index):
            tensor.yield %cst : f16
          } : tensor<?x8xf16> to tensor<1x8xf16>
          %45 = linalg.copy ins(%padded : tensor<1x8xf16>) outs(%extracted_slice_6 : tensor<1x8xf16>) -> tensor<1x8xf16>
          %inserted_slice = tensor.insert_slice %45 into %arg9[%40#0, %41] [1, 8] [1, 1] : tensor<1x8xf16> into tensor<32x64xf16>
          scf.yield %inserted_slice : tensor<32x64xf16>
        } {unroll_loop}
        iree_gpu.yield %38 : tensor<32x64xf16>
      } : tensor<32x64xf16>
      %18:3 = affine.delinearize_index %arg5 into (4, 16) : index, index, index
      %19 = iree_codegen.index_hint %18#1(#iree_gpu.lane_constant<16>) : index
      %20 = iree_codegen.index_hint %18#2(#iree_gpu.lane_increment<16, aligned>) : index
      %21 = affine.linearize_index disjoint [%19, %c0] by (4, 4) : index
      %22 = affine.linearize_index disjoint [%c0, %21] by (1, 16) : index
      %23 = affine.linearize_index disjoint [%arg4, %20] by (2, 16) : index
      %24 = affine.max affine_map<(d0) -> (d0, 0)>(%11)
      %25 = affine.min affine_map<(d0) -> (d0, 1)>(%24)
      %26 = affine.max affine_map<(d0) -> (-d0 + 8, 0)>(%22)
      %27 = affine.min affine_map<(d0) -> (d0, 4)>(%26)
      %28 = affine.max affine_map<(d0) -> (-d0 + 24, 0)>(%23)
      %29 = affine.min affine_map<(d0) -> (d0, 1)>(%28)
      %30 = tensor.empty() : tensor<1x1x1x4x1xf32>
      %expanded = tensor.expand_shape %17 [[0, 1], [2, 3]] output_shape [2, 16, 4, 16] : tensor<32x64xf16> into tensor<2x16x4x16xf16>
      %extracted_slice = tensor.extract_slice %expanded[%arg4, %20, 0, %21] [1, 1, 4, 4] [1, 1, 1, 1] : tensor<2x16x4x16xf16> to tensor<1x1x4x4xf16>
      %expanded_1 = tensor.expand_shape %16 [[0], [1, 2], [3, 4]] output_shape [1, 1, 16, 4, 16] : tensor<1x16x64xf16> into tensor<1x1x16x4x16xf16>
      %extracted_slice_2 = tensor.extract_slice %expanded_1[0, 0, %20, 0, %21] [1, 1, 1, 4, 4] [1, 1, 1, 1, 1] : tensor<1x1x16x4x16xf16> to tensor<1x1x1x4x4xf16>
      %31 = tensor.empty() : tensor<1x1x4x1x4xf16>
      %transposed = linalg.transpose ins(%extracted_slice_2 : tensor<1x1x1x4x4xf16>) outs(%31 : tensor<1x1x4x1x4xf16>) permutation = [0, 1, 3, 2, 4] 
      %32 = tensor.empty() : tensor<1x4x1x4xf16>
      %transposed_3 = linalg.transpose ins(%extracted_slice : tensor<1x1x4x4xf16>) outs(%32 : tensor<1x4x1x4xf16>) permutation = [0, 2, 1, 3] 
      %33 = linalg.fill ins(%cst_0 : f32) outs(%30 : tensor<1x1x1x4x1xf32>) -> tensor<1x1x1x4x1xf32>
      %34 = iree_codegen.inner_tiled ins(%transposed, %transposed_3) outs(%33) <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>> : tensor<1x1x4x1x4xf16>, tensor<1x4x1x4xf16> into tensor<1x1x1x4x1xf32>
      %35 = tensor.empty() : tensor<1x1x4x1x1xf32>
      %transposed_4 = linalg.transpose ins(%34 : tensor<1x1x1x4x1xf32>) outs(%35 : tensor<1x1x4x1x1xf32>) permutation = [0, 1, 3, 2, 4] 
      %36 = tensor.empty() : tensor<1x1x4x1x1xf32>
      %37 = linalg.copy ins(%transposed_4 : tensor<1x1x4x1x1xf32>) outs(%36 : tensor<1x1x4x1x1xf32>) -> tensor<1x1x4x1x1xf32>
      %collapsed = tensor.collapse_shape %37 [[0], [1, 2], [3, 4]] : tensor<1x1x4x1x1xf32> into tensor<1x4x1xf32>
      %extracted_slice_5 = tensor.extract_slice %collapsed[0, 0, 0] [%25, %27, %29] [1, 1, 1] : tensor<1x4x1xf32> to tensor<?x?x?xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %extracted_slice_5 into %arg6[0, %22, %23] [%25, %27, %29] [1, 1, 1] : tensor<?x?x?xf32> into tensor<?x8x24xf32>
      }
    } {mapping = [#gpu.thread<linear_dim_3>, #gpu.thread<linear_dim_2>, #gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %15 into %arg1[%arg0, 0, 0] [%11, 8, 24] [1, 1, 1] : tensor<?x8x24xf32> into tensor<3x8x24xf32>
    }
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  iree_codegen.store_to_buffer %9, %5 : tensor<3x8x24xf32> into memref<3x8x24xf32, #amdgpu.address_space<fat_raw_buffer>>
  return
}
