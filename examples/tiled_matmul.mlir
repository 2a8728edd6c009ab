// A 128x128 matrix product. Each workgroup of 16x16 threads stages tiles in shared memory.
!matrix = memref<128x128xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>
#place = affine_map<(group, thread) -> (group * 16 + thread)>

func.func @main(%a: !matrix, %b: !matrix, %c: !matrix) attributes {
    gpu.known_block_size = array<i32: 16, 16, 1>, gpu.known_grid_size = array<i32: 8, 8, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %x = gpu.thread_id x
  %y = gpu.thread_id y
  %group_x = gpu.block_id x
  %group_y = gpu.block_id y
  %row = affine.apply #place(%group_y, %y)
  %column = affine.apply #place(%group_x, %x)
  %a_tile = memref.alloc() : !tile
  %b_tile = memref.alloc() : !tile
  %total = scf.for %tile = %c0 to %c8 step %c1 iter_args(%so_far = %zero) -> f32 {
    %a_column = affine.apply #place(%tile, %x)
    %b_row = affine.apply #place(%tile, %y)
    %from_a = memref.load %a[%row, %a_column] : !matrix
    %from_b = memref.load %b[%b_row, %column] : !matrix
    memref.store %from_a, %a_tile[%y, %x] : !tile
    memref.store %from_b, %b_tile[%y, %x] : !tile
    gpu.barrier
    %with_tile = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum = %so_far) -> f32 {
      %left = memref.load %a_tile[%y, %k] : !tile
      %right = memref.load %b_tile[%k, %x] : !tile
      %product = arith.mulf %left, %right : f32
      %next = arith.addf %sum, %product : f32
      scf.yield %next : f32
    }
    gpu.barrier
    scf.yield %with_tile : f32
  }
  memref.store %total, %c[%row, %column] : !matrix
  return
}
