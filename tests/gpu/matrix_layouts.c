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
