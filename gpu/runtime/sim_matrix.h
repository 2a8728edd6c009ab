// Where the lanes of a warp hold the operands of the matrix instructions that the kernels use.
#ifndef PADCHECK_GPU_RUNTIME_SIM_MATRIX_H
#define PADCHECK_GPU_RUNTIME_SIM_MATRIX_H

#include "gpu/kernels/architecture.h"
#include "gpu/kernels/rounding.h"

// D[m][n] += the sum over k of A[m][k] * B[k][n], where M is 16.
typedef enum sim_operand { SIM_A, SIM_B, SIM_D } sim_operand;

typedef struct sim_instruction {
  gpu_architecture architecture;
  gpu_number number;
  uint32_t lanes, n, k;
  uint32_t elements[SIM_D + 1]; // In each lane.
} sim_instruction;

sim_instruction sim_instruction_for(gpu_architecture architecture, gpu_number number);

// Of A: m and k. Of B: n and k. Of D: m and n.
typedef struct sim_position {
  uint32_t outer, inner;
} sim_position;

sim_position sim_position_of(const sim_instruction *instruction, sim_operand operand, uint32_t lane,
                             uint32_t element);

// Of wgmma: where a thread of the warpgroup has an element of D, and the shared address of a byte
// of depth in a row of A or a column of B. The descriptor must have a swizzle.
sim_position sim_wgmma_position(uint32_t thread, uint32_t element);
uint32_t sim_wgmma_address(uint64_t descriptor, uint32_t line, uint32_t byte);

static inline uint32_t sim_add_product(gpu_number number, uint32_t sum, float product) {
  return number == GPU_I8 ? sum + (uint32_t)(int32_t)product
                          : gpu_as_bits(gpu_as_float(sum) + product);
}

#define SIM_MOST_K 32

// An instruction's positions, worked out once. Starts zeroed.
typedef struct sim_layout {
  sim_instruction instruction;
  // For [outer][inner] of A and B: which element it is, among every lane's first register followed
  // by every lane's second, and so on.
  uint16_t factors[SIM_B + 1][GPU_PATCH][SIM_MOST_K];
  uint8_t sums[GPU_PATCH * GPU_PATCH]; // For each register of D in that order: 16 * m + n.
} sim_layout;

#endif
