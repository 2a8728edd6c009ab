// What IREE 3.14 makes of weights.mlir for gfx942, just before LLVM, without pipeline layouts.
module {
  func.func @main_dispatch_1_conv_3x32x2x16x17x17_f16xf16xf32() {
    %c289_i32 = arith.constant 289 : i32
    %c15_i32 = arith.constant 15 : i32
    %c4_i32 = arith.constant 4 : i32
    %c17_i32 = arith.constant 17 : i32
    %c18_i32 = arith.constant 18 : i32
    %c3_i32 = arith.constant 3 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %c8_i32 = arith.constant 8 : i32
    %c16_i32 = arith.constant 16 : i32
    %c64_i32 = arith.constant 64 : i32
    %c0_i32 = arith.constant 0 : i32
    %c128_i32 = arith.constant 128 : i32
    %cst = arith.constant dense<0.000000e+00> : vector<2xf16>
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<0.000000e+00> : vector<4xf32>
    %alloc = memref.alloc() : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>
    %alloc_1 = memref.alloc() : memref<16x1x36xf16, #gpu.address_space<workgroup>>
    %thread_id_x = gpu.thread_id x upper_bound 256
    %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : memref<17x18x3x16xf16, #gpu.address_space<global>>
    %assume_align = memref.assume_alignment %0, 64 : memref<17x18x3x16xf16, #gpu.address_space<global>>
    %1 = amdgpu.fat_raw_buffer_cast %assume_align resetOffset : memref<17x18x3x16xf16, #gpu.address_space<global>> to memref<17x18x3x16xf16, #amdgpu.address_space<fat_raw_buffer>>
    %2 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") {iree_gpu.use_rocdl_buffer_instructions} : memref<17x17x3x32xf16, #gpu.address_space<global>>
    %assume_align_2 = memref.assume_alignment %2, 64 : memref<17x17x3x32xf16, #gpu.address_space<global>>
    %3 = amdgpu.fat_raw_buffer_cast %assume_align_2 resetOffset : memref<17x17x3x32xf16, #gpu.address_space<global>> to memref<17x17x3x32xf16, #amdgpu.address_space<fat_raw_buffer>>
    %4 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) {iree_gpu.use_rocdl_buffer_instructions} : memref<3x32x2x16xf16, #gpu.address_space<global>>
    %assume_align_3 = memref.assume_alignment %4, 64 : memref<3x32x2x16xf16, #gpu.address_space<global>>
    %5 = amdgpu.fat_raw_buffer_cast %assume_align_3 resetOffset : memref<3x32x2x16xf16, #gpu.address_space<global>> to memref<3x32x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>
    %6 = arith.index_castui %thread_id_x : index to i32
    %7 = arith.divui %6, %c128_i32 : i32
    %8 = arith.remui %6, %c128_i32 : i32
    %9 = arith.divui %8, %c64_i32 : i32
    %10 = arith.index_castui %9 : i32 to index
    %11 = arith.remui %6, %c64_i32 : i32
    %12 = arith.divui %11, %c16_i32 : i32
    %13 = arith.remui %11, %c16_i32 : i32
    %14 = arith.index_castui %13 : i32 to index
    %15 = arith.muli %12, %c4_i32 overflow<nsw> : i32
    %16 = arith.index_castui %15 : i32 to index
    %17 = arith.divui %6, %c16_i32 : i32
    %18 = arith.index_castui %17 : i32 to index
    %19 = arith.remui %6, %c16_i32 : i32
    %20 = arith.divui %19, %c8_i32 : i32
    %21 = arith.index_castui %20 : i32 to index
    %22 = arith.remui %6, %c8_i32 : i32
    %23 = arith.muli %22, %c2_i32 overflow<nsw> : i32
    %24 = arith.minui %23, %c15_i32 : i32
    %25 = arith.index_castui %24 : i32 to index
    %26 = arith.minui %17, %c16_i32 : i32
    %27 = arith.muli %19, %c2_i32 overflow<nsw> : i32
    %28 = arith.index_castui %27 : i32 to index
    %29 = arith.addi %20, %17 : i32
    %30 = arith.minui %29, %c17_i32 : i32
    %31 = arith.index_castui %30 : i32 to index
    %32 = arith.index_castui %23 : i32 to index
    %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 3 : index
    %33 = arith.index_castui %workgroup_id_x : index to i32
    %34 = arith.minui %33, %c2_i32 : i32
    %35 = arith.index_castui %34 : i32 to index
    %36 = arith.index_castui %26 : i32 to index
    %37 = vector.load %3[%c0, %36, %workgroup_id_x, %28] : memref<17x17x3x32xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<2xf16>
    %38 = vector.load %1[%c0, %31, %35, %25] : memref<17x18x3x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<2xf16>
    vector.store %37, %alloc_1[%18, %c0, %28] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    vector.store %38, %alloc[%18, %21, %c0, %32] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    %39 = arith.muli %7, %c16_i32 overflow<nsw> : i32
    %40 = arith.addi %39, %13 overflow<nsw> : i32
    %41 = arith.index_castui %40 : i32 to index
    %42 = arith.addi %15, %c1_i32 overflow<nsw> : i32
    %43 = arith.index_castui %42 : i32 to index
    %44 = arith.addi %15, %c2_i32 overflow<nsw> : i32
    %45 = arith.index_castui %44 : i32 to index
    %46 = arith.addi %15, %c3_i32 overflow<nsw> : i32
    %47 = arith.index_castui %46 : i32 to index
    cf.br ^bb1(%c0_i32, %cst_0 : i32, vector<4xf32>)
  ^bb1(%48: i32, %49: vector<4xf32>):  // 2 preds: ^bb0, ^bb2
    %50 = arith.cmpi slt, %48, %c18_i32 : i32
    cf.cond_br %50, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %51 = arith.addi %48, %c1_i32 : i32
    %52 = arith.muli %51, %c16_i32 overflow<nsw> : i32
    %53 = arith.minui %52, %c289_i32 : i32
    %54 = arith.subi %c289_i32, %53 : i32
    %55 = arith.minui %54, %c16_i32 : i32
    %56 = arith.minui %55, %17 : i32
    %57 = arith.subi %55, %56 : i32
    %58 = arith.minsi %57, %c1_i32 : i32
    %59 = arith.index_cast %58 : i32 to index
    %60 = arith.addi %56, %53 : i32
    %61 = arith.divui %60, %c17_i32 : i32
    %62 = arith.index_castui %61 : i32 to index
    %63 = arith.remui %60, %c17_i32 : i32
    %64 = arith.index_castui %63 : i32 to index
    %65 = arith.addi %17, %53 : i32
    %66 = arith.divui %65, %c17_i32 : i32
    %67 = arith.remui %65, %c17_i32 : i32
    %68 = arith.minui %66, %c16_i32 : i32
    %69 = arith.index_castui %68 : i32 to index
    %70 = arith.addi %67, %20 : i32
    %71 = arith.minui %70, %c17_i32 : i32
    %72 = arith.index_castui %71 : i32 to index
    %73 = vector.load %3[%62, %64, %workgroup_id_x, %28] : memref<17x17x3x32xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<2xf16>
    %74 = vector.load %1[%69, %72, %35, %25] : memref<17x18x3x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<2xf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %75 = vector.load %alloc_1[%16, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %76 = vector.load %alloc_1[%43, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %77 = vector.load %alloc_1[%45, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %78 = vector.load %alloc_1[%47, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %79 = vector.load %alloc[%16, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %80 = vector.load %alloc[%43, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %81 = vector.load %alloc[%45, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %82 = vector.load %alloc[%47, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %83 = vector.extract %75[0] : f16 from vector<1xf16>
    %84 = vector.extract %76[0] : f16 from vector<1xf16>
    %85 = vector.extract %77[0] : f16 from vector<1xf16>
    %86 = vector.extract %78[0] : f16 from vector<1xf16>
    %87 = vector.from_elements %83, %84, %85, %86 : vector<4xf16>
    %88 = vector.extract %79[0] : f16 from vector<1xf16>
    %89 = vector.extract %80[0] : f16 from vector<1xf16>
    %90 = vector.extract %81[0] : f16 from vector<1xf16>
    %91 = vector.extract %82[0] : f16 from vector<1xf16>
    %92 = vector.from_elements %88, %89, %90, %91 : vector<4xf16>
    %93 = amdgpu.mfma 16x16x16 %87 * %92 + %49 : vector<4xf16>, vector<4xf16>, vector<4xf32>
    %94 = arith.index_castui %59 : index to i1
    %95 = arith.select %94, %73, %cst : vector<2xf16>
    %96 = arith.subi %17, %55 : i32
    %97 = arith.addi %96, %c1_i32 : i32
    %98 = arith.maxsi %97, %c0_i32 : i32
    %99 = arith.subi %c1_i32, %98 : i32
    %100 = arith.minsi %99, %c1_i32 : i32
    %101 = arith.maxsi %100, %c0_i32 : i32
    %102 = arith.muli %101, %c2_i32 : i32
    %103 = arith.cmpi eq, %102, %c2_i32 : i32
    %104 = arith.select %103, %74, %cst : vector<2xf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    amdgpu.sched_barrier allow = none
    vector.store %95, %alloc_1[%18, %c0, %28] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    vector.store %104, %alloc[%18, %21, %c0, %32] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    %105 = arith.addi %48, %c1_i32 overflow<nsw> : i32
    cf.br ^bb1(%105, %93 : i32, vector<4xf32>)
  ^bb3:  // pred: ^bb1
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %106 = vector.load %alloc_1[%16, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %107 = vector.load %alloc_1[%43, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %108 = vector.load %alloc_1[%45, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %109 = vector.load %alloc_1[%47, %c0, %41] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %110 = vector.load %alloc[%16, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %111 = vector.load %alloc[%43, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %112 = vector.load %alloc[%45, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %113 = vector.load %alloc[%47, %10, %c0, %14] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %114 = vector.extract %106[0] : f16 from vector<1xf16>
    %115 = vector.extract %107[0] : f16 from vector<1xf16>
    %116 = vector.extract %108[0] : f16 from vector<1xf16>
    %117 = vector.extract %109[0] : f16 from vector<1xf16>
    %118 = vector.from_elements %114, %115, %116, %117 : vector<4xf16>
    %119 = vector.extract %110[0] : f16 from vector<1xf16>
    %120 = vector.extract %111[0] : f16 from vector<1xf16>
    %121 = vector.extract %112[0] : f16 from vector<1xf16>
    %122 = vector.extract %113[0] : f16 from vector<1xf16>
    %123 = vector.from_elements %119, %120, %121, %122 : vector<4xf16>
    %124 = amdgpu.mfma 16x16x16 %118 * %123 + %49 : vector<4xf16>, vector<4xf16>, vector<4xf32>
    %125 = vector.extract %124[0] : f32 from vector<4xf32>
    %126 = vector.extract %124[1] : f32 from vector<4xf32>
    %127 = vector.extract %124[2] : f32 from vector<4xf32>
    %128 = vector.extract %124[3] : f32 from vector<4xf32>
    %129 = arith.truncf %125 : f32 to f16
    %130 = vector.broadcast %129 : f16 to vector<1xf16>
    %131 = arith.truncf %126 : f32 to f16
    %132 = vector.broadcast %131 : f16 to vector<1xf16>
    %133 = arith.truncf %127 : f32 to f16
    %134 = vector.broadcast %133 : f16 to vector<1xf16>
    %135 = arith.truncf %128 : f32 to f16
    %136 = vector.broadcast %135 : f16 to vector<1xf16>
    %137 = arith.addi %39, %15 overflow<nsw> : i32
    %138 = arith.index_castui %137 : i32 to index
    vector.store %130, %5[%workgroup_id_x, %138, %10, %14] : memref<3x32x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<1xf16>
    %139 = arith.addi %137, %c1_i32 overflow<nsw> : i32
    %140 = arith.index_castui %139 : i32 to index
    vector.store %132, %5[%workgroup_id_x, %140, %10, %14] : memref<3x32x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<1xf16>
    %141 = arith.addi %137, %c2_i32 overflow<nsw> : i32
    %142 = arith.index_castui %141 : i32 to index
    vector.store %134, %5[%workgroup_id_x, %142, %10, %14] : memref<3x32x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<1xf16>
    %143 = arith.addi %137, %c3_i32 overflow<nsw> : i32
    %144 = arith.index_castui %143 : i32 to index
    vector.store %136, %5[%workgroup_id_x, %144, %10, %14] : memref<3x32x2x16xf16, #amdgpu.address_space<fat_raw_buffer>>, vector<1xf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    memref.dealloc %alloc_1 : memref<16x1x36xf16, #gpu.address_space<workgroup>>
    memref.dealloc %alloc : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>
    return
  }
  iree_codegen.dispatch_config @main_dispatch_1_conv_3x32x2x16x17x17_f16xf16xf32 workgroup_size = [256, 1, 1] subgroup_size = 64 {
  ^bb0(%arg0: !hal.device):
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    iree_codegen.yield %c3, %c1, %c1 : index, index, index
  }
}
