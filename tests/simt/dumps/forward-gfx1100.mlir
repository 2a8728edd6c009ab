// What IREE 3.14 makes of forward.mlir for gfx1100, just before LLVM, without pipeline layouts.
module {
  func.func @main_dispatch_1_conv_16x6x7x16x3_bf16xbf16xf32() {
    %c42_i32 = arith.constant 42 : i32
    %c7_i32 = arith.constant 7 : i32
    %c-8_i32 = arith.constant -8 : i32
    %c15_i32 = arith.constant 15 : i32
    %c16_i32 = arith.constant 16 : i32
    %c17_i32 = arith.constant 17 : i32
    %c6_i32 = arith.constant 6 : i32
    %c3_i32 = arith.constant 3 : i32
    %c1_i32 = arith.constant 1 : i32
    %c8_i32 = arith.constant 8 : i32
    %c2_i32 = arith.constant 2 : i32
    %c4_i32 = arith.constant 4 : i32
    %c0_i32 = arith.constant 0 : i32
    %c32_i32 = arith.constant 32 : i32
    %c15 = arith.constant 15 : index
    %c14 = arith.constant 14 : index
    %c13 = arith.constant 13 : index
    %c12 = arith.constant 12 : index
    %c11 = arith.constant 11 : index
    %c10 = arith.constant 10 : index
    %c9 = arith.constant 9 : index
    %c7 = arith.constant 7 : index
    %c6 = arith.constant 6 : index
    %c5 = arith.constant 5 : index
    %c4 = arith.constant 4 : index
    %c3 = arith.constant 3 : index
    %cst = arith.constant dense<0.000000e+00> : vector<8xbf16>
    %c8 = arith.constant 8 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<0.000000e+00> : vector<8xf32>
    %alloc = memref.alloc() : memref<16x2x20xbf16, #gpu.address_space<workgroup>>
    %alloc_1 = memref.alloc() : memref<16x20xbf16, #gpu.address_space<workgroup>>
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
    %12 = arith.divui %6, %c4_i32 : i32
    %13 = arith.index_castui %12 : i32 to index
    %14 = arith.remui %6, %c4_i32 : i32
    %15 = arith.divui %14, %c2_i32 : i32
    %16 = arith.index_castui %15 : i32 to index
    %17 = arith.remui %6, %c2_i32 : i32
    %18 = arith.index_castui %11 : i32 to index
    %19 = arith.muli %17, %c8_i32 overflow<nsw> : i32
    %20 = arith.minui %19, %c6_i32 : i32
    %21 = arith.muli %17, %c-8_i32 overflow<nsw> : i32
    %22 = arith.addi %21, %c7_i32 : i32
    %23 = arith.maxsi %22, %c0_i32 : i32
    %24 = arith.minui %23, %c8_i32 : i32
    %25 = arith.index_castui %24 : i32 to index
    %26 = vector.create_mask %25 : vector<8xi1>
    %27 = arith.divui %12, %c3_i32 : i32
    %28 = arith.remui %12, %c3_i32 : i32
    %29 = arith.minui %27, %c15_i32 : i32
    %30 = arith.index_castui %29 : i32 to index
    %31 = arith.muli %14, %c4_i32 overflow<nsw> : i32
    %32 = arith.index_castui %31 : i32 to index
    %33 = arith.index_castui %19 : i32 to index
    %reinterpret_cast = memref.reinterpret_cast %5 to offset: [0], sizes: [672], strides: [1] : memref<16x6x7xbf16, #amdgpu.address_space<fat_raw_buffer>> to memref<672xbf16, strided<[1]>, #amdgpu.address_space<fat_raw_buffer>>
    %cast = memref.cast %reinterpret_cast : memref<672xbf16, strided<[1]>, #amdgpu.address_space<fat_raw_buffer>> to memref<672xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %34 = vector.step : vector<8xindex>
    %35 = vector.extract %34[0] : index from vector<8xindex>
    %36 = vector.extract %34[1] : index from vector<8xindex>
    %37 = vector.extract %34[2] : index from vector<8xindex>
    %38 = vector.extract %34[3] : index from vector<8xindex>
    %39 = vector.extract %34[4] : index from vector<8xindex>
    %40 = vector.extract %34[5] : index from vector<8xindex>
    %41 = vector.extract %34[6] : index from vector<8xindex>
    %42 = vector.extract %34[7] : index from vector<8xindex>
    %43 = arith.index_castui %35 : index to i32
    %44 = arith.muli %43, %c2_i32 overflow<nsw> : i32
    %45 = arith.index_castui %36 : index to i32
    %46 = arith.muli %45, %c2_i32 overflow<nsw> : i32
    %47 = arith.index_castui %37 : index to i32
    %48 = arith.muli %47, %c2_i32 overflow<nsw> : i32
    %49 = arith.index_castui %38 : index to i32
    %50 = arith.muli %49, %c2_i32 overflow<nsw> : i32
    %51 = arith.index_castui %39 : index to i32
    %52 = arith.muli %51, %c2_i32 overflow<nsw> : i32
    %53 = arith.index_castui %40 : index to i32
    %54 = arith.muli %53, %c2_i32 overflow<nsw> : i32
    %55 = arith.index_castui %41 : index to i32
    %56 = arith.muli %55, %c2_i32 overflow<nsw> : i32
    %57 = arith.index_castui %42 : index to i32
    %58 = arith.muli %57, %c2_i32 overflow<nsw> : i32
    %59 = arith.addi %44, %10 overflow<nsw> : i32
    %60 = arith.addi %46, %10 overflow<nsw> : i32
    %61 = arith.addi %48, %10 overflow<nsw> : i32
    %62 = arith.addi %50, %10 overflow<nsw> : i32
    %63 = arith.addi %52, %10 overflow<nsw> : i32
    %64 = arith.addi %54, %10 overflow<nsw> : i32
    %65 = arith.addi %56, %10 overflow<nsw> : i32
    %66 = arith.addi %58, %10 overflow<nsw> : i32
    %67 = arith.cmpi ult, %11, %c7_i32 : i32
    %68 = arith.muli %59, %c42_i32 overflow<nsw> : i32
    %69 = arith.muli %60, %c42_i32 overflow<nsw> : i32
    %70 = arith.muli %61, %c42_i32 overflow<nsw> : i32
    %71 = arith.muli %62, %c42_i32 overflow<nsw> : i32
    %72 = arith.muli %63, %c42_i32 overflow<nsw> : i32
    %73 = arith.muli %64, %c42_i32 overflow<nsw> : i32
    %74 = arith.muli %65, %c42_i32 overflow<nsw> : i32
    %75 = arith.muli %66, %c42_i32 overflow<nsw> : i32
    %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 3 : index
    %76 = arith.index_castui %workgroup_id_x : index to i32
    %77 = arith.muli %76, %c2_i32 overflow<nsw> : i32
    %78 = arith.muli %15, %c3_i32 overflow<nsw> : i32
    %79 = arith.addi %78, %28 : i32
    %80 = arith.muli %76, %c6_i32 overflow<nsw> : i32
    %81 = arith.addi %79, %80 : i32
    %82 = arith.minui %81, %c17_i32 : i32
    %83 = arith.index_castui %82 : i32 to index
    cf.br ^bb1(%c0_i32, %cst : i32, vector<8xbf16>)
  ^bb1(%84: i32, %85: vector<8xbf16>):  // 2 preds: ^bb0, ^bb4
    %86 = arith.cmpi slt, %84, %c8_i32 : i32
    cf.cond_br %86, ^bb2, ^bb5
  ^bb2:  // pred: ^bb1
    %87 = arith.index_castui %84 : i32 to index
    %88 = vector.extract %26[%87] : i1 from vector<8xi1>
    cf.cond_br %88, ^bb3, ^bb4(%85 : vector<8xbf16>)
  ^bb3:  // pred: ^bb2
    %89 = arith.muli %20, %c3_i32 overflow<nsw> : i32
    %90 = arith.muli %84, %c3_i32 overflow<nsw> : i32
    %91 = arith.addi %89, %90 : i32
    %92 = arith.index_castui %91 : i32 to index
    %93 = memref.load %1[%30, %83, %92] : memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %94 = vector.insert %93, %85 [%87] : bf16 into vector<8xbf16>
    cf.br ^bb4(%94 : vector<8xbf16>)
  ^bb4(%95: vector<8xbf16>):  // 2 preds: ^bb2, ^bb3
    %96 = arith.addi %84, %c1_i32 overflow<nsw> : i32
    cf.br ^bb1(%96, %95 : i32, vector<8xbf16>)
  ^bb5:  // pred: ^bb1
    %97 = arith.divui %31, %c3_i32 : i32
    %98 = arith.index_castui %97 : i32 to index
    %99 = arith.remui %31, %c3_i32 : i32
    %100 = arith.index_castui %99 : i32 to index
    %101 = vector.load %3[%13, %98, %100] : memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<4xbf16>
    vector.store %101, %alloc_1[%13, %32] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    vector.store %85, %alloc[%13, %16, %33] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<8xbf16>
    cf.br ^bb6(%c0_i32, %cst_0 : i32, vector<8xf32>)
  ^bb6(%102: i32, %103: vector<8xf32>):  // 2 preds: ^bb5, ^bb12
    %104 = arith.cmpi slt, %102, %c2_i32 : i32
    cf.cond_br %104, ^bb7, ^bb13
  ^bb7:  // pred: ^bb6
    %105 = arith.addi %102, %c1_i32 : i32
    %106 = arith.muli %105, %c16_i32 overflow<nsw> : i32
    %107 = arith.addi %12, %106 : i32
    %108 = arith.divui %107, %c3_i32 : i32
    %109 = arith.remui %107, %c3_i32 : i32
    %110 = arith.minui %108, %c15_i32 : i32
    %111 = arith.index_castui %110 : i32 to index
    %112 = arith.addi %109, %78 : i32
    %113 = arith.addi %112, %80 : i32
    %114 = arith.minui %113, %c17_i32 : i32
    %115 = arith.index_castui %114 : i32 to index
    cf.br ^bb8(%c0_i32, %cst : i32, vector<8xbf16>)
  ^bb8(%116: i32, %117: vector<8xbf16>):  // 2 preds: ^bb7, ^bb11
    %118 = arith.cmpi slt, %116, %c8_i32 : i32
    cf.cond_br %118, ^bb9, ^bb12
  ^bb9:  // pred: ^bb8
    %119 = arith.index_castui %116 : i32 to index
    %120 = vector.extract %26[%119] : i1 from vector<8xi1>
    cf.cond_br %120, ^bb10, ^bb11(%117 : vector<8xbf16>)
  ^bb10:  // pred: ^bb9
    %121 = arith.muli %20, %c3_i32 overflow<nsw> : i32
    %122 = arith.muli %116, %c3_i32 overflow<nsw> : i32
    %123 = arith.addi %121, %122 : i32
    %124 = arith.index_castui %123 : i32 to index
    %125 = memref.load %1[%111, %115, %124] : memref<16x18x19xbf16, #amdgpu.address_space<fat_raw_buffer>>
    %126 = vector.insert %125, %117 [%119] : bf16 into vector<8xbf16>
    cf.br ^bb11(%126 : vector<8xbf16>)
  ^bb11(%127: vector<8xbf16>):  // 2 preds: ^bb9, ^bb10
    %128 = arith.addi %116, %c1_i32 overflow<nsw> : i32
    cf.br ^bb8(%128, %127 : i32, vector<8xbf16>)
  ^bb12:  // pred: ^bb8
    %129 = arith.addi %31, %106 : i32
    %130 = arith.divui %129, %c3_i32 : i32
    %131 = arith.index_castui %130 : i32 to index
    %132 = arith.remui %129, %c3_i32 : i32
    %133 = arith.index_castui %132 : i32 to index
    %134 = vector.load %3[%13, %131, %133] : memref<16x16x3xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<4xbf16>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %135 = vector.load %alloc_1[%18, %c0] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<16xbf16>
    %136 = vector.load %alloc[%c0, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %137 = vector.load %alloc[%c1, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %138 = vector.load %alloc[%c2, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %139 = vector.load %alloc[%c3, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %140 = vector.load %alloc[%c4, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %141 = vector.load %alloc[%c5, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %142 = vector.load %alloc[%c6, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %143 = vector.load %alloc[%c7, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %144 = vector.load %alloc[%c8, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %145 = vector.load %alloc[%c9, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %146 = vector.load %alloc[%c10, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %147 = vector.load %alloc[%c11, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %148 = vector.load %alloc[%c12, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %149 = vector.load %alloc[%c13, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %150 = vector.load %alloc[%c14, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %151 = vector.load %alloc[%c15, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %152 = vector.extract %136[0] : bf16 from vector<1xbf16>
    %153 = vector.extract %137[0] : bf16 from vector<1xbf16>
    %154 = vector.extract %138[0] : bf16 from vector<1xbf16>
    %155 = vector.extract %139[0] : bf16 from vector<1xbf16>
    %156 = vector.extract %140[0] : bf16 from vector<1xbf16>
    %157 = vector.extract %141[0] : bf16 from vector<1xbf16>
    %158 = vector.extract %142[0] : bf16 from vector<1xbf16>
    %159 = vector.extract %143[0] : bf16 from vector<1xbf16>
    %160 = vector.extract %144[0] : bf16 from vector<1xbf16>
    %161 = vector.extract %145[0] : bf16 from vector<1xbf16>
    %162 = vector.extract %146[0] : bf16 from vector<1xbf16>
    %163 = vector.extract %147[0] : bf16 from vector<1xbf16>
    %164 = vector.extract %148[0] : bf16 from vector<1xbf16>
    %165 = vector.extract %149[0] : bf16 from vector<1xbf16>
    %166 = vector.extract %150[0] : bf16 from vector<1xbf16>
    %167 = vector.extract %151[0] : bf16 from vector<1xbf16>
    %168 = vector.from_elements %152, %153, %154, %155, %156, %157, %158, %159, %160, %161, %162, %163, %164, %165, %166, %167 : vector<16xbf16>
    %169 = amdgpu.wmma 16x16x16 %135 * %168 + %103 : vector<16xbf16>, vector<16xbf16>, vector<8xf32>
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    amdgpu.sched_barrier allow = none
    vector.store %134, %alloc_1[%13, %32] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<4xbf16>
    vector.store %117, %alloc[%13, %16, %33] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<8xbf16>
    %170 = arith.addi %102, %c1_i32 overflow<nsw> : i32
    cf.br ^bb6(%170, %169 : i32, vector<8xf32>)
  ^bb13:  // pred: ^bb6
    gpu.barrier memfence [#gpu.address_space<workgroup>]
    %171 = vector.load %alloc_1[%18, %c0] : memref<16x20xbf16, #gpu.address_space<workgroup>>, vector<16xbf16>
    %172 = vector.load %alloc[%c0, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %173 = vector.load %alloc[%c1, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %174 = vector.load %alloc[%c2, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %175 = vector.load %alloc[%c3, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %176 = vector.load %alloc[%c4, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %177 = vector.load %alloc[%c5, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %178 = vector.load %alloc[%c6, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %179 = vector.load %alloc[%c7, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %180 = vector.load %alloc[%c8, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %181 = vector.load %alloc[%c9, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %182 = vector.load %alloc[%c10, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %183 = vector.load %alloc[%c11, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %184 = vector.load %alloc[%c12, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %185 = vector.load %alloc[%c13, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %186 = vector.load %alloc[%c14, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %187 = vector.load %alloc[%c15, %8, %18] : memref<16x2x20xbf16, #gpu.address_space<workgroup>>, vector<1xbf16>
    %188 = vector.extract %172[0] : bf16 from vector<1xbf16>
    %189 = vector.extract %173[0] : bf16 from vector<1xbf16>
    %190 = vector.extract %174[0] : bf16 from vector<1xbf16>
    %191 = vector.extract %175[0] : bf16 from vector<1xbf16>
    %192 = vector.extract %176[0] : bf16 from vector<1xbf16>
    %193 = vector.extract %177[0] : bf16 from vector<1xbf16>
    %194 = vector.extract %178[0] : bf16 from vector<1xbf16>
    %195 = vector.extract %179[0] : bf16 from vector<1xbf16>
    %196 = vector.extract %180[0] : bf16 from vector<1xbf16>
    %197 = vector.extract %181[0] : bf16 from vector<1xbf16>
    %198 = vector.extract %182[0] : bf16 from vector<1xbf16>
    %199 = vector.extract %183[0] : bf16 from vector<1xbf16>
    %200 = vector.extract %184[0] : bf16 from vector<1xbf16>
    %201 = vector.extract %185[0] : bf16 from vector<1xbf16>
    %202 = vector.extract %186[0] : bf16 from vector<1xbf16>
    %203 = vector.extract %187[0] : bf16 from vector<1xbf16>
    %204 = vector.from_elements %188, %189, %190, %191, %192, %193, %194, %195, %196, %197, %198, %199, %200, %201, %202, %203 : vector<16xbf16>
    %205 = amdgpu.wmma 16x16x16 %171 * %204 + %103 : vector<16xbf16>, vector<16xbf16>, vector<8xf32>
    %206 = vector.extract %205[0] : f32 from vector<8xf32>
    %207 = vector.extract %205[1] : f32 from vector<8xf32>
    %208 = vector.extract %205[2] : f32 from vector<8xf32>
    %209 = vector.extract %205[3] : f32 from vector<8xf32>
    %210 = vector.extract %205[4] : f32 from vector<8xf32>
    %211 = vector.extract %205[5] : f32 from vector<8xf32>
    %212 = vector.extract %205[6] : f32 from vector<8xf32>
    %213 = vector.extract %205[7] : f32 from vector<8xf32>
    %214 = arith.truncf %206 : f32 to bf16
    %215 = arith.truncf %207 : f32 to bf16
    %216 = arith.truncf %208 : f32 to bf16
    %217 = arith.truncf %209 : f32 to bf16
    %218 = arith.truncf %210 : f32 to bf16
    %219 = arith.truncf %211 : f32 to bf16
    %220 = arith.truncf %212 : f32 to bf16
    %221 = arith.truncf %213 : f32 to bf16
    %222 = arith.addi %77, %7 : i32
    %223 = arith.muli %222, %c7_i32 overflow<nsw> : i32
    %224 = arith.addi %68, %223 overflow<nsw> : i32
    %225 = arith.addi %69, %223 overflow<nsw> : i32
    %226 = arith.addi %70, %223 overflow<nsw> : i32
    %227 = arith.addi %71, %223 overflow<nsw> : i32
    %228 = arith.addi %72, %223 overflow<nsw> : i32
    %229 = arith.addi %73, %223 overflow<nsw> : i32
    %230 = arith.addi %74, %223 overflow<nsw> : i32
    %231 = arith.addi %75, %223 overflow<nsw> : i32
    %232 = arith.addi %224, %11 overflow<nsw> : i32
    %233 = arith.index_castui %232 : i32 to index
    %234 = arith.addi %225, %11 overflow<nsw> : i32
    %235 = arith.index_castui %234 : i32 to index
    %236 = arith.addi %226, %11 overflow<nsw> : i32
    %237 = arith.index_castui %236 : i32 to index
    %238 = arith.addi %227, %11 overflow<nsw> : i32
    %239 = arith.index_castui %238 : i32 to index
    %240 = arith.addi %228, %11 overflow<nsw> : i32
    %241 = arith.index_castui %240 : i32 to index
    %242 = arith.addi %229, %11 overflow<nsw> : i32
    %243 = arith.index_castui %242 : i32 to index
    %244 = arith.addi %230, %11 overflow<nsw> : i32
    %245 = arith.index_castui %244 : i32 to index
    %246 = arith.addi %231, %11 overflow<nsw> : i32
    %247 = arith.index_castui %246 : i32 to index
    %248 = vector.from_elements %233, %235, %237, %239, %241, %243, %245, %247 : vector<8xindex>
    %249 = vector.broadcast %67 : i1 to vector<8xi1>
    %250 = vector.from_elements %214, %215, %216, %217, %218, %219, %220, %221 : vector<8xbf16>
    vector.scatter %cast[%c0] [%248], %249, %250 : memref<672xbf16, #amdgpu.address_space<fat_raw_buffer>>, vector<8xindex>, vector<8xi1>, vector<8xbf16>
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
