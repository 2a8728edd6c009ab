// The simulator and the interpreter each have their own lane layouts, which must be the same.
#include "gpu/runtime/sim_matrix.h"
#include "interp/ir/tiling/matrix_layout.h"
#include "interp/tensor/scalar.h"
#include "tests/support/check.h"

SUITE(matrix_layouts);

static void compare(const sim_instruction *own, const pc_matrix_layout *layout) {
  CHECK(layout != NULL);
  CHECK_EQUAL(own->lanes, pc_matrix_lane_count(layout));
  for (sim_operand operand = SIM_A; operand <= SIM_D; operand++) {
    pc_matrix_operand other = (pc_matrix_operand)operand;
    CHECK_EQUAL(own->elements[operand], pc_matrix_fragment_size(layout, other));
    for (uint32_t lane = 0; lane < own->lanes; lane++) {
      for (uint32_t element = 0; element < own->elements[operand]; element++) {
        sim_position at = sim_position_of(own, operand, lane, element);
        uint32_t index = operand == SIM_A   ? at.outer * own->k + at.inner
                         : operand == SIM_B ? at.inner * own->n + at.outer
                                            : at.outer * own->n + at.inner;
        CHECK_EQUAL(index, pc_matrix_index(layout, other, (int)lane, (int)element));
      }
    }
  }
}

Test(matrix_layouts, agree_on_every_instruction_that_the_kernels_use) {
  static const pc_matrix_family families[] = {[GPU_AMPERE] = PC_MMA_SYNC,
                                              [GPU_CDNA2] = PC_MFMA,
                                              [GPU_CDNA3] = PC_MFMA,
                                              [GPU_RDNA3] = PC_WMMA_RDNA3,
                                              [GPU_RDNA4] = PC_WMMA_RDNA4};
  static const pc_dtype dtypes[] = {
      [GPU_F32] = PC_F32, [GPU_F16] = PC_F16, [GPU_BF16] = PC_BF16, [GPU_I8] = PC_I8};
  for (gpu_architecture architecture = GPU_AMPERE; architecture < GPU_SCALAR; architecture++) {
    pc_matrix_family family = families[architecture];
    for (gpu_number number = family == PC_MFMA ? GPU_F32 : GPU_F16; number <= GPU_I8; number++) {
      sim_instruction own = sim_instruction_for(architecture, number);
      test_subject = text_of("architecture %d, %s", architecture, pc_dtype_name(dtypes[number]));
      compare(&own, pc_find_matrix_layout(family, 16, own.n, own.k, dtypes[number]));
    }
  }
}

// CUTLASS gives D as ((4, 8, 4), (2, 2, n / 8)) with the strides ((128, 1, 16), (64, 8, 512)), into
// m + 64 * n.
Test(matrix_layouts, wgmma_has_the_sums_where_cutlass_does) {
  for (uint32_t t = 0; t < GPU_WARPGROUP; t++) {
    for (uint32_t v = 0; v < 64; v++) {
      sim_position at = sim_wgmma_position(t, v);
      CHECK_EQUAL(at.outer + 64 * at.inner,
                  t % 4 * 128 + t / 4 % 8 + t / 32 * 16 + v % 2 * 64 + v / 2 % 2 * 8 + v / 4 * 512);
    }
  }
}

Test(matrix_layouts, wgmma_swizzles_by_address) {
  uint64_t at_1024 = 64, by_64 = UINT64_C(2) << 62 | UINT64_C(32) << 32 | at_1024;
  uint64_t by_128 = UINT64_C(1) << 62 | UINT64_C(64) << 32 | at_1024;
  CHECK_EQUAL(sim_wgmma_address(by_64, 1, 16), 1024 + 64 + 16);
  CHECK_EQUAL(sim_wgmma_address(by_64, 2, 16), 1024 + 128);
  CHECK_EQUAL(sim_wgmma_address(by_64 + 2, 15, 3), 1024 + 512 + 448 + 16 + 3);
  CHECK_EQUAL(sim_wgmma_address(by_128, 13, 16), 1024 + 1024 + 640 + 64);
}
