// What IREE 3.14 makes of weights.mlir for sm_80, just before LLVM, without pipeline layouts.
module {
  func.func @main_dispatch_1_conv_3x32x2x16x17x17_f16xf16xf32() {
    %c2_i32 = arith.constant 2 : i32
    %c4_i32 = arith.constant 4 : i32
    %c289_i32 = arith.constant 289 : i32
    %c9_i32 = arith.constant 9 : i32
    %c15_i32 = arith.constant 15 : i32
    %c17_i32 = arith.constant 17 : i32
    %c1_i32 = arith.constant 1 : i32
    %c19_i32 = arith.constant 19 : i32
    %c8_i32 = arith.constant 8 : i32
    %c16_i32 = arith.constant 16 : i32
    %c32_i32 = arith.constant 32 : i32
    %c64_i32 = arith.constant 64 : i32
    %c0_i32 = arith.constant 0 : i32
    %c128_i32 = arith.constant 128 : i32
    %cst = arith.constant dense<0.000000e+00> : vector<2xf16>
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<0.000000e+00> : vector<2xf32>
    %alloc = memref.alloc() : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>
    %alloc_1 = memref.alloc() : memref<16x1x36xf16, #gpu.address_space<workgroup>>
    %thread_id_x = gpu.thread_id x upper_bound 256
    %0 = hal.interface.binding.subspan binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<17x18x3x16xf16, #gpu.address_space<global>>
    %assume_align = memref.assume_alignment %0, 64 : memref<17x18x3x16xf16, #gpu.address_space<global>>
    %1 = hal.interface.binding.subspan binding(1) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<17x17x3x32xf16, #gpu.address_space<global>>
    %assume_align_2 = memref.assume_alignment %1, 64 : memref<17x17x3x32xf16, #gpu.address_space<global>>
    %2 = hal.interface.binding.subspan binding(2) alignment(64) offset(%c0) flags(Indirect) : memref<3x32x2x16xf16, #gpu.address_space<global>>
    %assume_align_3 = memref.assume_alignment %2, 64 : memref<3x32x2x16xf16, #gpu.address_space<global>>
    %3 = arith.index_castui %thread_id_x : index to i32
    %4 = arith.divui %3, %c128_i32 : i32
    %5 = arith.remui %3, %c128_i32 : i32
    %6 = arith.divui %5, %c64_i32 : i32
    %7 = arith.index_castui %6 : i32 to index
    %8 = arith.remui %3, %c64_i32 : i32
    %9 = arith.divui %8, %c32_i32 : i32
    %10 = arith.remui %3, %c32_i32 : i32
    %11 = arith.divui %10, %c4_i32 : i32
    %12 = arith.remui %10, %c4_i32 : i32
    %13 = arith.muli %12, %c2_i32 overflow<nsw> : i32
    %14 = arith.index_castui %13 : i32 to index
    %15 = arith.divui %3, %c16_i32 : i32
    %16 = arith.index_castui %15 : i32 to index
    %17 = arith.remui %3, %c16_i32 : i32
    %18 = arith.divui %17, %c8_i32 : i32
    %19 = arith.index_castui %18 : i32 to index
    %20 = arith.remui %3, %c8_i32 : i32
    %21 = arith.muli %20, %c2_i32 overflow<nsw> : i32
    %22 = arith.minui %21, %c15_i32 : i32
    %23 = arith.index_castui %22 : i32 to index
    %24 = arith.muli %17, %c2_i32 overflow<nsw> : i32
    %25 = arith.index_castui %24 : i32 to index
    %26 = arith.index_castui %21 : i32 to index
    %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 3 : index
    %27 = arith.index_castui %workgroup_id_x : index to i32
    %28 = arith.minui %27, %c2_i32 : i32
    %29 = arith.index_castui %28 : i32 to index
    %30 = arith.muli %4, %c16_i32 overflow<nsw> : i32
    %31 = arith.addi %30, %11 overflow<nsw> : i32
    %32 = arith.index_castui %31 : i32 to index
    %33 = arith.addi %31, %c8_i32 overflow<nsw> : i32
    %34 = arith.index_castui %33 : i32 to index
    %35 = arith.addi %13, %c1_i32 overflow<nsw> : i32
    %36 = arith.index_castui %35 : i32 to index
    %37 = arith.addi %13, %c8_i32 overflow<nsw> : i32
    %38 = arith.index_castui %37 : i32 to index
    %39 = arith.addi %13, %c9_i32 overflow<nsw> : i32
    %40 = arith.index_castui %39 : i32 to index
    %41 = arith.muli %9, %c8_i32 overflow<nsw> : i32
    %42 = arith.addi %41, %11 overflow<nsw> : i32
    %43 = arith.index_castui %42 : i32 to index
    cf.br ^bb1(%c0_i32, %cst_0, %cst_0 : i32, vector<2xf32>, vector<2xf32>)
  ^bb1(%44: i32, %45: vector<2xf32>, %46: vector<2xf32>):  // 2 preds: ^bb0, ^bb2
    %47 = arith.cmpi slt, %44, %c19_i32 : i32
    cf.cond_br %47, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %48:2 = vector.to_elements %45 : vector<2xf32>
    %49:2 = vector.to_elements %46 : vector<2xf32>
    %50 = vector.from_elements %48#0, %48#1, %49#0, %49#1 : vector<2x2xf32>
    %51 = arith.muli %44, %c16_i32 overflow<nsw> : i32
    %52 = arith.minui %51, %c289_i32 : i32
    %53 = arith.subi %c289_i32, %52 : i32
    %54 = arith.minui %53, %c16_i32 : i32
    %55 = arith.minui %54, %15 : i32
    %56 = arith.subi %54, %55 : i32
    %57 = arith.minsi %56, %c1_i32 : i32
    %58 = arith.cmpi sgt, %57, %c0_i32 : i32
    %59 = vector.broadcast %58 : i1 to vector<2xi1>
    %60 = arith.addi %55, %52 : i32
    %61 = arith.divui %60, %c17_i32 : i32
    %62 = arith.index_castui %61 : i32 to index
    %63 = arith.remui %60, %c17_i32 : i32
    %64 = arith.index_castui %63 : i32 to index
    %65 = vector.maskedload %assume_align_2[%62, %64, %workgroup_id_x, %25], %59, %cst : memref<17x17x3x32xf16, #gpu.address_space<global>>, vector<2xi1>, vector<2xf16> into vector<2xf16>
    %66 = arith.subi %15, %54 : i32
    %67 = arith.addi %66, %c1_i32 : i32
    %68 = arith.maxsi %67, %c0_i32 : i32
    %69 = arith.addi %15, %52 : i32
    %70 = arith.divui %69, %c17_i32 : i32
    %71 = arith.remui %69, %c17_i32 : i32
    %72 = arith.minui %70, %c16_i32 : i32
    %73 = arith.index_castui %72 : i32 to index
    %74 = arith.addi %71, %18 : i32
    %75 = arith.minui %74, %c17_i32 : i32
    %76 = arith.index_castui %75 : i32 to index
    %77 = arith.subi %c1_i32, %68 : i32
    %78 = arith.minsi %77, %c1_i32 : i32
    %79 = arith.maxsi %78, %c0_i32 : i32
    %80 = arith.muli %79, %c2_i32 : i32
    %81 = arith.index_castui %80 : i32 to index
    %82 = vector.create_mask %81 : vector<2xi1>
    %83 = vector.maskedload %assume_align[%73, %76, %29, %23], %82, %cst : memref<17x18x3x16xf16, #gpu.address_space<global>>, vector<2xi1>, vector<2xf16> into vector<2xf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    vector.store %65, %alloc_1[%16, %c0, %25] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    vector.store %83, %alloc[%16, %19, %c0, %26] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %84 = vector.load %alloc_1[%14, %c0, %32] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %85 = vector.load %alloc_1[%14, %c0, %34] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %86 = vector.load %alloc_1[%36, %c0, %32] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %87 = vector.load %alloc_1[%36, %c0, %34] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %88 = vector.load %alloc_1[%38, %c0, %32] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %89 = vector.load %alloc_1[%38, %c0, %34] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %90 = vector.load %alloc_1[%40, %c0, %32] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %91 = vector.load %alloc_1[%40, %c0, %34] : memref<16x1x36xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %92 = vector.to_elements %84 : vector<1xf16>
    %93 = vector.to_elements %85 : vector<1xf16>
    %94 = vector.to_elements %86 : vector<1xf16>
    %95 = vector.to_elements %87 : vector<1xf16>
    %96 = vector.to_elements %88 : vector<1xf16>
    %97 = vector.to_elements %89 : vector<1xf16>
    %98 = vector.to_elements %90 : vector<1xf16>
    %99 = vector.to_elements %91 : vector<1xf16>
    %100 = vector.from_elements %92, %94, %93, %95, %96, %98, %97, %99 : vector<4x2xf16>
    %101 = vector.load %alloc[%14, %7, %c0, %43] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %102 = vector.load %alloc[%36, %7, %c0, %43] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %103 = vector.load %alloc[%38, %7, %c0, %43] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %104 = vector.load %alloc[%40, %7, %c0, %43] : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>, vector<1xf16>
    %105 = vector.extract %101[0] : f16 from vector<1xf16>
    %106 = vector.extract %102[0] : f16 from vector<1xf16>
    %107 = vector.extract %103[0] : f16 from vector<1xf16>
    %108 = vector.extract %104[0] : f16 from vector<1xf16>
    %109 = vector.from_elements %105, %106, %107, %108 : vector<2x2xf16>
    %110 = nvgpu.mma.sync(%100, %109, %50) mmaShape = [16, 8, 16] : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %111 = vector.extract %110[0] : vector<2xf32> from vector<2x2xf32>
    %112 = vector.extract %110[1] : vector<2xf32> from vector<2x2xf32>
    %113 = arith.addi %44, %c1_i32 overflow<nsw> : i32
    cf.br ^bb1(%113, %111, %112 : i32, vector<2xf32>, vector<2xf32>)
  ^bb3:  // pred: ^bb1
    %114 = arith.truncf %45 : vector<2xf32> to vector<2xf16>
    %115 = arith.truncf %46 : vector<2xf32> to vector<2xf16>
    %116 = arith.addi %41, %13 overflow<nsw> : i32
    %117 = arith.index_castui %116 : i32 to index
    vector.store %114, %assume_align_3[%workgroup_id_x, %32, %7, %117] : memref<3x32x2x16xf16, #gpu.address_space<global>>, vector<2xf16>
    vector.store %115, %assume_align_3[%workgroup_id_x, %34, %7, %117] : memref<3x32x2x16xf16, #gpu.address_space<global>>, vector<2xf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    memref.dealloc %alloc_1 : memref<16x1x36xf16, #gpu.address_space<workgroup>>
    memref.dealloc %alloc : memref<16x2x1x20xf16, #gpu.address_space<workgroup>>
    return
  }
  iree_codegen.dispatch_config @main_dispatch_1_conv_3x32x2x16x17x17_f16xf16xf32 workgroup_size = [256, 1, 1] subgroup_size = 32 {
  ^bb0(%arg0: !hal.device):
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    iree_codegen.yield %c3, %c1, %c1 : index, index, index
  }
}
