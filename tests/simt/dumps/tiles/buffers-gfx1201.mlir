// source.mlir after DecomposeMapStore in IREE 3.14, without layouts and configs.
func.func @main() attributes {gpu.known_block_size = array<i32: 64, 1, 1>, translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 32>} {
  %cst = arith.constant dense<0.000000e+00> : vector<1x8xf16>
  %cst_0 = arith.constant dense<0.000000e+00> : vector<8xf16>
  %cst_1 = arith.constant dense<0.000000e+00> : vector<1x1x1x8x1xf32>
  %0 = ub.poison : f16
  %c8 = arith.constant 8 : index
  %c256 = arith.constant 256 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %cst_2 = arith.constant 0.000000e+00 : f16
  %c0 = arith.constant 0 : index
  %1 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>>
  %assume_align = memref.assume_alignment %1, 64 : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>>
  %2 = amdgpu.fat_raw_buffer_cast %assume_align resetOffset : memref<4x9x16xf16, #hal.descriptor_type<storage_buffer>> to memref<4x9x16xf16, #amdgpu.address_space<fat_raw_buffer>>
  %3 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>>
  %assume_align_3 = memref.assume_alignment %3, 64 : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>>
  %4 = amdgpu.fat_raw_buffer_cast %assume_align_3 resetOffset : memref<24x2x2x16xf16, #hal.descriptor_type<storage_buffer>> to memref<24x2x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>
  %collapse_shape = memref.collapse_shape %4 [[0], [1, 2, 3]] : memref<24x2x2x16xf16, #amdgpu.address_space<fat_raw_buffer>> into memref<24x64xf16, #amdgpu.address_space<fat_raw_buffer>>
  %5 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) {iree_gpu.use_rocdl_buffer_instructions} : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  %assume_align_4 = memref.assume_alignment %5, 64 : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>>
  %6 = amdgpu.fat_raw_buffer_cast %assume_align_4 resetOffset : memref<3x8x24xf32, #hal.descriptor_type<storage_buffer>> to memref<3x8x24xf32, #amdgpu.address_space<fat_raw_buffer>>
  scf.forall (%arg0) in (3) {
    %7 = affine.max affine_map<(d0) -> (-d0 + 3, 0)>(%arg0)
    %8 = affine.min affine_map<(d0) -> (1, d0)>(%7)
    %alloc = memref.alloc() : memref<1x16x64xf16, #gpu.address_space<workgroup>>
    %alloc_5 = memref.alloc() : memref<32x64xf16, #gpu.address_space<workgroup>>
    %subview = memref.subview %6[%arg0, 0, 0] [%8, 8, 24] [1, 1, 1] : memref<3x8x24xf32, #amdgpu.address_space<fat_raw_buffer>> to memref<?x8x24xf32, strided<[192, 24, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>
    scf.forall (%arg1, %arg2, %arg3, %arg4) in (1, 1, 2, 32) {
      gpu.barrier memfence [#gpu.address_space<workgroup>]
      scf.for %arg5 = %c0 to %c128 step %c64 {
        %26 = affine.apply affine_map<(d0, d1, d2) -> (d0 + d1 + d2 * 32)>(%arg5, %arg4, %arg3)
        %27:2 = affine.delinearize_index %26 into (16, 8) : index, index
        %28 = affine.apply affine_map<(d0) -> (d0 * 8)>(%27#1)
        %subview_10 = memref.subview %alloc[0, %27#0, %28] [1, 1, 8] [1, 1, 1] : memref<1x16x64xf16, #gpu.address_space<workgroup>> to memref<1x1x8xf16, strided<[1024, 64, 1], offset: ?>, #gpu.address_space<workgroup>>
        %29:3 = affine.delinearize_index %28 into (2, 2, 16) : index, index, index
        %30 = affine.max affine_map<(d0, d1) -> (0, d0 + d1)>(%arg0, %29#0)
        %31 = affine.min affine_map<(d0) -> (3, d0)>(%30)
        %32 = affine.max affine_map<(d0, d1) -> (0, d0 + d1)>(%27#0, %29#1)
        %33 = affine.min affine_map<(d0) -> (8, d0)>(%32)
        %34 = affine.max affine_map<(d0) -> (0, d0)>(%29#2)
        %35 = affine.min affine_map<(d0) -> (15, d0)>(%34)
        %36 = affine.max affine_map<(d0) -> (-d0 + 16, 0)>(%29#2)
        %37 = affine.min affine_map<(d0) -> (8, d0)>(%36)
        %38 = affine.min affine_map<(d0, d1) -> (-d0 - d1 + 9, 1)>(%27#0, %29#1)
        %39 = affine.max affine_map<(d0) -> (0, d0)>(%38)
        %40 = affine.min affine_map<(d0, d1) -> (1, d0 + d1 + 1)>(%27#0, %29#1)
        %41 = affine.max affine_map<(d0) -> (0, d0)>(%40)
        %42 = arith.muli %39, %41 : index
        %43 = arith.muli %37, %42 : index
        %44 = arith.cmpi eq, %43, %c8 : index
        %45 = vector.transfer_read %2[%31, %33, %35], %cst_2 {in_bounds = [true]} : memref<4x9x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<8xf16>
        %46 = arith.select %44, %45, %cst_0 : vector<8xf16>
        vector.transfer_write %46, %subview_10[%c0, %c0, %c0] {in_bounds = [true]} : vector<8xf16>, memref<1x1x8xf16, strided<[1024, 64, 1], offset: ?>, #gpu.address_space<workgroup>>
      } {unroll_loop}
      scf.for %arg5 = %c0 to %c256 step %c64 {
        %26 = affine.apply affine_map<(d0, d1, d2) -> (d0 + d1 + d2 * 32)>(%arg5, %arg4, %arg3)
        %27:2 = affine.delinearize_index %26 into (32, 8) : index, index
        %28 = affine.apply affine_map<(d0) -> (d0 * 8)>(%27#1)
        %subview_10 = memref.subview %alloc_5[%27#0, %28] [1, 8] [1, 1] : memref<32x64xf16, #gpu.address_space<workgroup>> to memref<1x8xf16, strided<[64, 1], offset: ?>, #gpu.address_space<workgroup>>
        %29 = affine.min affine_map<(d0) -> (24, d0)>(%27#0)
        %30 = affine.min affine_map<(d0) -> (-d0 + 24, 1)>(%29)
        %subview_11 = memref.subview %collapse_shape[%29, %28] [%30, 8] [1, 1] : memref<24x64xf16, #amdgpu.address_space<fat_raw_buffer>> to memref<?x8xf16, strided<[64, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>
        %31 = arith.index_castui %30 : index to i1
        %32 = vector.transfer_read %subview_11[%c0, %c0], %cst_2 {in_bounds = [true, true]} : memref<?x8xf16, strided<[64, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>, vector<1x8xf16>
        %33 = arith.select %31, %32, %cst : vector<1x8xf16>
        vector.transfer_write %33, %subview_10[%c0, %c0] {in_bounds = [true, true]} : vector<1x8xf16>, memref<1x8xf16, strided<[64, 1], offset: ?>, #gpu.address_space<workgroup>>
      } {unroll_loop}
      gpu.barrier memfence [#gpu.address_space<workgroup>]
      %9:3 = affine.delinearize_index %arg4 into (2, 16) : index, index, index
      %10 = iree_codegen.index_hint %9#1(#iree_gpu.lane_constant<16>) : index
      %11 = iree_codegen.index_hint %9#2(#iree_gpu.lane_increment<16, aligned>) : index
      %12 = affine.linearize_index disjoint [%10, %c0] by (2, 8) : index
      %13 = affine.linearize_index disjoint [%arg3, %11] by (2, 16) : index
      %14 = affine.max affine_map<(d0) -> (0, d0)>(%8)
      %15 = affine.min affine_map<(d0) -> (1, d0)>(%14)
      %16 = affine.max affine_map<(d0) -> (-d0 + 8, 0)>(%12)
      %17 = affine.min affine_map<(d0) -> (8, d0)>(%16)
      %18 = affine.max affine_map<(d0) -> (-d0 + 24, 0)>(%13)
      %19 = affine.min affine_map<(d0) -> (1, d0)>(%18)
      %expand_shape = memref.expand_shape %alloc_5 [[0, 1], [2, 3]] output_shape [2, 16, 4, 16] : memref<32x64xf16, #gpu.address_space<workgroup>> into memref<2x16x4x16xf16, #gpu.address_space<workgroup>>
      %expand_shape_6 = memref.expand_shape %alloc [[0], [1, 2], [3, 4]] output_shape [1, 1, 16, 4, 16] : memref<1x16x64xf16, #gpu.address_space<workgroup>> into memref<1x1x16x4x16xf16, #gpu.address_space<workgroup>>
      %20 = vector.transfer_read %expand_shape_6[%c0, %c0, %11, %c0, %12], %0 {in_bounds = [true, true, true, true, true]} : memref<1x1x16x4x16xf16, #gpu.address_space<workgroup>>, vector<1x1x1x4x8xf16>
      %21 = vector.transpose %20, [0, 1, 3, 2, 4] : vector<1x1x1x4x8xf16> to vector<1x1x4x1x8xf16>
      %22 = vector.transfer_read %expand_shape[%arg3, %11, %c0, %12], %0 {in_bounds = [true, true, true, true]} : memref<2x16x4x16xf16, #gpu.address_space<workgroup>>, vector<1x1x4x8xf16>
      %23 = vector.transpose %22, [0, 2, 1, 3] : vector<1x1x4x8xf16> to vector<1x4x1x8xf16>
      %24 = iree_codegen.inner_tiled ins(%21, %23) outs(%cst_1) <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], kind = #iree_gpu.mma_layout<WMMAR4_F32_16x16x16_F16>, semantics = #iree_gpu.mma_semantics<distributed = true, opaque = true>> : vector<1x1x4x1x8xf16>, vector<1x4x1x8xf16> into vector<1x1x1x8x1xf32>
      %alloca = memref.alloca() : memref<1x1x8x1x1xf32, #gpu.address_space<private>>
      %25 = vector.transpose %24, [0, 1, 3, 2, 4] : vector<1x1x1x8x1xf32> to vector<1x1x8x1x1xf32>
      vector.transfer_write %25, %alloca[%c0, %c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true, true]} : vector<1x1x8x1x1xf32>, memref<1x1x8x1x1xf32, #gpu.address_space<private>>
      %collapse_shape_7 = memref.collapse_shape %alloca [[0], [1, 2], [3, 4]] : memref<1x1x8x1x1xf32, #gpu.address_space<private>> into memref<1x8x1xf32, #gpu.address_space<private>>
      %subview_8 = memref.subview %collapse_shape_7[0, 0, 0] [%15, %17, %19] [1, 1, 1] : memref<1x8x1xf32, #gpu.address_space<private>> to memref<?x?x?xf32, strided<[8, 1, 1]>, #gpu.address_space<private>>
      %subview_9 = memref.subview %subview[0, %12, %13] [%15, %17, %19] [1, 1, 1] : memref<?x8x24xf32, strided<[192, 24, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>> to memref<?x?x?xf32, strided<[192, 24, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>
      memref.copy %subview_8, %subview_9 : memref<?x?x?xf32, strided<[8, 1, 1]>, #gpu.address_space<private>> to memref<?x?x?xf32, strided<[192, 24, 1], offset: ?>, #amdgpu.address_space<fat_raw_buffer>>
    } {mapping = [#gpu.thread<linear_dim_3>, #gpu.thread<linear_dim_2>, #gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}
