// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-codegen-fission-transfer-ops-in-control-flow{fission-multi-trip}))'
// INPUTS: --input=3 '--input=4xf32=1 2 3 4' --input=4xf32=7
// The loop has no trips. After the pass, a memref.alloca has the size -1.
func.func @k(%start: index, %in: memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>,
             %out: memref<4xf32, #gpu.address_space<workgroup>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %p = arith.constant 9.0 : f32
  scf.for %i = %start to %c2 step %c1 {
    %v = vector.transfer_read %in[%c0], %p {in_bounds = [true]}
        : memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>, vector<4xf32>
    vector.transfer_write %v, %out[%c0] {in_bounds = [true]}
        : vector<4xf32>, memref<4xf32, #gpu.address_space<workgroup>>
  }
  return
}
