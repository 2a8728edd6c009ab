// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-rocdl-buffer-instructions-optimization))'
// INPUTS: '--input=1x4xf32=1 2 3 4' --input=8
// Right: 1 2 3 4. After the pass: 9 9 9 9.
func.func @k(%m: memref<1x4xf32>, %n: index) -> vector<1x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %p = arith.constant 9.0 : f32
  %f = amdgpu.fat_raw_buffer_cast %m resetOffset
      : memref<1x4xf32> to memref<1x4xf32, #amdgpu.address_space<fat_raw_buffer>>
  %d = util.assume.int %n<udiv = 4> : index
  %mask = vector.create_mask %c1, %d : vector<1x4xi1>
  %v = vector.transfer_read %f[%c0, %c0], %p, %mask {in_bounds = [true, true]}
      : memref<1x4xf32, #amdgpu.address_space<fat_raw_buffer>>, vector<1x4xf32>
  return %v : vector<1x4xf32>
}
