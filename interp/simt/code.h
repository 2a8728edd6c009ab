// A function as flat code. A register holds one scalar for each thread, so a vector is a list of
// registers, and a memref is registers for a buffer's number, an address, sizes and strides.
#ifndef PADCHECK_INTERP_SIMT_CODE_H
#define PADCHECK_INTERP_SIMT_CODE_H

#include "interp/exec/exec.h"
#include "interp/ir/tiling/matrix_layout.h"
#include "interp/ops/arith.h"

enum {
  PC_THREAD_BITS = 10,
  PC_MAX_THREADS = 1 << PC_THREAD_BITS,
  PC_INSTRUCTION_BITS = 21,
  PC_MAX_INSTRUCTIONS = 1 << PC_INSTRUCTION_BITS,
};

typedef int32_t pc_reg;

typedef struct pc_regs {
  int count;
  pc_reg *items;
} pc_regs;

// The registers that are set before the code starts. The last two are x, y and z each.
enum {
  PC_REG_THREAD, // Counted through the workgroup, with x fastest.
  PC_REG_WORKGROUP_ID,
  PC_REG_WORKGROUP_COUNT = PC_REG_WORKGROUP_ID + 3,
  PC_PRESET_REG_COUNT = PC_REG_WORKGROUP_COUNT + 3,
};

typedef enum pc_opcode {
  // Without effects, but for an `arith` that can fault.
  PC_DO_MOVE,
  PC_DO_ARITH,
  PC_DO_FMA,
  PC_DO_SELECT,
  PC_DO_LINEAR, // The sum of each input times its factor. It wraps, as addresses do.
  PC_DO_PICK,   // The first input says which of the others.

  PC_DO_CHECK, // Faults unless the input is true.
  PC_DO_PLAIN, // Runs the op's plain definition, a thread at a time.
  PC_DO_ALLOCATE,
  PC_DO_LOAD,
  PC_DO_STORE,
  PC_DO_SHUFFLE, // The first input, from the lane of the subgroup that the second names.
  PC_DO_REDUCE,
  PC_DO_MATRIX,

  // These end a block.
  PC_DO_JUMP,
  PC_DO_BRANCH,
  PC_DO_BARRIER,
  PC_DO_RETURN,
} pc_opcode;

// The inputs of a load or store of one element. Addresses count elements from the buffer's start.
enum {
  PC_ACCESS_BUFFER,
  PC_ACCESS_LOW, // The addresses that may be touched are [low, high).
  PC_ACCESS_HIGH,
  PC_ACCESS_ADDRESS,
  PC_ACCESS_ENABLED,
  PC_ACCESS_VALUE, // What is stored, or what a load gives if it is not enabled.
  PC_ACCESS_INPUT_COUNT,
};

typedef enum pc_address_space { PC_GLOBAL, PC_SHARED, PC_PRIVATE } pc_address_space;

// A matrix instruction. The inputs are the fragments of A, B and C.
typedef struct pc_matrix_product {
  const pc_matrix_layout *layout;
  pc_dtype dtypes[3];
  bool is_unsigned[2];
  const float *values[3]; // What each pattern of bits means, for floats of up to 16 bits.
  int fragment_sizes[3];
  const uint16_t *indices[3]; // pc_matrix_index(), by element and then by lane.
} pc_matrix_product;

typedef struct pc_instruction {
  pc_opcode opcode;
  pc_regs in, out;
  const pc_function *function;
  const pc_op *op;
  union {
    struct {
      pc_arith arith;
      pc_arith_loop *loop;

      bool is_unordered; // A step of a float sum or product that may be made in any order.
      int cluster_size, cluster_stride; // Of a reduction.
    };
    const int64_t *factors;
    const char *fault;
    const struct pc_plain_op *plain;
    struct {
      pc_dtype dtype;
      int access_number;
      int64_t displacement;
      bool is_range_checked;    // By the hardware, as for a fat raw buffer.
      int run_lane, run_length; // Its place among adjacent elements that one instruction moves.
    };
    const pc_matrix_product *product;
    int targets[2];             // Labels while lowering, and then instructions. True comes first.
    bool fences[PC_SHARED + 1]; // The memory that a barrier orders.
  };
} pc_instruction;

typedef struct pc_reg_facts {
  bool is_constant;
  bool is_variable; // Assigned in several places.
  pc_scalar value;
} pc_reg_facts;

typedef struct pc_buffer {
  pc_address_space space;
  const pc_function *function;
  const pc_op *allocation;  // Or the op that names a constant; or else null, and:
  const pc_value *argument; // the first argument that lies in it.
  pc_tensor storage;        // All of a global buffer.
  bool is_written;
  size_t granule; // The size of the narrowest access, or 0 if there is none.
} pc_buffer;

typedef struct pc_code {
  const pc_function *function;
  pc_launch_grid grid;
  int thread_count; // In a workgroup.
  bool is_for_amd;
  int instruction_count, reg_count, buffer_count, access_count;
  pc_instruction *instructions;
  pc_reg_facts *regs;
  pc_reg first_temporary; // From here on, registers hold nothing between blocks.
  pc_buffer *buffers;
  int plain_slot_count; // The most that a PC_DO_PLAIN needs.
} pc_code;

// The code is made for these arguments, and lives in the arena.
pc_status pc_lower_function(pc_arena *arena, const pc_function *function,
                            const pc_launch_grid *grid, const pc_cell *arguments, pc_code *code,
                            pc_diag *diag);

#endif
