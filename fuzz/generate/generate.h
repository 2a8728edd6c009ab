// Random programs that are valid and free of undefined behaviour, with their inputs.
#ifndef PADCHECK_FUZZ_GENERATE_H
#define PADCHECK_FUZZ_GENERATE_H

#include "fuzz/random.h"
#include "fuzz/tensors.h"
#include "interp/ir/ir.h"

typedef enum pc_family {
  PC_FAMILY_IM2COL,
  PC_FAMILY_PAD,
  PC_FAMILY_TRANSFER,
  PC_FAMILY_CONV,
  PC_FAMILY_COUNT
} pc_family;

#define PC_ALL_FAMILIES ((1U << PC_FAMILY_COUNT) - 1)

// "im2col"
const char *pc_family_name(pc_family family);

// Who is to get the programs. Each later one gets only what the one before it would.
typedef enum pc_audience {
  PC_FOR_KERNELS,  // Anything that has a meaning, in sizes that fill several blocks.
  PC_FOR_PASSES,   // Small, and without the corners on which upstream is silent.
  PC_FOR_RUNTIMES, // Arguments and results are tensors and scalars of types that .npy can hold.
} pc_audience;

typedef struct pc_recipe {
  unsigned families; // A bit for each.
  pc_audience audience;
} pc_recipe;

typedef struct pc_case {
  pc_family family;
  pc_program *program;
  pc_function *function;
  pc_tensors inputs;
  uint64_t placement; // See fuzz/placement.h.
} pc_case;

// Release the case afterwards, whatever the status.
pc_status pc_generate(pc_random *random, const pc_recipe *recipe, pc_case *generated,
                      pc_diag *diag);
void pc_case_release(pc_case *generated);

#endif
