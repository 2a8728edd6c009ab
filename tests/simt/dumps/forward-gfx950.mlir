// What IREE 3.14 makes of forward.mlir for gfx950, just before LLVM, without pipeline layouts.
module {
  func.func @main_dispatch_1_conv_16x6x7x16x3_bf16xbf16xf32() {
    %c7_i32 = arith.constant 7 : i32
    %c-4_i32 = arith.constant -4 : i32
    %c15_i32 = arith.constant 15 : i32
    %c17_i32 = arith.constant 17 : i32
    %c6_i32 = arith.constant 6 : i32
    %c3_i32 = arith.constant 3 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %c16_i32 = arith.constant 16 : i32
    %c4_i32 = arith.constant 4 : i32
    %c8_i32 = arith.constant 8 : i32
    %c0_i32 = arith.constant 0 : i32
    %c64_i32 = arith.constant 64 : i32
    %cst = arith.constant dense<0.000000e+00> : vector<4xbf16>
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<0.000000e+00> : vector<4xf32>
    %alloc = memref.alloc() : memref<16x2x20xbf16, #gpu.address_space<workgroup>>
    %alloc_1 = memref.alloc() : memref<16x20xbf16, #gpu.address_space<workgroup>>
    %alloca = memref.alloca() : memref<1x4x1x1x1xbf16, #gpu.address_space<private>>
    %thread_id_x = gpu.thread_id x upper_bound 128
    %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : memref<16x18x19xbf16, #gpu.address_space<global>>
    %assume_align = memref.assume_alignment %0, 64 : memref<16x18x19xbf16, #gpu.address_space<global>>
    %1 = amdgpu.fat_raw_buffer_cast %assume_align resetOffset : memref<16x18x19xbf16, #gpu.address_space<global>> to memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %2 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : memref<16x16x3xbf16, #gpu.address_space<global>>
    %assume_align_2 = memref.assume_alignment %2, 64 : memref<16x16x3xbf16, #gpu.address_space<global>>
    %3 = amdgpu.fat_raw_buffer_cast %assume_align_2 resetOffset : memref<16x16x3xbf16, #gpu.address_space<global>> to memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %4 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) {iree_gpu.use_rocdl_buffer_instructions} : memref<16x6x7xbf16, #gpu.address_space<global>>
    %assume_align_3 = memref.assume_alignment %4, 64 : memref<16x6x7xbf16, #gpu.address_space<global>>
    %5 = amdgpu.fat_raw_buffer_cast %assume_align_3 resetOffset : memref<16x6x7xbf16, #gpu.address_space<global>> to memref<16x6x7xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %6 = arith.index_castui %thread_id_x : index to i32
    %7 = arith.divui %6, %c64_i32 : i32
    %8 = arith.index_castui %7 : i32 to index
    %9 = arith.remui %6, %c64_i32 : i32
    %10 = arith.divui %9, %c16_i32 : i32
    %11 = arith.remui %9, %c16_i32 : i32
    %12 = arith.index_castui %11 : i32 to index
    %13 = arith.muli %10, %c4_i32 overflow<nsw> : i32
    %14 = arith.index_castui %13 : i32 to index
    %15 = arith.subi %c7_i32, %11 : i32
    %16 = arith.maxsi %15, %c0_i32 : i32
    %17 = arith.minui %16, %c1_i32 : i32
    %18 = arith.divui %6, %c8_i32 : i32
    %19 = arith.index_castui %18 : i32 to index
    %20 = arith.remui %6, %c8_i32 : i32
    %21 = arith.divui %20, %c4_i32 : i32
    %22 = arith.index_castui %21 : i32 to index
    %23 = arith.remui %6, %c4_i32 : i32
    %24 = arith.muli %23, %c4_i32 overflow<nsw> : i32
    %25 = arith.minui %24, %c6_i32 : i32
    %26 = arith.muli %23, %c-4_i32 overflow<nsw> : i32
    %27 = arith.addi %26, %c7_i32 : i32
    %28 = arith.maxsi %27, %c0_i32 : i32
    %29 = arith.minui %28, %c4_i32 : i32
    %30 = arith.index_castui %29 : i32 to index
    %31 = vector.create_mask %30 : vector<4xi1>
    %32 = gpu.lane_id upper_bound 64
    %33 = arith.index_castui %32 : index to i32
    %34 = arith.remui %33, %c16_i32 : i32
    %35 = arith.divui %34, %c4_i32 : i32
    %36 = arith.subi %11, %34 : i32
    %37 = arith.remui %34, %c4_i32 : i32
    %38 = arith.muli %37, %c4_i32 : i32
    %39 = arith.addi %36, %38 : i32
    %40 = arith.index_cast %39 : i32 to index
    %41 = arith.addi %13, %35 : i32
    %42 = arith.index_castui %41 : i32 to index
    %43 = arith.divui %18, %c3_i32 : i32
    %44 = arith.remui %18, %c3_i32 : i32
    %45 = arith.minui %43, %c15_i32 : i32
    %46 = arith.index_castui %45 : i32 to index
    %47 = arith.muli %20, %c2_i32 overflow<nsw> : i32
    %48 = arith.index_castui %47 : i32 to index
    %49 = arith.index_castui %24 : i32 to index
    %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 3 : index
    %50 = arith.muli %21, %c3_i32 overflow<nsw> : i32
    %51 = arith.addi %50, %44 : i32
    %52 = arith.index_castui %workgroup_id_x : index to i32
    %53 = arith.muli %52, %c6_i32 overflow<nsw> : i32
    %54 = arith.addi %51, %53 : i32
    %55 = arith.minui %54, %c17_i32 : i32
    %56 = arith.index_castui %55 : i32 to index
    cf.br ^bb1(%c0_i32, %cst : i32, vector<4xbf16>)
  ^bb1(%57: i32, %58: vector<4xbf16>):  // 2 preds: ^bb0, ^bb4
    %59 = arith.cmpi slt, %57, %c4_i32 : i32
    cf.cond_br %59, ^bb2, ^bb5
  ^bb2:  // pred: ^bb1
    %60 = arith.index_castui %57 : i32 to index
    %61 = vector.extract %31[%60] : i1 from vector<4xi1>
    cf.cond_br %61, ^bb3, ^bb4(%58 : vector<4xbf16>)
  ^bb3:  // pred: ^bb2
    %62 = arith.muli %25, %c3_i32 overflow<nsw> : i32
    %63 = arith.muli %57, %c3_i32 overflow<nsw> : i32
    %64 = arith.addi %62, %63 : i32
    %65 = arith.index_castui %64 : i32 to index
    %66 = memref.load %1[%46, %56, %65] : memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %67 = vector.insert %66, %58 [%60] : bf16 into vector<4xbf16>
    cf.br ^bb4(%67 : vector<4xbf16>)
  ^bb4(%68: vector<4xbf16>):  // 2 preds: ^bb2, ^bb3
    %69 = arith.addi %57, %c1_i32 overflow<nsw> : i32
    cf.br ^bb1(%69, %68 : i32, vector<4xbf16>)
  ^bb5:  // pred: ^bb1
    %70 = arith.divui %47, %c3_i32 : i32
    %71 = arith.index_castui %70 : i32 to index
    %72 = arith.remui %47, %c3_i32 : i32
    %73 = arith.index_castui %72 : i32 to index
    %74 = vector.load %3[%19, %71, %73] : memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<2xbf16>
    vector.store %74, %alloc_1[%19, %48] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<2xbf16>
    vector.store %58, %alloc[%19, %22, %49] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    cf.br ^bb6(%c0_i32, %cst_0 : i32, vector<4xf32>)
  ^bb6(%75: i32, %76: vector<4xf32>):  // 2 preds: ^bb5, ^bb12
    %77 = arith.cmpi slt, %75, %c2_i32 : i32
    cf.cond_br %77, ^bb7, ^bb13
  ^bb7:  // pred: ^bb6
    %78 = arith.addi %75, %c1_i32 : i32
    %79 = arith.muli %78, %c16_i32 overflow<nsw> : i32
    %80 = arith.addi %18, %79 : i32
    %81 = arith.divui %80, %c3_i32 : i32
    %82 = arith.remui %80, %c3_i32 : i32
    %83 = arith.minui %81, %c15_i32 : i32
    %84 = arith.index_castui %83 : i32 to index
    %85 = arith.addi %82, %50 : i32
    %86 = arith.addi %85, %53 : i32
    %87 = arith.minui %86, %c17_i32 : i32
    %88 = arith.index_castui %87 : i32 to index
    cf.br ^bb8(%c0_i32, %cst : i32, vector<4xbf16>)
  ^bb8(%89: i32, %90: vector<4xbf16>):  // 2 preds: ^bb7, ^bb11
    %91 = arith.cmpi slt, %89, %c4_i32 : i32
    cf.cond_br %91, ^bb9, ^bb12
  ^bb9:  // pred: ^bb8
    %92 = arith.index_castui %89 : i32 to index
    %93 = vector.extract %31[%92] : i1 from vector<4xi1>
    cf.cond_br %93, ^bb10, ^bb11(%90 : vector<4xbf16>)
  ^bb10:  // pred: ^bb9
    %94 = arith.muli %25, %c3_i32 overflow<nsw> : i32
    %95 = arith.muli %89, %c3_i32 overflow<nsw> : i32
    %96 = arith.addi %94, %95 : i32
    %97 = arith.index_castui %96 : i32 to index
    %98 = memref.load %1[%84, %88, %97] : memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %99 = vector.insert %98, %90 [%92] : bf16 into vector<4xbf16>
    cf.br ^bb11(%99 : vector<4xbf16>)
  ^bb11(%100: vector<4xbf16>):  // 2 preds: ^bb9, ^bb10
    %101 = arith.addi %89, %c1_i32 overflow<nsw> : i32
    cf.br ^bb8(%101, %100 : i32, vector<4xbf16>)
  ^bb12:  // pred: ^bb8
    %102 = arith.addi %47, %79 : i32
    %103 = arith.divui %102, %c3_i32 : i32
    %104 = arith.index_castui %103 : i32 to index
    %105 = arith.remui %102, %c3_i32 : i32
    %106 = arith.index_castui %105 : i32 to index
    %107 = vector.load %3[%19, %104, %106] : memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<2xbf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %108 = vector.load %alloc_1[%12, %14] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    %109 = amdgpu.transpose_load %alloc[%42, %8, %40] : memref<16x2x20xbf16, #gpu.address_space<workgroup>> -> vector<4xbf16>
    %110 = amdgpu.mfma 16x16x16 %108 * %109 + %76 : vector<4xbf16>, vector<4xbf16>, vector<4xf32>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    amdgpu.sched_barrier allow = none
    vector.store %107, %alloc_1[%19, %48] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<2xbf16>
    vector.store %90, %alloc[%19, %22, %49] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    %111 = arith.addi %75, %c1_i32 overflow<nsw> : i32
    cf.br ^bb6(%111, %110 : i32, vector<4xf32>)
  ^bb13:  // pred: ^bb6
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %112 = vector.load %alloc_1[%12, %14] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    %113 = amdgpu.transpose_load %alloc[%42, %8, %40] : memref<16x2x20xbf16, #gpu.address_space<workgroup>> -> vector<4xbf16>
    %114 = amdgpu.mfma 16x16x16 %112 * %113 + %76 : vector<4xbf16>, vector<4xbf16>, vector<4xf32>
    %115 = vector.extract %114[0] : f32 from vector<4xf32>
    %116 = vector.extract %114[1] : f32 from vector<4xf32>
    %117 = vector.extract %114[2] : f32 from vector<4xf32>
    %118 = vector.extract %114[3] : f32 from vector<4xf32>
    %119 = arith.truncf %115 : f32 to bf16
    %120 = arith.truncf %116 : f32 to bf16
    %121 = arith.truncf %117 : f32 to bf16
    %122 = arith.truncf %118 : f32 to bf16
    %123 = vector.from_elements %119, %120, %121, %122 : vector<4xbf16>
    cf.br ^bb14(%c0_i32 : i32)
  ^bb14(%124: i32):  // 2 preds: ^bb13, ^bb15
    %125 = arith.cmpi slt, %124, %c4_i32 : i32
    cf.cond_br %125, ^bb15, ^bb16(%c0_i32 : i32)
  ^bb15:  // pred: ^bb14
    %126 = arith.index_castui %124 : i32 to index
    %127 = vector.extract %123[%126] : bf16 from vector<4xbf16>
    memref.store %127, %alloca[%c0, %126, %c0, %c0, %c0] : memref<1x4x1x1x1xbf16, #gpu.address_space<private>>
    %128 = arith.addi %124, %c1_i32 overflow<nsw> : i32
    cf.br ^bb14(%128 : i32)
  ^bb16(%129: i32):  // 2 preds: ^bb14, ^bb20
    %130 = arith.cmpi slt, %129, %c4_i32 : i32
    cf.cond_br %130, ^bb17, ^bb21
  ^bb17:  // pred: ^bb16
    %131 = arith.index_castui %129 : i32 to index
    %132 = arith.cmpi sgt, %17, %c0_i32 : i32
    cf.cond_br %132, ^bb18(%c0_i32 : i32), ^bb20
  ^bb18(%133: i32):  // 2 preds: ^bb17, ^bb19
    %134 = arith.cmpi slt, %133, %17 : i32
    cf.cond_br %134, ^bb19, ^bb20
  ^bb19:  // pred: ^bb18
    %135 = memref.load %alloca[%c0, %131, %c0, %c0, %c0] : memref<1x4x1x1x1xbf16, #gpu.address_space<private>>
    %136 = arith.addi %13, %129 : i32
    %137 = arith.index_castui %136 : i32 to index
    %138 = arith.muli %52, %c2_i32 overflow<nsw> : i32
    %139 = arith.addi %7, %138 : i32
    %140 = arith.index_castui %139 : i32 to index
    memref.store %135, %5[%137, %140, %12] : memref<16x6x7xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %141 = arith.addi %133, %c1_i32 overflow<nsw> : i32
    cf.br ^bb18(%141 : i32)
  ^bb20:  // 2 preds: ^bb17, ^bb18
    %142 = arith.addi %129, %c1_i32 overflow<nsw> : i32
    cf.br ^bb16(%142 : i32)
  ^bb21:  // pred: ^bb16
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    memref.dealloc %alloc_1 : memref<16x20xbf16, #gpu.address_space<workgroup>>
    memref.dealloc %alloc : memref<16x2x20xbf16, #gpu.address_space<workgroup>>
    return
  }
  iree_codegen.dispatch_config @main_dispatch_1_conv_16x6x7x16x3_bf16xbf16xf32 workgroup_size = [128, 1, 1] subgroup_size = 64 {
  ^bb0(%arg0: !hal.device):
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    iree_codegen.yield %c3, %c1, %c1 : index, index, index
  }
}
