// The layouts follow NVIDIA's PTX manual and AMD's matrix instruction calculator.
#include "gpu/runtime/sim_matrix.h"

#include "gpu/kernels/matrix.h"
#include "gpu/runtime/sim_grid.h"

enum { M = 16, MOST_K = 32 };

static uint32_t width_of(gpu_number number) {
  return number == GPU_F32 ? 4 : number == GPU_I8 ? 1 : 2;
}

sim_instruction sim_instruction_for(gpu_architecture architecture, gpu_number number) {
  bool is_deep = number == GPU_I8 && (architecture == GPU_AMPERE || architecture == GPU_CDNA3);
  uint32_t lanes = GPU_MATRIX_WARP(architecture), copies = architecture == GPU_RDNA3 ? 2 : 1;
  uint32_t n = architecture == GPU_AMPERE ? 8 : 16, k = number == GPU_F32 ? 4 : is_deep ? 32 : 16;
  return (sim_instruction){architecture,
                           number,
                           lanes,
                           n,
                           k,
                           {copies * M * k / lanes, copies * n * k / lanes, M * n / lanes}};
}

// A group of four lanes has one row of A and D, or one column of B.
static sim_position nvidia_position(gpu_number number, sim_operand operand, uint32_t lane,
                                    uint32_t element) {
  uint32_t group = lane / 4, in_group = lane % 4;
  if (operand == SIM_D)
    return (sim_position){group + element / 2 * 8, in_group * 2 + element % 2};
  uint32_t packed = 4 / width_of(number), word = element / packed;
  uint32_t k = in_group * packed + element % packed;
  return operand == SIM_A ? (sim_position){group + word % 2 * 8, k + word / 2 * 4 * packed}
                          : (sim_position){group, k + word * 4 * packed};
}

// Each row of 16 lanes spans the rows of A, and the columns of B and D.
static sim_position amd_position(const sim_instruction *instruction, sim_operand operand,
                                 uint32_t lane, uint32_t element) {
  uint32_t line = lane % 16, row = lane / 16,
           in_order = row * instruction->elements[operand] + element;
  bool is_rdna3 = instruction->architecture == GPU_RDNA3;
  if (operand == SIM_D)
    return (sim_position){is_rdna3 ? element * 2 + row : in_order, line};
  if (instruction->architecture == GPU_RDNA4 && instruction->number != GPU_I8)
    return (sim_position){line, element / 4 * 8 + row * 4 + element % 4};
  return (sim_position){line, is_rdna3 ? element : in_order};
}

sim_position sim_position_of(const sim_instruction *instruction, sim_operand operand, uint32_t lane,
                             uint32_t element) {
  return instruction->architecture == GPU_AMPERE
             ? nvidia_position(instruction->number, operand, lane, element)
             : amd_position(instruction, operand, lane, element);
}

typedef struct mma_registers {
  gpu_number number;
  uint32_t *sum;
  const uint32_t *factors[SIM_B + 1];
} mma_registers;

// A product of two i8 is exact in a float, and so is a sum of 32 of them.
static float element_of(gpu_number number, const uint32_t *words, uint32_t element) {
  if (number == GPU_F32)
    return gpu_as_float(words[element]);
  if (number == GPU_I8)
    return (int8_t)(words[element / 4] >> element % 4 * 8);
  return gpu_widen(number, words[element / 2] >> element % 2 * 16);
}

static void gather_factor(gpu_thread *thread, const sim_instruction *instruction,
                          sim_operand operand, void *const *lanes, float matrix[MOST_K][M]) {
  uint32_t count = instruction->elements[operand];
  for (uint32_t lane = 0; lane < instruction->lanes; lane++) {
    const uint32_t *words = ((const mma_registers *)lanes[lane])->factors[operand];
    if (instruction->architecture == GPU_RDNA3 && lane >= 16) {
      if (memcmp(words, ((const mma_registers *)lanes[lane - 16])->factors[operand],
                 (size_t)count * width_of(instruction->number)) != 0)
        sim_fault(thread, "lanes %u and %u must give WMMA the same operands", lane - 16, lane);
      continue;
    }
    for (uint32_t element = 0; element < count; element++) {
      sim_position at = sim_position_of(instruction, operand, lane, element);
      matrix[at.inner][at.outer] = element_of(instruction->number, words, element);
    }
  }
}

static void multiply(gpu_thread *thread, void *const *lanes) {
  gpu_number number = ((const mma_registers *)lanes[0])->number;
  sim_instruction instruction = sim_instruction_for(thread->architecture, number);
  float a[MOST_K][M] = {{0}}, b[MOST_K][M] = {{0}}, products[M][M];
  gather_factor(thread, &instruction, SIM_A, lanes, a);
  gather_factor(thread, &instruction, SIM_B, lanes, b);
  for (uint32_t m = 0; m < M; m++) {
    for (uint32_t n = 0; n < M; n++)
      products[m][n] = a[0][m] * b[0][n];
    for (uint32_t k = 1; k < instruction.k; k++)
      for (uint32_t n = 0; n < M; n++)
        products[m][n] += a[k][m] * b[k][n];
  }
  for (uint32_t lane = 0; lane < instruction.lanes; lane++) {
    uint32_t *sum = ((const mma_registers *)lanes[lane])->sum;
    for (uint32_t element = 0; element < instruction.elements[SIM_D]; element++) {
      sim_position at = sim_position_of(&instruction, SIM_D, lane, element);
      float product = products[at.outer][at.inner];
      sum[element] = number == GPU_I8 ? sum[element] + (uint32_t)(int32_t)product
                                      : gpu_as_bits(gpu_as_float(sum[element]) + product);
    }
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the warp's last lane writes `sum`.
void gpu_mma(gpu_thread *thread, gpu_number number, uint32_t *sum, const uint32_t *a,
             const uint32_t *b) {
  sim_warp_instruction(thread, multiply, &(mma_registers){number, sum, {a, b}});
}

// Lane 8 * m + r has loaded row r of matrix m. Lane t gets word t % 4 of row t / 4 of each.
static void exchange_rows(gpu_thread *thread, void *const *lanes) {
  (void)thread;
  gpu_chunk rows[GPU_WARP];
  for (uint32_t lane = 0; lane < GPU_WARP; lane++)
    rows[lane] = *(const gpu_chunk *)lanes[lane];
  for (uint32_t lane = 0; lane < GPU_WARP; lane++)
    for (uint32_t matrix = 0; matrix < 4; matrix++)
      ((gpu_chunk *)lanes[lane])->word[matrix] = rows[matrix * 8 + lane / 4].word[lane % 4];
}

gpu_chunk gpu_load_matrices(gpu_thread *thread, uint32_t stage) {
  gpu_chunk row = gpu_stage_load(thread, stage, GPU_CHUNK);
  sim_warp_instruction(thread, exchange_rows, &row);
  return row;
}
