// What IREE 3.14 makes of forward.mlir for gfx1201, just before LLVM, without pipeline layouts.
module {
  func.func @main_dispatch_1_conv_16x6x7x16x3_bf16xbf16xf32() {
    %c-8_i32 = arith.constant -8 : i32
    %c15_i32 = arith.constant 15 : i32
    %c16_i32 = arith.constant 16 : i32
    %c17_i32 = arith.constant 17 : i32
    %c7_i32 = arith.constant 7 : i32
    %c6_i32 = arith.constant 6 : i32
    %c5_i32 = arith.constant 5 : i32
    %c3_i32 = arith.constant 3 : i32
    %c1_i32 = arith.constant 1 : i32
    %c8_i32 = arith.constant 8 : i32
    %c2_i32 = arith.constant 2 : i32
    %c4_i32 = arith.constant 4 : i32
    %c0_i32 = arith.constant 0 : i32
    %c32_i32 = arith.constant 32 : i32
    %cst = arith.constant dense<0.000000e+00> : vector<8xbf16>
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<0.000000e+00> : vector<8xf32>
    %alloc = memref.alloc() : memref<16x2x20xbf16, #gpu.address_space<workgroup>>
    %alloc_1 = memref.alloc() : memref<16x20xbf16, #gpu.address_space<workgroup>>
    %alloca = memref.alloca() : memref<1x8x1x1x1xbf16, #gpu.address_space<private>>
    %thread_id_x = gpu.thread_id x upper_bound 64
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
    %7 = arith.divui %6, %c32_i32 : i32
    %8 = arith.index_castui %7 : i32 to index
    %9 = arith.remui %6, %c32_i32 : i32
    %10 = arith.divui %9, %c16_i32 : i32
    %11 = arith.remui %9, %c16_i32 : i32
    %12 = arith.index_castui %11 : i32 to index
    %13 = arith.muli %10, %c8_i32 overflow<nsw> : i32
    %14 = arith.index_castui %13 : i32 to index
    %15 = arith.subi %c7_i32, %11 : i32
    %16 = arith.maxsi %15, %c0_i32 : i32
    %17 = arith.minui %16, %c1_i32 : i32
    %18 = arith.divui %6, %c4_i32 : i32
    %19 = arith.index_castui %18 : i32 to index
    %20 = arith.remui %6, %c4_i32 : i32
    %21 = arith.divui %20, %c2_i32 : i32
    %22 = arith.index_castui %21 : i32 to index
    %23 = arith.remui %6, %c2_i32 : i32
    %24 = arith.muli %23, %c8_i32 overflow<nsw> : i32
    %25 = arith.minui %24, %c6_i32 : i32
    %26 = arith.muli %23, %c-8_i32 overflow<nsw> : i32
    %27 = arith.addi %26, %c7_i32 : i32
    %28 = arith.maxsi %27, %c0_i32 : i32
    %29 = arith.minui %28, %c8_i32 : i32
    %30 = arith.index_castui %29 : i32 to index
    %31 = vector.create_mask %30 : vector<8xi1>
    %32 = arith.divui %18, %c3_i32 : i32
    %33 = arith.remui %18, %c3_i32 : i32
    %34 = arith.minui %32, %c15_i32 : i32
    %35 = arith.index_castui %34 : i32 to index
    %36 = arith.muli %20, %c4_i32 overflow<nsw> : i32
    %37 = arith.index_castui %36 : i32 to index
    %38 = arith.index_castui %24 : i32 to index
    %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 3 : index
    %39 = arith.muli %21, %c3_i32 overflow<nsw> : i32
    %40 = arith.addi %39, %33 : i32
    %41 = arith.index_castui %workgroup_id_x : index to i32
    %42 = arith.muli %41, %c6_i32 overflow<nsw> : i32
    %43 = arith.addi %40, %42 : i32
    %44 = arith.minui %43, %c17_i32 : i32
    %45 = arith.index_castui %44 : i32 to index
    cf.br ^bb1(%c0_i32, %cst : i32, vector<8xbf16>)
  ^bb1(%46: i32, %47: vector<8xbf16>):  // 2 preds: ^bb0, ^bb4
    %48 = arith.cmpi slt, %46, %c8_i32 : i32
    cf.cond_br %48, ^bb2, ^bb5
  ^bb2:  // pred: ^bb1
    %49 = arith.index_castui %46 : i32 to index
    %50 = vector.extract %31[%49] : i1 from vector<8xi1>
    cf.cond_br %50, ^bb3, ^bb4(%47 : vector<8xbf16>)
  ^bb3:  // pred: ^bb2
    %51 = arith.muli %25, %c3_i32 overflow<nsw> : i32
    %52 = arith.muli %46, %c3_i32 overflow<nsw> : i32
    %53 = arith.addi %51, %52 : i32
    %54 = arith.index_castui %53 : i32 to index
    %55 = memref.load %1[%35, %45, %54] : memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %56 = vector.insert %55, %47 [%49] : bf16 into vector<8xbf16>
    cf.br ^bb4(%56 : vector<8xbf16>)
  ^bb4(%57: vector<8xbf16>):  // 2 preds: ^bb2, ^bb3
    %58 = arith.addi %46, %c1_i32 overflow<nsw> : i32
    cf.br ^bb1(%58, %57 : i32, vector<8xbf16>)
  ^bb5:  // pred: ^bb1
    %59 = arith.divui %36, %c3_i32 : i32
    %60 = arith.index_castui %59 : i32 to index
    %61 = arith.remui %36, %c3_i32 : i32
    %62 = arith.index_castui %61 : i32 to index
    %63 = vector.load %3[%19, %60, %62] : memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<4xbf16>
    vector.store %63, %alloc_1[%19, %37] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    vector.store %47, %alloc[%19, %22, %38] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<8xbf16>
    %64 = arith.addi %13, %c1_i32 overflow<nsw> : i32
    %65 = arith.index_castui %64 : i32 to index
    %66 = arith.addi %13, %c2_i32 overflow<nsw> : i32
    %67 = arith.index_castui %66 : i32 to index
    %68 = arith.addi %13, %c3_i32 overflow<nsw> : i32
    %69 = arith.index_castui %68 : i32 to index
    %70 = arith.addi %13, %c4_i32 overflow<nsw> : i32
    %71 = arith.index_castui %70 : i32 to index
    %72 = arith.addi %13, %c5_i32 overflow<nsw> : i32
    %73 = arith.index_castui %72 : i32 to index
    %74 = arith.addi %13, %c6_i32 overflow<nsw> : i32
    %75 = arith.index_castui %74 : i32 to index
    %76 = arith.addi %13, %c7_i32 overflow<nsw> : i32
    %77 = arith.index_castui %76 : i32 to index
    cf.br ^bb6(%c0_i32, %cst_0 : i32, vector<8xf32>)
  ^bb6(%78: i32, %79: vector<8xf32>):  // 2 preds: ^bb5, ^bb12
    %80 = arith.cmpi slt, %78, %c2_i32 : i32
    cf.cond_br %80, ^bb7, ^bb13
  ^bb7:  // pred: ^bb6
    %81 = arith.addi %78, %c1_i32 : i32
    %82 = arith.muli %81, %c16_i32 overflow<nsw> : i32
    %83 = arith.addi %18, %82 : i32
    %84 = arith.divui %83, %c3_i32 : i32
    %85 = arith.remui %83, %c3_i32 : i32
    %86 = arith.minui %84, %c15_i32 : i32
    %87 = arith.index_castui %86 : i32 to index
    %88 = arith.addi %85, %39 : i32
    %89 = arith.addi %88, %42 : i32
    %90 = arith.minui %89, %c17_i32 : i32
    %91 = arith.index_castui %90 : i32 to index
    cf.br ^bb8(%c0_i32, %cst : i32, vector<8xbf16>)
  ^bb8(%92: i32, %93: vector<8xbf16>):  // 2 preds: ^bb7, ^bb11
    %94 = arith.cmpi slt, %92, %c8_i32 : i32
    cf.cond_br %94, ^bb9, ^bb12
  ^bb9:  // pred: ^bb8
    %95 = arith.index_castui %92 : i32 to index
    %96 = vector.extract %31[%95] : i1 from vector<8xi1>
    cf.cond_br %96, ^bb10, ^bb11(%93 : vector<8xbf16>)
  ^bb10:  // pred: ^bb9
    %97 = arith.muli %25, %c3_i32 overflow<nsw> : i32
    %98 = arith.muli %92, %c3_i32 overflow<nsw> : i32
    %99 = arith.addi %97, %98 : i32
    %100 = arith.index_castui %99 : i32 to index
    %101 = memref.load %1[%87, %91, %100] : memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %102 = vector.insert %101, %93 [%95] : bf16 into vector<8xbf16>
    cf.br ^bb11(%102 : vector<8xbf16>)
  ^bb11(%103: vector<8xbf16>):  // 2 preds: ^bb9, ^bb10
    %104 = arith.addi %92, %c1_i32 overflow<nsw> : i32
    cf.br ^bb8(%104, %103 : i32, vector<8xbf16>)
  ^bb12:  // pred: ^bb8
    %105 = arith.addi %36, %82 : i32
    %106 = arith.divui %105, %c3_i32 : i32
    %107 = arith.index_castui %106 : i32 to index
    %108 = arith.remui %105, %c3_i32 : i32
    %109 = arith.index_castui %108 : i32 to index
    %110 = vector.load %3[%19, %107, %109] : memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<4xbf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %111 = vector.load %alloc_1[%12, %14] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<8xbf16>
    %112 = vector.load %alloc[%14, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %113 = vector.load %alloc[%65, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %114 = vector.load %alloc[%67, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %115 = vector.load %alloc[%69, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %116 = vector.load %alloc[%71, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %117 = vector.load %alloc[%73, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %118 = vector.load %alloc[%75, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %119 = vector.load %alloc[%77, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %120 = vector.extract %112[0] : bf16 from vector<1xbf16>
    %121 = vector.extract %113[0] : bf16 from vector<1xbf16>
    %122 = vector.extract %114[0] : bf16 from vector<1xbf16>
    %123 = vector.extract %115[0] : bf16 from vector<1xbf16>
    %124 = vector.extract %116[0] : bf16 from vector<1xbf16>
    %125 = vector.extract %117[0] : bf16 from vector<1xbf16>
    %126 = vector.extract %118[0] : bf16 from vector<1xbf16>
    %127 = vector.extract %119[0] : bf16 from vector<1xbf16>
    %128 = vector.from_elements %120, %121, %122, %123, %124, %125, %126, %127 : vector<8xbf16>
    %129 = amdgpu.wmma 16x16x16 %111 * %128 + %79 : vector<8xbf16>, vector<8xbf16>, vector<8xf32>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    amdgpu.sched_barrier allow = none
    vector.store %110, %alloc_1[%19, %37] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    vector.store %93, %alloc[%19, %22, %38] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<8xbf16>
    %130 = arith.addi %78, %c1_i32 overflow<nsw> : i32
    cf.br ^bb6(%130, %129 : i32, vector<8xf32>)
  ^bb13:  // pred: ^bb6
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %131 = vector.load %alloc_1[%12, %14] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<8xbf16>
    %132 = vector.load %alloc[%14, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %133 = vector.load %alloc[%65, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %134 = vector.load %alloc[%67, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %135 = vector.load %alloc[%69, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %136 = vector.load %alloc[%71, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %137 = vector.load %alloc[%73, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %138 = vector.load %alloc[%75, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %139 = vector.load %alloc[%77, %8, %12] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %140 = vector.extract %132[0] : bf16 from vector<1xbf16>
    %141 = vector.extract %133[0] : bf16 from vector<1xbf16>
    %142 = vector.extract %134[0] : bf16 from vector<1xbf16>
    %143 = vector.extract %135[0] : bf16 from vector<1xbf16>
    %144 = vector.extract %136[0] : bf16 from vector<1xbf16>
    %145 = vector.extract %137[0] : bf16 from vector<1xbf16>
    %146 = vector.extract %138[0] : bf16 from vector<1xbf16>
    %147 = vector.extract %139[0] : bf16 from vector<1xbf16>
    %148 = vector.from_elements %140, %141, %142, %143, %144, %145, %146, %147 : vector<8xbf16>
    %149 = amdgpu.wmma 16x16x16 %131 * %148 + %79 : vector<8xbf16>, vector<8xbf16>, vector<8xf32>
    %150 = vector.extract %149[0] : f32 from vector<8xf32>
    %151 = vector.extract %149[1] : f32 from vector<8xf32>
    %152 = vector.extract %149[2] : f32 from vector<8xf32>
    %153 = vector.extract %149[3] : f32 from vector<8xf32>
    %154 = vector.extract %149[4] : f32 from vector<8xf32>
    %155 = vector.extract %149[5] : f32 from vector<8xf32>
    %156 = vector.extract %149[6] : f32 from vector<8xf32>
    %157 = vector.extract %149[7] : f32 from vector<8xf32>
    %158 = arith.truncf %150 : f32 to bf16
    %159 = arith.truncf %151 : f32 to bf16
    %160 = arith.truncf %152 : f32 to bf16
    %161 = arith.truncf %153 : f32 to bf16
    %162 = arith.truncf %154 : f32 to bf16
    %163 = arith.truncf %155 : f32 to bf16
    %164 = arith.truncf %156 : f32 to bf16
    %165 = arith.truncf %157 : f32 to bf16
    %166 = vector.from_elements %158, %159, %160, %161, %162, %163, %164, %165 : vector<8xbf16>
    cf.br ^bb14(%c0_i32 : i32)
  ^bb14(%167: i32):  // 2 preds: ^bb13, ^bb15
    %168 = arith.cmpi slt, %167, %c8_i32 : i32
    cf.cond_br %168, ^bb15, ^bb16(%c0_i32 : i32)
  ^bb15:  // pred: ^bb14
    %169 = arith.index_castui %167 : i32 to index
    %170 = vector.extract %166[%169] : bf16 from vector<8xbf16>
    memref.store %170, %alloca[%c0, %169, %c0, %c0, %c0] : memref<1x8x1x1x1xbf16, #gpu.address_space<private>>
    %171 = arith.addi %167, %c1_i32 overflow<nsw> : i32
    cf.br ^bb14(%171 : i32)
  ^bb16(%172: i32):  // 2 preds: ^bb14, ^bb20
    %173 = arith.cmpi slt, %172, %c8_i32 : i32
    cf.cond_br %173, ^bb17, ^bb21
  ^bb17:  // pred: ^bb16
    %174 = arith.index_castui %172 : i32 to index
    %175 = arith.cmpi sgt, %17, %c0_i32 : i32
    cf.cond_br %175, ^bb18(%c0_i32 : i32), ^bb20
  ^bb18(%176: i32):  // 2 preds: ^bb17, ^bb19
    %177 = arith.cmpi slt, %176, %17 : i32
    cf.cond_br %177, ^bb19, ^bb20
  ^bb19:  // pred: ^bb18
    %178 = memref.load %alloca[%c0, %174, %c0, %c0, %c0] : memref<1x8x1x1x1xbf16, #gpu.address_space<private>>
    %179 = arith.addi %13, %172 : i32
    %180 = arith.index_castui %179 : i32 to index
    %181 = arith.muli %41, %c2_i32 overflow<nsw> : i32
    %182 = arith.addi %7, %181 : i32
    %183 = arith.index_castui %182 : i32 to index
    memref.store %178, %5[%180, %183, %12] : memref<16x6x7xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %184 = arith.addi %176, %c1_i32 overflow<nsw> : i32
    cf.br ^bb18(%184 : i32)
  ^bb20:  // 2 preds: ^bb17, ^bb18
    %185 = arith.addi %172, %c1_i32 overflow<nsw> : i32
    cf.br ^bb16(%185 : i32)
  ^bb21:  // pred: ^bb16
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    memref.dealloc %alloc_1 : memref<16x20xbf16, #gpu.address_space<workgroup>>
    memref.dealloc %alloc : memref<16x2x20xbf16, #gpu.address_space<workgroup>>
    return
  }
  iree_codegen.dispatch_config @main_dispatch_1_conv_16x6x7x16x3_bf16xbf16xf32 workgroup_size = [64, 1, 1] subgroup_size = 32 {
  ^bb0(%arg0: !hal.device):
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    iree_codegen.yield %c3, %c1, %c1 : index, index, index
  }
}
