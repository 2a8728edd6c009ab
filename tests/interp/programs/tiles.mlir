// Packing, hints, and barriers on tensors.
func.func @main(%x: tensor<2x3xi8>) -> tensor<2x2x2xi8> {
  %pad = arith.constant 9 : i8
  %init = tensor.empty() : tensor<2x2x2xi8>
  %0 = linalg.pack %x padding_value(%pad : i8) inner_dims_pos = [1] inner_tiles = [2] into %init
      : tensor<2x3xi8> -> tensor<2x2x2xi8>
  return %0 : tensor<2x2x2xi8>
}
//> 2x3xi8=1 2 3 4 5 6 => 2x2x2xi8=[[1 2][3 9]][[4 5][6 9]]
//> `inner_dims_pos`=`outer_dims_perm = [1, 0] inner_dims_pos` 2x3xi8=1 2 3 4 5 6
//: => 2x2x2xi8=[[1 2][4 5]][[3 9][6 9]]
//> `padding_value(%pad : i8)`=`` => invalid `linalg.pack` 2 tiles of 2 do not fit dim 1, whose extent is 3
//> `2x3xi8`=`2x5xi8` => invalid `linalg.pack` 2 tiles of 2 do not fit dim 1, whose extent is 5
//> `inner_tiles = [2]`=`inner_tiles = [3]` => invalid `linalg.pack` the tile size 3 does not fit
//> `inner_dims_pos = [1]`=`inner_dims_pos = [2]` => invalid `linalg.pack` are not distinct dims
//> `inner_dims_pos`=`outer_dims_perm = [1, 1] inner_dims_pos` => invalid `linalg.pack` not a permutation
//> `2x2x2xi8`=`2x4xi8` => invalid `linalg.pack` has rank 2, but must have 3

// -----

// The tile's dims come in the order of inner_dims_pos.
func.func @main(%x: tensor<2x4xi8>) -> tensor<1x2x2x2xi8> {
  %init = tensor.empty() : tensor<1x2x2x2xi8>
  %0 = linalg.pack %x inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %init
      : tensor<2x4xi8> -> tensor<1x2x2x2xi8>
  return %0 : tensor<1x2x2x2xi8>
}
//> 2x4xi8=1 2 3 4 5 6 7 8 => 1x2x2x2xi8=[[[1 5][2 6]][[3 7][4 8]]]

// -----

func.func @main(%x: tensor<?x?xi8>, %y: tensor<?xi8>, %tile: index) -> tensor<?xi8> {
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [%tile] into %y
      : tensor<?x?xi8> -> tensor<?xi8>
  return %0 : tensor<?xi8>
}
//> 2x3xi8=1 2 3 4 5 6 | 5xi8=0 | 3 => 5xi8=1 2 3 4 5
//> 2x3xi8=1 | 7xi8=0 | 3 => undefined `linalg.unpack` 2 tiles of 3 do not fit dim 0
//> 2x3xi8=1 | 4xi8=0 | 2 => undefined `linalg.unpack` the tile size 2 does not fit
//> 2x0xi8= | 0xi8= | 0 => undefined `linalg.unpack` the tile size 0 does not fit

// -----

func.func @main(%x: memref<?xi8>, %y: memref<2x2xi8>) {
  linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %y : memref<?xi8> -> memref<2x2xi8>
  return
}
//> 4xi8=1 2 3 4 | 2x2xi8=0 => 4xi8=1 2 3 4 | 2x2xi8=[1 2][3 4]
//> 3xi8=1 | 2x2xi8=0 => undefined `linalg.pack` 2 tiles of 2 do not fit dim 0, whose extent is 3

// -----

