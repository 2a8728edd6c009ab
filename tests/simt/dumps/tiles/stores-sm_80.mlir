// source.mlir after CombineResultLayoutTransformation in IREE 3.14, without layouts and configs.
func.func @main() attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [96, 1, 1] subgroup_size = 32>} {
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c3 = arith.constant 3 : index
  %c64 = arith.constant 64 : index
  %c96 = arith.constant 96 : index
  %c384 = arith.constant 384 : index
  %cst = arith.constant 0.000000e+00 : f16
  %cst_0 = arith.constant 0.000000e+00 : f32
  %c0 = arith.constant 0 : index
  %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>>
  %1 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>>
  %collapse_shape = memref.collapse_shape %1 [[0], [1, 2, 3]] : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>> into memref<24x64xf16, #hal.descriptor_type<storage_buffer>>
  %2 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  %3 = iree_codegen.load_from_buffer %0 : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>> -> tensor<4x9x16xf16>
  %4 = iree_codegen.load_from_buffer %collapse_shape : memref<24x64xf16, #hal.descriptor_type<storage_buffer>> -> tensor<24x64xf16>
  %5 = tensor.empty() : tensor<3x8x24xf32>
  %6 = scf.forall (%arg0) in (3) shared_outs(%arg1 = %5) -> (tensor<3x8x24xf32>) {
    %7 = affine.apply affine_map<(d0) -> (d0 * 8)>(%arg0)
    %8 = affine.max affine_map<(d0) -> (d0 * -8 + 24, 0)>(%arg0)
    %9 = affine.min affine_map<(d0) -> (d0, 8)>(%8)
    %10 = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<workgroup>}> : tensor<3x16x64xf16>
    %11 = bufferization.alloc_tensor() <{memory_space = #gpu.address_space<workgroup>}> : tensor<8x64xf16>
    %12 = tensor.empty(%9) : tensor<3x8x?xf32>
    %13 = scf.forall (%arg2, %arg3, %arg4, %arg5) in (3, 1, 1, 32) shared_outs(%arg6 = %12) -> (tensor<3x8x?xf32>) {
      %14 = iree_gpu.barrier_region ins(%10 : tensor<3x16x64xf16>) {
      ^bb0(%arg7: tensor<3x16x64xf16>):
        %29 = scf.for %arg8 = %c0 to %c384 step %c96 iter_args(%arg9 = %arg7) -> (tensor<3x16x64xf16>) {
          %30 = affine.apply affine_map<(d0, d1, d2, d3, d4) -> (d0 + d1 + d2 * 32 + d3 * 32 + d4 * 32)>(%arg8, %arg5, %c0, %arg2, %c0)
          %31:3 = affine.delinearize_index %30 into (3, 16, 8) : index, index, index
          %32 = affine.apply affine_map<(d0) -> (d0 * 8)>(%31#2)
          %extracted_slice_6 = tensor.extract_slice %arg9[%31#0, %31#1, %32] [1, 1, 8] [1, 1, 1] : tensor<3x16x64xf16> to tensor<1x1x8xf16>
          %33 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2] offsets = [%31#0, %31#1, %32] output_sizes = [[3], [16], [2, 2, 16]] batch_pos = [] m_pos = [0, 1] k_pos = [2] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2] input_pad_low = [0, 0, 0] input_pad_high = [0, 8, 0] pad_value(%cst : f16) ins(%3 : tensor<4x9x16xf16>) outs(%extracted_slice_6 : tensor<1x1x8xf16>) -> tensor<1x1x8xf16>
          %inserted_slice = tensor.insert_slice %33 into %arg9[%31#0, %31#1, %32] [1, 1, 8] [1, 1, 1] : tensor<1x1x8xf16> into tensor<3x16x64xf16>
          scf.yield %inserted_slice : tensor<3x16x64xf16>
        } {unroll_loop}
        iree_gpu.yield %29 : tensor<3x16x64xf16>
      } : tensor<3x16x64xf16>
      %15 = iree_gpu.barrier_region ins(%11 : tensor<8x64xf16>) {
      ^bb0(%arg7: tensor<8x64xf16>):
        %29 = affine.apply affine_map<(d0, d1, d2, d3) -> (d0 + d1 * 32 + d2 * 32 + d3 * 32)>(%arg5, %c0, %arg2, %c0)
        %30 = scf.for %arg8 = %29 to %c64 step %c96 iter_args(%arg9 = %arg7) -> (tensor<8x64xf16>) {
          %31:2 = affine.delinearize_index %arg8 into (8, 8) : index, index
          %32 = affine.apply affine_map<(d0) -> (d0 * 8)>(%31#1)
          %extracted_slice_6 = tensor.extract_slice %arg9[%31#0, %32] [1, 8] [1, 1] : tensor<8x64xf16> to tensor<1x8xf16>
          %33 = affine.apply affine_map<(d0)[s0] -> (d0 * 8 + s0)>(%arg0)[%31#0]
          %extracted_slice_7 = tensor.extract_slice %4[%33, %32] [1, 8] [1, 1] : tensor<24x64xf16> to tensor<1x8xf16>
          %34 = linalg.copy ins(%extracted_slice_7 : tensor<1x8xf16>) outs(%extracted_slice_6 : tensor<1x8xf16>) -> tensor<1x8xf16>
          %inserted_slice = tensor.insert_slice %34 into %arg9[%31#0, %32] [1, 8] [1, 1] : tensor<1x8xf16> into tensor<8x64xf16>
          scf.yield %inserted_slice : tensor<8x64xf16>
        } {unroll_loop}
        iree_gpu.yield %30 : tensor<8x64xf16>
      } : tensor<8x64xf16>
      %16:3 = affine.delinearize_index %arg5 into (8, 4) : index, index, index
      %17 = iree_codegen.index_hint %16#1(#iree_gpu.lane_constant<4>) : index
      %18 = iree_codegen.index_hint %16#2(#iree_gpu.lane_increment<4, aligned>) : index
      %19 = affine.linearize_index disjoint [%18, %c0] by (4, 2) : index
      %20 = tensor.empty() : tensor<1x1x1x2x1x2xf32>
      %expanded = tensor.expand_shape %15 [[0, 1], [2, 3, 4]] output_shape [1, 8, 4, 2, 8] : tensor<8x64xf16> into tensor<1x8x4x2x8xf16>
      %extracted_slice = tensor.extract_slice %expanded[0, %17, 0, 0, %19] [1, 1, 4, 2, 2] [1, 1, 1, 1, 1] : tensor<1x8x4x2x8xf16> to tensor<1x1x4x2x2xf16>
      %expanded_1 = tensor.expand_shape %14 [[0], [1, 2, 3], [4, 5, 6]] output_shape [3, 1, 2, 8, 4, 2, 8] : tensor<3x16x64xf16> into tensor<3x1x2x8x4x2x8xf16>
      %extracted_slice_2 = tensor.extract_slice %expanded_1[%arg2, 0, 0, %17, 0, 0, %19] [1, 1, 2, 1, 4, 2, 2] [1, 1, 1, 1, 1, 1, 1] : tensor<3x1x2x8x4x2x8xf16> to tensor<1x1x2x1x4x2x2xf16>
      %21 = tensor.empty() : tensor<1x1x4x2x1x2x2xf16>
      %transposed = linalg.transpose ins(%extracted_slice_2 : tensor<1x1x2x1x4x2x2xf16>) outs(%21 : tensor<1x1x4x2x1x2x2xf16>) permutation = [0, 1, 4, 2, 3, 5, 6] 
      %22 = tensor.empty() : tensor<1x4x1x2x2xf16>
      %transposed_3 = linalg.transpose ins(%extracted_slice : tensor<1x1x4x2x2xf16>) outs(%22 : tensor<1x4x1x2x2xf16>) permutation = [0, 2, 1, 3, 4] 
      %23 = linalg.fill ins(%cst_0 : f32) outs(%20 : tensor<1x1x1x2x1x2xf32>) -> tensor<1x1x1x2x1x2xf32>
      %24 = iree_codegen.inner_tiled ins(%transposed, %transposed_3) outs(%23) <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], kind = #iree_gpu.mma_layout<NV_MMA_SYNC_F32_16x8x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>> : tensor<1x1x4x2x1x2x2xf16>, tensor<1x4x1x2x2xf16> into tensor<1x1x1x2x1x2xf32>
      %25 = tensor.empty() : tensor<1x1x2x1x1x2xf32>
      %transposed_4 = linalg.transpose ins(%24 : tensor<1x1x1x2x1x2xf32>) outs(%25 : tensor<1x1x2x1x1x2xf32>) permutation = [0, 1, 3, 4, 2, 5] 
      %26 = tensor.empty() : tensor<1x1x2x1x1x2xf32>
      %27 = linalg.copy ins(%transposed_4 : tensor<1x1x2x1x1x2xf32>) outs(%26 : tensor<1x1x2x1x1x2xf32>) -> tensor<1x1x2x1x1x2xf32>
      %dim = tensor.dim %12, %c2 : tensor<3x8x?xf32>
      %extracted_slice_5 = tensor.extract_slice %arg6[0, 0, 0] [3, 8, %dim] [1, 1, 1] : tensor<3x8x?xf32> to tensor<3x8x?xf32>
      %28 = iree_linalg_ext.map_store %27 into %extracted_slice_5 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index):
        %29 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%arg7, %arg2)
        %30 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%arg10, %17)
        %31 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%arg12, %19)
        %32 = affine.linearize_index disjoint [%arg8, %arg9, %30] by (1, 2, 8) : index
        %33 = affine.linearize_index disjoint [%arg11, %31] by (1, 8) : index
        %34 = arith.cmpi ult, %29, %c3 : index
        %35 = arith.cmpi ult, %32, %c8 : index
        %36 = arith.andi %34, %35 : i1
        %37 = arith.cmpi ult, %33, %9 : index
        %38 = arith.andi %36, %37 : i1
        iree_linalg_ext.yield %29, %32, %33, %38 : index, index, index, i1
      } : tensor<1x1x2x1x1x2xf32> into tensor<3x8x?xf32> -> tensor<3x8x?xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %28 into %arg6[0, 0, 0] [3, 8, %dim] [1, 1, 1] : tensor<3x8x?xf32> into tensor<3x8x?xf32>
      }
    } {mapping = [#gpu.thread<linear_dim_3>, #gpu.thread<linear_dim_2>, #gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %13 into %arg1[0, 0, %7] [3, 8, %9] [1, 1, 1] : tensor<3x8x?xf32> into tensor<3x8x24xf32>
    }
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  iree_codegen.store_to_buffer %6, %2 : tensor<3x8x24xf32> into memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  return
}
