// A block of one factor of a matrix product, in the form that the kernel reads.
#ifndef PADCHECK_INTERP_FAST_FACTOR_H
#define PADCHECK_INTERP_FAST_FACTOR_H

#include "interp/fast/panel.h"

// Where the block lies in its operand.
typedef struct pc_factor_block {
  const void *data;
  pc_dtype dtype;
  const pc_side *own, *depth;
} pc_factor_block;

// Enough for a block in either form.
size_t pc_factor_bytes(pc_dtype dtype, int64_t own, int64_t depth);

// These convert the block to the type of the product's strips, in the aligned `memory`, and fill
// in their part of the product. They return how many bytes of `memory` that part takes.
size_t pc_pack_lines(const pc_factor_block *block, void *memory, pc_product *product);
size_t pc_pack_strips(const pc_factor_block *block, void *memory, pc_product *product);

// About the cycles that an element takes to pack.
double pc_packing_cost(const pc_factor_block *block, pc_dtype dtype, bool is_strips);

#endif