func.func @main(%x: tensor<2xi8>, %i: index) -> i8 {
  %j = iree_codegen.index_hint %i(#iree_gpu.lane_increment<16, aligned>) : index
  %0 = iree_codegen.swizzle_hint %x[#iree_codegen.xor_shuffle<128, 16>] : tensor<2xi8>
  %1 = iree_codegen.fusion_barrier %0 : tensor<2xi8>
  %2 = iree_gpu.buffer_resource_cast %1 cacheSwizzleStride(%i) : tensor<2xi8>
  %3 = iree_vector_ext.to_layout %2 to layout(#iree_vector_ext.nested_layout<thread_tile = [2]>) : tensor<2xi8>
  %4 = iree_gpu.value_barrier %3 : tensor<2xi8>
  %5 = iree_gpu.barrier_region ins(%4 : tensor<2xi8>) {
  ^bb0(%shared: tensor<2xi8>):
    %element = tensor.extract %shared[%j] : tensor<2xi8>
    iree_gpu.yield %element : i8
  } : i8
  return %5 : i8
}
//> 2xi8=5 7 | 1 => i8=7

// -----

// Each thread writes one element of a shared tensor, and then reads the next thread's.
func.func @main(%x: tensor<4xi8>, %stride: index, %writers: index) -> tensor<4xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = tensor.empty() : tensor<4xi8>
  %buffer = bufferization.alloc_tensor() : tensor<4xi8>
  %0 = scf.forall (%t) in (4) shared_outs(%out = %init) -> (tensor<4xi8>) {
    %own = tensor.extract %x[%t] : tensor<4xi8>
    %place = arith.muli %t, %stride : index
    %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 4)>(%t)
    %writes = arith.cmpi ult, %t, %writers : index
    %last = scf.for %k = %c0 to %c1 step %c1 iter_args(%value = %own) -> (i8) {
      %all = iree_gpu.barrier_region ins(%buffer : tensor<4xi8>) {
      ^bb0(%shared: tensor<4xi8>):
        %with = tensor.insert %value into %shared[%place] : tensor<4xi8>
        %new = arith.select %writes, %with, %shared : tensor<4xi8>
        iree_gpu.yield %new : tensor<4xi8>
      } : tensor<4xi8>
      %read = tensor.extract %all[%next] : tensor<4xi8>
      scf.yield %read : i8
    }
    %slice = tensor.from_elements %last : tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %slice into %out[%t] [1] [1] : tensor<1xi8> into tensor<4xi8>
    }
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return %0 : tensor<4xi8>
}
//> 4xi8=1 2 3 4 | 1 | 4 => 4xi8=2 3 4 1
//> `to %c1`=`to %writers` 4xi8=1 2 3 4 | 1 | 6 => 4xi8=3 4 1 2
//> 4xi8=1 2 3 4 | 1 | 3 => 4xi8=2 3 ? 1
//> 4xi8=1 2 1 1 | 0 | 4 => 4xi8=? ? ? ?
//> 4xi8=5 | 0 | 4 => 4xi8=? ? ? 5
//> `bufferization.alloc_tensor()`=`arith.constant dense<9>` 4xi8=1 2 3 4 | 1 | 3 => 4xi8=2 3 9 1
//> `to %c1`=`to %next` 4xi8=1 | 1 | 4
//: => undefined `iree_gpu.barrier_region` only 3 of 4 threads reach this barrier
//> 4xi8=1 | 2 | 4 => undefined `tensor.insert` [4]
//> `in (4)`=`in (1025)` 4xi8=1 | 1 | 4 => unsupported `scf.forall` more than 1024 threads

// -----

// Two subgroups of two lanes. The lanes of both meet at the barrier, in the order of the mapping.
func.func @main(%x: tensor<2x2xi8>, %waiting: index) -> tensor<2x2xi8> {
  %init = tensor.empty() : tensor<2x2xi8>
  %0 = scf.forall (%s) in (2) shared_outs(%out = %init) -> (tensor<2x2xi8>) {
    %row = tensor.empty() : tensor<2xi8>
    %waits = arith.cmpi ult, %s, %waiting : index
    %1 = scf.forall (%l) in (2) shared_outs(%lanes = %row) -> (tensor<2xi8>) {
      %own = tensor.extract %x[%s, %l] : tensor<2x2xi8>
      %2 = scf.if %waits -> (tensor<2x2xi8>) {
        %all = iree_gpu.barrier_region ins(%init : tensor<2x2xi8>) {
        ^bb0(%shared: tensor<2x2xi8>):
          %new = tensor.insert %own into %shared[%l, %s] : tensor<2x2xi8>
          iree_gpu.yield %new : tensor<2x2xi8>
        } : tensor<2x2xi8>
        scf.yield %all : tensor<2x2xi8>
      } else {
        scf.yield %x : tensor<2x2xi8>
      }
      %slice = tensor.extract_slice %2[%s, %l] [1, 1] [1, 1] : tensor<2x2xi8> to tensor<1xi8>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %slice into %lanes[%l] [1] [1] : tensor<1xi8> into tensor<2xi8>
      }
    } {mapping = [#iree_gpu.lane_id<0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %out[%s, 0] [1, 2] [1, 1] : tensor<2xi8> into tensor<2x2xi8>
    }
  } {mapping = [#gpu.warp<linear_dim_0>]}
  return %0 : tensor<2x2xi8>
}
//> 2x2xi8=1 2 3 4 | 2 => 2x2xi8=[1 3][2 4]
//> 2x2xi8=1 2 3 4 | 0 => 2x2xi8=[1 2][3 4]
//> 2x2xi8=1 2 3 4 | 1 => undefined `iree_gpu.barrier_region` only 2 of 4 threads reach this barrier

// -----

// An iteration that scatters into the shared output's own slice writes only what it has changed.
func.func @main(%x: tensor<3xi8>, %y: tensor<3xi8>, %stride: index) -> tensor<3xi8> {
  %true = arith.constant true
  %0 = scf.forall (%t) in (2) shared_outs(%out = %y) -> (tensor<3xi8>) {
    %own = tensor.extract_slice %x[%t] [1] [1] : tensor<3xi8> to tensor<1xi8>
    %place = arith.muli %t, %stride : index
    %old = tensor.extract_slice %out[0] [3] [1] : tensor<3xi8> to tensor<3xi8>
    %new = scf.forall (%once) in (1) shared_outs(%part = %old) -> (tensor<3xi8>) {
      %stored = iree_linalg_ext.map_store %own into %part {
      ^bb0(%i: index):
        iree_linalg_ext.yield %place, %true : index, i1
      } : tensor<1xi8> into tensor<3xi8> -> tensor<3xi8>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %stored into %part[0] [3] [1] : tensor<3xi8> into tensor<3xi8>
      }
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[0] [3] [1] : tensor<3xi8> into tensor<3xi8>
    }
  }
  return %0 : tensor<3xi8>
}
//> 3xi8=1 2 3 | 3xi8=9 | 1 => 3xi8=1 2 9
//> `= %old`=`= %out` 3xi8=1 2 3 | 3xi8=9 | 2 => 3xi8=1 9 2
//> 3xi8=1 2 3 | 3xi8=9 | 0 => 3xi8=? 9 9
//> `extract_slice %out`=`extract_slice %y` 3xi8=1 2 3 | 3xi8=9 | 1 => 3xi8=? ? 9

// -----

// Any other writes its whole slice, even an element that keeps its value.
func.func @main(%x: tensor<2xi8>, %y: tensor<2xi8>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %0 = scf.forall (%t) in (2) shared_outs(%out = %y) -> (tensor<2xi8>) {
    %own = tensor.extract %x[%t] : tensor<2xi8>
    %new = tensor.insert %own into %out[%c0] : tensor<2xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[0] [2] [1] : tensor<2xi8> into tensor<2xi8>
    }
  }
  return %0 : tensor<2xi8>
}
//> 2xi8=1 9 | 2xi8=9 => 2xi8=? 9

// -----

// Before it is distributed, an instruction is only its sizes. Here B is stored as n x k.
func.func @main(%a: tensor<?x1x2xi8>, %b: tensor<?x2x2xi8>, %c: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %0 = iree_codegen.inner_tiled ins(%a, %b) outs(%c) {
      indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = [#linalg.iterator_type<reduction>],
      kind = #iree_gpu.mma_layout<MFMA_I32_1x2x2_I8>,
      semantics = #iree_gpu.mma_semantics<distributed = false, opaque = true>,
      permutations = [array<i64: 0, 1>, array<i64: 1, 0>, array<i64: 0, 1>]
    } : tensor<?x1x2xi8>, tensor<?x2x2xi8> into tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}
//> 1x1x2xi8=1 -10 | 1x2x2xi8=1 2 3 4 | 1x2xi32=100 => 1x2xi32=[81 63]
//> `1, 0>`=`0, 1>` 1x1x2xi8=1 -10 | 1x2x2xi8=1 2 3 4 | 1x2xi32=100 => 1x2xi32=[71 62]
//> 2x1x2xi8=1 0 0 10 | 2x2x2xi8=1 2 3 4 5 6 7 8 | 1x2xi32=0 => 1x2xi32=[61 83]
//> 0x1x2xi8= | 0x2x2xi8= | 1x2xi32=5 => 1x2xi32=[5 5]
//> 1x1x2xi8=1 | 2x2x2xi8=1 | 1x2xi32=0 => undefined `` inner_tiled: undefined behaviour: dim 0 of operand 1 has extent 2, but its loop runs 1 times
//> `1x2x2_I8`=`1x2x4_I8` => invalid `iree_codegen.inner_tiled` but must have 4 elements
//> `2_I8`=`2_F16` => invalid `iree_codegen.inner_tiled` element types are not those of
//> `1, 0>`=`1, 1>` => invalid `iree_codegen.inner_tiled` must order the dims
//> `(k) -> ()`=`(k) -> (0)` => invalid `iree_codegen.inner_tiled` as distinct loops
//> `mma_layout`=`data_tiled_mma_layout` => unsupported `iree_codegen.inner_tiled` the kind
//> `= false`=`= true` => unsupported `iree_codegen.inner_tiled` the kind
