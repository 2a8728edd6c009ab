// The layouts follow NVIDIA's PTX manual and AMD's matrix instruction calculator.
#include "gpu/runtime/sim_matrix.h"

#include "gpu/kernels/matrix_instructions.h"
#include "gpu/runtime/sim_grid.h"

enum { M = GPU_PATCH };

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

// On RDNA3 the upper half of a wave only repeats the lower half's operands.
static uint32_t distinct_lanes(const sim_instruction *instruction) {
  return instruction->architecture == GPU_RDNA3 ? 16 : instruction->lanes;
}

static void find_layout(sim_layout *layout, gpu_architecture architecture, gpu_number number) {
  const sim_instruction *instruction = &layout->instruction;
  layout->instruction = sim_instruction_for(architecture, number);
  uint32_t packed = 4 / width_of(number), lanes = distinct_lanes(instruction);
  for (sim_operand operand = SIM_A; operand <= SIM_D; operand++) {
    for (uint32_t lane = 0; lane < (operand == SIM_D ? instruction->lanes : lanes); lane++) {
      for (uint32_t element = 0; element < instruction->elements[operand]; element++) {
        sim_position at = sim_position_of(instruction, operand, lane, element);
        if (operand == SIM_D)
          layout->sums[element * instruction->lanes + lane] = (uint8_t)(at.outer * M + at.inner);
        else
          layout->factors[operand][at.outer][at.inner] =
              (uint16_t)((element / packed * lanes + lane) * packed + element % packed);
      }
    }
  }
}

static const uint32_t *factor_of(void *const *lanes, uint32_t lane, sim_operand operand) {
  return ((const sim_mma_registers *)lanes[lane])->factors[operand];
}

static void check_repeated_operand(gpu_thread *thread, void *const *lanes, sim_operand operand,
                                   uint32_t words) {
  for (uint32_t lane = 0; lane < 16; lane++)
    if (memcmp(factor_of(lanes, lane, operand), factor_of(lanes, lane + 16, operand),
               words * sizeof(uint32_t)) != 0)
      sim_fault(thread, "lanes %u and %u must give WMMA the same operands", lane, lane + 16);
}

// A product of two i8 is exact in a float, and so is a sum of 32 of them.
static void widen_factor(gpu_thread *thread, const sim_instruction *instruction,
                         sim_operand operand, void *const *lanes, float *values) {
  union {
    uint32_t words[M * SIM_MOST_K / 4];
    uint16_t halves[M * SIM_MOST_K / 2];
    int8_t bytes[M * SIM_MOST_K];
  } raw = {{0}};
  uint32_t distinct = distinct_lanes(instruction),
           count = instruction->elements[operand] * distinct;
  uint32_t words = instruction->elements[operand] * width_of(instruction->number) / 4;
  if (distinct != instruction->lanes)
    check_repeated_operand(thread, lanes, operand, words);
  for (size_t word = 0; word < words; word++)
    for (uint32_t lane = 0; lane < distinct; lane++)
      raw.words[word * distinct + lane] = factor_of(lanes, lane, operand)[word];
  for (uint32_t i = 0; i < count; i++)
    values[i] = instruction->number == GPU_F32   ? gpu_as_float(raw.words[i])
                : instruction->number == GPU_I8  ? (float)raw.bytes[i]
                : instruction->number == GPU_F16 ? gpu_widen(GPU_F16, raw.halves[i])
                                                 : gpu_widen(GPU_BF16, raw.halves[i]);
}

typedef float four_floats __attribute__((vector_size(4 * sizeof(float))));

// Four rows of eight columns at a time, which stay in registers.
static void multiply_factors(const sim_layout *layout, const float *a, const float *b,
                             float *products) {
  uint32_t depth = layout->instruction.k;
  for (size_t n = 0; n < layout->instruction.n; n += 8) {
    four_floats columns[SIM_MOST_K][2];
    for (size_t i = 0; i < 8; i += 4) {
      const uint16_t(*at)[SIM_MOST_K] = layout->factors[SIM_B] + n + i;
      for (size_t k = 0; k < depth; k++)
        columns[k][i / 4] = (four_floats){b[at[0][k]], b[at[1][k]], b[at[2][k]], b[at[3][k]]};
    }
    for (size_t m = 0; m < M; m += 4) {
      four_floats sums[4][2];
      for (size_t i = 0; i < 4; i++)
        sums[i][0] = sums[i][1] = -(four_floats){0}; // Adding to this keeps the sign of a zero.
      for (size_t k = 0; k < depth; k++) {
        for (size_t i = 0; i < 4; i++) {
          float factor = a[layout->factors[SIM_A][m + i][k]];
          sums[i][0] += factor * columns[k][0];
          sums[i][1] += factor * columns[k][1];
        }
      }
      for (size_t i = 0; i < 4; i++)
        memcpy(products + (m + i) * M + n, sums[i], sizeof sums[i]);
    }
  }
}

void sim_multiply(gpu_thread *thread, void *const *registers) {
  gpu_number number = ((const sim_mma_registers *)registers[0])->number;
  sim_layout *layout = &((sim_grid *)thread)->layouts[number];
  const sim_instruction *instruction = &layout->instruction;
  if (instruction->lanes == 0)
    find_layout(layout, thread->architecture, number);
  float a[M * SIM_MOST_K], b[M * SIM_MOST_K], products[M * M];
  widen_factor(thread, instruction, SIM_A, registers, a);
  widen_factor(thread, instruction, SIM_B, registers, b);
  multiply_factors(layout, a, b, products);
  for (uint32_t lane = 0, lanes = instruction->lanes; lane < lanes; lane++) {
    uint32_t *sum = ((const sim_mma_registers *)registers[lane])->sum;
    for (uint32_t element = 0, count = instruction->elements[SIM_D]; element < count; element++) {
      float product = products[layout->sums[element * lanes + lane]];
      sum[element] = sim_add_product(number, sum[element], product);
    }
  }
}

// Lane 8 * m + r has loaded row r of matrix m. Lane t gets word t % 4 of row t / 4 of each.
void sim_exchange_rows(gpu_thread *thread, void *const *registers) {
  (void)thread;
  gpu_chunk rows[GPU_WARP];
  for (uint32_t lane = 0; lane < GPU_WARP; lane++)
    rows[lane] = *(const gpu_chunk *)registers[lane];
  for (uint32_t lane = 0; lane < GPU_WARP; lane++)
    for (uint32_t matrix = 0; matrix < 4; matrix++)
      ((gpu_chunk *)registers[lane])->word[matrix] = rows[matrix * 8 + lane / 4].word[lane % 4];
}
