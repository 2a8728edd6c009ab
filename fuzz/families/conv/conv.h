// Convolutions and matmuls: linalg's named ones, and the same as linalg.generic.
#ifndef PADCHECK_FUZZ_FAMILIES_CONV_CONV_H
#define PADCHECK_FUZZ_FAMILIES_CONV_CONV_H

#include "fuzz/families/family.h"
#include "padcheck/problem.h"

typedef struct pc_contraction_spec {
  pc_op_kind kind;
  char layout[3 * (PC_MAX_RANK + 1)];   // As in named_ops.def.
  char letters[PC_MAX_INDICES + 1];     // Each letter of the layout once,
  pc_numbers extents;                   // with its extent,
  pc_numbers strides, dilations, slack; // and for a capital its steps and the image's excess.
} pc_contraction_spec;
PC_DEFINE_OP_ACCESSOR(pc_contraction_of, pc_contraction_spec);

// A step's operands, beside the image that is its source.
enum { PC_FILTER_OPERAND, PC_INIT_OPERAND };

// Of operand 0, 1 or 2.
pc_numbers pc_contraction_shape(const pc_contraction_spec *op, int operand);

// The op that has the sizes of a forward convolution, whose channels are first or last. With
// `has_filters_last`, the filter of one with channels last is HWCF.
pc_contraction_spec pc_contraction_of_problem(const pc_problem *problem, bool has_filters_last);
// The named op of this layout, or else PC_OP_GENERIC.
pc_op_kind pc_contraction_named(const char *layout);
pc_op_kind pc_draw_named_contraction(pc_random *random);
uint64_t pc_conv_dtypes(const pc_recipe *recipe);
void pc_draw_conv(pc_generator *generator);
pc_value *pc_contraction_to_ir(pc_emitter *emitter, const pc_step *step);
bool pc_contraction_from_ir(pc_lifter *lifter, const pc_op *op);

#endif
