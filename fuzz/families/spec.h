// A program as a few steps of plain numbers. The generator draws specs and the shrinker edits
// them. Whatever follows from other numbers is derived, so most edits leave a valid program.
#ifndef PADCHECK_FUZZ_FAMILIES_SPEC_H
#define PADCHECK_FUZZ_FAMILIES_SPEC_H

#include "check/inputs/fill.h"
#include "interp/ir/build.h"
#include "interp/tensor/tensors.h"

#define PC_MAX_STEPS 16
#define PC_NO_STEP (-1)

// How a number is spelled. An extent that is not PC_STATIC is a "?" in its type.
typedef enum pc_form { PC_STATIC, PC_CONSTANT_OP, PC_ARGUMENT } pc_form;

typedef struct pc_numbers {
  int count;
  int64_t at[PC_MAX_INDICES];
  uint8_t forms[PC_MAX_INDICES];
} pc_numbers;

typedef struct pc_pad_spec {
  pc_numbers low, high;
} pc_pad_spec;

// For a tile's length: to the end of its dim.
#define PC_TO_THE_END INT64_MAX

typedef struct pc_im2col_spec {
  pc_numbers batch_pos, m_pos, k_pos, k_perm, output_perm;
  pc_numbers strides, dilations;
  pc_numbers kernel_size; // Only its forms are free.
  // An entry for each digit, that is for each entry of output_sizes.
  pc_numbers sizes, starts;
  // For each canonical dim. The forms of `lengths` are those of the offsets, and a length below 1
  // makes a tile that is all padding.
  pc_numbers digit_counts, lengths, output_low, output_high;
  // For each input dim. `slack` is how far the padded input goes past what the op can reach.
  pc_numbers slack, input_low, input_high;
  bool has_input_padding, has_output_padding, has_pad_value;
} pc_im2col_spec;

typedef struct pc_contraction_spec {
  pc_op_kind kind;
  char layout[32];                      // As in named_ops.def.
  char letters[PC_MAX_INDICES + 1];     // Each letter of the layout once,
  pc_numbers extents;                   // with its extent,
  pc_numbers strides, dilations, slack; // and for a capital its steps and the image's excess.
  int filter, start;                    // Steps: the second input, and what the sums are added to.
} pc_contraction_spec;

typedef enum pc_mask_kind {
  PC_NO_MASK,
  PC_CREATED_MASK,
  PC_CONSTANT_MASK,
  PC_DENSE_MASK,
  PC_ARGUMENT_MASK,
} pc_mask_kind;

typedef struct pc_transfer_spec {
  pc_numbers lanes, memory_dims, in_bounds; // For each vector dim.
  pc_numbers starts;                        // For each memory dim.
  int vector; // Of a write: the read whose vector it takes, or PC_NO_STEP for fresh data.
  pc_mask_kind mask;
  bool mask_is_region, has_passthru;
  // Of a prefix mask: for each memory dim, then one for a transfer that walks none.
  pc_numbers bounds;
  pc_view scattered; // Of the other masks: a dim for each memory dim. It is borrowed.
} pc_transfer_spec;

typedef enum pc_step_kind {
  PC_STEP_INPUT,
  PC_STEP_ZEROS,
  PC_STEP_PAD,
  PC_STEP_IM2COL,
  PC_STEP_READ,
  PC_STEP_WRITE,
  PC_STEP_CONTRACTION,
} pc_step_kind;

typedef struct pc_step {
  pc_step_kind kind;
  int source; // An earlier step: the source, image or memory.
  bool is_result, is_memref;
  pc_dtype dtype;
  pc_numbers shape; // Of what it gives; for a transfer, of its memory.
  uint64_t pad_bits;
  pc_form pad_form;
  union {
    pc_pad_spec pad;
    pc_im2col_spec im2col;
    pc_contraction_spec contraction;
    pc_transfer_spec transfer;
  };
} pc_step;

typedef struct pc_case_spec {
  pc_filler filler;
  int edge_percent;   // How many elements are then made zeros, infinities, NaNs and the like.
  uint64_t placement; // See fuzz/runner/placement.h.
  bool passes_vectors_as_tensors; // Vectors enter and leave the function as tensors.
  int count;
  pc_step steps[PC_MAX_STEPS];
} pc_case_spec;

// ---- numbers.c

pc_numbers pc_numbers_of(const int64_t *values, int count);
pc_numbers pc_numbers_filled(int64_t value, int count);
void pc_numbers_append(pc_numbers *numbers, int64_t value, pc_form form);
void pc_numbers_remove(pc_numbers *numbers, int index);
// Where `value` stands, or -1.
int pc_numbers_find(const pc_numbers *numbers, int64_t value);

static inline int64_t pc_sum_of(const int64_t *values, int count) {
  int64_t sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

// What a contraction of such inputs sums in.
static inline pc_dtype pc_accumulator_of(pc_dtype dtype) {
  return pc_dtype_size(dtype) == 8 ? dtype : pc_dtype_is_float(dtype) ? PC_F32 : PC_I32;
}

// ---- settle.c

// A zeroed step, with the element type and shape of `source` unless that is PC_NO_STEP. There must
// be room.
pc_step *pc_spec_append(pc_case_spec *spec, pc_step_kind kind, int source);
// Of the part that is in use, which is all that pc_spec_copy() touches.
size_t pc_spec_bytes(const pc_case_spec *spec);
void pc_spec_copy(pc_case_spec *target, const pc_case_spec *source);

// Which digit is the window offset or the channel of an input dim; for a batch dim, its coordinate.
int pc_inner_digit(const pc_im2col_spec *op, int dim);
// How many positions of the padded input dim the whole op spans.
int64_t pc_im2col_reach(const pc_im2col_spec *op, int dim);
// Where the tile starts in a canonical dim, and how many positions it has before padding.
void pc_im2col_tile(const pc_im2col_spec *op, int dim, int64_t *start, int64_t *count);
// Of operand 0, 1 or 2.
pc_numbers pc_contraction_shape(const pc_contraction_spec *op, int operand);

// Derives every shape, cutting back padding that no longer has room. False if there is no such
// program.
bool pc_infer_shapes(pc_case_spec *spec);

// ---- emit.c

// Builds "main" in the empty `program` from a settled spec, and makes its inputs. Runs under the
// arena's guard.
pc_function *pc_spec_emit(const pc_case_spec *spec, pc_program *program, pc_tensors *inputs);

// ---- lift.c

// A spec of a finished function on these inputs, as near as a spec can come: ops of other kinds
// are left out, and the data is not kept. It borrows from both.
pc_status pc_spec_lift(const pc_function *function, const pc_tensors *inputs, pc_case_spec *spec,
                       pc_diag *diag);

#endif
